"""What a search does, read from its options. A plan's key is all that its results depend on."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from pondlife.core.parameters import LARGEST_SEED, fraction
from pondlife.rules import Rule, parse_rule
from pondlife.rules.rule import counts_of, mask_of
from pondlife.system.errors import PondlifeError, quote, unknown
from pondlife.system.numbers import whole_number

FUNNEL, DEEP = "funnel", "deep"
MOST_TRIALS = 10**15

VERDICTS = ("chaos", "dead", "still", "periodic", "border", "unsettled")
CHAOS, DEAD, STILL, PERIODIC, BORDER, UNSETTLED = range(6)
UNDECIDED = -1
PASSING = (PERIODIC, BORDER, UNSETTLED)  # go on from stage 1
SURVIVING = (BORDER, UNSETTLED)  # are kept from the last stage


@dataclass(frozen=True)
class RuleSpace:
    """Listed rules, or else every rule with some births from `birth` and any survivals from `survival` (both masks)."""

    birth: int = mask_of(range(5, 10))
    survival: int = mask_of(range(4, 11))
    listed: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.listed) or ((1 << self.birth.bit_count()) - 1) << self.survival.bit_count()

    def __getitem__(self, index: int) -> Rule:
        if self.listed:
            return parse_rule(self.listed[index], 3)
        births, survivals = divmod(index, 1 << self.survival.bit_count())
        return Rule(3, _spread(births + 1, self.birth), _spread(survivals, self.survival))

    def __iter__(self) -> Iterator[Rule]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, rule: Rule) -> bool:
        if self.listed:
            return str(rule) in self.listed
        return rule.birth > 0 and rule.lies_between(Rule(3, 0, 0), Rule(3, self.birth, self.survival))


def _spread(bits: int, mask: int) -> int:
    """The subset of `mask` that `bits` picks."""
    return mask_of(count for place, count in enumerate(counts_of(mask)) if bits >> place & 1)


class Procedure(NamedTuple):
    """How a trial is set up and judged. The defaults are the article's."""

    cube: int = 200
    soup_size: int = 100
    margin: int = 10  # a cell this close to the cube's faces has reached the border
    interval: int = 60  # generations between judgements
    generations: int = 1200
    max_population: int = 100_000
    max_changes: int = 50_000


class Trial(NamedTuple):
    rule: Rule
    density: float
    seed: int


@dataclass(frozen=True)
class Plan:
    name: str = FUNNEL
    seed: int = 0
    rules: RuleSpace = RuleSpace()
    densities: tuple[float, ...] = (0.03, 0.06, 0.12, 0.24)
    soups: int = 1  # per rule and density in stage 1
    factors: tuple[float, ...] = (0.75, 0.9, 1.1, 1.3)  # of stage 2's densities; empty for a single stage
    repeats: int = 2  # soups per density in stage 2
    procedure: Procedure = field(default_factory=Procedure)

    @property
    def key(self) -> str:
        return json.dumps(asdict(self) | {"procedure": self.procedure._asdict()}, sort_keys=True, separators=(",", ":"))

    @classmethod
    def from_key(cls, key: str) -> "Plan":
        def frozen(items: dict[str, Any]) -> dict[str, Any]:
            return {name: tuple(value) if isinstance(value, list) else value for name, value in items.items()}

        items = json.loads(key, object_hook=frozen)
        return cls(**items | {"rules": RuleSpace(**items["rules"]), "procedure": Procedure(**items["procedure"])})

    @property
    def stages(self) -> int:
        return 2 if self.name == FUNNEL and self.factors else 1

    def first_seed(self, stage: int) -> int:
        """A stage's soups count up from here. It depends on the whole plan, so different plans share no trial."""
        return int.from_bytes(hashlib.sha256(f"{self.key}{stage}".encode()).digest()[:8])

    def __str__(self) -> str:
        space = self.rules
        rules = ", ".join(space.listed) if 0 < len(space.listed) < 4 else f"{len(space):,} rules"
        what = "deep hunt" if self.name == DEEP else "funnel" if self.factors else "survey"
        return f"{what} of {rules}, seed {self.seed}"


