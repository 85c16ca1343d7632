"""Sizes calls that cannot be interrupted, such as a GPU's launches, by how long the last one took."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

CALL_SECONDS = 0.015  # an engine promises to return within some 20 ms

_MOST_GROWTH = 16  # a very short call says little about a long one


class Pace:
    """The first call does one unit of work. Each later one does as many as should take `seconds`."""

    def __init__(self, seconds: float = CALL_SECONDS, clock: Callable[[], float] = perf_counter) -> None:
        self._seconds, self._clock = seconds, clock
        self._units = 1

    def size(self, most: int) -> int:
        """How many units the next call should do: from 1 to `most`."""
        return min(self._units, most)

    @contextmanager
    def timing(self, units: int) -> Iterator[None]:
        """Learn from a block that does `units` of work and waits for them to finish."""
        start = self._clock()
        yield
        taken = max(self._clock() - start, self._seconds / _MOST_GROWTH)
        fitting = max(1, int(units * self._seconds / taken))
        # A call that was cut short is mostly overhead, so it only counts against the pace if it was late.
        self._units = fitting if taken > self._seconds else max(fitting, self._units)
