import io
import json
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife.cli import execute
from pondlife.discovery.objects.worlds import identify_at
from tests.discovery.objects.test_identify import GLIDER, QUEEN_BEE_SHUTTLE, drawn

# The 2-engine Cordership, found by Aidan F. Pierce in 2017.
CORDERSHIP = (
    "12bo$12bo5b3o$11bobo3b2o2bo$12bo3bo5bo$12bo3bo$17bo2b2o$18b2o11b2o$31b2o7$b3o35b2o$b3o21bo13b2o$2bo12b2o9b2o$3"
    "b2o9bob3o8b2o$4bo9bo3bo10bo$3bo11b2obo5b5o$16bo10bo3$b2o$b2o$2bo$2bo$bobo$o$bo2b2o$2bo3bo$4b2o$4bo7$6b2o$6b2o$"
    "19bo$19b3o$20b2o$20bo2$18b2obo$18b4o$20b2o!"
)


def reopened(world):
    file = io.BytesIO()
    world.save(file, "rle")
    return pondlife.load(file.getvalue()) if len(world.size) == 2 else world


def test_a_settled_torus_has_no_unsettled_cell_live_or_reopened():
    world = pondlife.create("life", seed=6).step(20000)
    census = pondlife.census(world)
    assert census.unsettled == 0
    assert census == pondlife.census(reopened(world))
    sites = np.concatenate([each.cells for each in census.objects]) % world.size
    assert sorted(sites.tolist()) == sorted(world.cells().tolist())


@pytest.mark.filterwarnings("ignore::pondlife.PondlifeWarning")
@given(
    seed=st.integers(0, 999),
    steps=st.sampled_from([0, 7, 100, 3001]),
    size=st.tuples(st.integers(8, 70), st.integers(8, 70)),
    topology=st.tuples(*[st.sampled_from(["torus", "bounded", "unbounded"])] * 2),
)
def test_a_world_and_its_saved_file_have_the_same_census(seed, steps, size, topology):
    world = pondlife.create("life", size=size, topology=topology, density=0.35, seed=seed).step(steps)
    live, saved = pondlife.census(world), pondlife.census(reopened(world))
    assert (live, live.objects) == (saved, saved.objects)
    assert live.unsettled + sum(len(each.cells) for each in live.objects) == world.population


@given(seed=st.integers(0, 999), shift=st.tuples(st.integers(0, 47), st.integers(0, 47)))
def test_a_torus_has_the_same_census_wherever_its_seams_lie(seed, shift):
    world = pondlife.create("life", size=48, density=0.35, seed=seed).step(3000)
    rolled = pondlife.create("life", cells=np.roll(world.to_numpy(), shift, (0, 1)))
    assert pondlife.census(rolled) == pondlife.census(world)


@pytest.mark.parametrize(
    ("picture", "side", "code"),
    [
        (GLIDER, 8, "xq4_153"),
        (GLIDER, 16, "xq4_153"),
        (".O..O O.... O...O OOOO.", 16, "xq4_6frc"),
        ("OO.. OO.. ..OO ..OO", 9, "xp2_318c"),
        (QUEEN_BEE_SHUTTLE, 26, "xp30_w33z8kqrqk8zzzw33"),
    ],
)
def test_an_object_is_whole_at_every_place_on_a_torus(picture, side, code):
    for x, y in product(range(side), (0, side - 2)):
        world = pondlife.create("life", size=side, density=0).place(pondlife.pattern(drawn(picture)).moved(x, y))
        for each in (reopened(world), world.step(x)):
            assert pondlife.identify(each).code == code
            assert (pondlife.census(each).counts, pondlife.census(each).unsettled) == ({code: 1}, 0)


@pytest.mark.parametrize("steps", [0, 17, 40, 71])
def test_a_ship_that_carries_passing_debris_is_one_object(steps):
    ship = pondlife.pattern(CORDERSHIP).after(steps)
    identity, census = pondlife.identify(ship), pondlife.census(ship)
    assert (identity.kind, identity.period) == ("glider", 96)
    assert (census.counts, census.unsettled) == ({identity.code: 1}, 0)
    company = pondlife.pattern("2o$2o!").moved(300, 0) | pondlife.pattern(drawn(GLIDER)).moved(200, 200)
    census = pondlife.census(ship | company)
    assert (census.counts, census.unsettled) == ({identity.code: 1, "xs4_33": 1, "xq4_153": 1}, 0)


@pytest.mark.parametrize("laps", [0, 1, 6])
def test_a_glider_between_two_reflectors_is_one_oscillator(laps):
    """Each of the three repeats alone, and the glider may be far from both."""
    relay = pondlife.pattern("27bo4bo$16b2o7b2ob4ob2o$17b2o8bo4bo$16bo$2bo4bo$2ob4ob2o$2bo4bo!")
    far = relay.inside((22, -9), (99, 99))
    relay = (relay - far) | far.moved(15 * laps, -15 * laps)
    for steps in (0, 50, 333):
        identity, census = pondlife.identify(relay.after(steps)), pondlife.census(relay.after(steps))
        assert (identity.period, census.counts) == (60 + 120 * laps, {identity.code: 1})


