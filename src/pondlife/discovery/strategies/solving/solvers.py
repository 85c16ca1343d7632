"""SAT solvers, each in a process of its own.

PySAT's CaDiCaL holds the GIL and cannot be interrupted. In a process it can use another core, and can be killed. These
are plain child processes, so a user's script is not imported again, and Dask's workers may start them.
"""

import atexit
import pickle
import subprocess
import sys
import threading
from array import array
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from pondlife.discovery.strategies.cancelling import check_cancelled
from pondlife.system.errors import PondlifeError
from pondlife.system.threads import delays_fork, in_forked_child

_SCRIPT = Path(__file__).with_name("solver_main.py")
_POLL_SECONDS = 0.05
_IDLE_SECONDS = 5

#: The true variables of a model; False if there is none; None if the solver gave up.
Reply = list[int] | bool | None


class Solver:
    """It keeps what it learns for as long as it serves one `job`."""

    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([sys.executable, "-P", _SCRIPT], stdin=pipe, stdout=pipe, stderr=pipe)
        self.job = ""
        self.kept: object = None  # what the job wants to last as long as its solvers
        self.literals_sent = self.exclusions_sent = 0
        self.timer: threading.Timer | None = None

    def solve(self, clauses: "array[int]", assumptions: list[int], conflicts: int, *, afresh: bool) -> Reply:
        reply: Future[Reply] = Future()
        request = afresh, clauses, assumptions, conflicts
        threading.Thread(target=self._exchange, args=(request, reply), daemon=True).start()
        while not wait([reply], _POLL_SECONDS).done:
            check_cancelled()
        return reply.result()

    def _exchange(self, request: object, reply: "Future[Reply]") -> None:
        process = self._process
        assert process.stdin and process.stdout and process.stderr  # noqa: PT018
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            reply.set_result(pickle.load(process.stdout))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            process.kill()
            cause = "memory is the usual cause"
            with suppress(OSError, ValueError, IndexError):
                cause = process.stderr.read().decode(errors="replace").strip().splitlines()[-1]
            reply.set_exception(PondlifeError(f"A solver's process ended ({cause}). What was proved so far is saved."))

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


_lock = delays_fork(threading.Lock())
_idle: list[Solver] = []
in_forked_child(_idle.clear)


@contextmanager
def borrowed_solver(job: str) -> Iterator[Solver]:
    """One that has served `job`, if any is free. One that nobody borrows for a few seconds ends."""
    with _lock:
        solver = max(_idle[::-1], key=lambda each: each.job == job, default=None)
        if solver and solver.timer:
            _idle.remove(solver)
            solver.timer.cancel()
    solver = solver or Solver()
    try:
        yield solver
    except BaseException:
        solver.close()
        raise
    with _lock:
        _idle.append(solver)
        solver.timer = threading.Timer(_IDLE_SECONDS, _retire, [solver])
        solver.timer.daemon = True
        solver.timer.start()


def _retire(solver: Solver) -> None:
    with _lock:
        if solver in _idle:
            _idle.remove(solver)
            solver.close()


@atexit.register
def retire_solvers() -> None:
    for solver in list(_idle):
        _retire(solver)
