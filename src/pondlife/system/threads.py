"""How many threads to use, and the pool that large worlds share."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from pondlife.system.numbers import whole_number

MOST_THREADS = 1024


def thread_count() -> int:
    """PONDLIFE_THREADS, or else every core that this process may run on."""
    if setting := os.environ.get("PONDLIFE_THREADS"):
        return whole_number("PONDLIFE_THREADS", setting, 1, MOST_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def shared_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(1, thread_count() - 1), thread_name_prefix="pondlife")
