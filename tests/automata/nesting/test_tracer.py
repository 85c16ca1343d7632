"""The nesting automata's quick tracers, against the plain tracer and the plain models."""

import numpy as np
import pytest

import pondlife
from pondlife.automata import find_automaton
from pondlife.automata.nesting.declaration import with_compasses
from pondlife.core.cells.shapes import Shape
from pondlife.core.objects.clusters import clusters
from pondlife.core.objects.tracer import Tracer, tracer_for
from pondlife.discovery.objects.identity import describe, separate
from tests.reference.travellers import falls_apart, repeats

SWIMMING = {"capacity": 4, "wave_limit": 8, "directions": 3, "releases": 2}
DRIFTS = [
    {},
    SWIMMING,
    SWIMMING | {"distance": 4, "stride": 0, "release_order": "newest"},
    {"intake": 2, "capacity": 3, "distance": 2, "parent_compass": True, "releases": 1},
    SWIMMING | {"aging": True, "trapped_timeout": 5, "birth_delay": 1000},
]
POCKETS = [
    {"rule": "B/S0123"},
    {"rule": "B/S012", "neutral_turns": 5, "neutral_for_everyone": False},
    {"rule": "B/S01234", "neutral": False, "immunity": False},
]


def soup(name, seed, side=5, **settings):
    return pondlife.create(name, size=96, soup_size=side, density=0.5, seed=seed, soup_seed=seed, **settings)


def tracer_of(world):
    return tracer_for(world.automaton, world.parameters)


def alone(identity):
    return pondlife.create(identity.automaton, cells=identity.drawing, size=96, **identity.parameters)


def orbits(name, settings, seeds, side=5):
    for seed in seeds:
        world = soup(name, seed, side, **settings)
        if world.population and (orbit := tracer_of(world).glance(world.engine.capture(), 200, 500).orbit):
            yield orbit, tracer_of(world)


@pytest.mark.parametrize(("name", "settings"), [*(("drift", it) for it in DRIFTS), *(("pocket", it) for it in POCKETS)])
def test_it_records_just_what_the_engine_captures(name, settings):
    compared = 0
    for seed in range(8):
        world = soup(name, seed, 4, **settings).step(3)
        cells = world.engine.capture()
        if not cells.population:
            continue
        quick, plain = tracer_of(world).follow(cells, 60, 500), Tracer(world.automaton, world.parameters)
        plain = plain.follow(cells, 60, 500)
        assert (quick.generation, quick.reason) == (plain.generation, plain.reason)
        if quick.orbit:
            assert (quick.orbit.period, quick.orbit.displacement) == (plain.orbit.period, plain.orbit.displacement)
            assert all(Shape.of(quick.orbit.at(at)) == Shape.of(plain.orbit.at(at)) for at in range(quick.orbit.period))
            compared += 1
    assert compared or settings.get("aging")


@pytest.mark.parametrize("settings", DRIFTS[1:4])
def test_objects_are_those_that_the_plain_model_cannot_divide(settings):
    divided = whole = 0
    for orbit, tracer in orbits("drift", settings, range(40), 6):
        if orbit.period <= 24:
            parts = separate(orbit, tracer)
            assert (len(parts) > 1) == falls_apart(alone(describe(tracer.examine(orbit))), orbit.period)
            assert sum(len(part.orbit.at(0).details.records) for part in parts) == len(orbit.at(0).details.records)
            divided, whole = divided + (len(parts) > 1), whole + (len(parts) == 1)
    assert whole
    assert divided or settings != SWIMMING


def test_travellers_side_by_side_are_no_object_but_count_as_two():
    orbit, tracer = next(each for each in orbits("drift", SWIMMING, range(200)) if any(each[0].displacement))
    traveller = describe(separate(orbit, tracer)[0])
    one = pondlife.pattern(traveller)
    pair = pondlife.create("drift", cells=one | one.moved(25, 3), **SWIMMING)
    assert "side by side" in pondlife.identify(pair).note
    assert pondlife.census(pair).counts == {traveller.code: 2}


