"""A rule as a declared parameter."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from pondlife.core.parameters import Parameter, Randomiser, Value
from pondlife.rules.conditions import conditions_of, picture_of
from pondlife.rules.families import parse_rule, read_rule
from pondlife.rules.rule import MOORE, NEIGHBOURHOODS
from pondlife.system.errors import PondlifeError, quote


@dataclass(frozen=True, kw_only=True)
class RuleParameter(Parameter):
    """Its value is the canonical spelling. Its randomisers are "birth" and "survival"."""

    dimensions: int = 2
    moore_only: bool = False
    any_family: bool = False  # otherwise only two-state birth/survival rules
    birth_chances: Mapping[int, float]  # how likely a randomiser is to switch each count on
    survival_chances: Mapping[int, float]

    def check(self, value: Any) -> str:
        if self.any_family:
            return str(read_rule(value, self.dimensions))
        rule = parse_rule(value, self.dimensions)
        if self.moore_only and rule.neighbourhood != MOORE:
            raise PondlifeError(f"{quote(value)} names another neighbourhood, but here all eight neighbours count.")
        if self.moore_only and rule.swapped:
            raise PondlifeError(f"{quote(value)} follows Golly's convention for B0, but here rules run as written.")
        return str(rule)

    @property
    def values(self) -> str:
        return f"any B/S rule over 0–{3**self.dimensions - 1}" + ", or another family's" * self.any_family

    @property
    def control(self) -> dict[str, Any]:
        neighbourhoods = [
            {"letter": letter, "title": title, "neighbours": len(offsets), "conditions": self._conditions(letter)}
            for letter, (title, offsets) in NEIGHBOURHOODS[self.dimensions].items()
            if letter == MOORE or not self.moore_only
        ]
        return {"kind": "rule", "dimensions": self.dimensions, "neighbourhoods": neighbourhoods}

    def _conditions(self, neighbourhood: str) -> list[dict[str, Any]]:
        """The lettered ones, each with a picture."""
        counts = conditions_of(neighbourhood) if self.any_family and self.dimensions == 2 else ()
        return [
            {"count": it.neighbours, "letter": it.letter, "sites": "".join(picture_of(neighbourhood, it.example, "+"))}
            for count in counts
            for it in count
            if it.letter
        ]

    def shown(self, value: Value) -> str:
        return read_rule(value, self.dimensions).name

    @property
    def randomisers(self) -> Mapping[str, Randomiser]:
        return {
            "birth": lambda random, text: self._draw(random, text, "birth", self.birth_chances),
            "survival": lambda random, text: self._draw(random, text, "survival", self.survival_chances),
        }

    def _draw(self, random: Random, text: str, part: str, chances: Mapping[int, float]) -> str:
        counts = [count for count, chance in chances.items() if random.random() < chance]
        counts = counts or random.choices(list(chances), list(chances.values()))
        rule, plain = (read_rule(spelling, self.dimensions) for spelling in (text, self.default))
        return str(rule.redrawn(part, counts, random) or plain.redrawn(part, counts, random))
