"""What reading a catalogue gives."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from pondlife.discovery.catalogue.atlas import is_new
from pondlife.discovery.catalogue.names import TRIAL_PREFIX
from pondlife.discovery.objects.identity import Identity
from pondlife.discovery.strategies.plan import Conclusion, Plan
from pondlife.discovery.strategies.results import Survivor
from pondlife.discovery.tabular.listing import Line, Listing
from pondlife.discovery.tabular.table import Table, Tabular
from pondlife.system.words import counted


@dataclass(frozen=True, kw_only=True)
class Entry(Identity):
    """A catalogued object, as the rules or the search that were asked about have seen it; by default, as all have."""

    rules: tuple[str, ...]  # those whose soups produced it, most often first
    sightings: int
    soup: str  # the name that replays the soup that first gave it in `rule`
    generation: int  # at which that soup holds it
    variants: int | None = None  # in a list of families: how many objects it stands for, itself included
    origin_json: str = field(repr=False)

    @property
    def origin(self) -> dict[str, Any]:
        """What its strategy recorded of that soup, such as a `seed` and a `density`."""
        return dict(json.loads(self.origin_json))

    @property
    def seed(self) -> int | None:
        return self.origin.get("seed")

    @property
    def new(self) -> bool:
        """Whether it is neither published nor in the atlas."""
        return is_new(self.code, self.rule, self.rule_min)

    def line(self) -> Line:
        programs = {"new": self.new, "soup": self.soup, "generation": self.generation}
        return super().line().between({}, {"sightings": self.sightings, "variants": self.variants} | programs, programs)

    def to_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in super().to_dict().items() if name != "origin_json"}
        seed = self.seed
        # As text, since JSON readers round large numbers.
        return fields | {"seed": None if seed is None else str(seed), "new": self.new}


class TrialEntry(Survivor):
    """A survivor as the catalogue names it."""

    @property
    def name(self) -> str:
        return f"{TRIAL_PREFIX}{self.seed}"

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name} | asdict(self) | {"seed": str(self.seed)}


@dataclass(frozen=True)
class RuleEntry:
    """One square of the map of rule space."""

    rule: str
    verdict: str  # "glider" if any soup gave one, or else the most promising verdict of its trials
    gliders: int  # distinct ones
    trials: int
    #: The name that shows that in this rule: of a soup or, where none was kept, of a glider. Empty if there is neither.
    soup: str
    generation: int = 0  # at which a glider's soup holds it


@dataclass(frozen=True)
class StageReport:
    trials: int
    generations: int
    verdicts: dict[str, int]
    seconds: float | None  # None for some of a plan's rules, which are not timed apart
    mean_population: float | None = None  # at the verdict; only a survey runs every trial to it
    population_deviation: float | None = None


@dataclass(frozen=True)
class Report(Tabular):
    """All that a catalogue holds of one plan, or of some of its rules, resumed work included."""

    plan: Plan
    stages: list[StageReport]
    objects: list[Entry]  # commonest first
    rules: dict[str, "Report"] = field(default_factory=dict)  # of a survey: the same for each rule alone
    conclusion: Conclusion | None = None  # of a plan that asks a question

    def to_dict(self) -> dict[str, Any]:
        rules = [{"rule": rule} | report._results() for rule, report in self.rules.items()]
        concluded = self.conclusion.to_dict() if self.conclusion else {}
        return {"plan": self.plan.name, "seed": str(self.plan.seed), **self._results(), "rules": rules, **concluded}

    def listing(self, limit: int | None) -> Listing:
        trials = counted(sum(stage.trials for stage in self.stages), "trial")
        caption = f"{counted(len(self.objects), 'object')} from {trials}, commonest first."
        return Table(self.objects).listing(limit)._replace(caption=caption)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython stores this text beside the table, and would otherwise spell out every object."""
        printer.text(f"<Report: {self.listing(0).caption}>")

    def _results(self) -> dict[str, Any]:
        brief = ("code", "kind", "period", "displacement", "speed", "population", "sightings")
        objects = [{name: getattr(entry, name) for name in brief} for entry in self.objects]
        return {"stages": [asdict(stage) for stage in self.stages], "objects": objects}
