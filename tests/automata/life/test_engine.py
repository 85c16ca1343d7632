import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pondlife
from pondlife.core.cells.forms import CellList
from pondlife.core.space import Box
from pondlife.rules import Rule
from pondlife.rules.rule import mask_of
from tests.reference.life import offsets, step_cells, step_grid

SIDES = {
    2: [st.sampled_from([1, 2, 5, 63, 64, 65, 130]), st.sampled_from([1, 3, 5, 8, 9, 63, 64, 65, 137])],
    3: [st.sampled_from([1, 3, 63, 64, 65, 129]), *[st.sampled_from([1, 2, 7, 8, 9, 17, 24])] * 2],
}
LETTERS = {2: ["", "", "V", "H"], 3: ["", "", "", "F", "C", "E", "H"]}
NAMES = {2: "life", 3: "life3d"}


@st.composite
def rules(draw, dimensions, fewest_for_birth=0):
    letter = draw(st.sampled_from(LETTERS[dimensions]))
    most = len(offsets(dimensions, letter))
    birth, survival = draw(st.sets(st.integers(fewest_for_birth, most))), draw(st.sets(st.integers(0, most)))
    if not letter and draw(st.booleans()):  # narrow rules have kernels of their own: draw those, and near misses
        counts = st.sets(st.sampled_from([2, 3] if dimensions == 2 else [4, 5, 6]))
        birth = draw(counts) | draw(st.sets(st.sampled_from([1, 3, 4, 7, 8]), max_size=1))
        survival = draw(counts) | draw(st.sets(st.sampled_from([1, 2, 3, 4, 7]), max_size=1))
    return birth, survival, letter


def spelled(dimensions, birth, survival, letter):
    return str(Rule(dimensions, mask_of(birth), mask_of(survival), letter))


def as_set(world):
    return set(map(tuple, world.cells().tolist()))


@pytest.mark.parametrize("dimensions", [2, 3])
@settings(max_examples=120)
@given(data=st.data())
def test_finite_worlds_follow_the_reference_through_edits(dimensions, data):
    size = [data.draw(side) for side in SIDES[dimensions]]
    random = np.random.default_rng(data.draw(st.integers(0, 1 << 32)))
    grid = (random.random(size[::-1]) < data.draw(st.sampled_from([0.002, 0.05, 0.4, 0.9]))).astype(np.uint8)
    world = pondlife.create(NAMES[dimensions], cells=grid)
    for turn in range(4):
        if turn == 0 or random.random() < 0.4:
            birth, survival, letter = data.draw(rules(dimensions))
            wraps = random.random(dimensions) < 0.6
            edges = ["torus" if wrap else "bounded" for wrap in wraps]
            world.update(rule=spelled(dimensions, birth, survival, letter), topology=edges)
        elif random.random() < 0.6:
            site, state = [int(random.integers(side)) for side in size], int(random.integers(2))
            world.paint(*site, state)
            grid[tuple(site[::-1])] = state
        steps = int(random.integers(1, 7))
        for _ in range(steps):
            grid = step_grid(grid, birth, survival, wraps, letter)
        assert np.array_equal(world.step(steps).to_numpy(), grid)
        assert world.population == grid.sum()
    assert np.array_equal(world.cells(), np.argwhere(grid)[:, ::-1])


@pytest.mark.parametrize("dimensions", [2, 3])
@given(data=st.data())
def test_unbounded_worlds_follow_the_reference_across_tile_corners(dimensions, data):
    birth, survival, letter = data.draw(rules(dimensions, 1))
    random = np.random.default_rng(data.draw(st.integers(0, 1 << 32)))
    centre = random.choice([0, -64, 61, 1 << 40], dimensions)
    cells = set(map(tuple, (centre + random.integers(-3, 3, (25, dimensions))).tolist()))
    rule = spelled(dimensions, birth, survival, letter)
    world = pondlife.create(NAMES[dimensions], rule=rule, topology="unbounded", cells=CellList.alive(list(cells)))
    for _ in range(12 if dimensions == 2 else 3):
        cells = step_cells(cells, birth, survival, letter)
        assert as_set(world.step()) == cells
    if cells:
        points = np.array(list(cells))
        assert world.bounds == Box(tuple(points.min(axis=0)), tuple(points.max(axis=0) + 1))
        assert np.array_equal(np.argwhere(world.to_numpy())[:, ::-1] + world.bounds.start, world.cells())


