"""Runs a plan: hands out tasks, commits their results in order, and can be stopped and resumed at any point."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from time import monotonic
from typing import TYPE_CHECKING, Any

from pondlife.discovery.catalogue.ledger import Ledger
from pondlife.discovery.catalogue.queries import Catalogue, Location
from pondlife.discovery.objects.identity import GLIDER, Identity
from pondlife.discovery.runner.workers import Task, Workers, local_workers
from pondlife.discovery.strategies.deep.steering import HEAVIEST_PARENT, Steering
from pondlife.discovery.strategies.deep.tasks import HuntTask
from pondlife.discovery.strategies.funnel.tasks import (
    first_stage_pairs,
    shortcut_is_proven,
    soups_per_pair,
    trial_tasks,
)
from pondlife.discovery.strategies.plans import DEEP, make_plan
from pondlife.discovery.strategies.results import Results
from pondlife.kernels.compiling import on_compile
from pondlife.kernels.gpu import CPU, CUDA, find_gpu, read_device
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import whole_number
from pondlife.system.threads import MOST_THREADS

if TYPE_CHECKING:
    from distributed import Client

DEFAULT_DEEP_MINUTES = 1.0

_COMMIT_SECONDS = 0.4
_TASK_SECONDS = 0.03
_MOST_TRIALS_PER_TASK = 1024  # a GPU runs hundreds at once
_TASKS_PER_PARCEL = 8  # sent to a cluster as one, since Dask spends some milliseconds on whatever it is sent


@dataclass(frozen=True)
class Progress:
    stage: int = 1
    trials: int = 0  # committed in this stage, earlier runs included
    total: int | None = None  # None for the deep plan, which runs by the clock
    fraction: float = 0.0  # of this stage, or of the deep plan's time
    seconds_left: float | None = None
    gliders: int = 0  # in the catalogue
    new_gliders: tuple[Identity, ...] = ()  # since the last report


class Search:
    """`run` works until the plan is finished or `minutes` are up. Other threads may read `progress` and call `stop`."""

    def __init__(
        self,
        *,
        db: Location | None = None,
        minutes: float | str | None = None,
        workers: int | str | None = None,
        scheduler: "str | Client | None" = None,
        device: str = CPU,
        shortcut: bool = True,
        **options: Any,
    ) -> None:
        self.plan = make_plan(**options)
        self.catalogue = Catalogue(db)
        self.progress = Progress()
        self.finished = False
        self._seconds = 60 * _read_minutes(minutes, DEFAULT_DEEP_MINUTES if self.plan.name == DEEP else float("inf"))
        self._workers = None if workers is None else whole_number("workers", workers, 1, MOST_THREADS)
        self._scheduler, self._device = scheduler, read_device(device)
        if scheduler is not None and workers is not None:
            raise PondlifeError("Give either workers or a scheduler. A cluster's threads are set by `dask worker`.")
        if self._device == CUDA and self.plan.name == DEEP:
            raise PondlifeError("The deep plan does not run on the cuda device. Use the cpu device, or the funnel.")
        if self._device == CUDA and scheduler is None:
            find_gpu()
        self._shortcut = shortcut and shortcut_is_proven(self.plan)
        self._stopping = threading.Event()
        self._deadline = float("inf")
        self._seconds_per_trial = _TASK_SECONDS

    def stop(self) -> None:
        """Have `run` commit what is done and return. A later search with the same options goes on from there."""
        self._stopping.set()

    def run(self, on_progress: Callable[[Progress], object] = lambda progress: None) -> Catalogue:
        """Search, calling `on_progress` on this thread about twice a second."""
        self._on_progress = on_progress
        with self._open_workers() as workers, on_compile(self._hold_the_clock):
            self._deadline = monotonic() + self._seconds
            self._ledger = Ledger(self.catalogue.path, self.plan)
            self.progress = Progress(gliders=self.catalogue.count(kind=GLIDER))
            if self.plan.name == DEEP:
                self._hunt(workers)
                self.finished = not self._stopping.is_set()
            else:
                self.finished = all(self._run_stage(workers, stage) for stage in range(1, self.plan.stages + 1))
        return self.catalogue

    def _hold_the_clock(self) -> None:
        """Time spent compiling is not searching, so the clock starts again with the next result."""
        if self.progress.seconds_left is None:
            self._deadline = float("inf")

    def _open_workers(self) -> AbstractContextManager[Workers]:
        if self._scheduler is None:
            return local_workers(self._workers)
        from pondlife.discovery.runner.cluster import cluster_workers

        return cluster_workers(self._scheduler, 1 if self._device == CUDA else _TASKS_PER_PARCEL)

    @property
    def _must_stop(self) -> bool:
        return self._stopping.is_set() or monotonic() >= self._deadline

    def _hunt(self, workers: Workers) -> None:
        done = self._ledger.done(1)
        parents = self.catalogue.gliders(max_population=HEAVIEST_PARENT)
        steering = Steering(self.plan.rules, f"{self.plan.first_seed(1)} {done}", parents)
        self.progress = replace(self.progress, trials=done)
        tasks: Iterator[HuntTask] = iter(steering.next_task, None)
        self._work_through(workers, tasks, steering.learn)

    def _run_stage(self, workers: Workers, stage: int) -> bool:
        """Whether the stage is now complete. If another process overtakes this one, it goes on from where that is."""
        plan, ledger = self.plan, self._ledger
        each = soups_per_pair(plan, stage)
        total = each * (len(plan.rules) * len(plan.densities) if stage == 1 else ledger.count_passed())
        while (done := ledger.done(stage)) < total and not self._must_stop:
            self.progress = Progress(stage, done, total, done / total, gliders=self.progress.gliders)
            pairs = first_stage_pairs(plan, done // each) if stage == 1 else ledger.passed(done // each)
            tasks = trial_tasks(plan, stage, pairs, done, self._task_size, self._shortcut, self._device)
            self._work_through(workers, tasks, self._note_pace)
        return done >= total

    def _task_size(self) -> int:
        """Trials for some tens of milliseconds, so that results keep coming however costly a trial is."""
        if self._device == CUDA:
            return _MOST_TRIALS_PER_TASK
        return max(1, min(_MOST_TRIALS_PER_TASK, round(_TASK_SECONDS / self._seconds_per_trial)))

    def _note_pace(self, task: object, results: Results) -> None:
        self._seconds_per_trial += (results.seconds / results.trials - self._seconds_per_trial) / 3

    def _work_through(self, workers: Workers, tasks: Iterator[Task], learn: Callable[[Task, Results], None]) -> None:
        began = committed = reported = monotonic()
        first, unsaved = self.progress.trials, Results()
        try:
            with closing(workers.results(tasks)) as results:
                for finished in results:
                    if finished:
                        if self._deadline == float("inf"):
                            self._deadline = monotonic() + self._seconds
                        learn(*finished)
                        unsaved.extend(finished[1])
                    if self._must_stop:
                        break
                    if monotonic() - reported >= _COMMIT_SECONDS:
                        batch, unsaved, since, reported = unsaved, Results(), committed, monotonic()
                        committed = reported if batch.trials else committed
                        if not self._commit(batch, committed - since, began, first):
                            return
        except PondlifeError:
            self._commit(unsaved, monotonic() - committed, began, first)
            raise
        # KeyboardInterrupt commits nothing more: it may have struck halfway through adding a result.
        self._commit(unsaved, monotonic() - committed, began, first)

    def _commit(self, results: Results, seconds: float, began: float, first: int) -> bool:
        progress, now = self.progress, monotonic()
        follows = None if progress.total is None else progress.trials
        new = self._ledger.commit(progress.stage, results, seconds, follows) if results.trials else []
        if new is None:
            return False
        gliders = tuple(identity for identity in new if identity.kind == GLIDER)
        trials, left = progress.trials + results.trials, max(0, min(self._deadline - now, self._seconds))
        fraction = 1 - left / self._seconds if progress.total is None else trials / progress.total
        if progress.total is not None and trials > first:
            left = min(left, (now - began) * (progress.total - trials) / (trials - first))
        estimate = left if left < float("inf") else None
        self.progress = Progress(
            progress.stage, trials, progress.total, fraction, estimate, progress.gliders + len(gliders), gliders
        )
        self._on_progress(self.progress)
        return True


def _read_minutes(minutes: Any, default: float) -> float:
    try:
        number = default if minutes is None else float(minutes)
    except (TypeError, ValueError):
        number = 0
    if not number > 0 or (minutes is not None and number > 1e7):
        raise PondlifeError(f"minutes must be a number above 0 and up to ten million, not {quote(minutes)}.")
    return number
