import json
import pickle
from collections import Counter

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.cli import execute
from pondlife.core.objects.tracer import tracer_for
from pondlife.discovery.runner.search import Search
from pondlife.discovery.strategies.registry import make_plan, stored_plan
from pondlife.discovery.strategies.soups.ash import AshCounter
from pondlife.discovery.strategies.soups.symmetries import SYMMETRIES
from pondlife.discovery.strategies.soups.tasks import SoupTask
from tests.discovery.searches import ticking
from tests.reference.travellers import falls_apart, repeats


def sightings(catalogue):
    return {entry.code: entry.sightings for entry in catalogue}


def ash_of(source, rule="B3/S23", generations=24_000):
    world = pondlife.load(source, rule=rule, topology="unbounded")
    tracer = tracer_for(world.automaton, world.parameters)
    ash = AshCounter(tracer, world.space, generations, False).count(tracer.open_soup(world.recipe))
    return ash.verdict, Counter(each.code for each in ash.objects)


def test_the_r_pentomino_leaves_its_published_ash():
    published = {"xs4_33": 8, "xq4_153": 6, "xs6_696": 4, "xp2_7": 4, "xs5_253": 1, "xs7_2596": 1, "xs6_356": 1}
    assert ash_of("b2o$2o$bo!") == ("settled", published)


def test_a_soup_has_not_settled_while_a_glider_is_on_its_way_to_something():
    glider, block = pondlife.pattern("bo$2bo$3o!"), pondlife.pattern("2o$2o!")
    assert ash_of(glider | block.moved(200, 230)) == ("settled", {"xq4_153": 1, "xs4_33": 1})
    doomed = glider | block.moved(200, 200)
    assert not doomed.after(2000).population
    assert ash_of(doomed) == ("died", {})
    assert ash_of(doomed, generations=240)[0] == "unsettled"


def test_what_never_settles_or_has_a_long_period_is_still_counted():
    gun = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
    assert ash_of(gun, generations=600)[1][pondlife.identify(gun).code] == 1
    engine = "6bo$4bob2o$4bobo$4bo$2bo$obo!"  # Paul Callahan's ten cells, which become a block-laying switch engine
    verdict, counts = ash_of(engine)
    assert (verdict, counts[pondlife.identify(engine).code]) == ("growing", 1)
    assert ash_of("10o!") == ("settled", {"xp15_4r4z4r4": 1})
    assert ash_of("o!", "B1/S012345678") == ("exploded", {})


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2/S34H", "B3/S2-i34q", "B3/S23/4", "B0123478/S01234678"])
def test_each_soup_counts_as_a_census_of_its_world_would(rule):
    plan, settled = make_plan(automaton="life", rule=rule, soup_size=9, generations=1200), 0
    for seed in range(12):
        results = SoupTask(plan.source, plan.generations, (), seed, 1)()
        (((_, _, verdict), tally),) = results.tallies.items()
        if verdict == "settled":
            later = pondlife.World(plan.soup(rule, {"seed": seed})).step(tally.generations + 600)
            assert {code: count for (code, _), count in results.sightings.items()} == pondlife.census(later).counts
            settled += 1
    assert settled


@pytest.mark.parametrize("name", SYMMETRIES)
def test_a_symmetric_soup_has_just_its_symmetry(name):
    soup = pondlife.pattern(pondlife.World(make_plan(symmetry=name.lower()).source.recipe(1)))
    assert len(soup.orientations()) == 8 // int(name[1])
    odd = sum(side % 2 for side in soup.to_numpy().shape)
    assert name[-1] == "x" or odd == {"1": 1 if name == "D2_+1" else 2, "2": name != "D2_+2", "4": 0}[name[-1]]


def test_compasses_turn_with_a_symmetric_soup():
    world = pondlife.World(make_plan(automaton="drift", symmetry="C4_1").source.recipe(1)).step(10)
    assert world.population
    assert len(pondlife.pattern(world).orientations()) == 1


def test_travellers_open_alone_from_their_share_codes_and_are_found_in_their_soups(tmp_path):
    catalogue = pondlife.search(automaton="drift", kind="glider", soups=150, db=tmp_path / "a.db")
    assert set(catalogue.values("kind")) == {"glider"}
    brief = [each for each in catalogue if each.period <= 24][:5]
    assert len(brief) == 5
    for glider in brief:
        world = pondlife.load(glider.share)
        assert world.parameters["capacity"] == 4
        assert repeats(world, glider.period, glider.displacement)
        assert not falls_apart(world, glider.period)
        assert glider.code in pondlife.census(pondlife.load(glider.soup, db=catalogue).step(glider.generation)).counts


