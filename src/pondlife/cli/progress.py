"""A progress bar that costs short jobs nothing."""

import sys
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Self

from pondlife.cli.output import console, printable

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


class ProgressBar:
    """Shown on standard error, if that is a terminal, once a job has lasted a moment. `note` prints above it."""

    def __init__(self, label: str, total: float | None) -> None:
        self._label, self._total = label, total
        self._next_refresh = monotonic() + _DELAY_SECONDS if sys.stderr.isatty() else float("inf")
        self._progress: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress:
            with suppress(OSError):
                self._progress.stop()

    @property
    def due(self) -> bool:
        """Whether `update` would draw now; for callers whose `detail` is costly to work out."""
        return monotonic() >= self._next_refresh

    def update(self, done: float, detail: str = "") -> None:
        if not self.due:
            return
        self._next_refresh = monotonic() + _REFRESH_SECONDS
        with suppress(OSError):  # the terminal may have gone, and the job has yet to save its work
            progress = self._progress or self._start(done)
            progress.update(progress.task_ids[0], completed=done, detail=printable(detail), refresh=True)

    def _start(self, done: float) -> "Progress":
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=24),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            TextColumn("{task.fields[detail]}", style="dim", markup=False),
            console=console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=sys.stdout.isatty(),  # Rich would send a piped result to the bar's own stream
        )
        self._progress.add_task(printable(self._label), total=self._total, completed=int(done), detail="")
        self._progress.start()
        return self._progress
