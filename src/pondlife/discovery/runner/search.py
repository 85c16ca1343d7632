"""Runs any plan: hands out tasks, commits their results in order, and can be stopped and resumed at any point."""

import math
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import TYPE_CHECKING, Any

from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.catalogue.ledger import Ledger
from pondlife.discovery.catalogue.storage.database import Location
from pondlife.discovery.objects.identity import GLIDER, Identity
from pondlife.discovery.runner.countdown import Clock, Countdown
from pondlife.discovery.runner.workers import Workers, local_workers
from pondlife.discovery.strategies.plan import Conclusion, Work
from pondlife.discovery.strategies.registry import all_options, make_plan
from pondlife.discovery.strategies.results import Results
from pondlife.kernels.compiling import on_compile
from pondlife.kernels.gpu import CPU, CUDA, find_gpu, read_device
from pondlife.system.errors import PondlifeError, quote, unknown
from pondlife.system.numbers import whole_number
from pondlife.system.threads import MOST_THREADS

if TYPE_CHECKING:
    from distributed import Client

_OWN_OPTIONS = ("plan", "minutes", "db", "workers", "scheduler", "device")
_COMMIT_SECONDS = 0.4
_TASKS_PER_PARCEL = 8  # sent to a cluster as one, since Dask spends some milliseconds on whatever it is sent


@dataclass(frozen=True)
class Progress:
    stage: int = 1
    trials: int = 0  # committed in this stage, earlier runs included
    total: int | None = None  # None for a plan that runs by the clock
    fraction: float = 0.0  # of this stage, of its proof, or else of such a plan's time
    seconds_left: float | None = None
    kinds: Counter[str] = field(default_factory=Counter)  # the catalogue's gliders, and each other kind that is sought
    new_objects: tuple[Identity, ...] = ()  # of those kinds, since the last report
    earlier_trials: int = 0  # in the stages before this one
    settled: float | None = None  # how much of its proof is done, for a plan that has begun one

    @property
    def is_complete(self) -> bool:
        """Whether this stage has nothing left to do, however much time it had."""
        return self.settled == 1 or (self.total is not None and self.trials >= self.total)

    @property
    def gliders(self) -> int:
        return self.kinds[GLIDER]


