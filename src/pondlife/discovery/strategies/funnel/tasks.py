"""The funnel's piece of work: run some trials, and take a census of those that deserve one."""

import threading
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from pondlife.automata.life.objects.outliers import outliers
from pondlife.automata.life.objects.tracer import rule_tracer
from pondlife.core.parameters import LARGEST_SEED
from pondlife.discovery.objects.census import clear_gliders, quick_census
from pondlife.discovery.strategies.cancelling import cancel_flag
from pondlife.discovery.strategies.funnel.judge import LATE_CHAOS, Batch, Judge
from pondlife.discovery.strategies.funnel.procedure import CHAOS, SURVIVING, VERDICTS, Procedure, Trial
from pondlife.discovery.strategies.results import Find, Origin, Results, Survivor, Tally
from pondlife.kernels.gpu import CUDA
from pondlife.rules import Rule

# More cells than this are a slow crystal, whose thousands of still lifes the funnel does not name.
_MOST_CELLS_OF_ASH = 2000
_judges = threading.local()


class Series(NamedTuple):
    """Trials that differ only in their seeds, which count up from `seed`."""

    rule: Rule
    density: float
    seed: int
    soups: int


@dataclass(frozen=True)
class TrialTask:
    """Carries rules and seeds, never grids, so it is cheap to send to another machine."""

    procedure: Procedure
    series: tuple[Series, ...]
    survey: bool  # a single stage, which takes a census of every trial
    last_stage: bool
    shortcut: bool
    device: str

    def __call__(self) -> Results:
        began = monotonic()
        trials = [
            Trial(rule, density, (seed + soup) & LARGEST_SEED)
            for rule, density, seed, soups in self.series
            for soup in range(soups)
        ]
        batch, results = Batch.of(trials), Results(len(trials))
        if self.device == CUDA:
            from pondlife.discovery.strategies.funnel.gpu_trials import judge_on_gpu

            judge_on_gpu(self.procedure, batch, self.shortcut)
        examined = range(LATE_CHAOS + 1) if self.survey else (*SURVIVING, LATE_CHAOS)
        for index, field in _judge(self.procedure).run(batch, examined, self.shortcut, cancel_flag()):
            (rule, density, seed), (verdict, generation, alive) = trials[index], batch.outcomes[index].tolist()
            if verdict == CHAOS:
                census = clear_gliders(outliers(field), rule_tracer(rule))
            else:
                census = quick_census(field.points(), rule_tracer(rule), not self.survey and alive > _MOST_CELLS_OF_ASH)
            origin = Origin(generation, {"seed": seed, "density": density})
            for identity, times in census:
                results.sight(Find(identity, origin), times)
        names = {series.rule: str(series.rule) for series in self.series}
        for (rule, density, seed), (verdict, generation, alive) in zip(trials, batch.outcomes.tolist(), strict=True):
            final = alive if self.survey or verdict != CHAOS else 0  # a shortcut never learns it
            results.count((names[rule], density, VERDICTS[verdict]), Tally(1, generation, final, final**2, seed))
            if self.last_stage and verdict in SURVIVING:
                results.survivors.append(Survivor(names[rule], density, seed, VERDICTS[verdict], generation, alive))
        results.seconds = monotonic() - began
        return results


def _judge(procedure: Procedure) -> Judge:
    judge: Judge | None = getattr(_judges, "judge", None)
    if judge is None or judge.procedure != procedure:
        judge = _judges.judge = Judge(procedure)
    return judge
