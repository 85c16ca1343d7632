"""Ways in which people call a world without reading the manual first."""

import copy
import io
import pickle

import numpy as np
import pytest

import pondlife
from pondlife.automata import REGISTRY

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def empty(name="life"):
    return pondlife.create(name, size=16, density=0)


@pytest.mark.parametrize("name", REGISTRY)
def test_pickles_and_copies_are_independent_and_keep_the_history(name):
    world = pondlife.create(name, size=20, density=0.3).step(3).clear().step()
    for twin in (pickle.loads(pickle.dumps(world)), copy.copy(world), copy.deepcopy(world)):
        assert twin.digest() == world.digest()
        assert twin.rewind().population > world.population == 0


@pytest.mark.parametrize(
    "paint",
    [
        lambda world: world.paint([1, 3], [2, 4], 1),
        lambda world: world.paint(x=[1, 3], y=[2, 4], state=1),
        lambda world: world.paint(np.array([[1, 2], [3, 4]]), 1),
        lambda world: world.paint([[1, 2], [3, 4]], [1, 1]),
        lambda world: world.paint([[1, 2], [3, 4]]),
        lambda world: world.paint((1, 2), state="alive").paint(3, y=4),
        lambda world: world.paint([1, 3], [2, 4]),
    ],
)
def test_ways_to_paint(paint):
    assert paint(empty()).cells().tolist() == [[1, 2], [3, 4]]


def test_paint_refuses_what_reads_two_ways():
    with pytest.raises(pondlife.PondlifeError, match="one point or two"):
        empty().paint((1, 2), 1)
    with pytest.raises(pondlife.PondlifeError, match="x, y"):
        empty().paint(x=1, z=2)
    assert empty("life3d").paint((1, 2, 3), 1).explain(x=1, y=2, z=3).state == 1


def test_a_share_code_holds_what_was_drawn_before_the_first_step():
    world = empty().paint([1, 2, 3], 5, 1).step(3).paint(9, 9, 1).update(rule="HighLife")
    with pytest.warns(pondlife.PondlifeWarning, match="leaves out"):
        shared = pondlife.load(world.share())
    assert (shared.cells().tolist(), shared.parameters) == ([[1, 5], [2, 5], [3, 5]], {"rule": "B36/S23"})


def test_a_seed_does_not_restart_a_drawing():
    assert pondlife.create("life", cells=GLIDER, size=20).step(40).update(seed=5).generation == 40


@pytest.mark.filterwarnings("ignore:.*B0")
def test_making_an_opening_keeps_the_future_when_the_background_flashes():
    world = pondlife.create("life", size=30, density=0.4, rule="B013/S23", topology="unbounded").step(1)
    assert np.array_equal(world.copy().step().cells(), world.make_opening().step().cells())


def test_cells_that_have_flown_past_the_last_coordinate_still_load():
    world = pondlife.create("life", topology="unbounded", density=0).paint(np.argwhere(GLIDER)[:, ::-1] + 2**60 - 3)
    world.step(400).save(file := io.BytesIO(), format="pond")
    assert pondlife.load(file.getvalue()).digest() == world.digest()


def test_assigning_a_parameter_fails_rather_than_does_nothing():
    with pytest.raises(AttributeError):
        empty().rule = "B2/S"


def test_numpy_scalars_serve_as_numbers():
    world = pondlife.create("life", size=np.array(20))
    assert world.copy().randomise(seed=np.int64(3)) == world.randomise(seed=3)


def test_lifting_from_a_twisted_grid_names_the_cause():
    with pytest.raises(pondlife.PondlifeError, match="3D Life has no Klein bottle"):
        pondlife.lift("x = 3, y = 3, rule = B3/S23:K20*,20\nbo$2bo$3o!")
