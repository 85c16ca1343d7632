"""Generations, isotropic, MAP and History rules against plain models, and what a change of family does to cells."""

import tracemalloc
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.automata.life.tiled.stepping import lead
from pondlife.core.cells.forms import CellList
from pondlife.core.cells.symmetry import turn_point
from pondlife.core.space import Box
from pondlife.rules import read_rule
from tests.formats.helpers import saved
from tests.reference import families as plain
from tests.reference.life import offsets

NAMES = {2: "life", 3: "life3d"}
LETTERS = {2: ["", "", "V", "H"], 3: ["", "", "F", "C", "E", "H"]}
SIDES = {2: [[1, 2, 5, 63, 64, 65, 130], [1, 3, 8, 9, 17, 64, 65, 137]], 3: [[1, 3, 63, 65], *[[1, 2, 8, 9, 17]] * 2]}
KINDS = [(2, "generations"), (3, "generations"), (2, "map"), (2, "map generations"), (2, "history"), (3, "history")]
KINDS += [(2, "map history")]


class Case(NamedTuple):
    spelling: str
    states: int
    step: Callable


def random_case(random, dimensions, kind, *, b0=True, states=None):
    letter = random.choice(LETTERS[dimensions])
    most, chance = len(offsets(dimensions, letter)), random.choice([0.1, 0.3, 0.5])
    if "map" in kind:
        table = (random.random(2 << most) < chance).astype(np.uint8)
        table[0] &= b0
        base, suffix, lives = plain.map_spelling(table), "", plain.looking_up(table, letter)
    else:
        birth, survival = (np.flatnonzero(random.random(most + 1) < chance) for _ in "BS")
        birth = birth[birth >= (not b0)]
        base, suffix = f"B{','.join(map(str, birth))},/S{','.join(map(str, survival))}", letter
        lives = plain.counting(birth, survival, letter)
    if "history" in kind:
        return Case(f"{base}{suffix}History", 7, lambda grid, wraps: plain.step_history(grid, lives, letter, wraps))
    states = states or (int(random.choice([3, 3, 4, 5, 6, 7, 18, 129, 256])) if "generations" in kind else 2)
    return Case(
        f"{base}/{states}{suffix}", states, lambda grid, wraps: plain.step_generations(grid, lives, states, wraps)
    )


def random_grid(random, shape, states):
    values = np.where(random.random(shape) < random.choice([0.02, 0.5]), random.integers(1, states, shape), 1)
    return (values * (random.random(shape) < random.choice([0.003, 0.05, 0.4, 0.9]))).astype(np.uint8)


def check_readings(world, grid, states):
    assert np.array_equal(world.to_numpy(), grid)
    assert np.array_equal(world.cells(), np.argwhere(grid)[:, ::-1])
    assert np.array_equal(world.engine.backend.listed().states, grid[grid > 0])
    assert world.engine.kind_counts() == np.bincount(grid.ravel(), minlength=states)[1:].tolist()
    assert world.population == np.count_nonzero(grid)


@pytest.mark.parametrize(("dimensions", "kind"), KINDS)
def test_finite_worlds_follow_the_plain_models_through_edits(dimensions, kind):
    for seed in range(25):
        random = np.random.default_rng([seed, dimensions, len(kind)])
        size, case = [random.choice(sides) for sides in SIDES[dimensions]], random_case(random, dimensions, kind)
        grid, wraps = random_grid(random, size[::-1], case.states), [True] * dimensions
        world = pondlife.create(NAMES[dimensions], rule=case.spelling, cells=grid)
        for _ in range(5):
            action, site = random.integers(5), [int(random.integers(side)) for side in size]
            if action == 0:
                case, wraps = random_case(random, dimensions, kind, states=case.states), random.random(dimensions) < 0.6
                world.update(rule=case.spelling, topology=["torus" if wrap else "bounded" for wrap in wraps])
            elif action == 1:
                world.update(rule=(case := random_case(random, dimensions, kind, states=case.states)).spelling)
            elif action == 2:
                grid[tuple(site[::-1])] = state = int(random.integers(case.states))
                world.paint(*site, state)
            elif action == 3:
                world, digest = pondlife.load(saved(world.copy(), "pond")), world.digest()
                assert world.digest() == digest
            assert world.explain(*site).next_state == case.step(grid, wraps)[tuple(site[::-1])]
            for _ in range(steps := int(random.integers(1, 7))):
                grid = case.step(grid, wraps)
            check_readings(world.step(steps), grid, case.states)


