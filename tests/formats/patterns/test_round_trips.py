"""What is written comes back."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife import PondlifeError, formats
from pondlife.core.cells.forms import CellGrid, CellList
from pondlife.formats.patterns.coding import points
from pondlife.formats.replays import share
from tests.formats.helpers import AUTOMATA, cells_of, from_corner, notes_of, quietly, saved

RULES = {2: ["B3/S23", "B2/S", "B2/S34H", "B1/S0V"], 3: ["B5/S4,5", "B5/S23,", "B13,/S", "B3/S3H", "B1,3/S0-6F"]}


@st.composite
def life_worlds(draw, dimensions):
    size = draw(st.tuples(*[st.integers(1, 150 if dimensions == 2 else 12)] * dimensions))
    edges = draw(st.tuples(*[st.sampled_from(["torus", "bounded", "unbounded"])] * dimensions))
    world = pondlife.create(
        {2: "life", 3: "life3d"}[dimensions],
        rule=draw(st.sampled_from(RULES[dimensions])),
        size=size,
        topology=edges,
        density=draw(st.sampled_from([0, 0.005, 0.4, 1])),
        soup_seed=draw(st.integers(0, 2**64 - 1)),
    )
    places = [st.integers(-(2**59), 2**59) if edge == "unbounded" else st.just(0) for edge in edges]
    for cell in draw(st.lists(st.tuples(*places), max_size=2)):
        world.paint(*cell)
    return world.step(draw(st.integers(0, 1)))


def spelt_cells(text):
    """A plain reading of run-length text, counted from 0."""
    cells, x, y, z = set(), 0, 0, 0
    for digits, letter in re.findall(r"(\d*)([bo$/])", text):
        count = int(digits or 1)
        cells |= {(x + step, y, z) for step in range(count if letter == "o" else 0)}
        x, y, z = {"$": (0, y + count, z), "/": (0, 0, z + count)}.get(letter, (x + count, y, z))
    return cells


@given(st.one_of(life_worlds(2), life_worlds(3)))
def test_rle_keeps_cells_places_rule_space_and_generation(world):
    data = saved(world, "rle" if world.space.dimensions == 2 else "rle3")
    assert pondlife.load(data).digest() == world.digest()
    body = re.split(r"rule ?=.*\n", data.decode())[1]
    assert max(map(len, body.split())) <= 70
    assert spelt_cells(body) == {(*cell, 0)[:3] for cell in from_corner(cells_of(world))}


@given(st.data(), st.sampled_from([2, 3]), st.booleans())
def test_a_saved_world_reopens_in_its_space_with_its_cells_and_future(data, dimensions, packed):
    size = data.draw(st.tuples(*[st.integers(1, 12)] * dimensions))
    edges = data.draw(st.tuples(*[st.sampled_from(["torus", "bounded", "unbounded"])] * dimensions))
    with_b0 = {2: ["B013/S2", "B0123478/S34678", "B02/S6H", "B01/S3V"], 3: ["B0,5/S4"]}[dimensions]
    rules = RULES[dimensions] + (with_b0 if dimensions == 2 or "unbounded" not in edges else [])
    rule = data.draw(st.sampled_from(rules))
    if dimensions == 2 and "unbounded" not in edges and data.draw(st.booleans()):
        rule += " swapped"
    name, format = {2: ("life", "rle"), 3: ("life3d", "rle3")}[dimensions]
    density, seed = data.draw(st.sampled_from([0, 0.3, 1])), data.draw(st.integers(0, 99))
    world = quietly(name, rule=rule, size=size, topology=edges, density=density, seed=seed)
    world.step(data.draw(st.integers(0, 5)))
    again = quietly(saved(world, format + ".gz" * packed))
    assert (str(again.space), again.space.edges, cells_of(again)) == (str(world.space), edges, cells_of(world))
    assert again.step(3).digest() == world.step(3).digest()


@given(st.one_of(life_worlds(2), life_worlds(3)))
def test_a_drawing_is_written_as_its_world_is_and_read_back(world):
    text = formats.to_text(formats.Drawing.of(world))
    assert text.encode() == saved(world, "rle" if world.space.dimensions == 2 else "rle3")
    drawing = formats.read_drawing(text)
    assert set(map(tuple, drawing.pattern.listed().points.tolist())) == cells_of(world)
    assert formats.to_text(drawing) == text


def test_a_drawing_needs_only_cells():
    flat = formats.Drawing(CellList.alive([[5, 7], [6, 8]]))
    assert formats.to_text(flat) == "#CXRLE Pos=5,7\nx = 2, y = 2, rule = B3/S23\no$bo!\n"
    assert formats.to_text(flat, "plaintext") == "!Name:\nO.\n.O\n"
    solid = pondlife.load(formats.to_text(formats.Drawing(CellList.alive([[-1, 0, 4]]))))
    assert (cells_of(solid), solid.topology, solid.parameters) == ({(-1, 0, 4)}, "unbounded", {"rule": "B5/S4,5"})
    states = formats.read_drawing("x = 2, y = 1, rule = Amoeba\nAC!")
    assert formats.to_text(states).endswith("rule = Amoeba\nAC!\n")
    for drawing, format, cause in ((flat, "rle3", "Choose from: rle, cells"), (states, "cells", "more states")):
        with pytest.raises(PondlifeError, match=cause):
            formats.to_text(drawing, format)


@pytest.mark.parametrize(
    ("code", "population"),
    [
        ("pond1-Izr0DAyNjE3MLfSDjU3MzC2UiEk7RgY6RgZ0DjxLHUu0wON6xAgA5462d266", 394),
        ("pond1-Izr0DAyNjE3MLfSDjU3MzC0UisvBGVKJmDRkZKBjZEDnQLTUsUQLRK5HjAA0d1ef216", 5),
    ],
    ids=["as written", "swapped"],
)
def test_stored_codes_keep_their_convention_for_b0(code, population):
    assert quietly(code).step(4).population == population


def test_a_file_with_b0_follows_golly_and_a_program_runs_it_as_written():
    text = "x = 3, y = 3, rule = B0123478/S34678:T20,20\nbo$2bo$3o!"
    with pytest.warns(pondlife.PondlifeWarning, match="swapped"):
        world = pondlife.load(text)
    written = pondlife.create("life", rule="B0123478/S34678", cells=world.to_numpy())
    assert (world.step(4).population, written.step(4).population) == (5, 394)
    assert pondlife.load(text, rule="B0123478/S34678").step(4).digest() == written.digest()
    assert quietly(text.replace(":T20,20", ""), size=20).step(4).population == 5
    for run in (world, written):
        assert quietly(saved(run, "pond")).digest() == quietly(run.share()).step(4).digest() == run.digest()
    assert "will differ" in notes_of(written.update(topology="bounded"), "rle")


@given(st.one_of(life_worlds(2), life_worlds(3)))
def test_replays_and_share_codes_keep_a_drawn_opening(world):
    world.make_opening()
    assert pondlife.load(world.share()).digest() == world.digest()
    assert pondlife.load(saved(world.copy().step(1), "pond")).rewind().digest() == world.digest()


@given(st.integers(1, 40), st.integers(1, 40), st.floats(0, 1))
def test_plaintext_and_arrays_keep_the_cells(width, height, density):
    world = pondlife.create("life", size=(width, height), density=density)
    assert from_corner(cells_of(pondlife.load(saved(world, "cells")))) == from_corner(cells_of(world))
    assert pondlife.load(saved(world, "npy")).digest() == world.digest()


@given(st.integers(8, 70), st.integers(8, 70), st.integers(0, 99), st.sampled_from([1, 0.01]))
def test_every_state_survives_every_format_that_has_room_for_it(width, height, seed, density):
    random = np.random.default_rng(seed)
    cells = random.integers(0, 9, (height, width)) * (random.random((height, width)) < density)
    world = pondlife.create("amoeba", cells=cells)
    for source in (*(saved(world, format) for format in ("rle", "png", "webp", "pond")), world.share()):
        assert pondlife.load(source).digest() == world.digest()
    assert pondlife.load(saved(world, "npy"), automaton="amoeba").digest() == world.digest()


def test_runs_go_on_across_batches(monkeypatch):
    monkeypatch.setattr(points, "BATCH", 7)
    for density in (0.01, 0.8):
        world = pondlife.create("life3d", size=(23, 11, 9), density=density)
        assert pondlife.load(saved(world, "rle3")).digest() == world.digest()


def test_dense_files_become_grids_and_sparse_ones_points():
    soup = saved(pondlife.create("life", size=64, density=0.5), "rle")
    assert isinstance(formats.read(soup).recipe.opening.pattern, CellGrid)
    wide = formats.read(b"2o$2o1000000$1000000b3o!").recipe
    assert isinstance(wide.opening.pattern, CellList)
    assert len(share.encode(wide)) < 120


def test_a_dense_pattern_far_from_the_corner():
    world = pondlife.load(f"{2**59}${2**59}b64o${2**59}b64o!")
    assert (world.bounds.start, world.population) == ((2**59, 2**59), 128)


def test_a_huge_sparse_world_is_saved_by_population_or_refused():
    world = pondlife.load(f"2o$2o{10**12}${10**12}b3o!")
    assert len(saved(world, "rle")) < 200
    assert len(saved(world, "pond")) < 2000
    assert "Golly cannot" in notes_of(world, "rle")
    for format in ("cells", "npy"):
        with pytest.raises(PondlifeError, match=r"too many|memory"):
            saved(world, format)


@pytest.mark.parametrize("name", AUTOMATA)
def test_every_listed_format_writes(name):
    world = pondlife.create(name, size=16, density=0.4)
    listed = formats.formats_for(world.automaton)
    assert len({format.name for format in listed}) == len(listed) > 4
    assert all(saved(world, format.name) for format in listed)


def test_exports_say_what_they_drop():
    pocket = pondlife.create("pocket", size=20, density=0.4).step(5)
    for format in ("rle", "cells", "npy"):
        assert pocket.automaton.hidden_state in notes_of(pocket, format)
    assert cells_of(pondlife.load(saved(pocket, "rle"), automaton="pocket")) == cells_of(pocket)
    life = pondlife.create("life", rule="B36/S23", size=20, density=0.4)
    assert re.search("the rule.*20 × 20 torus", notes_of(life, "cells"))
    assert notes_of(life, "rle") == notes_of(pocket, "pond") == ""
    assert "cannot open" in notes_of(pondlife.create("life3d", size=101, density=0.001), "rle3")


def test_rle3_is_laid_out_as_golly_needs_it():
    world = pondlife.create("life3d", rule="B6/S5-7", size=20, density=0).paint([3, 4], [5, 5], [6, 8]).step(0)
    assert saved(world, "rle3") == b"3D version=1 size=20 pos=3,5,6\nx=2 y=1 z=3 rule=3D5,6,7/6\no2/bo!\n"
