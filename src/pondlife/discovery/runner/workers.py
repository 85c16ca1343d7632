"""Where a search's tasks run, and how their results come back in order with a bounded number in flight."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from pondlife.discovery.strategies.cancelling import set_cancel_flag
from pondlife.discovery.strategies.plan import Task
from pondlife.discovery.strategies.results import Results
from pondlife.system.threads import thread_count

_TASKS_PER_THREAD = 8  # enough that one slow task at the head of the queue leaves no thread idle
_WAIT_SECONDS = 0.1


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Sequence[Task]], Future[list[Results]]]
    room: Callable[[], int]  # for parcels in flight; asked often, since a cluster's workers come and go
    parcel: int = 1  # tasks that are sent together

    def results(self, tasks: Iterator[Task | None]) -> Generator[tuple[Task, Results] | None]:
        """Each task with its results, in order; None whenever a wait has lasted, so that the caller can stop."""
        waiting: deque[tuple[list[Task], Future[list[Results]]]] = deque()
        try:
            while True:
                room = self.room()
                while len(waiting) < room and (parcel := [*filter(None, takewhile(bool, islice(tasks, self.parcel)))]):
                    waiting.append((parcel, self.submit(parcel)))
                if not waiting:
                    return
                if wait([waiting[0][1]], _WAIT_SECONDS).done:
                    parcel, future = waiting.popleft()
                    yield from zip(parcel, future.result(), strict=True)
                else:
                    yield None
        finally:
            for _, future in waiting:
                future.cancel()


@contextmanager
def local_workers(count: int | None) -> Iterator[Workers]:
    threads = count or thread_count()
    flag = np.zeros(1, np.int64)
    executor = ThreadPoolExecutor(threads, "pondlife-search", set_cancel_flag, (flag,))
    try:
        yield Workers(
            lambda tasks: executor.submit(lambda: [task() for task in tasks]), lambda: _TASKS_PER_THREAD * threads
        )
    finally:
        flag[0] = 1
        executor.shutdown(wait=False, cancel_futures=True)
