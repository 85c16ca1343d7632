import json

import numpy as np
import pytest

import pondlife
from pondlife.discovery.objects.names import _published


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("2o$2o!", "block"),
        ("3o!", "blinker"),
        ("bo$2bo$3o!", "glider"),
        ("bo2bo$o$o3bo$4o!", "lightweight spaceship"),
        ("life/glider-gun", "Gosper glider gun"),
    ],
)
def test_famous_objects_have_a_name_and_a_credit(source, name):
    found = pondlife.identify(source)
    assert (found.name, found.to_dict()["name"]) == (name, name)
    assert "Life Lexicon" in found.credit
    assert name in str(found)


def test_a_name_holds_only_in_rules_where_the_object_is_the_same():
    assert pondlife.identify("bo$2bo$3o!", "B36/S23").name == "glider"
    clock, other = (pondlife.identify("xp2_2a54", rule) for rule in ("B3/S23", "B34/S4"))
    assert (clock.name, other.code) == ("clock", clock.code)
    assert (other.name, other.credit) == (None, None)
    hexagonal = pondlife.identify("2o$2o!", "B3/S23H")
    assert (hexagonal.kind, hexagonal.name) == ("still", None)


def test_every_named_apgcode_is_an_object_with_that_name():
    for code, known in _published().items():
        if code.startswith("x"):
            found = pondlife.identify(code, generations=400)
            assert (found.code, found.name) == (code, known.name)


def test_all_of_a_soups_common_objects_have_names():
    census = pondlife.census(pondlife.create("life", size=256, density=0.37, soup_seed=1).step(4000))
    assert all(identity.name for identity, count in census if count > 1)
    assert all(row["name"] and row["share"] for row in census.to_dict()["objects"][:5])


def test_the_published_solid_objects(shared):
    for known in json.loads((shared / "life3d/known-objects.json").read_text()):
        found = pondlife.identify(np.array(known["cells"]), known["rule"])
        assert (found.name, bool(found.credit)) == (known["name"], True)


def test_a_share_code_opens_the_object_alone_with_its_settings():
    found = pondlife.identify("bo$2bo$3o!", "B36/S23")
    world = pondlife.load(found.share)
    assert (world.population, world.parameters["rule"], world.topology) == (5, "B36/S23", "unbounded")
