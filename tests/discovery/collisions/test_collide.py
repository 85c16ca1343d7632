import json
from collections import Counter

import numpy as np
import pytest

import pondlife
from pondlife.cli import execute
from pondlife.discovery.objects.census import clear_gliders
from tests.reference.growers import collisions

GLIDER, BLOCK, BLINKER, EATER, SHIP = "xq4_153", "xs4_33", "xp2_7", "xs7_178c", "xq4_6frc"


def counts(outcomes):
    return {outcome.products: outcome.count for outcome in outcomes}


def test_two_gliders_meet_in_the_well_known_71_ways():
    outcomes = pondlife.collide(GLIDER, GLIDER, save=False)
    assert sum(counts(outcomes).values()) == 71
    assert (counts(outcomes)[()], counts(outcomes)[BLOCK,]) == (28, 6)
    remarks = {outcome.products: outcome.remarks for outcome in outcomes}
    assert (remarks[GLIDER,], remarks[EATER,], remarks[()]) == (("reflection",), ("synthesis",), ())


@pytest.mark.parametrize(("first", "second"), [(BLINKER, GLIDER), (BLOCK, SHIP), (GLIDER, GLIDER)])
def test_brute_force_finds_the_same_collisions(first, second):
    one, other = pondlife.identify(first), pondlife.identify(second)
    plain = collisions(one, other, "B3/S23", np.array(one.tracer.symmetries), span=10, generations=120)
    outcomes = pondlife.collide(first, second, save=False)
    assert sum(counts(outcomes).values()) == len(plain)
    assert counts(outcomes)[()] == sum(not cells for cells in plain)
    assert counts(pondlife.collide(second, first, save=False)) == counts(outcomes)


@pytest.mark.parametrize("source", [GLIDER, "life3d/glider"])
def test_each_example_starts_as_both_objects_and_ends_as_its_products(source):
    glider = pondlife.identify(source)
    for outcome in pondlife.collide(source, source, save=False):
        world = pondlife.load(outcome.share)
        assert clear_gliders(world.cells(), glider.tracer).counts == {glider.code: 2}
        census = pondlife.census(world.step(outcome.generation))
        assert (census.counts, census.unsettled) == (Counter(outcome.products), 0)


def test_an_eater_is_pointed_out_with_an_example_of_its_eating():
    (eating,) = (outcome for outcome in pondlife.collide(EATER, GLIDER, save=False) if "eater" in outcome.remarks)
    start = pondlife.pattern(eating.share)
    end = start.after(eating.generation)
    assert (end & start == end, end.population, start.population) == (True, 7, 12)


def test_products_join_the_catalogue_once_with_their_collisions(tmp_path):
    catalogue = pondlife.Catalogue(tmp_path / "a.db")
    first = pondlife.collide("life3d/glider", "life3d/glider", db=catalogue)
    again = pondlife.collide("life3d/glider", "life3d/glider", db=catalogue)
    made = Counter(code for outcome in first for code in outcome.products * outcome.count)
    assert {entry.code: entry.sightings for entry in catalogue.report().objects} == made
    assert sum("synthesis" in each.remarks for each in again) > sum("synthesis" in each.remarks for each in first)
    entry = catalogue[made.most_common(1)[0][0]]
    assert entry.code in pondlife.census(pondlife.load(entry.soup, db=catalogue).step(entry.generation)).counts
    assert pondlife.collide(entry.code, "life3d/glider", db=catalogue)


def test_what_explodes_or_takes_too_long_is_unsettled():
    outcomes = pondlife.collide(GLIDER, GLIDER, generations=60, save=False)
    (unsettled,) = (outcome for outcome in outcomes if not outcome.settled)
    assert unsettled.products == ()
    assert sum(outcome.count for outcome in outcomes) == 71


@pytest.mark.parametrize("rule", ["B3/S23History", "B3-q/S23"])
def test_a_rule_without_a_quick_tracer_has_collisions_too(rule):
    outcomes = pondlife.collide("2o$2o!", "bo$2bo$3o!", rule, generations=300, save=False)
    assert sum(outcome.count for outcome in outcomes) == 6


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (BLOCK, BLINKER, "Neither object moves"),
        (GLIDER, "b2o$2o$bo!", "The second is not one"),
        ("life/glider-gun", GLIDER, "The first is not one"),
        (GLIDER, "life3d/glider", "cannot meet"),
    ],
)
def test_what_cannot_collide_is_refused(first, second, message):
    with pytest.raises(pondlife.PondlifeError, match=message):
        pondlife.collide(first, second, save=False)


def test_the_command(capsys, tmp_path):
    assert execute(["collide", GLIDER, BLOCK, "--json", "--db", str(tmp_path / "a.db")]) == 0
    outcomes = json.loads(capsys.readouterr().out)
    assert (sum(each["count"] for each in outcomes), outcomes[0]["products"]) == (6, [])
    assert pondlife.load(outcomes[0]["share"]).population == 9
    assert execute(["collide", GLIDER, BLOCK, "--no-save", "--db", str(tmp_path / "b.db")]) == 0
    assert "6 collisions, 4 outcomes" in capsys.readouterr().out
    assert not (tmp_path / "b.db").exists()
