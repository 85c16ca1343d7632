"""The survey's routes."""

import pytest

import pondlife
from pondlife.automata import REGISTRY
from tests.lab.harness import Client


def ask(lab, path, source, **fields):
    request = {"origin": pondlife.load(source).share(), "seed": 1} | fields
    return lab.http.post(f"/api/survey/{path}", json=request).json()


@pytest.mark.parametrize("name", REGISTRY)
def test_every_automaton_has_a_map_whose_tiles_open(lab, name):
    piece = ask(lab, "map", name, down="density", start=6)
    assert (piece["columns"], piece["rows"][-1], len(piece["tiles"])) == ([""], "80%", 1)
    world = pondlife.load(piece["tiles"][0]["share"])
    assert (world.automaton.name, world.recipe.opening.density) == (name, 0.8)


def test_two_axes_change_their_own_parts_of_one_rule(lab):
    piece = ask(lab, "map", "pocket", across="rule birth", down="rule survival", start=19)
    rule = pondlife.load(piece["tiles"][0]["share"]).parameters["rule"]
    assert rule == f"{piece['columns'][3]}/{piece['rows'][2]}"


def test_a_world_under_a_pasted_table_can_be_surveyed(lab):
    client = Client(lab.url)
    client.do("create", automaton="life", preset="wire-tree")
    table = lab.run(client.world).parameters["rule"].replace("@RULE WireWorld", "@RULE Mine")
    client.do("update", keywords={"rule": table})
    origin = lab.http.get(f"/api/worlds/{client.world}/origin").json()["text"]
    client.close()
    piece = ask(lab, "map", origin, across="rule birth")
    assert piece["columns"][0] == "Mine"
    assert pondlife.load(piece["tiles"][0]["share"]).parameters["rule"] == table


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("map", {"across": "colour"}, "Unknown axis 'colour'"),
        ("map", {"origin": "pond1-cut"}, "share code"),
        ("lively", {"seed": -1}, "seed: "),
    ],
)
def test_refusals(lab, path, fields, message):
    assert message in ask(lab, path, "drift", **fields)["error"]
