"""A run's past and future: exact seeking across edits, undo and redo by stroke, and a bounded population chart."""

import time
from bisect import bisect_left, insort
from collections import deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from pondlife.core.edits import Edit
from pondlife.core.engine import Engine
from pondlife.core.run import Run

CHECKPOINT_BUDGET = 64 << 20
_MOST_CHECKPOINTS = 96
_CHECKPOINT_SECONDS = 0.1  # of stepping between checkpoints, and so the longest wait for a recent step
_STEPPING_PER_COPY = 30  # keeps copying to a few percent of the time, however large the world
_MOST_REDOS = 200
CHART_SAMPLES = 240


class _Checkpoint(NamedTuple):
    steps: int
    edits: int  # how many of the log had been carried out
    engine: Engine
    size: int


class _Future(NamedTuple):
    """What an undo took away."""

    log: list[Edit]
    strokes: list[int]
    end: int
    steps: int


class Timeline:
    """Owns a run. Stepping from an earlier moment follows the logged edits; a new edit there drops what came after.

    Seeking only sets `goal`. The owner calls `advance` until it is reached, and so can stay responsive meanwhile.
    """

    def __init__(self, run: Run, budget: int = CHECKPOINT_BUDGET) -> None:
        self.run, self.budget = run, budget
        self.end = self.steps  # the furthest step reached
        self.goal: int | None = None
        self.chart = Chart()
        self._log = list(run.edits)
        self._strokes = list(range(len(self._log)))  # where each starts in the log
        self._open_stroke: Hashable = None
        self._undone: deque[_Future] = deque(maxlen=_MOST_REDOS)
        self._checkpoints: list[_Checkpoint] = []
        self._unsaved_seconds = 0.0
        self._spacing = _CHECKPOINT_SECONDS
        if self.steps:
            self._take_checkpoint()

    @property
    def steps(self) -> int:
        return self.run.engine.steps

    @property
    def checkpoint_bytes(self) -> int:
        return sum(checkpoint.size for checkpoint in self._checkpoints)

    @property
    def can_undo(self) -> bool:
        return bool(self.run.edits)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def advance(self, limit: int) -> int:
        """Take up to `limit` steps, but no further than the goal or a logged edit. Returns how many it took."""
        before, done = self.steps, len(self.run.edits)
        if done < len(self._log):
            limit = min(limit, self._log[done].step - before)
        if self.goal is not None:
            limit = min(limit, self.goal - before)
        started = time.perf_counter()
        self.run.engine.advance(limit)
        self._unsaved_seconds += time.perf_counter() - started
        self._arrive()
        if self.steps > self.end:
            self.end = self.steps
            self._undone.clear()
        if self._unsaved_seconds >= self._spacing:
            self._take_checkpoint()
        return self.steps - before

    def seek(self, steps: int) -> None:
        """Head for a step, from the nearest checkpoint before it."""
        steps = max(steps, 0)
        nearest = next((point for point in reversed(self._checkpoints) if point.steps <= steps), None)
        overshot = self.steps > steps or len(self.run.edits) > len(self._log)
        if overshot or (nearest and nearest.steps > self.steps):
            self.run.engine = nearest.engine.copy() if nearest else Run(self.run.recipe).engine
            self.run.edits = self._log[: nearest.edits] if nearest else []
            self._unsaved_seconds = 0.0
        self.goal, self._open_stroke = steps, None
        self._arrive()

    def adopt(self, edits: Sequence[Edit], steps: int) -> None:
        """Take on the log of a run that opened as this one did, and head for its last step."""
        self._log, self._strokes = list(edits), list(range(len(edits)))
        self.seek(steps)

    def note_edit(self, stroke: Hashable = None) -> None:
        """Log the edit just made on the run. Successive edits that name the same `stroke` are undone together."""
        index = len(self.run.edits) - 1
        self._cut(self.steps, index)
        if stroke is None or stroke != self._open_stroke:
            self._strokes.append(index)
        self._log.append(self.run.edits[index])
        self._open_stroke, self.goal = stroke, None
        self._undone.clear()

    def undo(self) -> None:
        """Go back to the moment before the latest stroke."""
        if self.can_undo:
            start = self._strokes[bisect_left(self._strokes, len(self.run.edits)) - 1]
            self._undone.append(_Future(self._log[:], self._strokes[:], self.end, self.steps))
            self._cut(self._log[start].step, start)
            self.seek(self.end)

    def redo(self) -> None:
        """Return to the moment at which `undo` was called."""
        if self.can_redo:
            self._log, self._strokes, self.end, steps = self._undone.pop()
            self.seek(steps)

    def drop_checkpoints(self) -> None:
        """Free their memory. Seeking stays exact, and starts from the opening."""
        self._checkpoints.clear()

    def _arrive(self) -> None:
        """Carry out the logged edits of the present step."""
        run, log = self.run, self._log
        while len(run.edits) < len(log) and log[len(run.edits)].step == self.steps:
            run.apply(log[len(run.edits)])
        if self.goal == self.steps:
            self.goal = None

    def _cut(self, steps: int, edits: int) -> None:
        """Forget everything after this moment."""
        del self._log[edits:], self._strokes[bisect_left(self._strokes, edits) :]
        self._checkpoints = [point for point in self._checkpoints if point.steps <= steps and point.edits <= edits]
        self.end = steps
        self.chart.cut(steps)

    def _take_checkpoint(self) -> None:
        self._unsaved_seconds = 0.0
        size, points = _array_bytes(self.run.engine), self._checkpoints
        if size > self.budget or any(point.steps == self.steps for point in points):
            return
        while points and (len(points) >= _MOST_CHECKPOINTS or self.checkpoint_bytes + size > self.budget):
            del points[min(range(len(points)), key=self._worth)]
        started = time.perf_counter()
        checkpoint = _Checkpoint(self.steps, len(self.run.edits), self.run.engine.copy(), size)
        self._spacing = max(_CHECKPOINT_SECONDS, _STEPPING_PER_COPY * (time.perf_counter() - started))
        insort(points, checkpoint, key=lambda point: point.steps)

    def _worth(self, index: int) -> float:
        """The gap that dropping a checkpoint would leave, weighted so that they stay densest near the present."""
        points = self._checkpoints
        earlier = points[index - 1].steps if index else 0
        later = points[index + 1].steps if index + 1 < len(points) else self.end
        return float((later - earlier) / (abs(points[index].steps - self.steps) + 1) ** 0.5)


class Chart:
    """Counts by kind at up to `CHART_SAMPLES` steps, which spread out as the run grows."""

    def __init__(self) -> None:
        self.samples: dict[int, list[int]] = {}

    def add(self, steps: int, counts: list[int]) -> None:
        self.samples[steps] = counts
        if len(self.samples) > CHART_SAMPLES:
            taken = sorted(self.samples)
            crowded = min(range(1, len(taken) - 1), key=lambda index: taken[index + 1] - taken[index - 1])
            del self.samples[taken[crowded]]

    def cut(self, steps: int) -> None:
        self.samples = {step: counts for step, counts in self.samples.items() if step <= steps}


def _array_bytes(engine: Engine) -> int:
    """The memory held by the arrays that an engine reaches, which is nearly all that a copy costs."""
    seen, waiting, total = {id(engine.automaton)}, list[object]([engine]), 0
    while waiting:
        item = waiting.pop()
        if id(item) in seen or callable(item):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            total += item.nbytes
        elif isinstance(item, tuple | list):
            waiting += item
        elif isinstance(item, dict):
            waiting += item.values()
        else:
            waiting += getattr(item, "__dict__", {}).values()
    return total
