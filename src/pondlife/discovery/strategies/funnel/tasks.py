"""The article's funnel as pieces of work. A trial's soup depends only on the plan and the trial's number."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from time import monotonic
from typing import NamedTuple

from pondlife.automata.life.objects.outliers import outliers
from pondlife.automata.life.objects.tracer import rule_tracer
from pondlife.core.parameters import LARGEST_SEED
from pondlife.discovery.objects.census import clear_gliders, quick_census
from pondlife.discovery.runner.workers import dismissal_flag
from pondlife.discovery.strategies.funnel.judge import LATE_CHAOS, Batch, Judge
from pondlife.discovery.strategies.plans import CHAOS, SURVIVING, VERDICTS, Plan, Procedure, RuleSpace, Trial
from pondlife.discovery.strategies.results import Find, Results, Survivor, Tally
from pondlife.kernels.gpu import CUDA
from pondlife.rules import Rule, parse_rule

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
        for index, field in _judge(self.procedure).run(batch, examined, self.shortcut, dismissal_flag()):
            (rule, density, seed), (verdict, generation, alive) = trials[index], batch.outcomes[index].tolist()
            if verdict == CHAOS:
                census = clear_gliders(outliers(field), rule_tracer(rule))
            else:
                census = quick_census(field.points(), rule_tracer(rule), not self.survey and alive > _MOST_CELLS_OF_ASH)
            for identity, times in census:
                results.sight(Find(identity, seed, generation, density), times)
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


def shortcut_is_proven(plan: Plan) -> bool:
    """The early chaos verdict has been compared with full runs only within the article's rules and procedure."""
    rules, article = plan.rules, RuleSpace()
    inside = all(rule in article for rule in rules) if rules.listed else rules[len(rules) - 1] in article
    return inside and plan == replace(Plan(), seed=plan.seed, rules=rules)


def soups_per_pair(plan: Plan, stage: int) -> int:
    """Trials for each rule and density of stage 1, or for each that passed it."""
    return plan.soups if stage == 1 else len(plan.factors) * plan.repeats


def first_stage_pairs(plan: Plan, skipped: int) -> Iterator[tuple[str, float]]:
    for index in range(skipped, len(plan.rules) * len(plan.densities)):
        rule, density = divmod(index, len(plan.densities))
        yield str(plan.rules[rule]), plan.densities[density]


def trial_tasks(
    plan: Plan,
    stage: int,
    pairs: Iterable[tuple[str, float]],
    done: int,
    size: Callable[[], int],
    shortcut: bool,
    device: str,
) -> Iterator[TrialTask]:
    """Tasks of `size()` trials, from trial number `done` on. `pairs` starts at the rule and density of that trial."""

    def task() -> TrialTask:
        return TrialTask(plan.procedure, tuple(chosen), plan.stages == 1, stage == plan.stages, shortcut, device)

    factors, soups = ((1.0,), plan.soups) if stage == 1 else (plan.factors, plan.repeats)
    first_seed, start = plan.first_seed(stage), done - done % soups_per_pair(plan, stage)
    chosen: list[Series] = []
    room = size()
    for rule, density in pairs:
        for factor in factors:
            start += soups
            while done < start:
                count = min(start - done, room)
                chosen.append(
                    Series(parse_rule(rule, 3), min(round(density * factor, 12), 1), first_seed + done, count)
                )
                done, room = done + count, room - count
                if not room:
                    yield task()
                    chosen, room = [], size()
    if chosen:
        yield task()
