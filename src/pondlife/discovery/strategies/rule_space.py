"""The rules that a search tries."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pondlife.discovery.strategies.rule_lists import read_rules, several
from pondlife.rules import Rule, parse_rule
from pondlife.rules.rule import counts_of, mask_of
from pondlife.system.errors import PondlifeError, quote


@dataclass(frozen=True)
class RuleSpace:
    """Listed rules, or else every rule with some births from `birth` and any survivals from `survival` (both masks)."""

    birth: int = mask_of(range(5, 10))
    survival: int = mask_of(range(4, 11))
    listed: tuple[str, ...] = ()

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> "RuleSpace":
        """From the option `rule`, or else `birth` and `survival`."""
        if "rule" in options:
            if options.keys() & {"birth", "survival"}:
                raise PondlifeError("Give either rules or birth and survival ranges, not both.")
            rules = read_rules(options["rule"])
            space, births = cls(0, 0, tuple(sorted(map(str, rules)))), [rule.birth for rule in rules]
        else:
            masks: dict[str, Any] = {
                name: read_counts(name, options[name]) for name in ("birth", "survival") if name in options
            }
            space = cls(**masks)
            births = [space.birth]
            if not space.birth:
                raise PondlifeError("birth needs at least one count, such as 5-9.")
        if any(birth & 1 for birth in births):
            raise PondlifeError("A search runs in empty space, which B0 would fill at once. Birth counts start at 1.")
        return space

    @classmethod
    def restore(cls, fields: Mapping[str, Any]) -> "RuleSpace":
        return cls(fields["birth"], fields["survival"], tuple(fields["listed"]))

    def key_fields(self) -> dict[str, Any]:
        return {"birth": self.birth, "survival": self.survival, "listed": self.listed}

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self.listed)

    @cached_property
    def _axes(self) -> tuple[dict[tuple[str, int], int], dict[int, int]]:
        """The row of each listed neighbourhood and set of births, and the column of each set of survivals."""
        rows, columns = {(rule.neighbourhood, rule.birth) for rule in self}, {rule.survival for rule in self}
        return {key: at for at, key in enumerate(sorted(rows))}, {key: at for at, key in enumerate(sorted(columns))}

    @property
    def shape(self) -> tuple[int, int]:
        """Of its map, which has birth sets down and survival sets across."""
        if self.listed:
            return len(self._axes[0]), len(self._axes[1])
        return (1 << self.birth.bit_count()) - 1, 1 << self.survival.bit_count()

    def place(self, rule: Rule) -> tuple[int, int]:
        """The row and column of one of its rules."""
        if self.listed:
            return self._axes[0][rule.neighbourhood, rule.birth], self._axes[1][rule.survival]
        return _gather(rule.birth, self.birth) - 1, _gather(rule.survival, self.survival)

    def __str__(self) -> str:
        return "; ".join(self.listed) if 0 < len(self.listed) < 4 else f"{len(self):,} rules"

    def __len__(self) -> int:
        return len(self.listed) or math.prod(self.shape)

    def __getitem__(self, index: int) -> Rule:
        if self.listed:
            return parse_rule(self.listed[index], 3)
        births, survivals = divmod(index, self.shape[1])
        return Rule(3, _spread(births + 1, self.birth), _spread(survivals, self.survival))

    def __iter__(self) -> Iterator[Rule]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, rule: Rule) -> bool:
        if self.listed:
            return str(rule) in self._names
        return rule.birth > 0 and rule.lies_between(Rule(3, 0, 0), Rule(3, self.birth, self.survival))


def _spread(bits: int, mask: int) -> int:
    """The subset of `mask` that `bits` picks."""
    return mask_of(count for place, count in enumerate(counts_of(mask)) if bits >> place & 1)


def _gather(subset: int, mask: int) -> int:
    """The inverse of `_spread`."""
    return mask_of((mask & (1 << count) - 1).bit_count() for count in counts_of(subset))


def read_counts(name: str, value: Any, dimensions: int = 3) -> int:
    """Counts from text such as "5-9" or "4,5,9", a number, or a collection of numbers."""
    text = ",".join(map(str, several(value, ",")))
    most, example = (26, "5-9 or 4,5,9") if dimensions == 3 else (8, "2-4 or 3,6")
    with suppress(PondlifeError):
        if (counts := parse_rule(f"3D{text}/", 3).survival) < 2 << most:
            return counts
    raise PondlifeError(f"{name} must be counts up to {most}, such as {example}, not {quote(text)}.")
