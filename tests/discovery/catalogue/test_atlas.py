import json
import random
from pathlib import Path

import numpy as np
import pytest

import pondlife
from benchmarks.studies.atlas import build, velocity
from pondlife.cli import execute
from pondlife.discovery.catalogue.ledger import Ledger
from pondlife.discovery.strategies.registry import make_plan
from tests.discovery.catalogue.filling import catalogue_of, one_of_each_sort
from tests.reference.guns import advance, is_confirmed_gun
from tests.reference.objects import is_confirmed

ATLAS = pondlife.Catalogue.atlas()


def sample(kind, count, **filters):
    entries = ATLAS.objects(kind=kind, **filters)
    return random.Random(0).sample(entries, min(count, len(entries)))


def test_the_plain_model_confirms_its_gliders():
    assert ATLAS.count(kind="glider") > 40
    for entry in sample("glider", 25):
        assert is_confirmed(entry)
        assert pondlife.identify(entry).code == entry.code


def test_the_plain_model_confirms_its_guns():
    pictured = [ATLAS[path.stem] for path in (Path(__file__).parents[3] / "docs/images/guns").glob("*.webp")]
    assert pictured
    for entry in (*pictured, *sample("gun", 3, max_population=40)):
        assert is_confirmed_gun(entry)
        assert pondlife.identify(entry).code == entry.code


@pytest.mark.parametrize("kind", ["rake", "puffer", "stretcher"])
def test_the_plain_model_confirms_its_other_growers(kind):
    entries = sample(kind, 2, max_population=100)
    assert entries
    for entry in entries:
        frames = [entry.cells]
        for _ in range(4):
            frames.append(advance(frames[-1], entry.rule, entry.period))
        core = set(map(tuple, (entry.cells + 4 * np.array(entry.displacement)).tolist()))
        assert core < set(map(tuple, frames[-1].tolist())) or kind == "stretcher"  # whose other end stays behind
        assert len(frames[0]) < len(frames[2]) < len(frames[4])
        assert all(is_confirmed(each, entry.rule) for each in entry.emits)
        again = pondlife.identify(entry)
        assert (again.code, again.kind, again.growth) == (entry.code, kind, entry.growth)


def test_its_objects_and_soups_open_by_name_though_the_catalogue_is_empty():
    for entry in (*sample("glider", 4), *sample("gun", 2)):
        assert pondlife.identify(pondlife.load(entry.code)).code == entry.code
        assert pondlife.load(entry.soup).parameters["rule"] == entry.rule
    assert not pondlife.Catalogue().path.exists()


def test_it_is_no_part_of_a_users_catalogue_and_cannot_be_written(capsys, funnel):
    own = pondlife.Catalogue()
    assert (len(own), list(Ledger(own.path, make_plan("deep")).gliders(1000))) == (0, [])
    assert (execute(["catalog", "--json"]), capsys.readouterr().out) == (0, "[]\n")
    assert execute(["catalog", "--atlas", "--kind", "gun", "--limit", "2", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [(row["kind"], row["automaton"], row["new"], row["growth"] > 0) for row in rows] == [
        ("gun", "life3d", False, True)
    ] * 2
    assert pondlife.identify(rows[0]["share"]).code == rows[0]["code"]
    for write in (lambda: ATLAS.merge(funnel), lambda: pondlife.search(db=ATLAS, rule="B9/S", cube=40)):
        with pytest.raises(pondlife.PondlifeError, match="only for reading"):
            write()


def test_a_find_is_new_unless_it_is_published_or_in_the_atlas():
    ours = next(entry for entry in ATLAS.gliders() if not entry.name)
    published, _, _, unknown, *_ = one_of_each_sort()
    catalogue = catalogue_of([pondlife.identify(ours), published, unknown])
    assert {entry.code: entry.new for entry in catalogue} == {ours.code: 0, published.code: 0, unknown.code: 1}
    assert [entry.code for entry in catalogue.objects(new=True)] == [unknown.code]


def test_building_one_keeps_the_lightest_of_each_velocity_and_what_random_soups_gave(hunt, funnel, tmp_path):
    build([hunt, funnel], tmp_path / "atlas.db")
    built, lightest = pondlife.Catalogue(tmp_path / "atlas.db"), {}
    for entry in sorted([*hunt.gliders(), *funnel.gliders()], key=lambda it: (it.population, it.period, it.code)):
        lightest.setdefault(velocity(entry), entry.code)
    assert {it.code for it in built.gliders()} == {*lightest.values(), *(it.code for it in funnel.gliders())}
    assert built.glider_rules() == funnel.glider_rules() != []
    assert all(pondlife.load(entry.soup, db=built).population for entry in built)
