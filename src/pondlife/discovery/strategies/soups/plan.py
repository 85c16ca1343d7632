"""The soup search's plan: one stage, of soups whose seeds count up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pondlife.automata import find_automaton, plain_automaton
from pondlife.core.recipe import Recipe
from pondlife.discovery.objects.identity import KINDS
from pondlife.discovery.strategies.plan import Plan, Records, Work, read_kinds, read_seed
from pondlife.discovery.strategies.soups import SOUPS
from pondlife.discovery.strategies.soups.ash import VERDICTS
from pondlife.discovery.strategies.soups.source import SoupSource
from pondlife.discovery.strategies.soups.tasks import Batches
from pondlife.system.numbers import whole_number

_MOST_GENERATIONS = 1_000_000
_MOST_SOUPS = 10**15


@dataclass(frozen=True, kw_only=True)
class SoupPlan(Plan):
    strategy = SOUPS

    source: SoupSource
    generations: int
    kinds: tuple[str, ...] = ()  # empty for all
    soups: int | None = field(default=None, compare=False)  # no part of the key, so that a search can be extended

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> Self:
        automaton = find_automaton(options["automaton"]) if "automaton" in options else plain_automaton(2)
        generations = options.get("generations", automaton.soups.generations)
        return cls(
            read_seed(options),
            source=SoupSource.read(automaton, options),
            generations=whole_number("generations", generations, 1, _MOST_GENERATIONS),
            kinds=read_kinds(options, KINDS),
            soups=whole_number("soups", options["soups"], 1, _MOST_SOUPS) if "soups" in options else None,
        )

    @classmethod
    def restore(cls, fields: Mapping[str, Any]) -> Self:
        source = SoupSource.restore(fields["automaton"], fields["soups"], fields["symmetry"])
        return cls(fields["seed"], source=source, generations=fields["generations"], kinds=tuple(fields["kinds"]))

    def key_fields(self) -> dict[str, Any]:
        source = self.source
        soups = {"automaton": source.automaton, "soups": dict(source.keywords), "symmetry": source.symmetry}
        return soups | {"generations": self.generations, "kinds": self.kinds}

    def total(self, stage: int, records: Records) -> int | None:
        return self.soups

    def work(self, stage: int, done: int, records: Records, device: str) -> Work:
        left = (self.soups or math.inf) - done
        return Batches(self.source, self.generations, self.kinds, self.first_seed(stage) + done, left)

    def soup(self, rule: str, details: Mapping[str, Any]) -> Recipe:
        return self.source.recipe(details["seed"])

    @property
    def minutes(self) -> float | None:
        return None if self.soups else super().minutes

    @property
    def sought(self) -> tuple[str, ...]:
        return self.kinds or super().sought

    @property
    def verdicts(self) -> tuple[str, ...]:
        return VERDICTS

    def __str__(self) -> str:
        return f"{self.title} of {self.source}, seed {self.seed}"