@pytest.mark.parametrize("automaton", ["life", "drift", "pocket", "amoeba", "life3d"])
def test_a_search_gives_the_same_however_it_is_cut_up(automaton, tmp_path):
    options = {"automaton": automaton, "set": {"soup_size": 5, "density": 0.5}}
    whole = pondlife.search("soups", soups=24, workers=2, db=tmp_path / "whole.db", **options)
    job = Search("soups", soups=16, workers=1, db=tmp_path / "a.db", clock=ticking(), **options)
    job.run(lambda progress: progress.trials and job.stop())
    assert not job.finished
    resumed = pondlife.search("soups", soups=24, db=tmp_path / "a.db", **options)
    assert sightings(resumed) == sightings(whole) != {}
    assert resumed.plans() == [job.plan] == [stored_plan(job.plan.key)]

    task = next(iter(job.plan.work(1, 3, None, "cpu")))
    assert pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(task))())).sightings == task().sightings


def test_the_same_cells_under_other_settings_are_another_entry(tmp_path):
    for distance in (1, 2):
        catalogue = pondlife.search(automaton="drift", set={"distance": distance}, soups=20, db=tmp_path / "a.db")
    assert {each.settings["distance"] for each in catalogue} == {1, 2}
    assert all(pondlife.identify(each.share).code == each.code for each in catalogue.objects(limit=12))


def test_marks_are_no_part_of_a_soup_and_a_rule_table_goes_by_its_name():
    assert make_plan(automaton="life", rule="LifeHistory") == make_plan(automaton="life")
    assert "Life (rule=WireWorld), with" in str(make_plan(automaton="life", rule="WireWorld"))


def test_options_choose_the_plan_and_mean_the_same_however_they_are_typed():
    assert [make_plan(**each).name for each in ({}, {"automaton": "life3d"}, {"kind": "gun"})] == ["funnel"] * 2 + [
        "deep"
    ]
    assert make_plan("deep", automaton="life3d") == make_plan("deep")
    assert make_plan(symmetry="C1") == make_plan(automaton=" Life", rule=["23/3"], density="0.5", soup_size="16x16")
    typed = make_plan(automaton="drift", set=["Wave-Limit = 8, capacity=4", "directions=3 releases=2"])
    assert typed == make_plan(automaton="drift") == make_plan(automaton="drift", preset="plankton")
    assert make_plan(automaton="drift", preset="pinwheel") == make_plan(automaton="drift", set={"stride": 1}) != typed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"automaton": "drift", "symmetry": "D8_1"}, "does not keep D8_1.*C4_4"),
        ({"automaton": "life", "symmetry": "C4_1", "soup_size": "8x32"}, "square"),
        ({"automaton": "life", "symmetry": "C5"}, "symmetry"),
        ({"automaton": "drift", "set": "seed=3"}, "seed of its own"),
        ({"automaton": "drift", "set": "stride"}, "NAME=VALUE"),
        ({"automaton": "drift", "rule": "B3/S23"}, "rule"),
        ({"automaton": "life", "rule": ["B3/S23", "B36/S23"]}, "one rule"),
        ({"automaton": "life", "birth": "3"}, "soups plan takes no birth"),
        ({"plan": "deep", "automaton": "drift"}, "takes no automaton"),
    ],
)
def test_a_refusal_names_its_cause(options, message):
    with pytest.raises(PondlifeError, match=message):
        make_plan(**options)


def test_the_command_reports_a_census(tmp_path, capsys):
    execute(
        [
            "search",
            "--automaton",
            "life",
            "--set",
            "rule=B36/S23",
            "--soups",
            "30",
            "--db",
            str(tmp_path / "a"),
            "--json",
        ]
    )
    report = json.loads(capsys.readouterr().out)
    assert (report["plan"], report["finished"], report["stages"][0]["trials"]) == ("soups", True, 30)
    assert report["objects"][0]["code"] == "xs4_33"
    assert np.all(np.diff([each["sightings"] for each in report["objects"]]) <= 0)
