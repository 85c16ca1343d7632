"""The tiled kernel against the plain model."""

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife.automata.amoeba import kernels
from pondlife.core.space import Box
from tests.automata.amoeba.neighbourhoods import kernel_outcomes
from tests.reference import amoeba as reference

#: Around the edges of strips (62 cells), tiles (8 rows) and bands (496 rows).
widths = st.sampled_from([1, 2, 3, 30, 61, 62, 63, 64, 123, 124, 125, 190])
heights = st.sampled_from([1, 2, 3, 7, 8, 9, 16, 17, 31, 70])
sizes = st.tuples(widths, heights) | st.tuples(st.sampled_from([5, 64]), st.sampled_from([495, 496, 497, 505, 993]))
topologies = st.sampled_from(["torus", "bounded"])
generators = st.integers(0, 1 << 32).map(np.random.default_rng)

_MOSTLY_BLUE = np.array([40, 30, 14, 6, 4, 2, 1, 0.2, 2.8]) / 100


def random_grid(random, size):
    return random.choice(9, size[::-1], p=_MOSTLY_BLUE).astype(np.uint8)


def dab(random, size):
    """A few cells around a corner of the world, of a strip, of a tile or of a band."""
    x, y = random.choice([0, 62, 124, 30]), random.choice([0, 8, 496, 992, 20])
    xs, ys = (x + random.integers(-4, 4, 40)) % size[0], (y + random.integers(-4, 4, 40)) % size[1]
    return xs, ys, random.choice(9, 40, p=_MOSTLY_BLUE)


@pytest.mark.parametrize("states", [range(9), range(7), range(4), (0, 4, 5, 6)], ids=["all", "living", "blue", "red"])
def test_every_neighbourhood(states):
    """The kernel has shorter code for tiles that lack some states."""
    mixes = [tuple(map(mix.count, range(9))) for mix in combinations_with_replacement(states, 8)]
    centres, counts = np.repeat(states, len(mixes)), np.tile(mixes, (len(states), 1))
    expected = [reference.decide(centre, mix)[1] for centre in states for mix in mixes]
    np.testing.assert_array_equal(kernel_outcomes(centres, counts), expected)


@given(sizes, topologies, generators)
def test_soups_follow_the_model(size, topology, random):
    grid = random_grid(random, size)
    world = pondlife.create("amoeba", cells=grid, topology=topology)
    for steps in (1, 1, 2, 5):
        for _ in range(steps):
            grid = reference.step(grid, topology)
        np.testing.assert_array_equal(world.step(steps).to_numpy(), grid)
        assert world.engine.kind_counts() == np.bincount(grid.ravel(), minlength=9)[1:].tolist()
        assert world.population == np.count_nonzero(grid)


def test_a_battle_with_an_outbreak_follows_the_model():
    world = pondlife.create("amoeba", layout="outbreak", size=(140, 100), seed=4)
    grid, most_viruses = world.to_numpy(), 0
    for _ in range(200):
        grid = reference.step(grid, "torus")
        np.testing.assert_array_equal(world.step().to_numpy(), grid)
        most_viruses = max(most_viruses, world.stats()["virus"])
    assert most_viruses > 20


@given(sizes, topologies, generators)
def test_painting_and_growth_wake_sleeping_tiles(size, topology, random):
    grid = np.zeros(size[::-1], np.uint8)
    world = pondlife.create("amoeba", cells=grid, topology=topology).step(3)
    for steps in random.choice([0, 1, 2, 3, 12], 4):
        xs, ys, states = dab(random, size)
        world.paint(xs, ys, states)
        for x, y, state in zip(xs, ys, states, strict=True):
            grid[y, x] = state
        for _ in range(steps):
            grid = reference.step(grid, topology)
        np.testing.assert_array_equal(world.step(steps).to_numpy(), grid)