@pytest.mark.parametrize(("dimensions", "kind"), KINDS)
def test_unbounded_worlds_follow_the_plain_models_across_tile_corners(dimensions, kind):
    steps = {2: 30, 3: 6}[dimensions]
    for seed in range(8):
        random = np.random.default_rng([seed, dimensions, len(kind)])
        case = random_case(random, dimensions, kind, b0=False)
        grid = np.pad(random_grid(random, (7,) * dimensions, case.states), steps)
        box = Box.at(tuple((random.choice([0, -64, 1 << 40], dimensions) - steps - 3).tolist()), grid.shape)
        cells = CellList(np.argwhere(grid)[:, ::-1] + box.start, grid[grid > 0])
        world = pondlife.create(NAMES[dimensions], rule=case.spelling, topology="unbounded", cells=cells)
        for _ in range(steps):
            grid = case.step(grid, [False] * dimensions)
            assert np.array_equal(world.step().engine.states(box), grid)
        assert world.population == np.count_nonzero(grid)


@pytest.mark.parametrize(
    ("rule", "density", "step"),
    [
        ("B3/S23History", 0.1, lambda grid: plain.step_history(grid, plain.counting({3}, {2, 3}, ""), "", [1, 1])),
        ("B3/S23/3", 0.4, lambda grid: plain.step_generations(grid, plain.counting({3}, {2, 3}, ""), 3, [1, 1])),
        ("B34/S12/3", 0.2, lambda grid: plain.step_generations(grid, plain.counting({3, 4}, {1, 2}, ""), 3, [1, 1])),
        ("B3/S234/40", 0.1, lambda grid: plain.step_generations(grid, plain.counting({3}, {2, 3, 4}, ""), 40, [1, 1])),
    ],
)
def test_tiles_sleep_only_where_nothing_would_change(rule, density, step):
    random, states = np.random.default_rng(1), read_rule(rule, 2).states
    grid = (random.random((139, 201)) < density).astype(np.uint8)
    grid[random.random(grid.shape) < 0.004] = states - 1
    world = pondlife.create("life", rule=rule, cells=grid)
    for _ in range(30):
        for _ in range(11):
            grid = step(grid)
        assert np.array_equal(world.step(11).to_numpy(), grid)


@pytest.mark.parametrize("rule", ["B2/S345/4", "B2-a/S12", "LifeHistory"])
def test_a_team_of_threads_gives_the_same_cells(rule):
    alone, team = (pondlife.create("life", rule=rule, size=1600, density=0.3) for _ in range(2))
    alone.engine.backend.threads, team.engine.backend.threads = 1, 3
    assert team.step(40).digest() == alone.step(40).digest()


@pytest.mark.parametrize(("dimensions", "kind"), KINDS)
def test_a_shrunk_view_shows_the_lowest_state_of_each_cube(dimensions, kind):
    random = np.random.default_rng(dimensions)
    case = random_case(random, dimensions, kind)
    grid = (random.integers(1, case.states, (72,) * dimensions) * (random.random((72,) * dimensions) < 0.05)).astype(
        "u1"
    )
    world = pondlife.create(NAMES[dimensions], rule=case.spelling, cells=grid)
    view = world.engine.view(Box.at((3,) * dimensions, (69,) * dimensions), 3)
    cubes = np.lib.stride_tricks.sliding_window_view(grid, (3,) * dimensions)[(slice(3, None, 3),) * dimensions]
    lowest = np.ma.masked_equal(cubes.reshape(*view.shape, -1), 0).min(axis=-1)
    assert np.array_equal(view, lowest.filled(0))


@pytest.mark.parametrize("full", [0, 1])
def test_map_rules_with_b0_keep_the_endless_background_dead(full):
    random = np.random.default_rng(full)
    table = (random.random(512) < 0.5).astype(np.uint8)
    table[0], table[-1] = 1, full
    grid = np.pad(random.integers(0, 2, (6, 6), np.uint8), 12)
    with pytest.warns(pondlife.PondlifeWarning, match="swapped"):
        world = pondlife.create("life", rule=plain.map_spelling(table), topology="unbounded", cells=grid)
    grid ^= full  # where the background stays full, it is full from the start
    for _ in range(10):
        grid = plain.step_generations(grid, plain.looking_up(table, ""), 2, [True, True])
        assert np.array_equal(world.step().engine.states(world.space.frame), grid ^ grid[0, 0])


