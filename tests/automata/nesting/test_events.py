"""Each step's events, one cell's life and painted compasses, against the plain models."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pondlife
from pondlife.core.runs.run import Run
from pondlife.core.space import Box
from tests.automata.nesting.helpers import assert_same, cell, drawn, staged, world
from tests.automata.nesting.test_models import RULES, each_automaton, open_both, step_both

JOURNEYS = ("moved", "carried")


def events(run):
    return {event.name: run.stats()[event.name] for event in run.automaton.events}


@each_automaton
@settings(max_examples=40)
@given(data=st.data())
def test_the_events_are_the_models_through_edits_and_saves(name, data):
    run, model, random = open_both(name, data)
    assert not any(events(run).values())
    for _ in range(6):
        step_both(run, model, int(random.integers(1, 4)))
        assert events(run) == model.events()
        x, y = random.integers(0, run.size).tolist()
        run.paint(x, y, 0)
        model.paint(x, y, 0)
        if random.random() < 0.3:
            rules = data.draw(RULES[name])
            run.update(**rules)
            model.update(**rules)
        run = Run.from_record(run.to_record()) if random.random() < 0.5 else run.copy()
        assert events(run) == model.events()


@pytest.mark.parametrize("source", ["pocket/kelp", "drift/reef"])
def test_the_events_in_a_table_account_for_every_cell(source, tmp_path):
    pondlife.load(source).animate(tmp_path / "run.csv", 60)
    table = np.genfromtxt(tmp_path / "run.csv", int, delimiter=",", names=True)
    step = table[1:]
    assert all(step[name].any() for name in ("births", "ingestions", "releases", "expiries", "depth"))
    assert np.array_equal(
        np.diff(table["population"]), step["births"] - step["deaths"] - step["ingestions"] + step["releases"]
    )
    assert np.array_equal(np.diff(table["stored"]), step["ingestions"] - step["releases"] - step["expiries"])


@each_automaton
@settings(max_examples=40)
@given(data=st.data())
def test_a_trace_is_the_cells_life_in_the_model(name, data):
    run, model, random = open_both(name, data)
    step_both(run, model, 2)
    digest, known = run.digest(), model.last_id
    places, diaries = {2: model.places()}, {}
    for generation in range(3, 11):
        model.step()
        places[generation], diaries[generation] = model.places(), model.diary
    identities = [*places[2], *range(known + 1, model.last_id + 2)]
    for identity in random.permutation(identities)[:5].tolist():
        trace = run.trace(identity, 8)
        assert trace.path == {step: each[identity] for step, each in places.items() if identity in each}
        told = [(event.generation, event.kind, event.other) for event in trace.events if event.kind not in JOURNEYS]
        assert told == [
            (step, kind, other)
            for step, diary in diaries.items()
            for kind, subject, other in diary
            if subject == identity and kind != "moved"
        ]
        for step, place in list(trace.path.items())[1:]:
            own = [event for event in trace.events if event.generation == step and event.kind != "gave birth"]
            assert (own[-1] if own else trace.path[step - 1]).position == place.position
            assert ("moved", identity, None) in diaries[step] or "moved" not in [event.kind for event in own]
        assert len(trace.rows()) == len(trace.path)
        assert str(trace)
    assert run.digest() == digest


def test_a_trace_in_words():
    run = drawn("drift", "........ .O2O.... ........", stride=0, releases=1, directions=1)
    assert run.trace(1, 2).sentences()[:3] == [
        "Step 0: Cell 1 is at (1, 1).",
        "Step 1: Swallowed by cell 2 at (2, 1).",
        "Steps 1 to 2: Carried inside cell 2 to (4, 1).",
    ]
    assert str(run.trace(4, 3)) == "Cell 4 is not born in the next 3 steps."
    assert str(staged("drift", "... .0. ...", {1: [[[]]]}).trace(3, 0)) == (
        "Step 0: Cell 3 is hidden in cell 2, 2 deep in cell 1, at (1, 1)."
    )


def test_a_trace_meets_the_edits_in_a_rewound_runs_future():
    run = drawn("drift", "........ .2...... ........", stride=0).step(2).paint(3, 1, 0).paint(6, 0)
    past = run.copy().rewind()
    past.future.extend(run.edits)
    assert past.trace(1, 9).events[-1][:2] == past.trace(2, 9).events[0][:2] == (2, "edited")
    assert past.trace(1, 9).generations == range(3)


def test_refusals_of_a_trace():
    with pytest.raises(pondlife.PondlifeError, match="Cell 1 is gone"):
        drawn("pocket", "... .O. ...").step().trace(1, 5)
    with pytest.raises(pondlife.PondlifeError, match="no identities"):
        pondlife.create("amoeba").trace(1, 5)
    with pytest.raises(pondlife.PondlifeError, match="identity must be a whole number"):
        world("drift").trace((3, 4), 5)


@each_automaton
@settings(max_examples=25)
@given(data=st.data())
def test_painted_compasses_act_as_in_the_model_and_are_replayed(name, data):
    run, model, random = open_both(name, data)
    for _ in range(3):
        step_both(run, model, int(random.integers(0, 4)))
        x, y, heading, sense = random.integers(0, (*run.size, 8, 2)).tolist()
        traits = {"heading": heading} | ({"sense": 2 * sense - 1} if name == "drift" else {})
        run.paint(x, y, **traits)
        model.paint(x, y, 1)
        vars(model.grid[x, y]).update(traits)
        assert_same(run, model)
        assert run.engine.pointers(Box.at((x, y), (1, 1))).item() == 1 + heading + (name == "drift") * (16 - 8 * sense)
    step_both(run, model, 3)
    assert_same(run, model)
    pondlife.World.alias(run).save(file := io.BytesIO(), "pond")
    assert pondlife.load(file.getvalue()).rewind(run.generation).digest() == run.digest()


def test_a_traveller_is_built_by_hand_and_shared():
    built = pondlife.create("drift", density=0, size=20)
    built.paint([5, 6], [5, 5], heading="South East", sense=["clockwise", "acw"])
    built.paint(6, 5, heading="e").paint(5, 5, sense=-1).paint(9, 9, sense="+1").paint(9, 9, "erase", heading=1)
    assert built.entities()[["id", "heading", "sense"]].tolist() == [(1, 3, -1), (2, 2, -1)]
    assert cell(pondlife.load(built.share()).step(9), 2) == cell(built.step(9), 2)


@pytest.mark.parametrize(
    ("name", "keywords", "message"),
    [
        ("drift", {"heading": 8}, "'8' is no heading. Choose from: north"),
        ("drift", {"sense": 0}, "is no sense"),
        ("drift", {"heading": [1, 2]}, "one heading, or one per cell"),
        ("pocket", {"sense": 1}, "Unknown pocket keyword 'sense'. Choose from: x, y, heading"),
    ],
)
def test_refusals_of_a_compass(name, keywords, message):
    with pytest.raises(pondlife.PondlifeError, match=message):
        world(name).paint(1, 1, **keywords)
