import json
from pathlib import Path

import numpy as np
import pytest

import pondlife
from pondlife.core.objects.tracer import Tracer
from pondlife.discovery.objects.growth.growers import find_growers
from pondlife.rules import parse_rule
from tests.conftest import require
from tests.reference.growers import history, is_confirmed_grower

GOLLY = Path("/usr/share/golly/Patterns/Life")
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
GUN_CODE = "yg30_oxavpcsrgzn7ns"
SWITCH_ENGINE_SEED = "6bo$4bob2o$4bobo$4bo$2bo$obo!"
SLAB = pondlife.pattern(np.ones((1, 4, 4), np.uint8), rule="B5,6,8,9/S6,8,9,10")
RAKE = "3D version=1\nx=3 y=4 z=4 rule=3D4,6/5,8,9\no$obo$obo$o/obo$2bo$2bo$obo/obo$2bo$2bo$obo/o$obo$obo$o!"
PUFFER = "3D version=1\nx=6 y=4 z=4 rule=3D1,2/4\n2o3$2o/$3bobo$3bobo/$3bobo$3bobo/2o3$2o!"
GLIDER, BLOCK = "bo$2bo$3o!", "2o$2o!"


def mirrored_soups(rule, count):
    """Small, with three mirror planes, which makes growers common."""
    random = np.random.default_rng(1)
    for _ in range(count):
        grid = (random.random((2, 2, 2 + random.integers(2))) < 0.5).astype(np.uint8)
        for axis in range(3):
            grid = np.concatenate([grid, np.flip(grid, axis)], axis)
        if grid.any():
            yield pondlife.pattern(grid, rule=rule)


def test_gospers_gun():
    gun = pondlife.identify(GUN)
    assert (gun.kind, gun.period, gun.displacement, gun.population, gun.growth) == ("gun", 30, (0, 0), 36, 5)
    assert (gun.code, [each.code for each in gun.emits], gun.note) == (GUN_CODE, ["xq4_153"], "")
    assert is_confirmed_grower(gun)
    assert pondlife.load(gun).population == 36
    assert len(gun.phases()) == 30


@pytest.mark.parametrize("source", [GUN, SLAB, SWITCH_ENGINE_SEED], ids=["gun", "solid gun", "puffer"])
def test_a_growers_identity_is_the_same_in_any_phase_and_orientation_however_much_has_left(source):
    start = pondlife.pattern(source)
    first = pondlife.identify(start)
    assert first.growth > 0
    for steps, which in ((1, 1), (47, 2), (1502, -1)):
        images = start.after(steps if start.dimensions == 2 else steps % 400).orientations()
        found = pondlife.identify(images[which % len(images)])
        facts = ("code", "period", "population", "growth", "speed", "rule_min", "rule_max")
        assert [getattr(found, name) for name in facts] == [getattr(first, name) for name in facts]
    assert pondlife.identify(first.share).code == first.code


def test_a_seed_is_what_it_becomes():
    puffer = pondlife.identify(SWITCH_ENGINE_SEED)
    assert (puffer.kind, puffer.period, puffer.speed, puffer.growth) == ("puffer", 288, "c/12 diagonal", 32)
    assert puffer.note == "it takes this form after a while"
    assert pondlife.identify(puffer).note == ""


def test_what_lies_beside_a_gun_is_no_part_of_it():
    gun = pondlife.pattern(GUN)
    strays = pondlife.pattern("3o!").moved(-20, 5) | pondlife.pattern(GLIDER).turned(2).moved(-10, -30)
    found = pondlife.identify(gun | strays)
    assert (found.code, found.population) == (GUN_CODE, 36)


@pytest.mark.parametrize("distance", [100, 1500])
def test_a_gun_that_will_be_hit_is_no_gun(distance):
    doomed = pondlife.pattern(GUN) | pondlife.pattern(GLIDER).moved(12 - distance, -distance)
    found = pondlife.identify(doomed)
    assert found.kind == "none"
    assert found.lifespan > 3.9 * distance


