"""How many threads to use, the pool that large worlds share, and what keeps both sound in a forked process."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from functools import cache
from typing import Any, TypeVar

from pondlife.system.cgroups import cpu_quota
from pondlife.system.numbers import whole_number

MOST_THREADS = 1024

Lock = TypeVar("Lock", bound=AbstractContextManager[Any])

_quota = cache(cpu_quota)
_forking = threading.Lock()
_fork_locks: list[AbstractContextManager[Any]] = []
_held_for_fork = ExitStack()


def thread_count() -> int:
    """PONDLIFE_THREADS, or else every core that this process may run on and has the quota to keep busy."""
    if setting := os.environ.get("PONDLIFE_THREADS"):
        return whole_number("PONDLIFE_THREADS", setting, 1, MOST_THREADS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _quota() or cores)


@cache
def shared_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(1, thread_count() - 1), thread_name_prefix="pondlife")


def delays_fork(lock: Lock) -> Lock:
    """Make `fork` wait for `lock`, so that no child inherits it, or what it guards, from a thread that is gone.

    A fork takes these locks in the order in which they were named here, so any thread that nests them must too.
    """
    _fork_locks.append(lock)
    return lock


def in_forked_child(reset: Callable[[], object]) -> None:
    """Call `reset` in each process forked from this one, which has none of its other threads."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=reset)


def _before_fork() -> None:
    _held_for_fork.enter_context(_forking)
    for lock in _fork_locks:  # which grows meanwhile, if the thread that is waited for imports Numba
        _held_for_fork.enter_context(lock)


def _after_fork() -> None:
    _held_for_fork.pop_all().close()


#: Held to import what loads Numba, since two threads that first import it at once break it.
importing = delays_fork(threading.RLock())

in_forked_child(shared_pool.cache_clear)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
