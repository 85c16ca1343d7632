"""The hashed backend against the plain models and the tiled backend."""

import itertools
import sys

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.automata.life.hashed import store as hashed_store
from pondlife.automata.life.hashed.pools import HEIGHT_MASK
from pondlife.automata.life.hashed.store import Store
from pondlife.automata.life.methods import is_hashed
from pondlife.core.space import Box
from tests.automata.life.test_families import KINDS, NAMES, random_case
from tests.formats.helpers import saved

GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
GLIDER = "bo$2bo$3o!"


@pytest.fixture
def collections(monkeypatch):
    """Allows a hashed world only the memory that it cannot do without, and lists its collections."""
    made, make_room, collect = [], Store.make_room, Store._collect

    def make_room_with_nothing(*arguments):
        monkeypatch.setattr(hashed_store, "memory_allowance", lambda: 0)
        make_room(*arguments)

    def collect_and_allow(*arguments):
        made.append(collect(*arguments))
        monkeypatch.setattr(hashed_store, "memory_allowance", lambda: 1 << 30)

    monkeypatch.setattr(Store, "make_room", make_room_with_nothing)
    monkeypatch.setattr(Store, "_collect", collect_and_allow)
    return made


def switch(world):
    world.engine.backend = world.engine.moved(not is_hashed(world.engine.backend))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("dimensions", "kind"), [(2, "two states"), (3, "two states"), *KINDS])
def test_switching_at_random_moments_agrees_with_the_plain_model(collections, dimensions, kind, seed):
    random = np.random.default_rng([seed, dimensions, len(kind)])
    case = random_case(random, dimensions, kind, b0=False)
    edges = random.choice(["torus", "bounded", "unbounded"], dimensions).tolist()
    strides = random.choice([1, 2, 3, 7, 16, 21] if dimensions == 2 else [1, 2, 4, 5], 4).tolist()
    size, margin = random.choice([1, 5, 33, 70] if dimensions == 2 else [1, 4, 9], dimensions), sum(strides)
    pads = np.array([margin * (edge == "unbounded") for edge in edges])
    box = Box(tuple((-pads).tolist()), tuple((size + pads).tolist()))
    world = pondlife.create(
        NAMES[dimensions], rule=case.spelling, size=size.tolist(), topology=edges, density=0, method="tiled"
    )
    grid = np.zeros(box.size[::-1], np.uint8)
    for stride in strides:
        if stride == strides[0] or random.random() < 0.6:
            switch(world)
        points = random.integers(0, size, (1 + size.prod() // 3, dimensions))
        states = random.choice([0, 1, 1, 1, random.integers(case.states), case.states - 1], len(points))
        world.paint(points, states).step(stride)
        grid[tuple((points + pads).T[::-1])] = states
        for _ in range(stride):
            grid = case.step(grid, [edge == "torus" for edge in edges])
        assert np.array_equal(world.to_numpy(box), grid)
        assert world.population == np.count_nonzero(grid)


@pytest.mark.filterwarnings("ignore::pondlife.PondlifeWarning")
@pytest.mark.parametrize(
    ("rule", "topology"),
    [
        ("B01245/S0125", "unbounded"),
        ("B013/S012345678", "unbounded"),
        ("WireWorld", "unbounded"),
        ("Spirals", "torus"),
        ("R1,C4,M1,S3..5,B3..4,NM", "unbounded"),
        *(("B36/S23", surface) for surface in ("klein", "cross-surface", "sphere", "torus+3")),
    ],
)
def test_other_rules_and_grids_agree_with_tiles(rule, topology):
    random = np.random.default_rng(len(rule))
    tiled, hashed = (
        pondlife.create("life", rule=rule, size=40, topology=topology, density=0.3, method=method)
        for method in ("tiled", "hashed")
    )
    for stride in (1, 3, 16, 2, 37):
        points, states = random.integers(0, 40, (400, 2)), random.integers(0, tiled.automaton.states, 400)
        assert hashed.paint(points, states).step(stride).digest() == tiled.paint(points, states).step(stride).digest()
    assert hashed.population


@pytest.mark.parametrize(
    ("name", "keywords", "steps"),
    [("life", {"size": 150}, 2500), ("life3d", {"size": 24, "rule": "B4/S4,5"}, 64)],
)
def test_collecting_in_the_middle_of_jumps_changes_nothing(collections, name, keywords, steps):
    tiled, hashed = (
        pondlife.create(name, topology="unbounded", density=0.3, method=method, **keywords).step(steps)
        for method in ("tiled", "hashed")
    )
    assert len(collections) > 2
    assert hashed.digest() == tiled.digest()


def test_a_tree_that_outgrows_its_memory_stops_intact_and_goes_on_later(monkeypatch):
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "1")
    world = pondlife.create("life", rule="B2/S", size=32, topology="unbounded", method="hashed")
    with pytest.raises(PondlifeError, match=r"tree of cells needs [2-9] MB of memory, and the limit is 1 MB"):
        world.step(10**6)
    monkeypatch.delenv("PONDLIFE_MEMORY_MB")
    twin = pondlife.create("life", rule="B2/S", size=32, topology="unbounded", method="tiled")
    assert world.step(40).digest() == twin.step(world.generation).digest()


@pytest.mark.parametrize("periods", [10**12, 10**30, 10**98])
def test_a_gun_gains_a_glider_in_every_period(periods):
    world = pondlife.load(GUN).step(300)
    assert world.population + 5 * periods == world.step(30 * periods).population
    assert world.generation == 300 + 30 * periods


def test_a_world_beyond_64_bits_is_painted_saved_and_rewound():
    world, far = pondlife.load(GLIDER), 10**30
    start = world.bounds.start
    world.step(4 * far).paint([[0, 0], [0, 1], [1, 0], [1, 1]], 1).step(4)
    assert world.population == 9
    assert world.bounds == Box((0, 0), tuple(at + far + 4 for at in start))
    assert pondlife.load(saved(world, "pond")).digest() == world.digest()
    assert world.rewind(4 * far - 4).bounds.start == tuple(at + far - 1 for at in start)


@pytest.mark.parametrize("topology", ["torus", "klein"])
def test_a_finite_world_that_repeats_is_not_stepped_through(topology):
    world = pondlife.load(GLIDER, size=(10, 6), topology=topology, method="hashed")
    assert world.copy().step(240 * 10**20 + 7).cells().tolist() == world.step(7).cells().tolist()


def test_a_jump_that_is_left_half_done_leaves_the_world_as_it_was(monkeypatch):
    monkeypatch.setattr("pondlife.automata.life.hashed.backend.CALL_SECONDS", 0)
    monkeypatch.setattr("pondlife.automata.life.hashed.universe._NODES_PER_CALL", 3)
    tiled, hashed = (
        pondlife.create("life", size=99, topology="unbounded", method=method) for method in ("tiled", "hashed")
    )
    for turn in range(3):
        hashed.advance(64)
        assert hashed.engine.backend.steps_in_hand
        assert hashed.digest() == hashed.copy().digest() == tiled.digest()
        for world in (tiled, hashed):
            (world.paint(5, 5, 1) if turn == 1 else world.update(rule="B36/S23") if turn else world).step(3)
    assert hashed.digest() == tiled.digest()


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [({"rule": "Bosco"}, "range 1 only"), ({"rule": "B013/S2", "topology": "torus"}, "fills it")],
)
def test_what_cannot_be_hashed_is_refused_and_loses_nothing(keywords, reason):
    world = pondlife.create("life", method="hashed")
    before = world.digest()
    with pytest.raises(PondlifeError, match=reason):
        world.update(**keywords)
    assert world.digest() == before


