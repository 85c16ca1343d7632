"""The kernels, snapshots and explanations against the plain models, on small worlds of every shape."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pondlife.core.runs.run import Run
from tests.automata.nesting.helpers import MODELS, assert_same, world

COUNTS = st.sets(st.sampled_from("012345678")).map(lambda counts: "".join(sorted(counts)))
COMMON = {"topology": st.sampled_from(["torus", "bounded"]), "seed": st.integers(0, 2**64 - 1)}
RULES = {
    "pocket": st.fixed_dictionaries(
        {
            **COMMON,
            "rule": st.sampled_from(["B3/S0123", "B1/S0123", "B2/S0128"]) | st.builds("B{}/S{}".format, COUNTS, COUNTS),
            "neutral": st.booleans(),
            "neutral_for_everyone": st.booleans(),
            "neutral_turns": st.sampled_from([0, 1, 2, 5, 64]),
            "immunity": st.booleans(),
        }
    ),
    "drift": st.fixed_dictionaries(
        {
            **COMMON,
            "host_minimum": st.integers(2, 6),
            "intake": st.integers(1, 8),
            "capacity": st.integers(0, 4),
            "wave_limit": st.integers(0, 4),
            "distance": st.sampled_from([1, 0, 2, 3, 20]),
            "parent_compass": st.booleans(),
            "directions": st.integers(1, 8),
            "releases": st.integers(0, 3),
            "release_order": st.sampled_from(["oldest", "newest"]),
            "aging": st.booleans(),
            "trapped_timeout": st.integers(0, 6),
            "birth_delay": st.integers(0, 6),
            "stride": st.integers(0, 1),
        }
    ),
}
SHAPES = st.tuples(st.integers(3, 15), st.integers(3, 15)) | st.sampled_from([(3, 62), (4, 64), (3, 131), (67, 3)])
each_automaton = pytest.mark.parametrize("name", RULES)


def open_both(name, data):
    random = np.random.default_rng(data.draw(st.integers(0, 2**32)))
    cells = random.random(data.draw(SHAPES)) < random.choice([0.1, 0.2, 0.3, 0.45, 0.9])
    rules = data.draw(RULES[name])
    return world(name, cells=cells, **rules), MODELS[name](cells.tolist(), **rules), random


def step_both(run, model, steps):
    run.step(steps)
    for _ in range(steps):
        model.step()


@each_automaton
@settings(max_examples=60)
@given(data=st.data())
def test_runs_with_painting_edits_and_saves_match_the_model(name, data):
    run, model, random = open_both(name, data)
    assert_same(run, model)
    for _ in range(4):
        step_both(run, model, int(random.integers(1, 7)))
        assert_same(run, model)
        x, y, states = random.integers(0, (*run.size, 2), (6, 3)).T
        run.paint(x, y, states)
        for stroke in zip(x.tolist(), y.tolist(), states, strict=True):
            model.paint(*stroke)
        if random.random() < 0.5:
            rules = data.draw(RULES[name])
            run.update(**rules)
            model.update(**rules)
        if random.random() < 0.5:
            digest, run = run.digest(), Run.from_record(run.to_record())
            assert run.digest() == digest
        assert_same(run, model)
    assert Run(run.recipe).replay(run.edits, run.engine.steps).digest() == run.digest()


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("pocket", {"rule": "B3/S0123"}),
        ("pocket", {"rule": "B348/S0128", "neutral_for_everyone": False, "neutral_turns": 64}),
        ("drift", {}),
        ("drift", {"aging": True, "trapped_timeout": 5, "birth_delay": 1, "directions": 2, "stride": 0}),
    ],
)
def test_a_larger_soup_matches_the_model(name, rules):
    run = world(name, size=(70, 41), density=0.3, soup_seed=5, seed=9, **rules)
    model = MODELS[name](run.to_numpy().tolist(), seed=9, **rules)
    step_both(run, model, 16)
    assert_same(run, model)


@given(data=st.data())
def test_drift_conserves_cells_without_aging(data):
    run, _, _ = open_both("drift", data)
    total = run.update(aging=False).population
    assert run.step(200).population + run.stats()["stored"] == total
    entities = run.entities()
    assert entities["id"].tolist() == list(range(1, total + 1))
    assert (entities["contents"][entities["host"] == -1] + 1).sum() == total


@each_automaton
@given(data=st.data())
def test_forecasts_and_phases_come_true_and_change_nothing(name, data):
    run, _, random = open_both(name, data)
    digest = run.step(int(random.integers(0, 6))).digest()
    after = run.copy().step()
    grid, before, rows = after.to_numpy(), run.entities(), {int(row["id"]): row for row in after.entities()}
    at = {(int(row["x"]), int(row["y"])): identity for identity, row in rows.items()}
    for x, y in random.integers(0, run.size, (20, 2)).tolist():
        explanation = run.explain(x, y)
        facts = json.loads(json.dumps(explanation.to_dict()))["facts"]
        assert explanation.next_state == grid[y, x]
        assert facts["id"] == next(iter(before["id"][(before["x"] == x) & (before["y"] == y)]), None)
        assert all(sentence.endswith(".") and sentence[0].isupper() for sentence in explanation.sentences)
        {"pocket": check_pocket_facts, "drift": check_drift_facts}[name](facts, rows, at, (x, y))
    assert np.array_equal(run.phases()[-1].kinds, after.engine.kind_grid())
    assert run.digest() == digest


def check_pocket_facts(facts, rows, at, position):
    assert facts["counted_neighbours"] == facts["visible_neighbours"] - len(facts["skipped"])
    if facts["id"]:
        assert (facts["id"] in rows) == (facts["life"] == "survives" or facts["immune"])
    if facts["id"] in rows:
        assert rows[facts["id"]]["host"] == (facts["swallowed_by"] or -1)
    for child in facts.get("swallows", ()):
        assert (rows[child["id"]]["host"], rows[child["id"]]["slot"]) == (at[position], child["slot"])
    if "deployment" in facts:
        assert rows[at[position]]["marker"] == (facts["deployment"] == "released")
    else:
        assert at.get(position) == facts["arrives"]
    if "released" in facts:
        assert at[tuple(facts["released"]["to"])] == facts["released"]["id"]


def check_drift_facts(facts, rows, at, position):
    assert facts["next_occupant"] == at.get(position)
    if not facts["id"]:
        return
    assert (facts["id"] not in rows) == facts["expires"]
    if not facts["expires"]:
        row = rows[facts["id"]]
        assert [row["x"], row["y"]] == (facts["next_position"] or [-1, -1])
        assert all(row[name] == facts[f"next_{name}"] for name in ("age", "trapped", "heading"))
    for child in facts["releases"]:
        assert at[tuple(child["to"])] == child["id"]
    if facts["birth"]:
        assert rows[at[tuple(facts["birth"])]]["age"] == 0


@each_automaton
def test_a_world_that_outgrows_the_caches_matches_the_model(name):
    """Its steps look ahead in their lists."""
    cells = np.zeros((365, 365), bool)
    cells[-40:, -40:] = np.random.default_rng(1).random((40, 40)) < 0.3
    rules = {"topology": "bounded", "seed": 1}
    run, model = world(name, cells=cells, **rules), MODELS[name](cells.tolist(), **rules)
    step_both(run, model, 2)
    assert_same(run, model)
    assert run.engine.counter("ingestions")
