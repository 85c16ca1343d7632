"""Lets a command finish its step and save its work when it is told to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic

import typer

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_PATIENCE_SECONDS = 2.0  # launchers pass on a signal that the terminal has already sent, and people press twice


@dataclass
class Interruption:
    """True once a stop has been asked for."""

    signal_number: int = 0
    since: float = 0.0

    def __bool__(self) -> bool:
        return self.signal_number != 0

    def exit_if_stopped(self) -> None:
        """End the command with the status that shells expect: 130 after Ctrl-C, 143 after SIGTERM."""
        if self:
            raise typer.Exit(128 + self.signal_number)


@contextmanager
def deferring_interrupts() -> Iterator[Interruption]:
    """Inside this block Ctrl-C, SIGTERM and a closed terminal only set a flag. Ctrl-C again, later, is obeyed."""
    interruption = Interruption()

    def on_signal(number: int, _: object) -> None:
        if not interruption:
            interruption.signal_number, interruption.since = number, monotonic()
        elif number == signal.SIGINT and monotonic() - interruption.since > _PATIENCE_SECONDS:
            raise KeyboardInterrupt

    # Under nohup a closed terminal must not stop the work.
    heeded = [each for each in _SIGNALS if each.name != "SIGHUP" or signal.getsignal(each) != signal.SIG_IGN]
    previous = {number: signal.signal(number, on_signal) for number in heeded}
    try:
        yield interruption
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