@pytest.mark.parametrize("source", [GUN, "b2o$2o$bo!"])
def test_no_node_or_leaf_is_held_twice_as_the_pools_grow(source):
    world = pondlife.load(source, method="hashed").step(10**12)
    nodes, leaves = (pool.rows[: pool.counters[0]].copy() for pool in world.engine.backend._universe.store.machine[:2])
    nodes[:, 4:] &= np.array([0, 0, 0, HEIGHT_MASK], np.uint32)
    assert len(np.unique(nodes, axis=0)) == len(nodes) > 5000
    assert len(np.unique(leaves, axis=0)) == len(leaves)


@pytest.mark.parametrize("rule", ["LifeHistory", "345/2/9", "WireWorld"])
def test_zoomed_out_views_agree_with_tiles(rule):
    random, box = np.random.default_rng(1), Box((-7, -5), (90, 93))
    worlds = [pondlife.create("life", rule=rule, size=90, density=0, method=it) for it in ("tiled", "hashed")]
    points, states = random.integers(0, 90, (900, 2)), random.integers(0, worlds[0].automaton.states, 900)
    for shrink in (2, 5, 8):
        tiled, hashed = (world.paint(points, states).to_numpy(box, shrink=shrink) for world in worlds)
        assert np.array_equal(tiled, hashed)


@pytest.mark.parametrize("seed", range(8))
def test_ctrl_c_at_any_line_leaves_a_valid_world(collections, seed):
    def interrupt(frame, event, argument):
        if "hashed" in frame.f_code.co_filename and frame.f_code.co_name != "<module>":
            if event == "line" and next(lines) == 0:
                raise KeyboardInterrupt
            return interrupt
        return None

    tiled, hashed = (
        pondlife.create("life", size=200, topology="unbounded", method=method).step(1) for method in ("tiled", "hashed")
    )
    for count in np.random.default_rng(seed).integers(1, 1500, 8).tolist():
        lines, tracer = itertools.count(-count), sys.gettrace()
        sys.settrace(interrupt)
        try:
            with pytest.raises(KeyboardInterrupt):
                hashed.step(10**6)
        finally:
            sys.settrace(tracer)
    assert collections
    assert hashed.step(100).digest() == tiled.step(hashed.generation - 1).digest()
