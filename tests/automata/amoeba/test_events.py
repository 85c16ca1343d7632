"""Each step's events against the plain model."""

import pickle
from collections import Counter

import numpy as np
import pytest

import pondlife
from tests.reference import amoeba as model


def events(world):
    return {event.name: world.stats()[event.name] for event in world.automaton.events}


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize("shape", [(9, 130), (70, 62)])
def test_events_are_the_models_whatever_is_done_before_asking(topology, shape):
    random = np.random.default_rng(1)
    cells = random.choice(9, shape, p=[0.3, 0.3, 0.1, 0.03, 0.15, 0.07, 0.03, 0.005, 0.015])
    cells[2:5, 2:5] = [[4, 4, 4], [4, 3, 4], [4, 1, 0]]  # a membrane that turns into a virus
    cells[6, 40] = 7
    world, seen = pondlife.create("amoeba", cells=cells, topology=topology), Counter()
    assert not any(events(world).values())
    for turn in range(10):
        expected = model.events(world.to_numpy(), world.topology)
        world.step()
        if turn % 2:
            world.paint(*random.integers(0, world.size, (30, 2)).T, state=7)
        if turn % 3 == 1:
            world.update(topology="torus" if world.topology == "bounded" else "bounded")
        assert events(world.copy().clear()) == events(pickle.loads(pickle.dumps(world))) == events(world) == expected
        seen += expected
    assert seen.keys() == expected.keys()


def test_a_sleeping_world_still_has_its_events():
    world = pondlife.create("amoeba", density=0.3, size=24, seed=3).step(5001)
    expected = model.events(world.to_numpy(), "torus")
    assert events(world.step()) == expected