@pytest.mark.parametrize(
    ("name", "size", "birth", "survival", "density", "steps"),
    [("life", (201, 139), {3}, {2, 3}, 0.12, 700), ("life3d", (70, 35, 29), {6}, {5, 6, 7}, 0.25, 90)],
)
def test_sleeping_tiles_wake_when_something_reaches_them(name, size, birth, survival, density, steps):
    world = pondlife.create(name, rule=spelled(len(size), birth, survival, ""), size=size, density=density)
    grid = world.to_numpy()
    for step in range(steps):
        grid = step_grid(grid, birth, survival, [True] * len(size))
        assert np.array_equal(world.step().to_numpy(), grid), step


@pytest.mark.parametrize("threads", [2, 3, 7])
@pytest.mark.parametrize("topology", ["torus", "unbounded"])
@pytest.mark.parametrize(
    ("name", "rule", "size"), [("life", "B3/S23", 2400), ("life3d", "B5,6/S4,5,6", (258, 141, 130))]
)
def test_the_number_of_threads_changes_nothing(name, rule, size, topology, threads):
    worlds = [pondlife.create(name, rule=rule, size=size, topology=topology, density=0.2) for _ in range(2)]
    worlds[0].engine.field.threads, worlds[1].engine.field.threads = 1, threads
    assert worlds[0].step(40).digest() == worlds[1].step(40).digest()


def test_a_tube_wraps_one_way_and_grows_the_other():
    soup = pondlife.create("life", size=(30, 68), density=0.4).to_numpy()
    tube = pondlife.create("life", rule="B3/S23:T0,68", cells=soup).step(150)
    grid = np.pad(soup, [(0, 0), (200, 200)])
    for _ in range(150):
        grid = step_grid(grid, {3}, {2, 3}, [False, True])
    assert tube.topology == ("unbounded", "torus")
    assert np.array_equal(tube.to_numpy(), np.trim_zeros(grid, axis=1))


@pytest.mark.filterwarnings("ignore:.*B0")
@pytest.mark.parametrize(
    ("birth", "survival"), [({0, 1, 3, 5, 6, 8}, {0, 1}), ({0, 1, 2, 3, 4, 7, 8}, {1, 2, 6, 7, 8})]
)
def test_b0_on_the_plane_is_the_true_rule_with_the_background_shown_dead(birth, survival):
    soup = pondlife.create("life", size=9, density=0.4).to_numpy()
    world = pondlife.create("life", rule=spelled(2, birth, survival, ""), topology="unbounded", cells=soup)
    true = np.pad(soup, 20) ^ (8 in survival)
    assert "swapped" in world.remarks[0]
    for _ in range(9):
        forecast = world.explain(4, 4).next_state
        true = step_grid(true, birth, survival, [True, True])
        assert np.array_equal(world.step().engine.states(Box((-20, -20), (29, 29))), true ^ true[0, 0])
        assert forecast == true[24, 24] ^ true[0, 0]


def test_unbounded_3d_refuses_b0_and_keeps_its_rule():
    world = pondlife.create("life3d", preset="glider")
    with pytest.raises(pondlife.PondlifeError, match="B0"):
        world.update(rule="B0,5/S4")
    assert world.parameters["rule"] == "B5/S4,5"


def test_a_glider_flies_far_in_flat_memory():
    world = pondlife.create("life3d", preset="glider")
    start = world.cells()
    moved = world.step(400_000).cells() - start
    assert sorted(np.abs(moved[0])) == [0, 100_000, 100_000]
    assert (moved == moved[0]).all()
    assert len(world.engine.field.tiles.places) <= 320


