"""The timeline against a plain model that keeps every moment."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pondlife import create
from pondlife.core.run import Run
from pondlife.lab.world import timeline as module
from pondlife.lab.world.timeline import CHART_SAMPLES, Chart, Timeline


def settle(timeline):
    while timeline.goal is not None:
        timeline.advance(7)
    return timeline.run.digest()


def go(timeline, steps):
    timeline.seek(steps)
    return settle(timeline)


@pytest.fixture
def eager(monkeypatch):
    """A checkpoint after every slice."""
    monkeypatch.setattr(module, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(module, "_STEPPING_PER_COPY", 0)


ACTIONS = st.lists(st.tuples(st.sampled_from(["step", "paint", "edges", "seek", "undo", "redo"]), st.integers(0, 11)))


@pytest.mark.parametrize("automaton", ["pocket", "life"])
@given(actions=ACTIONS, budget=st.sampled_from([0, 200_000, 1 << 30]))
def test_every_moment_is_what_replaying_its_log_gives(eager, automaton, actions, budget):
    timeline = Timeline(create(automaton, size=12, density=0.4, topology="torus"), budget)
    recipe, log, end, undone = timeline.run.recipe, [], 0, []
    for action, number in actions:
        at = timeline.steps
        past = [edit for edit in log if edit.step <= at]
        if action in ("step", "seek"):
            at = at + number if action == "step" else min(number, end)
            timeline.seek(at)
            undone, end = ([] if at > end else undone), max(end, at)
        elif action in ("paint", "edges"):
            if action == "paint":
                timeline.run.paint(number, [0, 1, 2], 1)
            else:
                timeline.run.update(topology=["torus", "bounded"][number % 2])
            timeline.note_edit()
            log, end, undone = [*past, timeline.run.edits[-1]], at, []
        elif action == "undo":
            timeline.undo()
            if past:
                undone.append((log, end, at))
                log, end, at = past[:-1], past[-1].step, past[-1].step
        else:
            timeline.redo()
            log, end, at = undone.pop() if undone else (log, end, at)
        assert settle(timeline) == Run(recipe).replay(log, at).digest()
        assert (timeline.end, timeline.can_redo) == (end, bool(undone))
        assert timeline.checkpoint_bytes <= budget


def test_a_stroke_drawn_across_steps_is_undone_and_redone_whole():
    timeline = Timeline(create("amoeba"))
    before = go(timeline, 5)
    for x in range(3):
        timeline.run.paint(60 + x, 60, "virus")
        timeline.note_edit("one stroke")
        timeline.advance(1)
    after = timeline.run.digest()
    timeline.undo()
    assert (settle(timeline), timeline.can_undo) == (before, False)
    timeline.redo()
    assert settle(timeline) == after


def test_a_step_back_starts_from_a_checkpoint_nearby(eager):
    timeline = Timeline(create("amoeba"))
    go(timeline, 2000)
    assert 0 < timeline.checkpoint_bytes <= timeline.budget
    timeline.seek(1999)
    assert 1950 < timeline.steps <= 1999


def test_the_chart_stays_bounded_and_evenly_spread():
    chart = Chart()
    for step in range(5000):
        chart.add(step, [step])
    steps = sorted(chart.samples)
    assert (len(steps), steps[0], steps[-1]) == (CHART_SAMPLES, 0, 4999)
    assert max(later - earlier for earlier, later in pairwise(steps)) < 3 * 5000 / CHART_SAMPLES
