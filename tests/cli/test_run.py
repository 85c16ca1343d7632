from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pondlife
from pondlife.automata import REGISTRY
from pondlife.cli.options import read_steps

GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"


def files():
    return sorted(path.name for path in Path().iterdir())


def frame_count(name):
    with Image.open(name) as image:
        return image.n_frames


@pytest.mark.parametrize("name", REGISTRY)
def test_json_and_replay_agree_with_the_library(cli, name):
    outcome = cli(f"run {name} --steps 12 --set size=24 --set density=30% --set soup-seed=5 --out a.pond --json")
    world = pondlife.create(name, size=24, density=0.3, soup_seed=5).step(12)
    assert outcome.status == 0
    assert outcome.json == {"automaton": name, "digest": world.digest(), **world.stats()}
    assert cli("run a.pond --steps 3 --out a.pond --json").json["digest"] == world.step(3).digest()
    assert pondlife.load("a.pond").digest() == world.digest()


@pytest.mark.parametrize("text", ["2500", "2,500", "2_500", " 2500 ", "2.5k", "2.5K", "25e2", "2.5e+3", "0.0025M"])
def test_steps_as_people_write_them(text):
    assert read_steps(text) == 2500


@pytest.mark.parametrize(
    ("text", "steps"),
    [("1e12", 10**12), ("10**12", 10**12), ("10 ^ 100", 10**100), ("2^40", 2**40), ("3x10⁹", 3 * 10**9)],
)
def test_steps_as_powers(text, steps):
    assert read_steps(text) == steps


@pytest.mark.parametrize(
    "text", ["", "-1", "2.500", "2.000", "2,5", "1.2345k", "1e101", "2^999", "2^", "ten", "9" * 5000]
)
def test_steps_that_are_no_count(text):
    with pytest.raises(pondlife.PondlifeError, match="--steps must be a whole number"):
        read_steps(text)


def test_the_summary(cli):
    out = cli("run life/glider --steps 1,000 --set topology=unbounded --out a.rle").out
    for part in ("B3/S23", "1,000 steps", "Generation 1,000: population 5", "3 × 3", "Wrote a.rle"):
        assert part in out


def test_cells_come_from_a_file_and_rules_from_the_source(cli):
    Path("glider.rle").write_text(GLIDER)
    np.save("cells.npy", cells := np.eye(7, 9, dtype=bool))
    cli("run life/maze --set cells=glider.rle --set size=16x12 --set topology=torus --out a.pond")
    world = pondlife.load("a.pond")
    assert (world.size, world.population) == ((16, 12), 5)
    assert world.parameters == pondlife.load("life/maze").parameters
    expected = pondlife.create("drift", cells=cells, capacity=2).step(2).digest()
    assert cli("run drift --set cells=cells.npy --set capacity=2 --steps 2 --json").json["digest"] == expected


def test_webp_is_an_animation_of_a_run_and_a_picture_of_a_state(cli):
    cli("run life --set size=20 --steps 6 --every 2 --side 40 -o a.WEBP -o a.gif -o a.png -o ./a.png")
    cli("run life --set size=20 -o b.webp")
    assert [frame_count(name) for name in ("a.WEBP", "a.gif", "a.png", "b.webp")] == [4, 4, 1, 1]
    with Image.open("a.png") as image:
        assert image.size == (40, 40)


def test_stages_stay_stages(cli):
    cli("run amoeba --steps 3 -o a.webp -o a.png -o a.anim.webp -o a.picture.png")
    expected = pondlife.load("amoeba").step(3).to_numpy()
    assert np.array_equal(pondlife.load("a.webp").to_numpy(), expected)
    assert np.array_equal(pondlife.load("a.png").to_numpy(), expected)
    assert frame_count("a.anim.webp") == 4
    with Image.open("a.picture.png") as image:
        assert image.width > expected.shape[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--out a.xyz", ".pond"),
        ("--out a.stl", ".gif"),
        ("--out missing/a.rle", "missing/a.rle"),
        ("--out missing/a.gif", "missing/a.gif"),
        ("--out a.png --side 3", "side"),
        ("--out a.gif --fps 0", "fps"),
        ("--every 0", "--every"),
        ("--set size", "NAME=VALUE"),
        ("--set sise=4", "Did you mean 'size'"),
        ("--set rule=B9", "9"),
        ("--set db=x", "--db"),
        ("--set cells=absent.rle", "absent.rle"),
    ],
)
def test_refusals_come_before_the_first_step(cli, options, cause):
    outcome = cli(f"run life --steps 1e15 --out fine.pond --json {options}")
    assert (outcome.status, outcome.out, files()) == (1, "", [])
    assert cause in outcome.err


@pytest.mark.parametrize(
    "line",
    [
        "a.rle --steps 4 --out a.rle",
        "a.rle --steps 4 --out ../here/a.rle",
        "life --set cells=a.rle --out a.rle",
        "a.pond --set density=0.5 --out a.pond",
        "a.pond --set seed=2 --out a.pond",
    ],
)
def test_an_input_is_not_written_over(cli, line):
    Path("a.rle").write_text(GLIDER)
    pondlife.load("a.rle").step(2).save("a.pond")
    before = [Path(name).read_bytes() for name in files()]
    outcome = cli(f"run {line}")
    assert outcome.status == 1
    assert "own input" in outcome.err
    assert [Path(name).read_bytes() for name in files()] == before


def test_a_stop_for_memory_writes_everything_and_then_fails(cli, monkeypatch):
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "20")
    outcome = cli("run life3d/glider --set rule=B1/S --set topology=unbounded --steps 1e9 -o a.pond -o a.csv --json")
    assert outcome.status == 1
    assert "memory" in outcome.err
    assert f"Stopped at generation {outcome.json['generation']:,}" in outcome.err
    monkeypatch.delenv("PONDLIFE_MEMORY_MB")
    assert pondlife.load("a.pond").digest() == outcome.json["digest"]
    assert len(Path("a.csv").read_text().splitlines()) == outcome.json["generation"] + 2


def test_one_failed_save_spares_the_others(cli):
    pondlife.load("life3d/glider", topology="unbounded").paint(1 << 40, 0, 0, 1).save("far.pond")
    outcome = cli("run far.pond -o a.stl -o a.pond")
    assert (outcome.status, files()) == (1, ["a.pond", "far.pond"])
    assert "Cannot write a.stl" in outcome.err
    assert "a.stl" not in outcome.out


def test_warnings_are_plain_notes(cli):
    outcome = cli("run pocket --set size=16 --set density=0.3 --out a.rle --json")
    assert (outcome.status, outcome.json["automaton"]) == (0, "pocket")
    assert "Note: A .rle file drops" in outcome.err
    assert "Warning" not in outcome.err


def test_users_text_is_neither_markup_nor_escapes(cli):
    Path("a.rle").write_text("#N [bold]x[/] \x1b[31m\x9b\n" + GLIDER)
    shown = cli("run a.rle").out + cli("run life --out", "no\x1b]0;/[red].rle").err
    assert "[bold]x[/]" in shown
    assert "[red]" in shown
    assert not {"\x1b", "\x9b"} & set(shown)
