"""The guide's Wireworld, installed as a package of its own, works everywhere."""

import json
import os
import re
import shlex
import subprocess
import sys
import textwrap
import tomllib
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pondlife
from pondlife import automata, extend
from pondlife.cli import execute
from pondlife.lab.server.declarations import declarations

DOCS = Path(__file__).parents[1] / "docs"
GUIDE = (DOCS / "adding-an-automaton.md").read_text(encoding="utf-8")
EXAMPLE = DOCS / "examples" / "wireworld"
EXCERPTS = re.findall(r"```(?:text|toml)\n(.*?)```", GUIDE, re.DOTALL)
IN_WORKERS = """
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
import pondlife
from pondlife.automata import all_automata

print(all_automata()[-1].name, "numba" in sys.modules)
with ProcessPoolExecutor(1, get_context("spawn")) as pool:
    print(pool.submit(pondlife.World.step, pondlife.create("wireworld"), 9).result().digest())
"""


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    """Leaves what pip would: the package on the path, and its entry points beside it."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    ((group, points),) = project["entry-points"].items()
    (record := tmp_path / "site" / "pondlife_wireworld-1.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, points.items())]))
    for folder in (EXAMPLE, record.parent):
        monkeypatch.syspath_prepend(folder)
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    automata._installed.cache_clear()
    yield
    automata._installed.cache_clear()


def plain_step(grid, topology, most_heads):
    framed = np.pad(grid, 1, "wrap" if topology == "torus" else "constant")
    following = np.array([0, 2, 3, 3])[grid]
    for y, x in np.argwhere(grid == 3):
        if 1 <= np.count_nonzero(framed[y : y + 3, x : x + 3] == 1) <= most_heads:
            following[y, x] = 1
    return following


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (7, 9)])
def test_steps_and_forecasts_follow_a_plain_model(shape, topology):
    grid = np.random.default_rng(2).choice([0, 1, 2, 3, 3, 3], shape)
    world = pondlife.create("wireworld", cells=grid, topology=topology)
    for most_heads in (2, 2, 1, 4):
        world.update(most_heads=most_heads)
        grid = plain_step(grid, topology, most_heads)
        assert all(world.explain(x, y).next_state == grid[y, x] for y, x in product(*map(range, shape)))
        np.testing.assert_array_equal(world.step().to_numpy(), grid)


def test_the_clock_ticks_every_ten_steps():
    world = pondlife.create("wireworld").step(30)
    end_of_wire = [world.step().to_numpy()[15, 24] for _ in range(40)]
    assert np.diff(np.flatnonzero(np.equal(end_of_wire, 1))).tolist() == [10, 10, 10]


def test_its_parameter_is_checked_and_randomised():
    with pytest.raises(pondlife.PondlifeError, match="most_heads must be a whole number from 1 to 8"):
        pondlife.create("wireworld", most_heads=9)
    assert pondlife.create("wireworld").randomise("wire").keys() == {"most_heads"}


def test_replays_and_share_codes_carry_it():
    world = pondlife.create("wireworld", most_heads=3)
    opening, code = world.digest(), world.share()
    world.step(7).paint(25, 15, "wire").save("clock.pond")
    loaded = pondlife.load("clock.pond")
    assert loaded.step(20).digest() == world.step(20).digest()
    assert loaded.rewind().digest() == pondlife.load(code).digest() == opening


def test_the_guides_commands_work(capsys):
    outputs = []
    for line in re.findall(r"^pondlife (?!lab)(.*)", GUIDE, re.MULTILINE):
        assert execute(shlex.split(line)) == 0
        outputs.append(capsys.readouterr().out)
    listed, _, explained = outputs
    assert "wireworld" in listed
    assert "Neighbouring heads" in explained
    with Image.open("clock.gif") as film:
        assert film.n_frames > 1
    assert execute(["run", "clock.pond", "--steps", "5", "--json"]) == 0
    expected = pondlife.create("wireworld", most_heads=3).step(30)
    assert json.loads(capsys.readouterr().out)["digest"] == expected.digest()


def test_its_soups_can_be_searched(tmp_path):
    catalogue = pondlife.search(automaton="wireworld", soup_size=3, generations=8, soups=4, db=tmp_path / "a.db")
    assert len(catalogue)
    assert all(pondlife.identify(entry.share).code == entry.code for entry in catalogue)


def test_the_lab_is_told_all_about_it():
    declared = next(automaton for automaton in declarations().automata if automaton.name == "wireworld")
    assert [(item.name, item.kind, item.high) for item in declared.parameters] == [("most_heads", "integer", 8)]
    assert [brush.name for brush in declared.brushes] == ["wire", "head", "tail", "empty"]
    assert [preset.name for preset in declared.presets] == ["clock"]


def test_other_processes_find_it_and_list_it_without_numba():
    output = subprocess.check_output([sys.executable, "-c", IN_WORKERS], text=True, timeout=300)
    assert output.split() == ["wireworld", "False", pondlife.create("wireworld").step(9).digest()]


def test_the_guide_quotes_the_example_as_it_is():
    source = "".join(file.read_text(encoding="utf-8") for file in (*EXAMPLE.rglob("*.py"), EXAMPLE / "pyproject.toml"))
    assert len(EXCERPTS) == 3
    assert all(excerpt in source or textwrap.indent(excerpt, " " * 8) in source for excerpt in EXCERPTS)
    assert set(re.findall(r"^(?:from|import) (pondlife\S*)", source, re.MULTILINE)) == {"pondlife.extend"}


def test_the_guide_lists_every_name_for_extending():
    assert {name for name in extend.__all__ if f"`{name}`" not in GUIDE} == set()