class Search:
    """`run` works until the plan is finished or `minutes` are up. Other threads may read `progress` and call `stop`.

    The minutes count down only while it works. If it is stopped sooner, a search with the same options has the rest.
    """

    def __init__(
        self,
        plan: str | None = None,
        *,
        db: Location | None = None,
        minutes: float | str | None = None,
        workers: int | str | None = None,
        scheduler: "str | Client | None" = None,
        device: str = CPU,
        clock: Clock = monotonic,
        **options: Any,
    ) -> None:
        for name in options.keys() - all_options().keys():
            raise unknown("search option", name, (*_OWN_OPTIONS, *all_options()))
        self.plan = make_plan(plan, **options)
        self.catalogue = Catalogue(db, self.plan)
        self.progress = Progress()
        self.finished = False
        strategy = self.plan.strategy
        if lack := strategy.lack():
            raise lack
        self.seconds = 60 * (self.plan.minutes or math.inf) if minutes is None else 60 * _read_minutes(minutes)
        self._workers = None if workers is None else whole_number("workers", workers, 1, MOST_THREADS)
        self._scheduler, self._device, self._clock = scheduler, read_device(device), clock
        if scheduler is not None and workers is not None:
            raise PondlifeError("Give either workers or a scheduler. A cluster's threads are set by `dask worker`.")
        if self._device == CUDA and not strategy.cuda:
            raise PondlifeError(f"The {strategy.name} plan does not run on the cuda device. Use the cpu device.")
        if self._device == CUDA and scheduler is None:
            find_gpu()
        self._ledger = Ledger(self.catalogue.path, self.plan, self.seconds)
        self._stopping = threading.Event()

    def stop(self) -> None:
        """Have `run` commit what is done and return. A later search with the same options goes on from there."""
        self._stopping.set()

    def stored_progress(self) -> Progress | None:
        """Where the catalogue says that this search stands; None if it was never started. It writes nothing."""
        if not self._ledger.exists():
            return None
        left = self._ledger.seconds_left()
        return replace(self._first_open_stage(self._count_kinds(), left or 0), seconds_left=left)

    def conclusion(self) -> Conclusion | None:
        """What the catalogue says that it has come to, if it asks a question."""
        return self.plan.conclusion(self._ledger.proof())

    def run(self, on_progress: Callable[[Progress], object] = lambda progress: None) -> Catalogue:
        """Search, calling `on_progress` on this thread about twice a second."""
        self._on_progress = on_progress
        with self._open_workers() as workers:
            self._countdown = Countdown(self._clock, self._ledger.begin())
            self._countdown.run()
            self.progress = Progress(kinds=self._count_kinds())
            with on_compile(self._countdown.hold):  # compiling is not searching; the next result starts the clock
                self._run_stages(workers)
        self._stopping.clear()
        out_of_time = not self._countdown.left
        self.finished = self.progress.is_complete or (out_of_time and self.progress.total is None)
        if self.finished or out_of_time:
            self._ledger.end()
        return self.catalogue

    def _count_kinds(self) -> Counter[str]:
        return Counter({kind: self.catalogue.count(kind=kind) for kind in {GLIDER, *self.plan.sought}})

    def _open_workers(self) -> AbstractContextManager[Workers]:
        if self._scheduler is None:
            return local_workers(self._workers)
        from pondlife.discovery.runner.cluster import cluster_workers

        return cluster_workers(self._scheduler, 1 if self._device == CUDA else _TASKS_PER_PARCEL)

    def _run_stages(self, workers: Workers) -> None:
        """If another process overtakes this one, it goes on from where that is."""
        while True:
            self.progress = at = self._first_open_stage(self.progress.kinds, self._countdown.left)
            if self._must_stop or at.is_complete:
                return
            self._work_through(workers, self.plan.work(at.stage, at.trials, self._ledger, self._device))

    def _first_open_stage(self, kinds: Counter[str], seconds_left: float) -> Progress:
        """Or the last, if all are complete."""
        earlier = 0
        for stage in range(1, self.plan.stages + 1):
            done, total = self._ledger.done(stage), self.plan.total(stage, self._ledger)
            if total is None or done < total or stage == self.plan.stages:
                break
            earlier += done
        settled = proof.settled if (proof := self._ledger.proof()) else None
        fraction = self._fraction(done, total, seconds_left, settled)
        return Progress(stage, done, total, fraction, None, kinds, (), earlier, settled)

    def _fraction(self, trials: int, total: int | None, seconds_left: float, settled: float | None) -> float:
        if settled is not None:
            return settled
        return 1 - seconds_left / self.seconds if total is None else trials / total if total else 1

    @property
    def _must_stop(self) -> bool:
        return self._stopping.is_set() or not self._countdown.left

    def _work_through(self, workers: Workers, work: Work) -> None:
        clock = self._clock
        began = committed = reported = clock()
        first, unsaved = self.progress.trials, Results()
        try:
            with closing(workers.results(iter(work))) as results:
                for finished in results:
                    if finished:
                        self._countdown.run()
                        work.learn(*finished)
                        unsaved.extend(finished[1])
                    if self._must_stop or (unsaved.proof and unsaved.proof.settled == 1):
                        break
                    if clock() - reported >= _COMMIT_SECONDS:
                        batch, unsaved, since, reported = unsaved, Results(), committed, clock()
                        committed = reported if batch.trials else committed
                        if not self._commit(batch, committed - since, began, first):
                            return
        except PondlifeError:
            self._commit(unsaved, clock() - committed, began, first)
            raise
        # KeyboardInterrupt commits nothing more: it may have struck halfway through adding a result.
        self._commit(unsaved, clock() - committed, began, first)

    def _commit(self, results: Results, seconds: float, began: float, first: int) -> bool:
        progress, left = self.progress, self._countdown.left
        follows = None if progress.total is None else progress.trials
        new = self._ledger.commit(progress.stage, results, seconds, follows, left) if results.trials else []
        if new is None:
            return False
        found = tuple(identity for identity in new if identity.kind in {GLIDER, *self.plan.sought})
        trials = progress.trials + results.trials
        settled = results.proof.settled if results.proof else progress.settled
        fraction = self._fraction(trials, progress.total, left, settled)
        if progress.total is not None and trials > first:
            left = min(left, (self._clock() - began) * (progress.total - trials) / (trials - first))
        self.progress = replace(
            progress,
            trials=trials,
            fraction=fraction,
            seconds_left=left if left < math.inf else None,
            kinds=progress.kinds + Counter(identity.kind for identity in found),
            new_objects=found,
            settled=settled,
        )
        self._on_progress(self.progress)
        return True


def _read_minutes(minutes: Any) -> float:
    try:
        number = float(minutes)
    except (TypeError, ValueError):
        number = 0
    if not 0 < number <= 1e7:
        raise PondlifeError(f"minutes must be a number above 0 and up to ten million, not {quote(minutes)}.")
    return number
