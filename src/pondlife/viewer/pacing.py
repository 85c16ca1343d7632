"""Decides how many steps to take next, and measures the rate that results."""

import math
from collections import deque

DEFAULT_RATE = 12.5
_SLICE_SECONDS = 0.006  # commands wait for at most one slice, or for one step if that takes longer
_CATCH_UP_SECONDS = 0.1
_MEASURE_SECONDS = 1.0


class Pacer:
    def __init__(self) -> None:
        self.rate: float | None = DEFAULT_RATE
        self.slice = 1  # steps that fit in a slice
        self._next_step = 0.0
        self._marks: deque[tuple[float, int]] = deque()

    def restart(self, now: float) -> None:
        self._next_step = now
        self._marks.clear()

    def due(self, now: float) -> int:
        """The steps to take now. A world that cannot keep up runs up no debt."""
        if self.rate is None:
            return self.slice
        self._next_step = max(self._next_step, now - _CATCH_UP_SECONDS)
        return max(0, min(self.slice, math.floor((now - self._next_step) * self.rate) + 1))

    def wait(self, now: float) -> float:
        return 0.0 if self.rate is None else self._next_step - now

    def took(self, steps: int, seconds: float) -> None:
        self.slice = max(1, min(4 * self.slice, 1 << 20, int(_SLICE_SECONDS * steps / max(seconds, 1e-7))))
        if self.rate is not None:
            self._next_step += steps / self.rate

    def measure(self, now: float, steps: int) -> float:
        """Steps a second over about the last second."""
        marks = self._marks
        if not marks or marks[-1][1] != steps:
            marks.append((now, steps))
        while len(marks) > 2 and now - marks[1][0] > _MEASURE_SECONDS:
            marks.popleft()
        return (steps - marks[0][1]) / (marks[-1][0] - marks[0][0]) if marks[-1][0] > marks[0][0] else 0.0
