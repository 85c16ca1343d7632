"""Samples a case's sides in turn, so that a busy spell on the machine slows them alike."""

import gc
import traceback
import tracemalloc
from dataclasses import dataclass, field
from statistics import median
from time import perf_counter

from benchmarks.harness.cases import Case, Plan, Sample, Side, UnavailableError
from benchmarks.harness.processes import run_process

_SECONDS_PER_SIDE = 1.0  # for each repeat asked for; a side that has used them all gets no more samples
_COMMAND_REPEATS = 3


@dataclass
class Measurement:
    side: Side
    samples: list[Sample] = field(default_factory=list)
    processes: list[tuple[float, int | None]] = field(default_factory=list)  # seconds and peak bytes
    allocated_bytes: int | None = None  # for a side with no process of its own
    spent: float = 0
    skipped: str = ""
    failure: str = ""

    @property
    def seconds(self) -> float:
        return median(sample.seconds for sample in self.samples)

    def take(self) -> None:
        gc.collect()
        start = perf_counter()
        self.samples.append(sample := self.side.sample())
        self.spent += perf_counter() - start
        if sample.process_seconds is not None:
            self.processes.append((sample.process_seconds, sample.peak_bytes))

    def warm_up(self) -> None:
        if self.side.warm_up:
            self.side.sample()

    def weigh(self, repeats: int) -> None:
        """Run the side's command or, failing that, trace its allocations. Neither may overlap the timing."""
        if self.side.command:
            self.processes += [run_process(self.side.command)[1:] for _ in range(repeats)]
        elif not self.processes and self.seconds < _SECONDS_PER_SIDE:
            tracemalloc.start()
            try:
                self.side.sample()
                self.allocated_bytes = tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    def attempt(self, action, *arguments) -> None:
        """One side's trouble must not cost the rest of a long run."""
        if self.skipped or self.failure:
            return
        try:
            action(self, *arguments)
        except UnavailableError as error:
            self.skipped = str(error)
        except Exception as error:
            traceback.print_exc()
            self.failure = f"{type(error).__name__}: {str(error).strip().rpartition(chr(10))[2]}"


@dataclass(frozen=True)
class Outcome:
    case: Case
    ours: Measurement
    peers: list[Measurement]
    checked: bool | None  # the result of the case's own check

    def ratio(self, peer: Measurement) -> float:
        return (peer.seconds / peer.side.work) / (self.ours.seconds / self.ours.side.work)

    def agrees(self, peer: Measurement) -> bool:
        """Every sample of both sides gave one result. Giving none is no agreement."""
        first, *others = (sample.result for sample in self.ours.samples + peer.samples)
        return first is not None and all(other == first for other in others)

    @property
    def faults(self) -> list[str]:
        faults = [f"{one.side.name} failed ({one.failure})" for one in (self.ours, *self.peers) if one.failure]
        for peer, measured in zip(self.case.peers, self.peers, strict=True):
            if peer.same_job and measured.samples and self.ours.samples and not self.agrees(measured):
                faults.append(f"{peer.side.name} computed something else")
        return faults + ["the check failed"] * (self.checked is False)


def measure(case: Case, plan: Plan) -> Outcome:
    ours, *peers = measurements = [Measurement(side) for side in (case.ours, *(peer.side for peer in case.peers))]
    if not plan.smoke:
        for measurement in measurements:
            measurement.attempt(Measurement.warm_up)
    for repeat in range(plan.repeats):
        for measurement in measurements:
            wanted = repeat < (measurement.side.most_repeats or plan.repeats)
            if wanted and measurement.spent < _SECONDS_PER_SIDE * plan.repeats:
                measurement.attempt(Measurement.take)
    for measurement in measurements:
        measurement.attempt(Measurement.weigh, min(plan.repeats, _COMMAND_REPEATS))
    return Outcome(case, ours, peers, bool(case.check()) if case.check and ours.samples else None)