_PROCEDURE_LIMITS = {
    "cube": (1, 2048),
    "soup_size": (1, 1024),
    "margin": (0, 1023),
    "interval": (1, 10_000),
    "generations": (1, 1_000_000),
    "max_population": (1, 100_000_000),
    "max_changes": (1, 100_000_000),
}
_FUNNEL_OPTIONS = ("density", "soups", "repeats", *_PROCEDURE_LIMITS)
PLAN_OPTIONS = ("plan", "seed", "birth", "survival", "rule", *_FUNNEL_OPTIONS)
_RUNNING_OPTIONS = ("minutes", "db", "workers", "scheduler", "device", "shortcut")  # they change no result


def make_plan(**options: Any) -> Plan:
    """The plan for the command's options, any of which may be text as typed or None."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - set(PLAN_OPTIONS):
        raise unknown("search option", name, (*PLAN_OPTIONS, *_RUNNING_OPTIONS))
    plan = Plan(
        str(given.get("plan", FUNNEL)).strip().lower(), whole_number("seed", given.get("seed", 0), 0, LARGEST_SEED)
    )
    if plan.name not in (FUNNEL, DEEP):
        raise unknown("plan", plan.name, (FUNNEL, DEEP))
    plan = replace(plan, rules=_read_rules(given))
    if plan.name == DEEP:
        if misplaced := [name for name in _FUNNEL_OPTIONS if name in given]:
            raise PondlifeError(f"The deep plan makes its own soups, so it takes no {', '.join(misplaced)}.")
        return plan
    if "density" in given:
        densities = {fraction("density", value) for value in _several(given["density"], r"[,\s]+")}
        plan = replace(plan, densities=tuple(sorted(densities)))
    if not plan.densities:
        raise PondlifeError("A search needs at least one density.")
    if "soups" in given or {"rule", "density"} <= given.keys():
        plan = replace(plan, soups=whole_number("soups", given.get("soups", 100), 1, MOST_TRIALS), factors=())
    if "repeats" in given:
        plan = replace(plan, repeats=whole_number("repeats", given["repeats"], 1, 1_000_000))
    if (trials := len(plan.rules) * len(plan.densities) * plan.soups) > MOST_TRIALS:
        raise PondlifeError(f"That is {trials:,} trials, and the limit is {MOST_TRIALS:,}. Narrow the ranges.")
    return replace(plan, procedure=_read_procedure(given))


def _several(value: Any, separator: str) -> list[Any]:
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [
        part for item in values for part in (re.split(separator, item.strip()) if isinstance(item, str) else [item])
    ]


def _read_rules(given: dict[str, Any]) -> RuleSpace:
    if "rule" in given:
        if given.keys() & {"birth", "survival"}:
            raise PondlifeError("Give either rules or birth and survival ranges, not both.")
        rules = [parse_rule(text, 3) for text in _several(given["rule"], ";")]
        space = RuleSpace(0, 0, tuple(sorted(set(map(str, rules)))))
        births = [rule.birth for rule in rules]
        if not rules:
            raise PondlifeError("A search needs at least one rule.")
    else:
        masks: dict[str, Any] = {
            name: _read_counts(name, given[name]) for name in ("birth", "survival") if name in given
        }
        space = RuleSpace(**masks)
        births = [space.birth]
        if not space.birth:
            raise PondlifeError("birth needs at least one count, such as 5-9.")
    if any(birth & 1 for birth in births):
        raise PondlifeError("A search runs in empty space, which B0 would fill at once. Birth counts start at 1.")
    return space


def _read_counts(name: str, value: Any) -> int:
    """Counts from text such as "5-9" or "4,5,9", a number, or a collection of numbers."""
    text = ",".join(map(str, _several(value, ",")))
    try:
        return parse_rule(f"3D{text}/", 3).survival
    except PondlifeError:
        raise PondlifeError(f"{name} must be counts up to 26, such as 5-9 or 4,5,9, not {quote(text)}.") from None


def _read_procedure(given: dict[str, Any]) -> Procedure:
    values = Procedure()._asdict()
    values |= {name: whole_number(name, given[name], *_PROCEDURE_LIMITS[name]) for name in values if name in given}
    # Either size alone keeps the article's proportions.
    if "soup_size" in given and "cube" not in given:
        values["cube"] = max(2 * values["soup_size"], values["soup_size"] + 4 * values["margin"])
    elif "soup_size" not in given:
        values["soup_size"] = max(1, values["cube"] // 2)
    procedure = Procedure(**values)
    if procedure.soup_size + 2 * procedure.margin > procedure.cube:
        raise PondlifeError(
            f"A soup of {procedure.soup_size} with a margin of {procedure.margin} does not fit in a cube of "
            f"{procedure.cube}."
        )
    return procedure
