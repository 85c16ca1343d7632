"""Runs a function in a fresh interpreter, for work that would hold this one's lock."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

# Unlike multiprocessing, this neither forks beside threads nor runs the user's script again.
_PROGRAM = (
    "import pickle, sys; read = sys.stdin.buffer; sys.path[:] = pickle.load(read); "
    "function, arguments = pickle.load(read); function(*arguments)"
)
_NICENESS = 10


class Background:
    """`function(*arguments)`, with its output dropped. Unless it is stopped, it outlives this process.

    The function and its arguments must be picklable, and not from the main script. It has a low priority unless
    it is `awaited`.
    """

    def __init__(self, function: Callable[..., object], *arguments: object, awaited: bool = False) -> None:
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

    def stop(self) -> None:
        if self._process:
            self._process.kill()
        self.succeeded.result()