@pytest.mark.parametrize("rule", ["B02/S3/4", "B02/S3History"])
def test_b0_with_more_states_needs_a_finite_world(rule):
    with pytest.raises(PondlifeError, match="torus or bounded"):
        pondlife.create("life", rule=rule, topology="unbounded")


ONE_WAY = plain.map_spelling((np.arange(512) & 0b010_000_000 > 0).astype(np.uint8))  # each cell copies the one above


@pytest.mark.parametrize(
    ("rule", "count"), [("B2-a/S12", 8), ("B2o/S2m34/3H", 12), ("B2e/S1VHistory", 8), (ONE_WAY, 2), (f"{ONE_WAY}/5", 2)]
)
def test_the_symmetries_of_a_rule_commute_with_its_steps(rule, count):
    def after(points):
        world = pondlife.create("life", rule=rule, topology="unbounded", cells=CellList.alive(points)).step(4)
        cells = world.engine.pattern().listed()
        return dict(zip(map(tuple, cells.points.tolist()), cells.states.tolist(), strict=True))

    points, symmetries = np.argwhere(np.random.default_rng(3).random((9, 9)) < 0.4), read_rule(rule, 2).symmetries
    assert len(symmetries) == count
    for matrix in symmetries:
        assert after(points @ matrix) == {turn_point(at, matrix): state for at, state in after(points).items()} != {}


@pytest.mark.parametrize(
    ("old", "new", "states"),
    [
        ("LifeHistory", "B3/S23", [0, 1, 0, 1, 0, 1, 0]),
        ("LifeHistory", "B36/S23History", [0, 1, 2, 3, 4, 5, 6]),
        ("LifeHistory", "B2/S/9", [0, 1, 0, 1, 0, 1, 0]),
        ("B2/S/7", "B2-a/S12", [0, 1, 0, 0, 0, 0, 0]),
        ("B2/S/7", "B2a/S/4", [0, 1, 2, 3, 0, 0, 0]),
        ("B2/S/7", "B2/S/200", [0, 1, 2, 3, 4, 5, 6]),
        ("B2/S/7", "LifeHistory", [0, 1, 0, 0, 0, 0, 0]),
    ],
)
def test_a_change_of_rule_keeps_live_cells_and_the_states_that_both_have(old, new, states):
    world = pondlife.create("life", rule=old, cells=[range(7)])
    digest = world.digest()
    assert world.update(rule=new).to_numpy().tolist() == [states]
    assert len(world.automaton.legend) == world.automaton.states == read_rule(new, 2).states
    assert world.automaton == pondlife.create("life").automaton
    assert world.copy().reset().to_numpy().tolist() == [states]
    assert pondlife.load(world.share()).to_numpy().tolist() == [states]
    assert pondlife.load(saved(world.step(2), "pond")).rewind(0).to_numpy().tolist() == [states]
    assert type(world)(world.recipe).digest() == digest


def test_painting_follows_the_present_rule_and_replays():
    world = pondlife.create("life", size=9, density=0)
    with pytest.raises(PondlifeError, match="from 0 to 1"):
        world.paint(1, 1, 2)
    world.update(rule="B2/S/30").paint(1, 1, 20).paint(2, 2, "fading-5").step(2)
    assert (world.to_numpy()[1, 1], world.to_numpy()[2, 2]) == (22, 7)
    assert world.stats() == {"generation": 2, "population": 2, "alive": 0, "fading": 2}
    world.update(rule="Life")
    assert pondlife.load(saved(world, "pond")).rewind(1).to_numpy()[1, 1] == 21


def test_a_stored_state_that_the_rule_lacks_is_refused():
    snapshot = pondlife.create("life", rule="B2/S/4", cells=[[3]]).engine.snapshot()
    with pytest.raises(PondlifeError, match="inconsistent"):
        pondlife.create("life", rule="B2/S/3", cells=[[0]]).engine.restore(snapshot, 0)


