"""Copies of a world at past moments, within a budget of memory, so that going back replays little."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pondlife.core.engine import Engine
from pondlife.core.recipe import Recipe
from pondlife.core.runs.edits import Edit
from pondlife.core.runs.run import Run
from pondlife.lab.world.history.versions import Moment

CHECKPOINT_BUDGET = 64 << 20
_MOST_CHECKPOINTS = 96


class Checkpoint(NamedTuple):
    moment: Moment
    run: Run
    size: int


class Checkpoints:
    """One serves every version that passes through its moment."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._points: list[Checkpoint] = []  # oldest first
        self._left: list[Checkpoint] = []  # at most one, outside the budget, so that one Undo is quick at any size

    @property
    def size(self) -> int:
        return sum(point.size for point in self._points)

    def nearest(self, recipe: Recipe, log: Sequence[Edit], steps: int) -> Checkpoint | None:
        """The latest of a version's checkpoints that is no later than `steps`."""
        points = [it for it in self._points + self._left if it.moment.steps <= steps and it.moment.lies_on(recipe, log)]
        return max(points, key=lambda point: point.moment.steps, default=None)

    def take(self, run: Run, log: Sequence[Edit], end: int) -> None:
        """Keep a copy of the run on show, whose version has this log and end."""
        moment = Moment.of(run)
        nearest = self.nearest(run.recipe, log, moment.steps)
        if nearest and nearest.size and nearest.moment.steps == moment.steps:
            return
        twin = run.copy() if run.engine.is_hashed else None  # which leaves behind all that hashing remembers
        if (size := _array_bytes((twin or run).engine)) > self._budget:
            return
        while len(self._points) >= _MOST_CHECKPOINTS or self.size + size > self._budget:
            spare = self._least_useful(moment, log, end)
            self._points = [point for point in self._points if point is not spare]
        self._points.append(Checkpoint(moment, twin or run.copy(), size))

    def leave(self, run: Run) -> None:
        """Keep a run that is no longer on show, and that nobody will change."""
        self._left = [Checkpoint(Moment.of(run), run, 0)]

    def _least_useful(self, present: Moment, log: Sequence[Edit], end: int) -> Checkpoint:
        """Another version's, or else the one that leaves the least gap, weighted to keep most near the present."""
        for point in self._points:
            if not point.moment.lies_on(present.recipe, log):
                return point
        points = sorted(self._points, key=lambda point: point.moment.steps)
        steps = [0, *(point.moment.steps for point in points), end]
        worths = [
            (later - earlier) / (abs(own - present.steps) + 1) ** 0.5
            for earlier, own, later in zip(steps, steps[1:], steps[2:], strict=False)
        ]
        return points[worths.index(min(worths))]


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
