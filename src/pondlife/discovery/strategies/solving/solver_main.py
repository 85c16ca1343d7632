"""A process that holds one SAT solver. It is run as a script and imports none of Pondlife, to start quickly.

Each request on standard input is (afresh, clauses to add, assumptions, most conflicts), pickled. The reply is the true
variables of a model, False if there is none, or None if the conflicts ran out. It ends when its input does.
"""

import pickle
import signal
import sys
import threading
from array import array
from collections.abc import Iterator
from contextlib import suppress


def split_clauses(literals: "array[int]") -> Iterator[list[int]]:
    start = 0
    while start < len(literals):
        end = literals.index(0, start)
        yield literals[start:end].tolist()
        start = end + 1


def serve() -> None:
    from pysat.solvers import Cadical195

    solver = Cadical195()
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            afresh, clauses, assumptions, conflicts = pickle.load(sys.stdin.buffer)
            if afresh:
                solver.delete()
                solver = Cadical195()
            solver.append_formula(split_clauses(clauses))
            solver.conf_budget(conflicts)
            outcome = solver.solve_limited(assumptions)
            pickle.dump(outcome and [literal for literal in solver.get_model() if literal > 0], sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    # What is sent to the whole process group is for the parent to act on. On the main thread PySAT would catch Ctrl-C.
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    threading.Thread(target=serve).start()