@pytest.mark.parametrize(
    ("rule", "cells", "words"),
    [
        (
            "B2/S345/4",
            [[1, 1, 2], [0, 0, 0], [0, 0, 0]],
            ["2 live neighbours", "1 fading neighbour does not", "is born"],
        ),
        ("B2/S345/4", [[0, 0, 0], [0, 1, 0], [0, 0, 0]], ["dies", "takes state 2, and fades for 2 steps"]),
        ("B2/S345/4", [[1, 1, 0], [0, 3, 0], [0, 0, 0]], ["fading, in state 3", "is gone"]),
        (
            "B2-a/S12",
            [[1, 1, 0], [0, 0, 0], [0, 0, 0]],
            ["arranged as 2a", "needs 2c, 2e, 2i, 2k or 2n", "stays empty"],
        ),
        (ONE_WAY, [[0, 1, 0], [0, 0, 0], [0, 0, 1]], [".O./.../..O", "gives birth"]),
        ("LifeHistory", [[6, 1, 1], [0, 5, 0], [0, 0, 0]], ["beside a boundary", "takes state 4: marked dead"]),
        ("LifeHistory", [[1, 3, 5], [2, 4, 0], [0, 0, 0]], ["3 live neighbours", "takes state 3: marked live"]),
    ],
)
def test_each_family_explains_a_cell_in_its_own_terms(rule, cells, words):
    text = str(pondlife.create("life", rule=rule, cells=cells).explain(1, 1))
    assert [phrase for phrase in words if phrase not in text] == []


@pytest.mark.parametrize("rule", ["B2/S345/4", "B2-o/S12/5H", "LifeHistory"])
def test_randomising_keeps_the_states_and_the_neighbourhood(rule):
    world, before = pondlife.create("life", rule=rule, size=16), read_rule(rule, 2)
    drawn = {read_rule(world.randomise(seed=seed)["rule"], 2) for seed in range(6)}
    assert len(drawn) > 3
    assert {(it.family, it.states, it.offsets) for it in drawn} == {(before.family, before.states, before.offsets)}


@pytest.mark.parametrize(
    ("text", "kind", "period", "rule"),
    [
        ("x = 2, y = 2, rule = /2/3\n2A$2B!", "glider", 1, "B2/S/3"),
        ("x = 3, y = 2, rule = tlife\n3o$bo!", "glider", 5, "B3/S2-i34q"),
        ("x = 3, y = 3, rule = LifeHistory\nBA$.DC$AEA!", "glider", 4, "B3/S23"),
        ("x = 1, y = 1, rule = LifeHistory\nF!", "still", 1, "LifeHistory"),
    ],
)
def test_objects_of_every_family_are_identified_in_any_orientation(text, kind, period, rule):
    found = [pondlife.identify(turned) for turned in pondlife.pattern(text).orientations()]
    assert {(it.kind, it.period, it.parameters["rule"], it.code) for it in found} == {
        (kind, period, rule, found[0].code)
    }


def test_no_change_of_rule_among_these_families_compiles_a_step():
    world = pondlife.create("life", rule="B2/S/3", size=20).step(2)
    compiled = list(lead.signatures)
    for rule in ("B2/S345/256", "B2-a/S12", "B2o/S2m34/5H", "B36/S23History", ONE_WAY):
        world.update(rule=rule).step(2)
    pondlife.create("life3d", rule="445", size=9).step(2)
    assert lead.signatures == compiled


def test_a_dense_world_of_256_states_takes_under_two_bytes_a_cell():
    pondlife.create("life", rule="B2/S345/256", size=64).step(2)
    tracemalloc.start()
    try:
        world = pondlife.create("life", rule="B2/S345/256", size=2048).step(20)
        assert tracemalloc.get_traced_memory()[1] < 2 * world.space.frame.volume
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("rule", ["B2/S/9", "B2a/S", "LifeHistory"])
def test_an_empty_world_steps_shows_and_saves(rule):
    world = pondlife.create("life", rule=rule, topology="unbounded", density=0).step(10**9)
    assert (world.to_numpy().size, world.bounds, world.population, len(world.cells())) == (0, None, 0, 0)
    assert {pondlife.load(saved(world, format)).digest() for format in ("pond", "rle")} == {world.digest()}
