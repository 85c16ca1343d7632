"""A progress bar in a notebook's cell. It needs no extra, and costs short jobs and other programs nothing."""

import math
import sys
from html import escape
from time import monotonic
from types import TracebackType
from typing import Any, Self

from pondlife.system.words import counted

_DELAY_SECONDS = 0.5
_REFRESH_SECONDS = 0.25


def kernel_shell() -> Any:
    """IPython's shell if it serves a notebook, or else None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


class NotebookProgress:
    """Shown once a job has lasted a moment, and gone when it ends. An interrupt leaves `if_stopped` in its place."""

    def __init__(self, label: str, if_stopped: str = "") -> None:
        self._label, self._if_stopped = label, if_stopped
        self._next_refresh = monotonic() + _DELAY_SECONDS if kernel_shell() else math.inf
        self._output: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None) -> None:
        if kind is KeyboardInterrupt and self._if_stopped and kernel_shell():
            self._show(self._if_stopped)
        elif self._output:
            self._show("")

    def update(self, fraction: float | None, detail: str = "", seconds_left: float | None = None) -> None:
        """`fraction` is None where there is no telling how much is left."""
        if monotonic() < self._next_refresh:
            return
        self._next_refresh = monotonic() + _REFRESH_SECONDS
        done = "" if fraction is None else f"{math.floor(100 * fraction)}%"
        left = "" if seconds_left is None else f"{_duration(seconds_left)} left"
        value = "" if fraction is None else f' value="{fraction:.3f}"'
        bar = f'<progress{value} aria-label="{escape(self._label)}" style="vertical-align:middle"></progress> '
        self._show(" · ".join(filter(None, (self._label, done, detail, left))), bar)

    def count(self, done: int, total: int) -> None:
        self.update(done / total, f"{done:,} of {total:,}")

    def _show(self, text: str, bar: str = "") -> None:
        from IPython.display import display

        markup = f'<div class="tex2jax_ignore mathjax_ignore">{bar}{escape(text)}</div>' * bool(text)
        bundle = {"text/plain": text, "text/html": markup}
        if self._output:
            self._output.update(bundle, raw=True)
        else:
            self._output = display(bundle, raw=True, display_id=True)  # type: ignore[no-untyped-call]


def _duration(seconds: float) -> str:
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(math.ceil(seconds), "second")
