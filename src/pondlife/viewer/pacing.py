"""Decides how many steps to take next, and measures the rate that results."""

import math
from collections import deque

DEFAULT_RATE = 12.5
_SLICE_SECONDS = 0.006  # commands wait for at most one slice, or for one step if that takes longer
_LEAP_SECONDS = 0.1  # a hashed world gains from being asked for more, and breaks off to let commands in
_LONGEST_SLICE = 1 << 20
_ROUND_FROM = 64
_CATCH_UP_SECONDS = 0.1
_MEASURE_SECONDS = 1.0


class Pacer:
    """It asks for the same again until some steps are taken, since a hashed world would drop its half-done jump."""

    def __init__(self) -> None:
        self.rate: float | None = DEFAULT_RATE  # strides a second; None is flat out
        self.stride = 1  # above 1, the world goes from one multiple of it to the next, a leap at a time
        self.slice = 1  # steps that fit in a slice
        self._next_step = 0.0
        self._leap_left = 0
        self._fruitless = 0.0  # seconds since steps were last taken
        self._marks: deque[tuple[float, int]] = deque()

    @property
    def in_mid_leap(self) -> bool:
        return self._leap_left > 0

    def restart(self, now: float) -> None:
        self._next_step, self._leap_left, self._fruitless = now, 0, 0.0
        self._marks.clear()

    def due(self, now: float, steps: int = 0) -> int:
        """The steps to take now, after so many. A world that cannot keep up runs up no debt."""
        self._next_step = max(self._next_step, now - _CATCH_UP_SECONDS)
        if self.stride > 1:
            if not self._leap_left and self.wait(now) <= 0:
                self._leap_left = self.stride - steps % self.stride
                self._next_step = max(now, self._next_step + 1 / self.rate) if self.rate else now
            return self._leap_left
        if self.rate is None:
            return self.slice
        return max(0, min(self.slice, math.floor((now - self._next_step) * self.rate) + 1))

    def wait(self, now: float) -> float:
        return 0.0 if self.rate is None or self._leap_left else self._next_step - now

    def took(self, steps: int, seconds: float, hashed: bool = False) -> None:
        if not steps:
            self._fruitless += seconds
            return
        seconds, self._fruitless = max(seconds + self._fruitless, 1e-7), 0.0
        fitting = int((_LEAP_SECONDS if hashed else _SLICE_SECONDS) * steps / seconds)
        self.slice = max(1, min(4 * self.slice, _LONGEST_SLICE, fitting))
        if hashed or self.slice > _ROUND_FROM:  # a power of two is one jump, and the same one again is remembered
            self.slice = 1 << self.slice.bit_length() - 1
        self._leap_left = max(0, self._leap_left - steps)
        if self.rate is not None and self.stride == 1:
            self._next_step += steps / self.rate

    def measure(self, now: float, steps: int) -> float:
        """Steps a second over about the last second."""
        marks = self._marks
        if not marks or marks[-1][1] != steps:
            marks.append((now, steps))
        while len(marks) > 2 and now - marks[1][0] > _MEASURE_SECONDS:
            marks.popleft()
        return (steps - marks[0][1]) / (marks[-1][0] - marks[0][0]) if marks[-1][0] > marks[0][0] else 0.0