def test_a_code_ignores_phase_and_rotation_but_not_hidden_compasses_or_settings():
    found = (describe(separate(*each)[0]) for each in orbits("drift", SWIMMING, range(200)))
    one = next(each for each in found if each.facts["hidden"] and each.kind == "glider")
    assert repeats(alone(one), one.period, one.displacement)
    assert one.facts["hidden"] == alone(one).stats()["stored"]
    assert f"hidden: {one.facts['hidden']}, depth: {one.facts['depth']}" in str(one)
    assert pondlife.identify(pondlife.pattern(one).after(5).turned(1)).code == one.code
    assert pondlife.identify(alone(one).update(seed=7)).code == one.code

    hidden = np.setdiff1d(np.arange(len(one.details.records)), one.details.starts)[0]
    one.details.records[hidden, 0] ^= 4
    assert pondlife.identify(alone(one)).code != one.code

    cell = with_compasses("2")
    near, far = (pondlife.identify(pondlife.create("drift", cells=cell, distance=each)) for each in (1, 2))
    assert (near.period, near.population) == (far.period, far.population) == (8, 1)
    assert near.code != far.code


def test_a_census_sees_that_a_leap_is_blocked_between_two_generations():
    """The pair's headings cancel. The leaper never ends a step near it, but cannot jump over it."""
    world = pondlife.create("drift", cells=with_compasses("2" + "." * 17 + "04"), distance=12, stride=0, size=1000)
    start = world.cells()[0, 0]
    assert world.copy().step(2).cells()[:, 0].max() < start + 24
    covered = tracer_of(world).paths(world.engine.capture().take(np.array([0])), world.space, 3, 10)
    assert len(set(clusters(np.r_[covered[:2], world.cells()[1:], covered[2:]], tracer_of(world).reach))) == 1


BLOCK, BEACON = "OO OO", "OO.. OO.. ..OO ..OO"


@pytest.mark.parametrize(("picture", "period"), [(BLOCK, 1), (BEACON, 2)])
def test_headings_that_are_never_read_are_no_part_of_an_object(picture, period):
    worlds = [pondlife.create("pocket", cells=with_compasses(picture), size=20, seed=seed) for seed in range(4)]
    found = [pondlife.identify(world) for world in worlds]
    assert {(each.period, each.code) for each in found} == {(period, found[0].code)}
    assert all(repeats(world, period, (0, 0), 5, compasses=False) for world in worlds)


def test_what_reads_a_newborn_heading_is_said_to_depend_on_the_seed():
    world = pondlife.create("pocket", size=60, soup_size=16, density=0.5)
    futures = {world.copy().update(seed=seed).step(30).cells().tobytes() for seed in range(4)}
    assert len(futures) > 1
    assert pondlife.identify(world).note == "it depends on what its new cells draw from the seed"


@pytest.mark.parametrize(
    "settings", [{}, {"rule": "B3/S0123"}, {"rule": "B348/S0128", "neutral_for_everyone": False, "neutral_turns": 3}]
)
def test_pocket_objects_repeat_whatever_the_seed(settings, tmp_path):
    options = {"set": settings, "soup_size": 6 if settings else 16, "generations": 60, "soups": 150}
    found = pondlife.search(automaton="pocket", db=tmp_path / "a.db", **options).objects(order="sightings")
    moving = [each for each in found if each.period > 1][:6]
    assert moving
    for each in moving:
        world = pondlife.create("pocket", cells=each.drawing, size=max(np.ptp(each.cells, axis=0)) + 8, **settings)
        assert all(repeats(world, each.period, each.displacement, 3, False, seed=seed) for seed in (1, 2))


def test_a_drift_traveller_may_give_birth_if_it_swallows_its_young_at_once(tmp_path):
    settings = {"directions": 1, "stride": 0, "aging": True, "trapped_timeout": 3, "birth_delay": 2}
    options = {"set": settings, "soup_size": 3, "generations": 24, "soups": 40}
    found = pondlife.search(automaton="drift", db=tmp_path / "a.db", **options).gliders()
    parents = [each for each in found if alone(each).step(each.period).engine.draws > alone(each).engine.draws]
    assert parents
    for each in parents[:6]:
        for seed in (1, 2):
            assert repeats(alone(each), each.period, each.displacement, 4, False, seed=seed)
            assert pondlife.identify(alone(each).update(seed=seed).step(9)).code == each.code


def test_amoebas_of_either_team_share_a_code():
    amoeba = find_automaton("amoeba")
    (swap,) = np.array(amoeba.recolourings, np.uint8)
    world = pondlife.create("amoeba", size=32, density=0.6, seed=3)
    swapped = pondlife.create("amoeba", cells=swap[world.to_numpy()], size=32)
    assert np.array_equal(swap[world.step(20).to_numpy()], swapped.step(20).to_numpy())

    blue, red = (pondlife.identify(pondlife.create("amoeba", cells=[[state]], size=16)) for state in (3, 6))
    assert (blue.kind, blue.code) == ("still", red.code)
    assert (blue.facts, red.to_dict()["facts"]) == ({"team": "blue"}, {"team": "red"})
