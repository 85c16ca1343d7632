"""Keeps widgets and a notebook's cells from touching a world at once.

A kernel may deliver a widget's messages while a cell runs: on another thread, where the front end uses subshells, or
while the cell awaits something. Such a message waits here for the cell's end, and a cell waits for the one in hand.
"""

import threading
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import Any

from pondlife.notebook.progress import kernel_shell

Job = Callable[[], object]


class Cells:
    def __init__(self, shell: Any) -> None:
        """Without IPython's `shell`, as in marimo, messages come only between cells, and nothing tells of their end."""
        self.heard = shell is not None
        self.watchers: list[Job] = []  # called whenever the user's code may have changed something
        self._lock = threading.RLock()
        self._waiting: deque[Job] = deque()
        self._running: list[object] = []  # a cell may run others, as %%time does
        if shell:
            if shell.get_parent().get("header", {}).get("msg_type") == "execute_request":
                self._running.append("the cell that made the first widget")
            shell.events.register("pre_run_cell", self._begin)
            shell.events.register("post_run_cell", self._end)
            shell.events.register("post_execute", self._catch_up)  # after another widget's callback too

    def between(self, job: Job) -> None:
        """Do it now, or as soon as no cell runs."""
        self._waiting.append(job)
        self._catch_up()

    def _begin(self, cell: object) -> None:
        self._running.append(cell)
        with self._lock:
            pass

    def _end(self, result: object) -> None:
        del self._running[-1:]  # a blank cell ends without having begun
        self._catch_up()

    def _catch_up(self) -> None:
        with self._lock:
            while self._waiting and not self._running:
                self._waiting.popleft()()
            for watcher in list(self.watchers):
                if not self._running:
                    watcher()


@cache
def notebook_cells() -> Cells:
    return Cells(kernel_shell())
