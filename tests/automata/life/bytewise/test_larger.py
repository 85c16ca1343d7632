"""Larger than Life against a plain model and against Golly."""

import numpy as np
import pytest

import pondlife
from pondlife.automata.life.bytewise.counting.outlines import runs_for
from pondlife.automata.life.bytewise.sums_backend import SumsBackend
from pondlife.rules import read_rule
from tests.automata.life.bytewise.helpers import around, patchy, run_in_golly, trimmed
from tests.reference import tables as plain

EDGES = [("torus", "torus"), ("bounded", "bounded"), ("torus", "bounded"), ("unbounded", "unbounded")]


def lively_rule(grid, edges, radius, shape, states, random):
    """A rule with lists of counts that the grid really has, and those lists."""
    seen = plain.larger_counts(grid, edges, radius, shape)
    least = int("unbounded" in edges)
    marks = np.quantile(np.r_[seen[seen >= least], 1], np.sort(random.random((2, 4))), method="lower")
    birth, survival = (f"{a}-{b},{c}-{d}" for a, b, c, d in marks)
    return f"R{radius},C{states},S{survival},B{birth},N{shape}", *(np.r_[a : b + 1, c : d + 1] for a, b, c, d in marks)


@pytest.mark.parametrize("shape", "MNC")
@pytest.mark.parametrize("radius", [2, 3, 7, 31, 32, 63, 64, 128, 500])
def test_random_rules_follow_the_plain_model(shape, radius):
    random = np.random.default_rng([radius, ord(shape)])
    for edges in EDGES if radius < 64 else [EDGES[(radius + ord(shape)) % 3]]:
        size, states = tuple(map(int, random.choice([5, 64, 70, 150, 200], 2))), int(random.choice([2, 2, 3, 256]))
        grid, margin = patchy(size, min(states, 4), random), 4 * radius * ("unbounded" in edges)
        rule, birth, survival = lively_rule(grid, edges, radius, shape, states, random)
        world, grid = pondlife.create("life", rule=rule, topology=edges, cells=grid), np.pad(grid, margin)
        for _ in range(4):
            grid = plain.faded(grid, plain.larger_counts(grid, edges, radius, shape), birth, survival, states)
            assert np.array_equal(around(world.step(), margin), grid), (rule, edges, size)


@pytest.mark.parametrize(
    ("shape", "radius", "size"),
    [
        ("M", 4, (1200, 1100)),
        ("M", 70, (2200, 130)),
        ("N", 3, (70, 1100)),
        ("N", 70, (2200, 200)),
        ("C", 9, (1100, 200)),
    ],
)
def test_worlds_wider_than_a_rectangle_on_any_number_of_threads(shape, radius, size, monkeypatch):
    monkeypatch.setattr(SumsBackend, "_tiles_per_thread", 4)
    random, edges = np.random.default_rng(radius), EDGES[0]
    grid = random.integers(0, 2, size[::-1], np.uint8)
    rule, birth, survival = lively_rule(grid, edges, radius, shape, 2, random)
    world = pondlife.create("life", rule=rule, cells=grid)
    for threads in (1, 3, 2):
        world.engine.backend.threads = threads
        grid = plain.faded(grid, plain.larger_counts(grid, edges, radius, shape), birth, survival, 2)
        assert np.array_equal(world.step().to_numpy(), grid)


@pytest.mark.parametrize("shape", "MNC")
def test_counts_that_change_as_fast_as_they_can(shape):
    """Squares as wide as the neighbourhood put opposite states at its corners, for a whole tile's width."""
    random, edges, radius = np.random.default_rng(ord(shape)), EDGES[0], 64
    grid = np.kron([[0, 1], [1, 0]], np.ones((2 * radius + 1,) * 2)).astype(np.uint8)
    grid = np.roll(grid, radius + 1, axis=1)
    rule, birth, survival = lively_rule(grid, edges, radius, shape, 2, random)
    expected = plain.faded(grid, plain.larger_counts(grid, edges, radius, shape), birth, survival, 2)
    assert np.array_equal(pondlife.create("life", rule=rule, cells=grid).step().to_numpy(), expected)


@pytest.mark.parametrize("seed", range(9))
def test_random_rules_agree_with_golly(seed, tmp_path):
    random = np.random.default_rng(seed)
    radius, shape, topology = int(random.integers(2, 12)), "MNC"[seed % 3], ["torus", "bounded", "unbounded"][seed // 3]
    limits = (random.uniform(-0.02, 0.02, 4) + np.array([0.27, 0.5, 0.28, 0.39])) * plain.neighbourhood(
        radius, shape
    ).sum()
    rule = "R{},C{},M{},S{}..{},B{}..{},N{}".format(radius, seed % 4 + 1, seed % 2, *limits.astype(int), shape)
    world = pondlife.create("life", rule=rule, topology=topology, size=(90, 70), density=0.4, seed=seed)
    theirs = run_in_golly(world, 5, "Larger than Life", tmp_path)
    assert world.step(5).population
    assert trimmed(theirs) == trimmed(world)


def test_the_work_for_a_square_or_diamond_does_not_grow_with_the_range():
    for shape, runs in (("M", 1), ("N", 2)):
        rules = (read_rule(f"R{radius},C2,S1,B1,N{shape}", 2) for radius in (2, 50, 500))
        assert {len(runs_for(rule.half_heights)) for rule in rules} == {runs}


def test_a_cell_is_explained_by_its_count():
    world = pondlife.create("life", rule="R5,C3,S33-57,B34-45,NC", size=40, density=0.45).step()
    counts, following = plain.larger_counts(world.to_numpy(), EDGES[0], 5, "C"), world.copy().step().to_numpy()
    for x in range(40):
        explanation = world.explain(x, 1)
        assert explanation.next_state == following[1, x]
        assert explanation.state == 2 or explanation.facts["count"] == counts[1, x]
