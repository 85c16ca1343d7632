"""A search's time limit."""

from collections.abc import Callable

Clock = Callable[[], float]  # seconds, from any origin


class Countdown:
    """Counts down from `seconds`, which may be infinite, while it runs. Any thread may hold it."""

    def __init__(self, clock: Clock, seconds: float) -> None:
        self._clock = clock
        self._state: tuple[float, float | None] = seconds, None  # what was left, and since when it has been running

    @property
    def left(self) -> float:
        left, since = self._state
        return left if since is None else max(0, left - (self._clock() - since))

    def run(self) -> None:
        left, since = self._state
        if since is None:
            self._state = left, self._clock()

    def hold(self) -> None:
        self._state = self.left, None
