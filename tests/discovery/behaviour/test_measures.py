"""Worlds whose behaviour is known get its name."""

import numpy as np
import pytest

import pondlife
from pondlife.discovery.behaviour.trials import run_trial, soup_recipe

BLOCK, BLINKER, GLIDER = (pondlife.pattern(text) for text in ("2o$2o!", "3o!", "bo$2bo$3o!"))


def measures(name="life", **keywords):
    return run_trial(pondlife.create(name, **{"size": 64, "topology": "torus"} | keywords).recipe).measures


def test_each_cell_is_counted_by_its_own_habit():
    found = measures(cells=BLOCK.moved(40, 5) | BLINKER.moved(50, 15) | GLIDER.moved(10, 10))
    assert (found.still, found.cycling, found.travelling, found.irregular) == (4 / 12, 3 / 12, 5 / 12, 0)
    assert (found.survival, found.occupancy, found.novelty, found.period) == (1, 12 / 64**2, 0, 0)
    assert found.verdict == "travelling"


def test_a_blinker_changes_four_sites_and_stirs_no_patch():
    found = measures(cells=BLINKER.moved(9, 9))
    assert (found.verdict, found.period, found.activity, found.calm) == ("cycling", 2, 4 / 64**2, 1)


@pytest.mark.parametrize(
    ("keywords", "verdict"),
    [
        ({"density": 0}, "dying"),
        ({"density": 0.3, "rule": "B/S8"}, "dying"),
        ({"density": 0.3, "rule": "B3/S012345678"}, "freezing"),
        ({"density": 0.3, "rule": "B2/S"}, "boiling"),
        ({"density": 0.3, "size": 128}, "lively"),
        ({"name": "drift", "density": 0.003}, "cycling"),
        ({"name": "drift", "density": 0.6, "stride": 0, "host_minimum": 6}, "travelling"),
        ({"name": "drift", "preset": "plankton"}, "lively"),
        ({"name": "life3d", "preset": "glider", "size": 16}, "travelling"),
    ],
)
def test_verdicts(keywords, verdict):
    found = measures(**keywords)
    assert found.verdict == verdict
    assert (0 < found.liveliness <= 1) == (verdict == "lively")


def test_a_trials_picture_is_its_last_step():
    recipe = soup_recipe(pondlife.create("pocket").automaton, {"preset": "kelp"})
    world = pondlife.World(recipe).step(150)
    assert np.array_equal(run_trial(recipe, 150).picture, world.engine.view(world.window))
