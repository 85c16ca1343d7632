"""Public files, and Golly as the reader of ours."""

import gzip
import json
import shutil
import subprocess

import numpy as np
import pytest

import pondlife
from tests.conftest import require
from tests.formats.helpers import cells_of, from_corner, quietly, saved


@pytest.fixture(scope="module")
def samples(shared):
    folder = shared / "formats" / "samples"
    expected = json.loads((folder / "expected.json").read_text())
    assert len(expected) >= 14
    return {folder / name: facts for name, facts in expected.items()}


def test_samples_give_their_rules_and_populations(samples):
    for path, facts in samples.items():
        world = quietly(path)
        assert world.parameters["rule"] == facts["rule"].partition(":")[0], path.name
        assert world.space.finite == facts["edges"].startswith("torus"), path.name
        assert [world.population, world.step(100).population] == [facts["population_0"], facts["population_100"]]


def test_samples_read_the_same_however_they_were_saved(samples):
    for path in samples:
        data, digest = path.read_bytes().replace(b"\r\n", b"\n"), quietly(path).digest()
        for variant in (
            gzip.compress(data),
            b"\xef\xbb\xbf" + data.replace(b"\n", b"\r"),
            b"\n\n" + data + b"\n\nFound on the web, 2024\n",
            data.decode().encode("utf-16"),
        ):
            assert quietly(variant).digest() == digest, path.name


def test_typed_inputs_give_their_populations_or_are_refused(shared):
    folder = shared / "formats" / "typed"
    expected = json.loads((folder / "expected.json").read_text())
    assert len(expected) >= 22
    for name, facts in expected.items():
        for source in (folder / name, (folder / name).read_text()):
            world = quietly(source)
            populations = [world.population, world.step(20).population]
            assert populations == [facts["population_0"], facts["population_20"]], name


def test_the_originals_stages_open_exactly(shared):
    trajectories = np.load(shared / "amoeba" / "trajectories.npz")
    stages = sorted((shared / "amoeba" / "stages").glob("*.webp"))
    assert len(stages) == 4
    for path in stages:
        assert np.array_equal(pondlife.load(path).to_numpy(), trajectories[f"{path.stem}_0"])


@pytest.fixture
def golly(tmp_path):
    """Has bgolly run a file and write it as `suffix`."""
    require(shutil.which("bgolly"), "bgolly, from the golly package, is not installed")

    def run(path, steps, suffix):
        out = tmp_path / f"golly{suffix}"
        algorithm = "HashLife" if suffix == ".mc" else "QuickLife"
        command = ["bgolly", "-q", "-q", "-a", algorithm, "-m", str(steps), "-i", "1", "-o", out, path]
        subprocess.run(command, check=True, capture_output=True)
        return out

    return run


@pytest.mark.parametrize(
    "rule", ["B3/S23", "B36/S23:T41,30", "B3/S23:P30,41", "B3/S23:T0,31", "B3/S23:P33,0", "B2/S34H", "B2/S013V:T30,31"]
)
@pytest.mark.parametrize("steps", [0, 25])
def test_golly_sees_our_cells_in_their_places(golly, tmp_path, rule, steps):
    """Macrocell is the one form in which bgolly writes positions."""
    world = pondlife.create(
        "life", rule=rule, density=0.4, soup_size=29, **({} if ":" in rule else {"topology": "unbounded"})
    )
    world.step(3).save(tmp_path / "ours.rle")
    theirs = pondlife.load(golly(tmp_path / "ours.rle", 3 + steps, ".mc"))
    assert theirs.digest() == world.step(steps).digest()


@pytest.mark.parametrize("header", ["x = 3, y = 3", "x = 4, y = 5", "x = 30, y = 3", "x = 0, y = 0"])
@pytest.mark.parametrize("grid", ["P9,8", "T8,9", "P0,9"])
def test_a_pattern_without_a_position_lies_where_golly_puts_it(golly, tmp_path, header, grid):
    (path := tmp_path / "glider.rle").write_text(f"{header}, rule = B3/S23:{grid}\nbo$2bo$3o!\n")
    assert cells_of(pondlife.load(path)) == cells_of(pondlife.load(golly(path, 0, ".mc")))


B0_RULES = ["B0123478/S34678", "B017/S1", "B013568/S01", "B013/S124V", "B01/S2V", "B0135/S26H", "B024/S13H"]


def spelt_shape(path):
    """The cells that an RLE spells, from their corner, whatever its rule and keys."""
    body = path.read_text().partition("rule = ")[2].partition("\n")[2]
    return from_corner(cells_of(pondlife.load(f"x = 1, y = 1\n{body}")))


@pytest.mark.parametrize("grid", ["T20,17", "P19,22", "T0,18", "P21,0"])
@pytest.mark.parametrize("rule", B0_RULES)
def test_b0_files_run_as_in_golly_and_save_back_the_same_way(golly, tmp_path, rule, grid):
    soup = saved(pondlife.create("life", size=15, density=0.4), "rle").decode().partition("T15,15\n")[2]
    (path := tmp_path / "theirs.rle").write_text(f"x = 15, y = 15, rule = {rule}:{grid}\n{soup}")
    for steps in (3, 8):
        quietly(path).step(steps).save(ours := tmp_path / "ours.rle")
        assert f"rule = {rule}:{grid}\n" in ours.read_text()
        assert spelt_shape(ours) == spelt_shape(golly(path, steps, ".rle")) != set()
        assert spelt_shape(golly(ours, steps + 5, ".rle")) == spelt_shape(golly(path, steps + 5, ".rle"))


@pytest.mark.parametrize("steps", [2, 3])
@pytest.mark.parametrize("rule", B0_RULES)
def test_golly_carries_on_a_torus_that_runs_b0_as_written(golly, tmp_path, rule, steps):
    world = pondlife.create("life", rule=rule, size=(20, 17), density=0.4).step(steps)
    world.save(ours := tmp_path / "ours.rle")
    for _ in range(2):
        world.step().save(later := tmp_path / "later.rle")
        assert spelt_shape(golly(ours, world.generation, ".rle")) == spelt_shape(later) != set()


def test_golly_reads_our_plaintext_and_we_read_its_rle(golly, tmp_path):
    world = pondlife.create("life", topology="unbounded", density=0.3, soup_size=(200, 40))
    world.save(tmp_path / "ours.cells")
    assert from_corner(cells_of(pondlife.load(golly(tmp_path / "ours.cells", 0, ".rle")))) == from_corner(
        cells_of(world)
    )
