"""Keeps track of one object while its world runs, by looking only at the cells around it.

Its velocity is measured over all the time for which it has been where it was expected. The longer that is, the further
ahead it can be foreseen, so the looks grow further apart and a steady object is followed over any distance in a few.
"""

import math
from fractions import Fraction

import numpy as np

from pondlife.core.objects.clusters import clusters
from pondlife.core.runs.run import Run
from pondlife.core.space import Box, Point
from pondlife.render.camera import Place
from pondlife.render.framing import Frame, kinds_in, padded, quick_shrink
from pondlife.system.arrays import Ints

_LARGEST = {2: 192, 3: 40}  # side of an object, by dimensions; more is a crowd
_ROOM = {2: 20, 3: 4}  # cells that a frame has besides the object and half as much again
_MARGIN = 8  # cells that are searched around an object
_REACH = 2  # as in `clusters`: parts some four cells apart are one object
_WOBBLE = 2  # cells by which a small object may stray from a steady course
_EASING = 4  # the frame makes up one part in this many of its lag at each look, or less if it is slight
_STEADY_AFTER = 8  # steps
_SEARCH_SIDE = 32


class Pursuit:
    def __init__(self, run: Run, near: Place | None) -> None:
        """Pick the object nearest a place, or else nearest the middle of all the cells."""
        self._run, self._dimensions = run, run.space.dimensions
        self._size: Point = (_LARGEST[self._dimensions],) * self._dimensions
        self._centre = np.array(self._nearest_cell(near))
        self._centre, self._size = self._object_at(self._centre, 1) or (self._centre, (1,) * self._dimensions)
        self._velocity = self._centre * 0
        self._step = run.engine.steps
        self._since, self._origin = self._step, self._centre
        self._aim, self._side = self._centre, max(self._size)

    @property
    def due(self) -> int:
        """The step by which it must look again."""
        return self._step + max(1, (self._step - self._since) // 2)

    @property
    def frame(self) -> Frame:
        side = self._frame_side
        start, slip = zip(*(divmod(at - Fraction(side, 2), 1) for at in self._aim), strict=True)
        return Frame(Box.at(start, (side,) * self._dimensions), tuple(map(float, slip)))

    def look(self) -> None:
        """If the object has gone, the frame waits where it was expected."""
        step = self._run.engine.steps
        if not (passed := step - self._step):
            return
        steady = self._step - self._since >= max(_STEADY_AFTER, 2 * self._side)
        expected = self._centre + self._velocity * passed
        found = self._object_at(expected, max(self._size))
        self._aim = self._aim + self._velocity * passed * steady
        self._step, (self._centre, self._size) = step, found or (expected, self._size)
        strayed = np.abs(self._centre - expected).max() > _WOBBLE + self._side // 2
        if strayed or (not found and self._velocity.any()):
            self._since, self._origin = step, self._centre
        self._velocity = (self._centre - self._origin) / max(step - self._since, 1)
        lag, slack = self._centre - self._aim, self._side // 4  # a large object's centre sways as its parts come and go
        aim = self._aim + (lag - lag.clip(-slack, slack) * (1 - Fraction(1, slack + 1))) / _EASING
        self._side = max(self._side, *self._size)
        leeway = np.array([Fraction(self._frame_side - side, 2) - 1 for side in self._size])
        aim = aim.clip(self._centre - leeway, self._centre + leeway)
        self._aim = np.array([Fraction(round(at * 256), 256) for at in aim])

    @property
    def _frame_side(self) -> int:
        return 3 * self._side // 2 + _ROOM[self._dimensions]

    def _object_at(self, centre: np.ndarray, side: int) -> tuple[np.ndarray, Point] | None:
        """The centre and size of the group with most cells within `side` of `centre`, or else of the nearest."""
        span = min(max(self._size) + 2 * _MARGIN, _LARGEST[self._dimensions])
        box = Box.at(tuple(math.floor(at) - span // 2 for at in centre), (span,) * self._dimensions)
        if not len(points := self._live_in(box, 1, wrapping=True)):
            return None
        gaps = np.abs(points + 0.5 - (centre - np.array(box.start, object)).astype(float)).max(axis=1)
        groups = clusters(points, _REACH)
        chosen = points[groups == np.bincount(groups[gaps <= max(gaps.min(), side / 2)]).argmax()]
        low, size = chosen.min(axis=0).tolist(), tuple((np.ptp(chosen, axis=0) + 1).tolist())
        return np.array([a + b + Fraction(c, 2) for a, b, c in zip(box.start, low, size, strict=True)]), size

    def _nearest_cell(self, near: Place | None) -> Place:
        """Closes in through ever finer views, since a world may have too many cells to list."""
        box = self._run.bounds or self._run.space.frame
        place = near or tuple(Fraction(low + high, 2) for low, high in zip(*box, strict=True))
        while True:
            shrink = quick_shrink(-(-max(box.size) // _SEARCH_SIDE))
            if not len(points := self._live_in(box, shrink)):
                return place
            wanted = [float((at - low) / shrink) for at, low in zip(place, box.start, strict=True)]
            best = points[np.linalg.norm(points + 0.5 - wanted, axis=1).argmin()].tolist()
            corner = tuple(low + at * shrink for low, at in zip(box.start, best, strict=True))
            if shrink == 1:
                return tuple(at + Fraction(1, 2) for at in corner)
            box = padded(Box.at(corner, (shrink,) * self._dimensions), 2 * shrink)

    def _live_in(self, box: Box, shrink: int, wrapping: bool = False) -> Ints:
        automaton = self._run.automaton
        kinds = kinds_in(self._run.engine, Frame(box, (0.0,) * self._dimensions * wrapping), shrink)
        live = np.isin(kinds, automaton.live_states) if automaton.declared and shrink == 1 else kinds  # not traces
        return np.ascontiguousarray(np.argwhere(live)[:, ::-1])
