"""Moves a run through a world's history: steps, seeks, gestures, Undo and Redo."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from pondlife.core.runs.edits import Edit, Record
from pondlife.core.runs.run import Run
from pondlife.lab.world.history.checkpoints import CHECKPOINT_BUDGET, Checkpoints
from pondlife.lab.world.history.gestures import Draft, open_alike
from pondlife.lab.world.history.versions import History, Moment, SavedWorld, Version
from pondlife.viewer.chart import Chart, next_sample, next_stop
from pondlife.viewer.tallies import tallied

_CHECKPOINT_SECONDS = 0.1  # of stepping between checkpoints, and so the longest wait for a recent step
_STEPPING_PER_COPY = 30  # keeps copying to a few percent of the time, however large the world
_FEW_STEPS = 100  # as quick presses of Step may ask for


class Timeline:
    """Owns the run on show. Stepping from an earlier moment follows the logged edits; a gesture there replaces them.

    Seeking only sets `goal`. The owner calls `advance` until it is reached, and so can stay responsive meanwhile.
    """

    chart: Chart
    _history: History  # whose present version does not yet know of the latest steps
    _log: list[Edit]

    def __init__(self, world: SavedWorld, budget: int = CHECKPOINT_BUDGET) -> None:
        self.run = world.nearest_run()
        self.goal: int | None = None
        self.checkpoints = Checkpoints(budget)
        self._gesture: str | None = None  # the one that may still go on
        self._next_sample = 0
        self._unsaved_seconds = 0.0
        self._spacing = _CHECKPOINT_SECONDS
        self._show(world.history)
        self._take_checkpoint()

    @property
    def steps(self) -> int:
        return self.run.engine.steps

    @property
    def end(self) -> int:
        """The furthest step reached."""
        return max(self.run.end, self.steps)

    @property
    def venturing(self) -> bool:
        """Whether the goal lies well beyond any step yet reached, and so may take for ever."""
        return self.goal is not None and self.goal > self.end + _FEW_STEPS

    @property
    def can_undo(self) -> bool:
        return self._history.can_undo

    @property
    def can_redo(self) -> bool:
        return self._history.can_redo

    def history(self) -> History:
        """As it is now, with any seek counted as finished unless it is a venture."""
        steps = self.steps if self.goal is None or self.venturing else self.goal
        now = replace(self._history.present, steps=steps, end=max(self.end, steps), chart=dict(self.chart.samples))
        return self._history.revised(now)

    def advance(self, limit: int, horizon: int = 0) -> int:
        """Take up to `limit` steps, but no further than the goal. Returns how many it took.

        The chart's samples are spaced for a run that lasts until the goal or the `horizon`.
        """
        before = self.steps
        if before >= self._next_sample:
            self._next_sample = next_sample(before)
            if before not in self.chart.samples:
                engine = self.run.engine
                self.chart.add(before, tallied(engine.automaton.legend, engine.kind_counts()) + engine.event_counts())
        stop = next_stop(before, max(before, horizon) if self.goal is None else self.goal)
        self._next_sample = min(self._next_sample, stop)
        stop = stop if self.goal is None else min(stop, self.goal)
        started = time.perf_counter()
        self.run.advance(min(limit, stop - before))
        self._unsaved_seconds += time.perf_counter() - started
        if self.goal == self.steps:
            self.goal = None
        if self._unsaved_seconds >= self._spacing:
            self._take_checkpoint()
        return self.steps - before

    def seek(self, steps: int) -> None:
        """Head for a step of the present version."""
        steps = min(max(steps, 0), max(self.end, self.run.engine.most_steps))
        self._head_for(replace(self._history.present, steps=steps, end=self.end), self._log)

    def perform(self, action: Callable[[Run], object], gesture: str | None = None) -> bool:
        """Make one Undo step of whatever `action` does to the run: any number of edits, or a new opening.

        Successive actions that name the same `gesture` are one step. Returns whether anything changed; a refusal leaves
        the world as it was.
        """
        going_on = gesture is not None and gesture == self._gesture
        if self.run.engine.is_hashed and not going_on:  # it is cheap, and Undo would otherwise replay from a cold start
            self._take_checkpoint()
        before, done, draft = self.history(), len(self.run.edits), Draft.alias(self.run)
        try:
            action(draft)
        except Exception:
            if len(self.run.edits) > done:
                self._show(before)
            raise
        edited = len(self.run.edits) > done
        if draft.recipe is not self.run.recipe:
            record = Record(draft.recipe, (*draft.edits, *draft.future), draft.engine.steps, end=draft.end)
            return self._begin(before, Version.of(record), Run.alias(draft), edited)
        if not edited:
            return False
        kept, steps = before.present.kept if going_on else done, draft.engine.steps
        version = Version(draft.recipe, kept, tuple(draft.edits[kept:]), steps, steps, self.chart.before(self.steps))
        self.run = Run.alias(draft)
        self._show(before.revised(version) if going_on else before.extended(version), list(draft.edits))
        self._gesture = gesture
        return True

    def open(self, record: Record) -> bool:
        """Make one Undo step of putting another run in this one's place. Returns whether anything changed."""
        run = Run(record.recipe) if record.snapshot is None else Run.from_record(record)
        return self._begin(self.history(), Version.of(record), run)

    def undo(self) -> None:
        """Go back to the moment before the latest gesture, wherever in the run that was."""
        if self.can_undo:
            self._switch(self.history().moved(-1))

    def redo(self) -> None:
        """Return to the moment at which `undo` was called."""
        if self.can_redo:
            self._switch(self.history().moved(1))

    def _begin(self, before: History, version: Version, run: Run, edited: bool = False) -> bool:
        if not (edited or before.present.end or version.end) and open_alike(self.run, run):
            return False
        self.checkpoints.leave(self.run)
        self.run = run
        self._show(before.extended(version))
        self._take_checkpoint()
        return True

    def _switch(self, history: History) -> None:
        shown = self.run
        self._show(history)
        if self.run is not shown:
            self.checkpoints.leave(shown)

    def _show(self, history: History, log: list[Edit] | None = None) -> None:
        log = history.log() if log is None else log
        self._head_for(history.present, log)
        self._history, self._log, self.chart = history, log, Chart(history.present.chart)

    def _head_for(self, version: Version, log: list[Edit]) -> None:
        """Start from the run on show, a checkpoint or the opening, whichever is nearest before the version's step."""
        run, here = self.run, Moment.of(self.run)
        nearest = self.checkpoints.nearest(version.recipe, log, version.steps)
        earliest = nearest.moment.steps if nearest else 0
        if not (here.lies_on(version.recipe, log) and earliest <= here.steps <= version.steps):
            run = nearest.run.copy() if nearest else Run(version.recipe)
            self._unsaved_seconds = 0.0
        run.future, run.end = deque(log[len(run.edits) :]), version.end
        run.catch_up()
        self.run, self._gesture, self._next_sample = run, None, 0
        self.goal = None if version.steps == self.steps else version.steps

    def _take_checkpoint(self) -> None:
        self._unsaved_seconds = 0.0
        if self.steps:
            started = time.perf_counter()
            self.checkpoints.take(self.run, self._log, self.end)
            self._spacing = max(_CHECKPOINT_SECONDS, _STEPPING_PER_COPY * (time.perf_counter() - started))
