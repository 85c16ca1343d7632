"""Public files, and Golly as the reader of ours."""

import gzip
import json
import shutil
import subprocess

import numpy as np
import pytest

import pondlife
from tests.conftest import require
from tests.formats.helpers import cells_of, from_corner, quietly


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


def test_golly_reads_our_plaintext_and_we_read_its_rle(golly, tmp_path):
    world = pondlife.create("life", topology="unbounded", density=0.3, soup_size=(200, 40))
    world.save(tmp_path / "ours.cells")
    assert from_corner(cells_of(pondlife.load(golly(tmp_path / "ours.cells", 0, ".rle")))) == from_corner(
        cells_of(world)
    )
