"""Parts of a world."""

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError


@pytest.mark.parametrize("automaton", ["life", "life3d", "amoeba"])
def test_a_window_has_the_cells_inside_it(automaton):
    world = pondlife.create(automaton, size=16, density=0.3)
    count, whole, points = world.automaton.dimensions, world.to_numpy(), world.cells()
    box = ((-2,) * count, np.full(count, 9))
    assert np.array_equal(world.to_numpy(box), np.pad(whole[(slice(9),) * count], (2, 0)))
    assert np.array_equal(world.cells(box), points[(points < 9).all(axis=1)])
    vast = ((3,) * count, (10**40,) * count)
    assert np.array_equal(world.cells(vast), points[(points >= 3).all(axis=1)])
    assert np.flatnonzero(world.to_numpy(vast, shrink=10**39)).tolist() == [0]
    assert not world.to_numpy(((10**30,) * count, (10**30 + 2,) * count)).any()
    assert np.array_equal(
        np.argwhere(world.to_numpy(shrink=2))[:, ::-1].tolist(),
        sorted(np.unique(points // 2, axis=0).tolist(), key=lambda at: at[::-1]),
    )
    assert world.cells((box[0], box[0])).shape == (0, count)


@pytest.mark.parametrize("box", [5, (0, 0, 5, 5), ((0, 0), (5,)), ((0, 0), (5.5, 5)), ((5, 5), (0, 9)), "ab"])
def test_a_box_is_two_corners(box):
    with pytest.raises(PondlifeError, match="two corners"):
        pondlife.create("life", size=8).cells(box)


def test_an_array_too_large_to_make_names_the_window():
    with pytest.raises(PondlifeError, match=r"memory.*to_numpy\(box\)"):
        pondlife.load(f"o{10**9}${10**9}bo!").to_numpy()


def test_the_method_is_kept_and_changes_no_result():
    world = pondlife.load("bo$2bo$3o!", method=" Tiled").step(5)
    digest, code = world.digest(), world.share()
    assert world.update(method="hashed").method == world.copy().make_opening().method == "hashed"
    assert (world.digest(), world.share(), world.edits) == (digest, code, [])
    assert world.rewind().reset().method == "hashed"
    assert pondlife.load(code).method == "auto"
    with pytest.raises(PondlifeError, match="Choose from: auto, tiled, hashed"):
        world.update(method="quick")
    with pytest.raises(PondlifeError, match="amoeba has no hashed method"):
        pondlife.create("amoeba", method="hashed")