def test_a_gun_whose_gliders_are_eaten_far_away_only_settles():
    gun = pondlife.pattern(GUN)
    for across in range(-12, 12):  # one lane suits the eater
        near = gun | pondlife.pattern("2o$obo$2bo$2b2o!").moved(44 + across, 30)
        if near.after(300) == near.after(330):
            found = pondlife.identify(gun | pondlife.pattern("2o$obo$2bo$2b2o!").moved(644 + across, 630))
            assert (found.kind, found.lifespan // 1000) == ("none", 2)
            return
    pytest.fail("No lane suited the eater.")


def test_two_guns_are_not_one():
    gun = pondlife.pattern(GUN)
    both = gun | gun.after(7).flipped("x").moved(-40, 0)
    assert "2 growers" in pondlife.identify(both).note
    assert pondlife.census(both.after(90)).counts[GUN_CODE] == 2


@pytest.mark.parametrize(("source", "kind", "period"), [(SLAB, "gun", 4), (RAKE, "rake", 6), (PUFFER, "puffer", 3)])
def test_the_plain_model_confirms_solid_growers(source, kind, period):
    found = pondlife.identify(source, generations=100)
    assert (found.kind, found.period) == (kind, period)
    assert is_confirmed_grower(found)


@pytest.mark.parametrize(("rule", "speed"), [("B4,8,12/S", ""), ("B5,6,8/S2,9", "c orthogonal")])
def test_the_plain_model_confirms_the_stretchers_of_soups(rule, speed):
    tracer = pondlife.identify(SLAB, rule, generations=1).tracer
    found = [
        each for soup in mirrored_soups(rule, 40) for each in find_growers(soup.listed(), tracer, 120, largest=3000)
    ]
    lightest = min(found, key=lambda each: each.population)
    assert (lightest.kind, lightest.speed) == ("stretcher", speed)
    assert is_confirmed_grower(lightest)
    assert pondlife.identify(pondlife.pattern(lightest).after(21), generations=100).code == lightest.code


def test_a_growers_rule_range_is_exact():
    gun = pondlife.identify(SLAB)
    usual = history(gun.cells, gun.rule, 14)
    assert all(history(gun.cells, rule, 14) == usual for rule in (gun.rule_min, gun.rule_max))
    least, most = parse_rule(gun.rule_min, 3), parse_rule(gun.rule_max, 3)
    missing = next(count for count in range(7, 27) if count not in most.birth_counts)
    for births in (least.birth_counts[:-1], (*least.birth_counts, missing)):
        rule = f"B{','.join(map(str, sorted(births)))}/{gun.rule_min.partition('/')[2]}"
        assert history(gun.cells, rule, 14) != usual


def test_the_plain_tracer_finds_the_same_gun_through_an_engine():
    quick = pondlife.identify(GUN).tracer
    (gun,) = find_growers(pondlife.pattern(GUN).listed(), Tracer(quick.automaton, quick.settings))
    assert (gun.kind, gun.period, gun.population, gun.growth) == ("gun", 30, 36, 5)


def test_growers_in_a_rule_with_more_states():
    tracer, found = pondlife.identify("2o!", "B2/S345/4", generations=1).tracer, set()
    random = np.random.default_rng(2)
    for _ in range(40):
        half = (random.random((3, 5)) < 0.6).astype(np.uint8)
        soup = pondlife.pattern(np.vstack([half, half[::-1]]))
        for grower in find_growers(soup.listed(), tracer, 100, largest=600):
            counts = [pondlife.pattern(grower).after(laps * 60 * grower.period).population for laps in (1, 2)]
            assert counts[1] - counts[0] == pytest.approx(60 * grower.growth)
            found.add(grower.kind)
    assert found


@pytest.mark.parametrize(
    ("source", "lifespan", "population"), [("b2o$2o$bo!", 1103, 116), ("6bo$2o$bo3b3o!", 130, 0), ("3o$bo!", 9, 12)]
)
def test_what_settles_has_a_lifespan_and_a_census(source, lifespan, population):
    found = pondlife.identify(source)
    assert (found.kind, found.lifespan, found.census.unsettled) == ("none", lifespan, 0)
    assert sum(each.population * count for each, count in found.census) == population
    assert json.loads(json.dumps(found.to_dict()))["census"]["unsettled"] == 0


@pytest.mark.parametrize("steps", [0, 11, 17, 200])
def test_a_census_names_a_gun_in_any_phase_and_counts_its_gliders(steps):
    cells = pondlife.pattern(GUN).after(steps) | pondlife.pattern(BLOCK).moved(0, -20)
    census = pondlife.census(cells)
    assert (census.unsettled, census.counts[GUN_CODE], census.counts["xs4_33"]) == (0, 1, 1)
    assert steps // 30 - 1 <= census.counts["xq4_153"] <= steps // 30 + 1
    assert sorted(np.concatenate([each.cells for each in census.objects]).tolist()) == sorted(cells.cells().tolist())


def test_a_census_names_a_solid_gun():
    census = pondlife.census(SLAB.after(41))
    assert census.unsettled == 0
    assert sorted(each.kind for each, _ in census) == ["glider", "gun"]


def test_the_reference_growers(shared):
    for gun in json.loads((shared / "life3d/guns.json").read_text()):
        found = pondlife.identify(np.array(gun["cells"]), gun["rule"])
        assert (found.kind, found.period, round(found.growth, 3)) == (gun["kind"], gun["period"], gun["growth"])
        assert is_confirmed_grower(found)
    rake = pondlife.identify(shared / "life3d/grower.rle3")
    assert (rake.kind, rake.period) == ("rake", 36)


@pytest.mark.parametrize(
    ("file", "kind", "period"),
    [
        ("Guns/period-52-glider-gun.rle", "gun", 52),
        ("Guns/gun-p165mwss.rle", "gun", 165),
        ("Rakes/spider-rake.rle", "rake", 360),
        ("Rakes/c2-Cordership-rake.rle", "rake", 240),  # whose ships are in many pieces
        ("Puffers/puffer-train.rle", "puffer", 140),
        ("Breeders/breeder.lif", "none", 0),
        ("Breeders/spacefiller.rle", "none", 0),
        ("Miscellaneous/loggrow-corder.rle", "none", 0),
        ("Miscellaneous/sawtooth6b.rle", "none", 0),
    ],
)
def test_gollys_patterns(file, kind, period):
    require(GOLLY.is_dir(), "the golly package is not installed")
    found = pondlife.identify(GOLLY / file)
    assert (found.kind, found.period) == (kind, period)
