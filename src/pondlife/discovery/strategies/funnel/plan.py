"""The funnel's stages. A trial's soup depends only on the plan and the trial's number."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pondlife.automata.life import LIFE3D
from pondlife.core.parameters import fraction
from pondlife.core.recipe import Recipe, make_recipe
from pondlife.core.space import UNBOUNDED
from pondlife.discovery.strategies.funnel import FUNNEL
from pondlife.discovery.strategies.funnel.procedure import PASSING, VERDICTS, Procedure, read_procedure
from pondlife.discovery.strategies.funnel.tasks import Series, TrialTask
from pondlife.discovery.strategies.plan import Plan, Records, Work, read_seed
from pondlife.discovery.strategies.results import Results
from pondlife.discovery.strategies.rule_lists import several
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.kernels.gpu import CUDA
from pondlife.rules import Rule, parse_rule
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number

MOST_TRIALS = 10**15

_TASK_SECONDS = 0.03
_MOST_TRIALS_PER_TASK = 1024  # a GPU runs hundreds at once
_PASSED = [VERDICTS[verdict] for verdict in PASSING]
_KEYED_PROCEDURE = ("cube", "soup_size", "margin", "interval", "generations", "max_population", "max_changes")


@dataclass(frozen=True)
class FunnelPlan(Plan):
    strategy = FUNNEL

    densities: tuple[float, ...] = (0.03, 0.06, 0.12, 0.24)
    soups: int = 1  # per rule and density in stage 1
    factors: tuple[float, ...] = (0.75, 0.9, 1.1, 1.3)  # of stage 2's densities; empty for a single stage
    repeats: int = 2  # soups per density in stage 2
    procedure: Procedure = field(default_factory=Procedure)
    shortcut: bool = field(default=True, compare=False)  # it changes no result

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> Self:
        plan = cls(read_seed(options), RuleSpace.read(options), shortcut=bool(options.get("shortcut", True)))
        if "density" in options:
            densities = {fraction("density", value) for value in several(options["density"], r"[,;\s]+") if value != ""}
            plan = replace(plan, densities=tuple(sorted(densities)))
        if not plan.densities:
            raise PondlifeError("A search needs at least one density.")
        if "soups" in options or {"rule", "density"} <= options.keys():
            plan = replace(plan, soups=whole_number("soups", options.get("soups", 100), 1, MOST_TRIALS), factors=())
        if "repeats" in options:
            plan = replace(plan, repeats=whole_number("repeats", options["repeats"], 1, 1_000_000))
        if (trials := len(plan.rules) * len(plan.densities) * plan.soups) > MOST_TRIALS:
            raise PondlifeError(f"That is {trials:,} trials, and the limit is {MOST_TRIALS:,}. Narrow the ranges.")
        return replace(plan, procedure=read_procedure(options))

    @classmethod
    def restore(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            fields["seed"],
            RuleSpace.restore(fields["rules"]),
            tuple(fields["densities"]),
            fields["soups"],
            tuple(fields["factors"]),
            fields["repeats"],
            Procedure(**fields["procedure"]),
        )

    def key_fields(self) -> dict[str, Any]:
        return {
            "densities": self.densities,
            "soups": self.soups,
            "factors": self.factors,
            "repeats": self.repeats,
            "procedure": {name: getattr(self.procedure, name) for name in _KEYED_PROCEDURE},
        }

    @property
    def is_survey(self) -> bool:
        return not self.factors

    @property
    def stages(self) -> int:
        return 1 if self.is_survey else 2

    @property
    def title(self) -> str:
        return "survey" if self.is_survey else super().title

    @property
    def verdicts(self) -> tuple[str, ...]:
        return VERDICTS

    @property
    def takes_shortcut(self) -> bool:
        """The early chaos verdict has been compared with full runs only within the article's rules and procedure."""
        rules, article = self.rules, RuleSpace()
        inside = all(rule in article for rule in rules) if rules.listed else rules[len(rules) - 1] in article
        return self.shortcut and inside and self == FunnelPlan(self.seed, rules)

    def soups_per_pair(self, stage: int) -> int:
        """Trials for each rule and density of stage 1, or for each that passed it."""
        return self.soups if stage == 1 else len(self.factors) * self.repeats

    def total(self, stage: int, records: Records) -> int:
        pairs = len(self.rules) * len(self.densities) if stage == 1 else records.count_pairs(1, _PASSED)
        return pairs * self.soups_per_pair(stage)

    def work(self, stage: int, done: int, records: Records, device: str) -> Work:
        skipped = done // self.soups_per_pair(stage)
        passed = ((parse_rule(rule, 3), density) for rule, density in records.pairs(1, _PASSED, skipped))
        return _Trials(self, stage, self._first_pairs(skipped) if stage == 1 else passed, done, device)

    def _first_pairs(self, skipped: int) -> Iterator[tuple[Rule, float]]:
        for index in range(skipped, len(self.rules) * len(self.densities)):
            rule, density = divmod(index, len(self.densities))
            yield self.rules[rule], self.densities[density]

    def soup(self, rule: str, details: Mapping[str, Any]) -> Recipe:
        soup = {"density": details["density"], "soup_size": self.procedure.soup_size, "soup_seed": details["seed"]}
        return make_recipe(LIFE3D, {"rule": rule, "topology": UNBOUNDED, "size": self.procedure.cube, **soup})


@dataclass
class _Trials:
    """A stage's trials from number `done` on. `pairs` starts at the rule and density of that trial."""

    plan: FunnelPlan
    stage: int
    pairs: Iterable[tuple[Rule, float]]
    done: int
    device: str
    seconds_per_trial: float = _TASK_SECONDS

    def __iter__(self) -> Iterator[TrialTask]:
        plan, stage, done = self.plan, self.stage, self.done
        how = plan.is_survey, stage == plan.stages, plan.takes_shortcut, self.device
        factors, soups = ((1.0,), plan.soups) if stage == 1 else (plan.factors, plan.repeats)
        first_seed, start = plan.first_seed(stage), done - done % plan.soups_per_pair(stage)
        chosen: list[Series] = []
        room = self._task_size()
        for rule, density in self.pairs:
            for factor in factors:
                start += soups
                while done < start:
                    count = min(start - done, room)
                    chosen.append(Series(rule, min(round(density * factor, 12), 1), first_seed + done, count))
                    done, room = done + count, room - count
                    if not room:
                        yield TrialTask(plan.procedure, tuple(chosen), *how)
                        chosen, room = [], self._task_size()
        if chosen:
            yield TrialTask(plan.procedure, tuple(chosen), *how)

    def learn(self, task: TrialTask, results: Results) -> None:
        self.seconds_per_trial += (results.seconds / results.trials - self.seconds_per_trial) / 3

    def _task_size(self) -> int:
        """Trials for some tens of milliseconds, so that results keep coming however costly a trial is."""
        if self.device == CUDA:
            return _MOST_TRIALS_PER_TASK
        return max(1, min(_MOST_TRIALS_PER_TASK, round(_TASK_SECONDS / self.seconds_per_trial)))
