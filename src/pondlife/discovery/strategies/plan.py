"""A plan is a strategy with its options chosen. This is all that the runner and the catalogue ask of one."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, Self

from pondlife.core.parameters import LARGEST_SEED
from pondlife.core.recipe import Recipe
from pondlife.discovery.objects.identity import GLIDER, Identity
from pondlife.discovery.strategies.declaration import Strategy
from pondlife.discovery.strategies.results import Proof, Results
from pondlife.discovery.strategies.rule_lists import several
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.system.errors import PondlifeError, unknown
from pondlife.system.numbers import whole_number

#: Some tens of milliseconds of work. It is pickled for a cluster, so it carries rules and seeds, never grids.
Task = Callable[[], Results]


class Records(Protocol):
    """What a plan may read of its catalogue."""

    def gliders(self, max_population: int) -> Sequence[Identity]:
        """Those of every search."""

    def count_pairs(self, stage: int, verdicts: Sequence[str]) -> int:
        """How many rules and densities met one of `verdicts` in a stage of this search."""

    def pairs(self, stage: int, verdicts: Sequence[str], skipped: int) -> Iterator[tuple[str, float]]:
        """Those rules and densities, in a fixed order."""

    def proof(self) -> Proof | None:
        """This search's, if it has begun one."""

    def finished_proofs(self, strategy: str) -> Iterator[tuple[dict[str, Any], Proof]]:
        """Those of a strategy's searches, each with the fields of its key."""


class Work(Protocol):
    """What is left of a stage. Tasks are drawn a few ahead of their results, which come back in the same order."""

    def __iter__(self) -> Iterator[Task | None]:
        """None says that the next task depends on results that are still to come."""

    def learn(self, task: Any, results: Results) -> None: ...


@dataclass(frozen=True)
class Conclusion:
    """What a search that asks a question has come to."""

    answer: str  # in a word
    sentence: str
    examples: tuple[tuple[str, str], ...]  # a description and a share code for each thing that bears it out

    def __str__(self) -> str:
        return self.sentence

    def to_dict(self) -> dict[str, Any]:
        return {"answer": self.answer, "sentence": self.sentence}


@dataclass(frozen=True)
class Plan(ABC):
    strategy: ClassVar[Strategy]

    seed: int = 0
    rules: RuleSpace = field(default_factory=RuleSpace)

    @classmethod
    @abstractmethod
    def read(cls, options: Mapping[str, Any]) -> Self:
        """From those of the strategy's options that were given."""

    @classmethod
    @abstractmethod
    def restore(cls, fields: Mapping[str, Any]) -> Self:
        """From the fields of its key."""

    @abstractmethod
    def key_fields(self) -> dict[str, Any]:
        """What the results depend on, beside the seed and rules.

        The key seeds the trials and finds a stored search again, so a released key must never change: a new option
        joins it only where it differs from its default.
        """

    @abstractmethod
    def work(self, stage: int, done: int, records: Records, device: str) -> Work:
        """The stage's trials from number `done` on."""

    def total(self, stage: int, records: Records) -> int | None:
        """The trials in a stage, once those before it are complete; None if it runs by the clock."""
        return None

    def conclusion(self, proof: Proof | None) -> Conclusion | None:
        """For a plan whose results carry a proof."""
        return None

    def soup(self, rule: str, details: Mapping[str, Any]) -> Recipe:
        """The opening that an origin without cells stands for, or a trial with its `density` and `seed`."""
        raise PondlifeError(f"A {self.title} keeps only the soups that gave an object.")

    @property
    def minutes(self) -> float | None:
        """How long it runs unless told."""
        return self.strategy.minutes

    @property
    def stages(self) -> int:
        return 1

    @property
    def sought(self) -> tuple[str, ...]:
        """The kinds of object that it is after, and that its progress and report put first."""
        return (GLIDER,)

    @property
    def verdicts(self) -> tuple[str, ...]:
        """Those that its report counts."""
        return ()

    @property
    def is_survey(self) -> bool:
        """Whether every trial is measured to its end, so that each rule gets a report of its own."""
        return False

    @property
    def name(self) -> str:
        return self.strategy.name

    @property
    def title(self) -> str:
        return self.strategy.title.lower()

    @property
    def key(self) -> str:
        common = {"name": self.name, "seed": self.seed, "rules": self.rules.key_fields()}
        return json.dumps(common | self.key_fields(), sort_keys=True, separators=(",", ":"))

    def first_seed(self, stage: int) -> int:
        """A stage's soups count up from here. It depends on the whole plan, so different plans share no trial."""
        return int.from_bytes(hashlib.sha256(f"{self.key}{stage}".encode()).digest()[:8])

    def __str__(self) -> str:
        return f"{self.title} of {self.rules}, seed {self.seed}"


def read_seed(options: Mapping[str, Any]) -> int:
    return whole_number("seed", options.get("seed", 0), 0, LARGEST_SEED)


def read_kinds(options: Mapping[str, Any], kinds: Sequence[str]) -> tuple[str, ...]:
    """Those of `kinds` that the option `kind` names."""
    typed = several(options.get("kind", ()), r"\s*[,;\s]\s*(?:and\s+)?")
    names = {str(name).lower().removesuffix("s") for name in typed} - {""}
    for name in names.difference(kinds):
        raise unknown("kind", name, kinds)
    return tuple(sorted(names))
