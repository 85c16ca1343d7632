"""The timeline, with its checkpoints, against a plain model that keeps every version whole."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pondlife import PondlifeError, create, load
from pondlife.lab.limits import UNDO_STEPS
from pondlife.lab.world.history import timeline as module
from pondlife.lab.world.history.checkpoints import CHECKPOINT_BUDGET
from pondlife.lab.world.history.timeline import Timeline
from pondlife.lab.world.history.versions import SavedWorld
from pondlife.viewer.chart import CHART_SAMPLES, Chart
from tests.lab.world.history.model import PlainHistory


def timeline_of(world, budget=CHECKPOINT_BUDGET):
    return Timeline(SavedWorld.of(world.to_record()), budget)


def settle(timeline, limit=7):
    while timeline.goal is not None:
        timeline.advance(limit)
    return timeline.run.digest()


def go(timeline, steps, limit=7):
    timeline.seek(steps)
    return settle(timeline, limit)


@pytest.fixture
def eager(monkeypatch):
    """A checkpoint after every slice."""
    monkeypatch.setattr(module, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(module, "_STEPPING_PER_COPY", 0)


GESTURES = {
    "paint": lambda number: lambda run: run.paint(number, [0, 1, 2], 1),
    "edges": lambda number: lambda run: run.update(topology=["torus", "bounded"][number % 2]),
    "move": lambda number: lambda run: run.paint(number, 3, 0).paint(number, 4, 1),
    "reset": lambda number: lambda run: run.reset(),
    "seed": lambda number: lambda run: run.update(soup_seed=number % 2),
}
ACTIONS = st.lists(st.tuples(st.sampled_from([*GESTURES, "step", "seek", "undo", "redo"]), st.integers(0, 11)))


@pytest.mark.parametrize("automaton", ["pocket", "life"])
@given(actions=ACTIONS, budget=st.sampled_from([0, 200_000, 1 << 30]))
def test_every_moment_is_what_replaying_its_log_gives(eager, automaton, actions, budget):
    world = create(automaton, size=12, density=0.4, topology="torus")
    timeline, model = timeline_of(world, budget), PlainHistory(world.recipe)
    for action, number in actions:
        if action in GESTURES:
            assert timeline.perform(GESTURES[action](number)) == model.perform(GESTURES[action](number))
        elif action in ("step", "seek"):
            model.seek(model.steps + number if action == "step" else min(number, model.end))
            timeline.seek(model.steps)
        else:
            getattr(timeline, action)()
            getattr(model, action)()
        assert (settle(timeline), timeline.end, timeline.can_undo, timeline.can_redo) == model.facts()
        assert timeline.checkpoints.size <= budget


def test_a_stroke_drawn_across_steps_is_undone_and_redone_whole():
    timeline = timeline_of(create("amoeba"))
    before = go(timeline, 5)
    for x in range(3):
        timeline.perform(lambda run, x=x: run.paint(60 + x, 60, "virus"), "one stroke")
        timeline.advance(1)
    after = timeline.run.digest()
    timeline.undo()
    assert (settle(timeline), timeline.can_undo) == (before, False)
    timeline.redo()
    assert settle(timeline) == after


def test_a_gesture_that_is_refused_half_way_leaves_nothing_behind():
    timeline = timeline_of(create("amoeba"))
    later, before = go(timeline, 9), go(timeline, 5)
    with pytest.raises(PondlifeError):
        timeline.perform(lambda run: run.clear().paint(-1, 0))
    assert (settle(timeline), timeline.end, timeline.can_undo) == (before, 9, False)
    assert go(timeline, 9) == later


def test_the_promised_number_of_undo_steps_is_always_kept_and_no_edit_is_forgotten():
    timeline = timeline_of(create("life", density=0, topology="unbounded"))
    for x in range(2 * UNDO_STEPS):
        timeline.perform(lambda run, x=x: run.paint(x, 0))
    populations = []
    while timeline.can_undo:
        timeline.undo()
        populations.append(timeline.run.population)
    assert populations == list(range(2 * UNDO_STEPS - 1, UNDO_STEPS - 1, -1))
    assert UNDO_STEPS >= 100


def test_a_step_back_starts_from_a_checkpoint_nearby(eager):
    timeline = timeline_of(create("amoeba"))
    go(timeline, 2000)
    assert 0 < timeline.checkpoints.size <= CHECKPOINT_BUDGET
    timeline.seek(1999)
    assert 1950 < timeline.steps <= 1999


def test_undoing_a_reset_replays_nothing_even_with_no_room_for_checkpoints():
    timeline = timeline_of(create("amoeba"), 0)
    go(timeline, 50)
    timeline.perform(lambda run: run.reset())
    timeline.undo()
    assert (timeline.steps, timeline.goal) == (50, None)


def test_the_chart_has_the_true_curve_however_fast_the_steps_and_a_gap_where_none_were_taken():
    world = load("life/r-pentomino")
    timeline = timeline_of(world)
    go(timeline, 2145, limit=10**6)
    trend = timeline.chart.trend(timeline.end)
    assert (trend.steps[0], trend.steps[-1] > 2100, trend.gaps) == (0, True, [])
    assert trend.counts == [[world.step(steps - world.generation).population] for steps in trend.steps]

    timeline = timeline_of(world)
    go(timeline, world.generation + 2), go(timeline, 3)
    trend = timeline.chart.trend(timeline.end)
    assert [trend.steps[gap - 1 : gap + 1] for gap in trend.gaps] == [[2, world.generation]]


def test_the_chart_stays_bounded_and_evenly_spread():
    chart = Chart({})
    for step in range(5000):
        chart.add(step, [step])
    steps = sorted(chart.samples)
    assert (len(steps), steps[0], steps[-1]) == (CHART_SAMPLES, 0, 4999)
    assert max(later - earlier for earlier, later in pairwise(steps)) < 3 * 5000 / CHART_SAMPLES