def test_each_occurrence_has_its_own_place_and_direction(capsys):
    world = pondlife.load("life/r-pentomino").step(1200)
    census = pondlife.census(world)
    assert Counter(each.code for each in census.objects) == census.counts
    gliders = [each for each in census.objects if each.kind == "glider"]
    assert sorted(Counter(each.displacement for each in gliders).values()) == [1, 2, 3]
    later = pondlife.pattern(world).after(4)
    for each in gliders:
        assert each.position == tuple(each.cells.min(axis=0))
        assert not pondlife.pattern(each).moved(each.displacement) - later
    assert "moving" not in str(census)

    execute(["identify", "life/r-pentomino", "--steps", "1200", "--census", "--json"])
    row = next(row for row in json.loads(capsys.readouterr().out)["objects"] if row["kind"] == "glider")
    assert [tuple(each["position"]) for each in row["occurrences"]] == [each.position for each in gliders]


def test_a_guns_block_is_part_of_the_gun_and_its_gliders_are_not():
    world = pondlife.load("life/glider-gun")
    left, right = (tuple(world.cells()[choose(world.cells()[:, 0])]) for choose in (np.argmin, np.argmax))
    for _ in range(6):
        world.step(25)
        for site in (left, right):
            found, _ = identify_at(world, site)
            assert (found.kind, found.period) == ("gun", 30)
    assert identify_at(world, tuple(world.cells()[-1]))[0].code == "xq4_153"
    world.place(pondlife.pattern("2o$2o!").moved(left).moved(0, -20))
    assert identify_at(world, (left[0], left[1] - 20))[0].code == "xs4_33"


def test_the_hexagonal_dominoes_are_one_object():
    codes = {pondlife.identify(cells, "B2/S34H").code for cells in ([[1], [1]], [[1, 1]], [[1, 0], [0, 1]])}
    assert len(codes) == 1
    assert codes != {""}


@pytest.mark.parametrize(
    ("rule", "dimensions", "count"),
    [("B2/S34H", 2, 12), ("B2/S013V", 2, 8), ("B4/S1,2,3H", 3, 48), ("B4/S1,2,3F", 3, 48), ("B5/S1,2,3E", 3, 48)],
)
def test_codes_and_speeds_are_the_same_under_each_neighbourhoods_own_symmetries(rule, dimensions, count):
    name = "life" if dimensions == 2 else "life3d"
    found = {}
    for seed in range(30):
        world = pondlife.create(name, rule=rule, topology="unbounded", size=6, density=0.3, seed=seed).step(24)
        found |= {each.code: each for each in pondlife.census(world).objects}
    symmetries = world.automaton.symmetries(world.parameters)
    assert (len(symmetries), len(found) > 1) == (count, True)
    for code, each in list(found.items())[:6]:
        images = (pondlife.identify(each.cells @ turn + 100, rule) for turn in symmetries)
        assert {(image.code, image.speed) for image in images} == {(code, each.speed)}


def test_rows_of_coordinates_are_a_pattern():
    for name in ("life/glider", "life3d/glider"):
        world = pondlife.load(name).step(3)
        assert pondlife.identify(world.cells()).code == pondlife.identify(world).code
        assert pondlife.census(world.cells().tolist()) == pondlife.census(world)
    block = pondlife.load("2o$2o!").cells()
    with pytest.warns(pondlife.PondlifeWarning, match="could be a grid of states or rows of coordinates"):
        assert pondlife.identify(block).code == "xs4_33"
    assert pondlife.identify(block.astype(np.uint8)).kind == "none"


def test_other_automata_are_identified_through_their_engines():
    wall = pondlife.create("amoeba", size=20, density=0).paint([0, 19, 0], [5, 5, 6], "wall")
    found = pondlife.identify(wall)
    assert (found.kind, found.automaton, found.states.tolist()) == ("still", "amoeba", [8, 8, 8])
    assert {pondlife.identify(image).code for image in pondlife.pattern(found).orientations()} == {found.code}

    lone = pondlife.create("drift", size=20, density=0, stride=0).paint(3, 3)
    found = pondlife.identify(lone)
    assert (found.kind, found.period) == ("glider", 1)
    assert np.subtract(lone.step().cells()[0], (3, 3)).tolist() == list(found.displacement)
    assert pondlife.identify(lone.update(stride=1)).period == 8  # though it always looks the same

    pair = pondlife.pattern(found) | pondlife.pattern(found).moved(2, 2 * found.displacement[0] ** 2 + 2)
    assert "side by side" in pondlife.identify(pair).note
    assert pondlife.census(pair).counts == {found.code: 2}


@pytest.mark.filterwarnings("ignore::pondlife.PondlifeWarning")
def test_under_b0_a_finite_world_holds_the_same_glider_in_either_convention():
    from_golly = pondlife.load("x = 3, y = 3, rule = B0123478/S01234678:T20,20\nbo$2bo$3o!").step(3)
    as_written = pondlife.create("life", rule="B0123478/S01234678", cells=1 - from_golly.to_numpy())
    assert pondlife.identify(from_golly) == pondlife.identify(as_written)
    assert (pondlife.identify(from_golly).code, pondlife.identify(from_golly).rule) == ("xq4_153", "B0123478/S01234678")


def test_a_census_that_cannot_fit_is_refused_before_cells_are_listed(monkeypatch):
    world = pondlife.create("life", size=1000, density=0.5)
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "100")
    with pytest.raises(pondlife.PondlifeError, match=f"Sorting {world.population:,} cells into objects needs"):
        pondlife.census(world)
