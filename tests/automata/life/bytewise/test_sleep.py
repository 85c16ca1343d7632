"""Sleeping rows and dropped tiles change nothing, whatever is done to a world."""

import numpy as np
import pytest

import pondlife
from tests.automata.life.bytewise.helpers import patchy

WORLDS = [
    *(
        (("Bosco", "R4,C2,S23-37,B22-31", "R6,C2,S36-66,B37-51,NC"), edges)
        for edges in ("torus", "bounded", "unbounded")
    ),
    (("R70,C3,S20-900,B30-34", "R3,C3,S5-12,B6-8,NN"), ("torus", "bounded")),
    *((("Ant", "WireWorld"), edges) for edges in ("torus", ("unbounded", "torus"), "cross-surface")),
    *((("B3/S23", "B36/S23", "/2/3"), edges) for edges in ("klein+1", "sphere", "torus-sides+9")),
]


@pytest.mark.parametrize(("rules", "topology"), WORLDS)
def test_a_world_steps_as_one_freshly_restored(rules, topology):
    random, size = np.random.default_rng(len(str(topology))), (194, 194)
    world = pondlife.create("life", rule=rules[0], topology=topology, size=size, density=0)
    populations = set()
    for turn in range(60):
        if turn % 6 == 0:
            world.place(pondlife.pattern(patchy(size, world.automaton.states, random), **world.parameters))
        if turn % 13 == 12:
            world.update(rule=rules[turn // 13 % len(rules)])
        fresh, steps = world.engine.copy(), int(random.integers(1, 12))
        for _ in range(steps):
            fresh.restore(fresh.snapshot(), fresh.steps)
            fresh.advance(1)
        populations.add(world.step(steps).population)
        assert all(map(np.array_equal, world.engine.snapshot().values(), fresh.snapshot().values())), turn
    assert len(populations) > 8
