"""The survey's routes."""

import pytest

import pondlife
from pondlife.automata import REGISTRY


def ask(lab, path, automaton, **fields):
    return lab.http.post(
        f"/api/survey/{path}", json={"automaton": automaton, "settings": {}, "seed": 1} | fields
    ).json()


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


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("map", {"across": "colour"}, "Unknown axis 'colour'"),
        ("map", {"settings": {"intake": "99"}}, "intake must be"),
        ("lively", {"size": [1, 2, 3]}, "takes one size or 2"),
        ("lively", {}, "size: Field required"),
    ],
)
def test_refusals(lab, path, fields, message):
    assert message in ask(lab, path, "drift", **fields)["error"]
