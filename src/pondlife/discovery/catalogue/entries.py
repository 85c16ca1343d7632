"""What reading a catalogue gives."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from pondlife.discovery.objects.identity import Identity
from pondlife.discovery.strategies.plans import DEEP, Plan


@dataclass(frozen=True, kw_only=True)
class Entry(Identity):
    """A catalogued object. `rule`, `seed` and `soup` belong to its first find."""

    rules: tuple[str, ...]  # those whose soups produced it, most often first
    sightings: int
    seed: int
    soup: str  # the name that replays its soup
    generation: int  # at which that soup holds it

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"seed": str(self.seed)}  # as text, since JSON readers round large numbers


@dataclass(frozen=True)
class TrialEntry:
    """A trial that survived the last stage."""

    name: str
    rule: str
    density: float
    seed: int
    verdict: str
    generation: int
    population: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"seed": str(self.seed)}


@dataclass(frozen=True)
class RuleEntry:
    """One square of the map of rule space."""

    rule: str
    verdict: str  # "glider" if any soup gave one, or else the most promising verdict of its trials
    gliders: int  # distinct ones
    trials: int
    soup: str  # the name of a soup that shows that; empty if there is none


@dataclass(frozen=True)
class StageReport:
    trials: int
    generations: int
    verdicts: dict[str, int]
    seconds: float
    mean_population: float | None = None  # at the verdict; only a single stage runs every trial to it
    population_deviation: float | None = None

    @classmethod
    def summed(cls, plan: Plan, rows: list[Any], verdicts: tuple[str, ...], seconds: float) -> "StageReport":
        """From rows of verdict, trials, generations, population and squares."""
        trials, generations, population, squares = (sum(row[column] for row in rows) for column in range(1, 5))
        counts = {} if plan.name == DEEP else dict.fromkeys(verdicts, 0) | {row[0]: row[1] for row in rows}
        if plan.name == DEEP or plan.stages > 1 or not trials:
            return cls(trials, generations, counts, seconds)
        mean = population / trials
        return cls(trials, generations, counts, seconds, mean, math.sqrt(max(0, squares / trials - mean**2)))


@dataclass(frozen=True)
class Report:
    """All that a catalogue holds of one plan, resumed work included."""

    plan: Plan
    stages: list[StageReport]
    objects: list[Entry]  # commonest first; `rules` and `sightings` count this plan's soups only

    def to_dict(self) -> dict[str, Any]:
        brief = ("code", "kind", "period", "displacement", "speed", "population", "sightings")
        objects = [{name: getattr(entry, name) for name in brief} for entry in self.objects]
        stages = [asdict(stage) for stage in self.stages]
        return {"plan": self.plan.name, "seed": str(self.plan.seed), "stages": stages, "objects": objects}
