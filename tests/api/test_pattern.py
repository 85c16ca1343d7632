"""Patterns against a plain model: a dict from place to state."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList
from pondlife.formats.replays import share

GLIDER = "bo$2bo$3o!"
NESTED = [
    ("drift", {"capacity": 4, "directions": 3, "releases": 1}),
    ("drift", {"releases": 1, "aging": True, "trapped_timeout": 3, "birth_delay": 500, "parent_compass": True}),
    ("pocket", {"rule": "B/S01234", "neutral_for_everyone": False, "neutral_turns": 5}),
    ("pocket", {"rule": "B/S0123", "neutral_turns": 3}),
]


def model(pattern):
    cells = pattern.listed()
    return dict(zip(map(tuple, cells.points.tolist()), cells.states.tolist(), strict=True))


def built(cells, name):
    """One cell at a time, since no finite world holds them all."""
    pattern = pondlife.pattern(np.zeros((1,) * (3 if name == "life3d" else 2), np.uint8), automaton=name)
    for place, state in cells.items():
        pattern |= pondlife.pattern(np.full((1,) * len(place), state, np.uint8), automaton=name).moved(place)
    return pattern


def soup(name, keywords, seed, steps=6):
    """Some cells in the middle of a world, after a few steps."""
    size = {"size": 120, "soup_size": 12, "density": 0.35, "topology": "bounded"}
    size |= {"size": 30, "soup_size": 6} if name == "life3d" else {}
    return pondlife.create(name, **size, **keywords, soup_seed=seed).step(steps)


def scatterings(dimensions, states):
    coordinate = st.integers(-3, 3) | st.sampled_from([-(10**17), 1 << 17, 1 << 26, 10**17])
    return st.dictionaries(st.tuples(*[coordinate] * dimensions), st.integers(1, states), max_size=12)


@pytest.mark.parametrize(("name", "dimensions", "states"), [("amoeba", 2, 2), ("life3d", 3, 1)])
@given(data=st.data())
def test_patterns_combine_and_compare_as_their_cells_do(name, dimensions, states, data):
    one, other = (data.draw(scatterings(dimensions, states)) for _ in range(2))
    a, b = built(one, name), built(other, name)
    only_one, only_other = dict(one.items() - other.items()), dict(other.items() - one.items())
    assert model(a | b) == one | other
    assert model(a & b) == dict(one.items() & other.items())
    assert model(a - b) == only_one
    assert model(a ^ b) == only_one | only_other
    assert (a == b) == (one == other)
    assert {a, (a - b) | (a & b), pickle.loads(pickle.dumps(a))} == {a}
    assert list(a) == sorted(one, key=lambda place: place[::-1])
    assert model(a.turned(1)) == {(-at[1], at[0], *at[2:]): state for at, state in one.items()}
    assert model(a.flipped("y")) == {(at[0], -at[1], *at[2:]): state for at, state in one.items()}
    corners = (-2,) * dimensions, (2,) * dimensions
    assert model(a.inside(*corners)) == {at: state for at, state in one.items() if min(at) >= -2 and max(at) < 2}


@given(seed=st.integers(0, 999), isolated=st.booleans(), far=st.sampled_from([40, 10**12]))
def test_find_gives_every_copy(seed, isolated, far):
    random = np.random.default_rng(seed)
    big = pondlife.pattern(random.choice(3, (14, 14), p=[0.8, 0.1, 0.1]).astype(np.uint8), automaton="amoeba")
    part = big.inside((4, 4), (6, 7)).moved(-50, 9)
    big |= part.moved(far, 0)
    cells, wanted = model(big), model(part)

    def is_copy(dx, dy):
        moved = {(x + dx, y + dy): state for (x, y), state in wanted.items()}
        near = {(x + i, y + j) for x, y in moved for i in (-1, 0, 1) for j in (-1, 0, 1)} - moved.keys()
        return moved.items() <= cells.items() and not (isolated and near & cells.keys())

    offsets = {(x - first[0], y - first[1]) for first in list(wanted)[:1] for x, y in cells}
    assert sorted(big.find(part, isolated=isolated)) == sorted(offset for offset in offsets if is_copy(*offset))


@pytest.mark.parametrize(
    ("name", "keywords", "mirrors"),
    [
        ("life", {}, True),
        ("life", {"rule": "B2/S013V"}, True),
        ("life3d", {"rule": "B5,6/S4,5,6"}, True),
        ("amoeba", {}, True),
        *((name, keywords, False) for name, keywords in NESTED),
    ],
)
@given(seed=st.integers(0, 999), quarters=st.integers(-3, 3), axis=st.sampled_from("xyz"), steps=st.integers(0, 9))
def test_turning_commutes_with_stepping(name, keywords, mirrors, seed, quarters, axis, steps):
    pattern = pondlife.pattern(soup(name, keywords, seed, 3))
    about = axis if name == "life3d" else "z"
    assert pattern.turned(quarters, about).after(steps) == pattern.after(steps).turned(quarters, about)
    assert pattern.turned(quarters, about).turned(-quarters, about) == pattern.flipped().flipped() == pattern
    if mirrors:
        assert pattern.flipped("y").after(steps) == pattern.after(steps).flipped("y")


@pytest.mark.parametrize(("name", "keywords"), [("life", {}), ("life3d", {}), ("amoeba", {}), *NESTED])
@given(seed=st.integers(0, 999), before=st.integers(0, 5))
def test_a_pattern_goes_on_as_its_world_does_alone_or_placed_in_another(name, keywords, seed, before):
    world = soup(name, keywords, seed)
    pattern = pondlife.pattern(world)
    other = soup(name, keywords, seed + 1, before).clear().place(pattern)
    assert (pondlife.pattern(other), other.stats().get("stored")) == (pattern, world.stats().get("stored"))
    later = pondlife.pattern(world.step(5))
    assert pondlife.pattern(other.step(5)) == pattern.after(5) == later


@pytest.mark.parametrize(("name", "keywords"), NESTED)
def test_contents_outlive_saving_sharing_rewinding_and_resetting(name, keywords):
    source = soup(name, keywords, 1)
    pattern = pondlife.pattern(source)
    assert source.stats()["stored"] > 0
    world = soup(name, keywords, 2, 0).place(pattern).step(3).place(pattern.moved(1, 1)).step(2)
    file = io.BytesIO()
    world.save(file, "pond")
    loaded = pondlife.load(file.getvalue())
    assert loaded.copy().step(4).digest() == world.copy().step(4).digest()
    assert loaded.rewind(4).step().digest() == world.digest()
    assert not pattern - pondlife.pattern(world.reset())
    for opened in (pondlife.load(pattern), pondlife.create(name, **keywords, cells=pattern)):
        assert pondlife.pattern(opened.share()) == pondlife.pattern(opened.step().reset()) == pattern


@pytest.mark.parametrize(("row", "field", "value"), [(0, 0, 16), (0, 1, 7), (0, 1, -1), (-1, 1, 1), (0, 2, -1)])
def test_a_code_with_impossible_contents_is_refused(row, field, value):
    recipe = pondlife.load(pondlife.pattern(soup(*NESTED[0], 1))).recipe
    cells = recipe.opening.pattern
    records = cells.details.records.copy()
    records[row, field] = value
    cells = CellList(cells.points, cells.states, Details(cells.details.layout, cells.details.counts, records))
    with pytest.raises(pondlife.PondlifeError, match="inconsistent"):
        pondlife.load(share.encode(replace(recipe, opening=replace(recipe.opening, pattern=cells))))


def test_headings_and_senses_turn_with_a_cell():
    lone = pondlife.pattern([[1]], automaton="drift")

    def compass(pattern):
        cell = pondlife.load(pattern).entities()[0]
        return cell["heading"], cell["sense"]

    heading, sense = compass(lone)
    assert compass(lone.turned(1)) == ((heading + 2) % 8, sense)
    assert compass(lone.flipped("x")) == (-heading % 8, -sense)
    assert len(lone.orientations()) == 4


def test_walls_never_show_however_fast_cells_fly():
    lone = pondlife.pattern([[1]], automaton="drift", stride=0, distance=50)
    step = np.subtract(lone.after(1).bounds.start, lone.bounds.start)
    assert np.abs(step).max() == 50
    assert lone.after(30) == lone.moved(30 * step)


def test_orientations_follow_the_rule():
    glider = pondlife.pattern(GLIDER)
    assert [len(pondlife.pattern(text).orientations()) for text in (GLIDER, "2o$2o!", "3o!")] == [8, 1, 2]
    assert glider.orientations()[0] == glider
    assert len(pondlife.pattern("2o!", rule="B2/S34H").orientations()) == 3
    assert len(pondlife.pattern("life3d/glider").orientations()) == 24


def test_every_source_gives_the_same_pattern():
    glider = pondlife.pattern(GLIDER)
    world = pondlife.load(glider)
    sources = [glider, world, world.cells(), glider.to_numpy(), glider.text(), glider.text("plaintext"), world.share()]
    assert {pondlife.pattern(source) for source in [*sources, pondlife.identify(glider)]} == {glider}
    far = glider.moved(-7, 10**12)
    assert pondlife.pattern(far.text()) == pondlife.pattern(far, rule="HighLife") == far
    assert far.after(4 * 10**4) == far.moved(10**4, 10**4)
    assert pondlife.pattern(far, automaton="pocket").cells().tolist() == far.cells().tolist()
    assert glider._repr_png_().startswith(b"\x89PNG")
    assert (glider - glider).after(3).population == 0


@pytest.mark.filterwarnings("ignore:Text drops")
@pytest.mark.parametrize("name", ["life", "amoeba", "pocket", "drift"])
def test_text_keeps_its_place_in_every_automaton(name):
    glider = pondlife.pattern(GLIDER, automaton=name)
    assert glider.bounds.start == (0, 0)
    assert pondlife.pattern(glider.moved(-5, 7).text(), automaton=name).bounds.start == (-5, 7)


def test_text_of_amoebas_first_state_is_still_amoeba():
    cells = pondlife.pattern(GLIDER, automaton="amoeba").moved(3, 4)
    again = pondlife.pattern(cells.text())
    assert (again, again.automaton.name) == (cells, "amoeba")


@pytest.mark.parametrize(("name", "rule"), [("life", "B03/S2/3"), ("life", "R2,C2,S3,B0-2"), ("life3d", "B0,5/S4")])
def test_a_pattern_whose_rule_fills_empty_space_opens_on_a_torus_and_has_a_picture(name, rule):
    cells = pondlife.pattern(pondlife.create(name, rule=rule, size=6, density=0.3))
    world = pondlife.load(cells)
    assert (world.topology, pondlife.pattern(world)) == ("torus", cells)
    assert cells._repr_png_().startswith(b"\x89PNG")
    assert pondlife.load(cells, rule="B5/S4").topology == "unbounded"


def test_a_hashed_code_is_never_read_as_an_apgcode():
    ship = pondlife.identify("x = 2, y = 2, rule = /2/3\n2A$2B!")
    for keywords in ({}, {"rule": "/2/3"}):
        with pytest.raises(pondlife.PondlifeError, match="opens only from a catalogue"):
            pondlife.load(ship.code, **keywords)
    blinkers = "xp2_7x7x7x7x7x7y27"
    for keywords in ({}, {"rule": "B2/S"}):
        assert pondlife.load(blinkers, **keywords).population == 21


def test_a_pattern_under_b0_knows_whether_its_generation_is_odd():
    pattern = pondlife.pattern(GLIDER, rule="B013/S23")
    assert pattern.after(1).after(2) == pattern.after(3) == pondlife.pattern(pattern.after(1).text()).after(2)


def test_placing_is_one_edit_that_wraps_on_a_torus_and_is_refused_beyond_a_wall():
    glider = pondlife.pattern(GLIDER).moved(-1, -1)
    world = pondlife.create("life", size=8, density=0).place(glider)
    assert (len(world.edits), sorted(world.cells().tolist())) == (1, sorted((glider.cells() % 8).tolist()))
    assert pondlife.create("life", cells=glider, topology="bounded").population == 5
    walled = pondlife.create("life", size=8, density=0, topology="bounded")
    with pytest.raises(pondlife.PondlifeError, match="does not fit"):
        walled.place(glider)
    assert (walled.population, walled.edits) == (0, [])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda glider: glider.moved(1), "whole numbers x, y"),
        (lambda glider: glider.moved(0.5, 1), "whole numbers x, y"),
        (lambda glider: glider.moved(1 << 62, 0), "from the origin"),
        (lambda glider: glider.turned(1, "x"), "flipped"),
        (lambda glider: glider.flipped("z"), "one of x, y"),
        (lambda glider: glider.after(-1), "whole number"),
        (lambda glider: glider | pondlife.pattern("life3d/glider"), "cannot be combined"),
        (lambda glider: pondlife.create("life3d").place(glider), "2D pattern"),
        (lambda glider: pondlife.create("life").place(GLIDER), "pondlife.pattern"),
        (lambda glider: pondlife.create("life").place(pondlife.pattern("amoeba")), "has state"),
    ],
)
def test_refusals(action, message):
    with pytest.raises(pondlife.PondlifeError, match=message):
        action(pondlife.pattern(GLIDER))