@pytest.mark.parametrize("topology", ["torus", "bounded"])
@pytest.mark.parametrize("size", [(200, 100), (125, 1001)])
def test_sleeping_changes_nothing_in_a_long_run(size, topology):
    random = np.random.default_rng(3)
    world = pondlife.create("amoeba", cells=np.zeros(size[::-1]), topology=topology)
    for x, y in ((0, 0), (62, 56), (100, 496)):
        xs, ys = np.meshgrid(np.arange(x - 12, x + 12) % size[0], np.arange(y - 12, y + 12) % size[1])
        world.paint(xs, ys, random.choice([0, 1, 2, 3] if x else [0, 4, 5, 6], xs.size))
    wakeful = world.copy()
    for _ in range(600):
        wakeful.engine._awake[:] = -1
        assert np.array_equal(world.step().to_numpy(), wakeful.step().to_numpy())
    assert not np.array_equal(world.to_numpy(), world.copy().step(2).to_numpy()), "it should still be lively"


def test_settled_tiles_sleep_and_a_settled_world_skips_ahead():
    world = pondlife.create("amoeba", layout="solo", size=24, seed=25).step(2000)
    assert not world.engine._awake.any()
    even, odd = world.to_numpy(), world.copy().step().to_numpy()
    assert not np.array_equal(even, odd)
    np.testing.assert_array_equal(world.step(10**15 + 1).to_numpy(), odd)
    np.testing.assert_array_equal(world.step(10**15 + 1).to_numpy(), even)


def test_a_busy_world_returns_between_steps():
    engine = pondlife.create("amoeba", preset="circuit").engine
    engine.advance(10**9)
    assert 0 < engine.steps < kernels._TILES_PER_CALL


@given(sizes, topologies, generators)
def test_changing_topology_keeps_the_cells(size, topology, random):
    world = pondlife.create("amoeba", cells=random_grid(random, size), topology=topology).step(3)
    other = "torus" if topology == "bounded" else "bounded"
    expected = reference.step(reference.step(world.to_numpy(), other), other)
    np.testing.assert_array_equal(world.update(topology=other).step(2).to_numpy(), expected)
    assert world.generation == 5


@given(sizes, generators, st.tuples(*[st.integers(-20, 140)] * 2), st.tuples(*[st.integers(1, 130)] * 2))
def test_any_box_can_be_viewed(size, random, start, sides):
    grid = random_grid(random, size)
    engine = pondlife.create("amoeba", cells=grid).engine
    expected = np.pad(grid, (20, 300))[Box.at(start, sides).slices((-20, -20))]
    np.testing.assert_array_equal(engine.view(Box.at(start, sides)), expected)


def test_copies_and_records_carry_on_alike():
    world = pondlife.create("amoeba", seed=5).step(41).paint(60, 60, "virus")
    twin, loaded = world.copy(), type(world).from_record(world.to_record())
    before = twin.digest()
    world.step(30)
    assert twin.digest() == before != world.digest()
    assert twin.step(30).digest() == loaded.step(30).digest() == world.digest()


def test_clearing_leaves_nothing_behind():
    world = pondlife.create("amoeba").step(5).clear()
    assert [world.step().population for _ in range(3)] == [0, 0, 0]


def test_the_snapshot_is_just_the_states():
    grid = np.arange(9, dtype=np.uint8).reshape(3, 3)
    (name, states), *others = pondlife.create("amoeba", cells=grid).engine.snapshot().items()
    assert (name, states.dtype, states.tolist(), others) == ("states", np.uint8, grid.tolist(), [])


@pytest.mark.parametrize(
    "snapshot",
    [
        {},
        {"states": np.zeros((128, 127), np.uint8)},
        {"states": np.zeros((128, 128), np.int64)},
        {"states": np.full((128, 128), 9, np.uint8)},
    ],
)
def test_an_inconsistent_snapshot_is_refused(snapshot):
    world = pondlife.create("amoeba")
    with pytest.raises(pondlife.PondlifeError, match="inconsistent"):
        type(world).from_record(replace(world.to_record(), snapshot=snapshot))


def test_a_world_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "100")
    with pytest.raises(pondlife.PondlifeError, match="20000 × 20000 world needs"):
        pondlife.create("amoeba", size=20_000)
