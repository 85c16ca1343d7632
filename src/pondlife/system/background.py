"""Runs a function in a fresh interpreter, for work that would hold this one's lock."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress

from pondlife.system.threads import in_forked_child

# Unlike multiprocessing, this neither forks beside threads nor runs the user's script again.
_PROGRAM = (
    "import pickle, sys; read = sys.stdin.buffer; sys.path[:] = pickle.load(read); "
    "function, arguments = pickle.load(read); function(*arguments)"
)
_NICENESS = 10

_graces: dict["Background", float] = {}
in_forked_child(_graces.clear)


class Background:
    """`function(*arguments)`, with its output dropped.

    The function and its arguments must be picklable, and not from the main script. It has a low priority unless
    it is `awaited`. When this process exits, it has `grace` seconds to finish, and is then stopped.
    """

    def __init__(
        self, function: Callable[..., object], *arguments: object, awaited: bool = False, grace: float = 0
    ) -> None:
        self.succeeded: Future[bool] = Future()
        self._process: subprocess.Popen[bytes] | None = None
        job = pickle.dumps(sys.path) + pickle.dumps((function, arguments))
        try:
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except OSError:
            self.succeeded.set_result(False)
            return
        if not awaited and hasattr(os, "setpriority"):
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
        assert process.stdin
        with suppress(OSError), process.stdin:
            process.stdin.write(job)
        threading.Thread(target=lambda: self.succeeded.set_result(process.wait() == 0), daemon=True).start()
        _graces[self] = grace

    def stop(self) -> None:
        if self._process:
            self._process.kill()
        self.succeeded.result()


@atexit.register
def _stop_all() -> None:
    with suppress(KeyboardInterrupt):
        for job, grace in list(_graces.items()):
            wait([job.succeeded], grace)
    for job in list(_graces):
        job.stop()