def test_a_settled_world_takes_any_number_of_steps_at_once():
    world = pondlife.create("life", size=2_000_000_000, cells=[[1, 1, 1]])
    assert world.step(10**15 + 1).bounds.size == (1, 3)


def test_an_explosion_stops_for_memory_with_its_state_intact(monkeypatch):
    keywords = {"rule": "B1,2/S0,1,2,3,4", "topology": "unbounded", "cells": [[[1]]]}
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "20")
    world = pondlife.create("life3d", **keywords)
    with pytest.raises(pondlife.PondlifeError, match="memory"):
        world.step(10_000)
    monkeypatch.delenv("PONDLIFE_MEMORY_MB")
    assert world.generation > 50
    assert world.step(3).digest() == pondlife.create("life3d", **keywords).step(world.generation).digest()


@pytest.mark.parametrize("dimensions", [2, 3])
@given(data=st.data())
def test_a_shrunken_view_shows_every_cube_that_has_a_cell(dimensions, data):
    world = pondlife.create(NAMES[dimensions], size=(150, 70, 20)[:dimensions], density=0.004, topology="unbounded")
    start = tuple(data.draw(st.integers(-70, 70)) for _ in range(dimensions))
    size = tuple(data.draw(st.integers(1, 200)) for _ in range(dimensions))
    shrink = data.draw(st.sampled_from([1, 2, 3, 8, 64, 100]))
    inside = world.cells() - start
    inside = inside[((inside >= 0) & (inside < size)).all(axis=1)]
    expected = np.zeros([-(-side // shrink) for side in size[::-1]], np.uint8)
    expected[tuple((inside // shrink).T[::-1])] = 1
    assert np.array_equal(world.engine.view(Box.at(start, size), shrink), expected)


@pytest.mark.parametrize("dimensions", [2, 3])
@given(data=st.data())
def test_explain_forecasts_the_next_step_and_changes_nothing(dimensions, data):
    rule = spelled(dimensions, *data.draw(rules(dimensions)))
    topology = data.draw(st.sampled_from(["torus", "bounded"]))
    world = pondlife.create(NAMES[dimensions], rule=rule, size=(5, 2, 3)[:dimensions], density=0.4, topology=topology)
    digest = world.digest()
    forecast = [world.explain(*site[::-1]).next_state for site in np.ndindex(world.size[::-1])]
    assert world.digest() == digest
    assert forecast == world.step().to_numpy().ravel().tolist()


def test_explain_names_the_count_and_the_clause():
    text = str(pondlife.create("life", size=9, cells=[[1, 1, 1]]).explain(3, 4))
    assert "has 1 live neighbour out of 8" in text
    assert "survival needs 2 or 3, so it dies" in text


@pytest.mark.parametrize("fault", ["far", "repeated", "overhang"])
def test_a_damaged_snapshot_is_refused(fault):
    world = pondlife.create("life", size=100, density=0.3)
    snapshot, digest = dict(world.engine.snapshot()), world.digest()
    if fault == "overhang":
        snapshot["words"][-1, -1] = 1
    else:
        snapshot["places"][0] = (9, 0) if fault == "far" else snapshot["places"][1]
    with pytest.raises(pondlife.PondlifeError, match="inconsistent"):
        world.engine.restore(snapshot, 0)
    assert world.digest() == digest


def test_published_objects_have_their_period_and_displacement(shared):
    for known in json.loads((shared / "life3d" / "known-objects.json").read_text()):
        world = pondlife.create(
            "life3d", rule=known["rule"], topology="unbounded", cells=CellList.alive(known["cells"])
        )
        start = world.cells()
        for generation in range(1, known["period"] + 1):
            cells = world.step().cells()
            assert np.array_equal(cells - cells[0], start - start[0]) == (generation == known["period"]), known["name"]
        assert (cells[0] - start[0]).tolist() == known["displacement"], known["name"]
