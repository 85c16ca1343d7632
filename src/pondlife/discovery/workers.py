"""Where a search's tasks run, and how their results come back in order with a bounded number in flight."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from pondlife.core.threads import thread_count
from pondlife.discovery.results import Results

Task = TypeVar("Task", bound=Callable[[], Results])

_TASKS_PER_THREAD = 8  # enough that one slow task at the head of the queue leaves no thread idle
_WAIT_SECONDS = 0.1


@dataclass(frozen=True)
class Workers:
    executor: Executor
    threads: Callable[[], int]  # asked often, since a cluster's workers come and go

    def results(self, tasks: Iterator[Task]) -> Generator[tuple[Task, Results] | None]:
        """Each task with its results, in order; None whenever a wait has lasted, so that the caller can stop."""
        waiting: deque[tuple[Task, Future[Results]]] = deque()
        try:
            while True:
                while len(waiting) < _TASKS_PER_THREAD * max(1, self.threads()) and (task := next(tasks, None)):
                    waiting.append((task, self.executor.submit(task)))
                if not waiting:
                    return
                if wait([waiting[0][1]], _WAIT_SECONDS).done:
                    task, future = waiting.popleft()
                    yield task, future.result()
                else:
                    yield None
        finally:
            for _, future in waiting:
                future.cancel()


@contextmanager
def local_workers(count: int | None) -> Iterator[Workers]:
    threads = count or thread_count()
    executor = ThreadPoolExecutor(threads, thread_name_prefix="pondlife-search")
    try:
        yield Workers(executor, lambda: threads)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
