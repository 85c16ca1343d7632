import json

import pytest

import pondlife
from pondlife.cli import execute
from pondlife.core.cells.shapes import Shape
from pondlife.lab.search.listings import object_page
from pondlife.lab.search.messages import PageRequest
from pondlife.lab.world.commands import Recall
from tests.discovery.catalogue.filling import catalogue_of, one_of_each_sort


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return catalogue_of(one_of_each_sort(), tmp_path_factory.mktemp("mixed") / "a.db")


def whole(it):
    facts = it.code, it.automaton, it.parameters, it.period, it.displacement, it.speed, it.growth
    return facts, Shape.of(it.drawing)[0], [whole(each) for each in it.emits]


def test_any_identity_comes_back_whole_and_opens_as_itself(mixed, tmp_path):
    merged = pondlife.Catalogue(tmp_path / "merged.db")
    merged.merge(mixed)
    for it in one_of_each_sort():
        assert whole(mixed[it.code]) == whole(merged[it.code]) == whole(it)
        for name in (it.code, mixed[it.code].soup):
            world = pondlife.load(name, db=mixed)
            assert (world.automaton.name, world.parameters) == (it.automaton, it.parameters)
            assert pondlife.identify(world).code == it.code


def test_every_export_opens_as_its_object(mixed, tmp_path, capsys):
    assert execute(["catalog", "--db", str(mixed.path), "--out", str(tmp_path / "all"), "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert {row["code"]: row["automaton"] for row in rows} == {it.code: it.automaton for it in one_of_each_sort()}
    for it in one_of_each_sort():
        (path,) = (tmp_path / "all").glob(f"{it.code}.*")
        again = pondlife.identify(path)
        assert (again.code, again.parameters) == (it.code, it.parameters)


def test_filters_read_rules_of_any_dimension_and_family(mixed):
    glider, solid, brain, block, blinker, _, gun = (it.code for it in one_of_each_sort())
    for filters, expected in (
        ({"automaton": "life"}, {glider, brain, blinker, gun}),
        ({"rule": "Life"}, {glider, block, gun}),
        ({"rule": "B3/S23", "automaton": "pocket"}, {block}),
        ({"rule": "HighLife; 4555; /2/3"}, {blinker, solid, brain}),
        ({"rule": "B36/S23, B3/S23", "automaton": "life"}, {glider, blinker, gun}),
        ({"flies_in": "B38/S238", "max_population": 20}, {glider, blinker}),
        ({"speed": "c/4", "automaton": "life"}, {glider, gun}),
        ({"flies_in": "B3/S23V"}, set()),
        ({"flies_in": ["B2/S/3", "B5/S4,5,26"]}, {brain, solid}),
    ):
        assert {entry.code for entry in mixed.objects(**filters)} == expected
    assert mixed.values("automaton") == {"drift": 1, "life": 4, "life3d": 1, "pocket": 1}
    assert [square.rule for square in mixed.rule_map()] == ["B5/S4,5"]


def test_a_code_that_two_rules_share_keeps_what_it_is_in_each(tmp_path):
    settings = {"rule": "B3/S23", "immunity": False}, {"rule": "B36/S23", "immunity": True}
    blocks = [pondlife.identify(pondlife.load("2o$2o!", automaton="pocket", **each)) for each in settings]
    gliders = [pondlife.identify("bo$2bo$3o!", rule=rule) for rule in ("B3/S23", "B3/S2-i34q")]
    catalogue = catalogue_of([blocks[0], gliders[0]], tmp_path / "a.db")
    catalogue.merge(catalogue_of([blocks[1], gliders[1]], tmp_path / "b.db"))
    assert len(catalogue) == 3  # an apgcode ignores the rule, but a hashed code has its settings
    for it in (*blocks, *gliders):
        (entry,) = catalogue.objects(rule=it.rule, automaton=it.automaton)
        assert (whole(entry), entry.rule_max) == (whole(it), it.rule_max)
        for name in (f"{it.code}@{it.rule}", entry.soup):
            assert pondlife.load(name, db=catalogue).parameters == it.parameters


def test_an_apgcode_means_conways_life_unless_a_catalogue_is_named():
    blinker, block = one_of_each_sort()[4], one_of_each_sort()[3]
    catalogue = catalogue_of([blinker, block])
    assert pondlife.load(blinker.code).parameters["rule"] == "B3/S23"
    assert pondlife.load(blinker.code, db=catalogue).parameters["rule"] == "B36/S23"
    assert pondlife.load(block.code).automaton.name == "pocket"


def test_an_object_of_a_rule_table_is_shown_by_the_tables_name_and_opens_from_its_card(tmp_path):
    clock = pondlife.identify("x=4,y=3,rule=WireWorld\n.BA$C2.C$.2C!")
    catalogue = catalogue_of([clock], tmp_path / "a.db")
    (card,) = object_page(catalogue, PageRequest(kind=clock.kind)).objects
    assert card.laws == "Life · WireWorld"
    assert catalogue.recipe(Recall(type="recall", name=card.name).name).settings == clock.parameters
    assert "@TABLE" not in catalogue.write_html(tmp_path / "site").read_text(encoding="utf-8")
