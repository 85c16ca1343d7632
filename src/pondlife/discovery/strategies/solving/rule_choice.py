"""The rules that the solver may choose from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

from pondlife.automata import PLAIN_AUTOMATA, find_automaton
from pondlife.core.objects.open_space import open_space
from pondlife.discovery.strategies.rule_lists import read_rules_in, several
from pondlife.discovery.strategies.rule_space import RuleSpace, read_counts
from pondlife.rules import AnyRule, Rule, read_rule
from pondlife.rules.rule import TwoStateRule, counts_of
from pondlife.system.errors import PondlifeError, quote

_TO = re.compile(r"\s+to\s+|\s*\.\.\s*(?=[bB])")
_MOST_SPANS = 5000
_SPANS_SPELT = 4


@dataclass(frozen=True)
class RuleChoice:
    """Every rule that lies within one of some *spans*, each from a smallest rule to a largest."""

    dimensions: int
    spans: tuple[tuple[str, str], ...]

    @classmethod
    def read(cls, options: Mapping[str, Any], dimensions: int) -> Self:
        """From the option `rule`, or else `birth` and `survival` as a search takes them."""
        if options.keys() & {"birth", "survival"}:
            if "rule" in options:
                raise PondlifeError("Give either rules or birth and survival ranges, not both.")
            spans = _counted_spans(options, dimensions)
        else:
            typed = options.get("rule", find_automaton(PLAIN_AUTOMATA[dimensions]).defaults["rule"])
            spans = [span for item in several(typed, r"\s*;\s*") if item != "" for span in _spans(item, dimensions)]
        if not 0 < len(spans) <= _MOST_SPANS:
            raise PondlifeError(f"Give from 1 to {_MOST_SPANS:,} rules or ranges.")
        choice = cls(dimensions, tuple(sorted({(str(low), str(high)) for low, high in spans})))
        choice._check([rule for span in spans for rule in span])
        return choice

    def _check(self, ends: list[AnyRule]) -> None:
        for rule in ends:
            if not isinstance(rule, TwoStateRule):
                raise PondlifeError(
                    f"{quote(rule.name)} is of the {rule.family} family. The solver takes two-state rules of range 1."
                )
            rule.review(open_space(self.dimensions))
            if not self.is_single and (not isinstance(rule, Rule) or rule.birth & 1):
                raise PondlifeError(f"The solver takes {quote(rule.name)} only alone, not among several rules.")
        if len({rule.offsets for rule in ends}) > 1:
            raise PondlifeError("The rules of one question must have the same neighbourhood.")
        for low, high in self.ends:
            if not _within(low, high):
                raise PondlifeError(f"A range runs from a rule to one with all of its counts, not {low} to {high}.")

    @cached_property
    def ends(self) -> list[tuple[TwoStateRule, TwoStateRule]]:
        read = [[cast(TwoStateRule, read_rule(end, self.dimensions)) for end in span] for span in self.spans]
        return [(low, high) for low, high in read]

    @cached_property
    def hull(self) -> tuple[TwoStateRule, TwoStateRule]:
        """What all of the rules have, and what any has."""
        least, most = self.ends[0]
        for low, high in self.ends:
            least = replace(least, birth=least.birth & low.birth, survival=least.survival & low.survival)
            most = _joined(most, high)
        return least, most

    @property
    def is_single(self) -> bool:
        return len(self.spans) == 1 and self.spans[0][0] == self.spans[0][1]

    @property
    def cycle(self) -> int:
        """After how many generations the rule acts alike again: under B0, odd ones may be shown swapped."""
        return len({self.hull[1].shown(open_space(self.dimensions), generation) for generation in (0, 1)})

    def holds(self, low: TwoStateRule, high: TwoStateRule) -> bool:
        """Whether one of its spans has all of this one."""
        return any(_within(least, low) and _within(high, most) for least, most in self.ends)

    def plainest(self, rule: TwoStateRule, needed: TwoStateRule) -> TwoStateRule:
        """One of its rules, without the counts that neither the span nor an object needs."""
        return next(_joined(low, needed) for low, high in self.ends if _within(low, rule) and _within(rule, high))

    def __str__(self) -> str:
        least, most = self.hull
        if self.is_single:
            return most.name
        if len(self.spans) > 1 and set(self.ends) == set(_with_a_birth(most)):
            count = (2 ** most.birth.bit_count() - 1) * 2 ** most.survival.bit_count()
            return f"any of the {count:,} rules within {most} that have a birth count"
        if len(self.spans) > _SPANS_SPELT:
            return f"any of the {len(self.spans):,} given rules or ranges, which lie from {least} to {most}"
        return " or ".join(low if low == high else f"any rule from {low} to {high}" for low, high in self.spans)


def _within(small: TwoStateRule, large: TwoStateRule) -> bool:
    return _joined(small, large) == large


def _joined(rule: TwoStateRule, other: TwoStateRule) -> TwoStateRule:
    return replace(rule, birth=rule.birth | other.birth, survival=rule.survival | other.survival)


def _with_a_birth(most: TwoStateRule) -> list[tuple[TwoStateRule, TwoStateRule]]:
    return [(replace(most, birth=1 << count, survival=0), most) for count in counts_of(most.birth)]


def _spans(item: Any, dimensions: int) -> list[tuple[AnyRule, AnyRule]]:
    if isinstance(item, str) and len(ends := _TO.split(item)) == 2:
        return [(read_rule(ends[0], dimensions), read_rule(ends[1], dimensions))]
    return [(rule, rule) for rule in read_rules_in(item, dimensions)]


def _counted_spans(options: Mapping[str, Any], dimensions: int) -> list[tuple[AnyRule, AnyRule]]:
    if dimensions == 2 and not options.keys() >= {"birth", "survival"}:
        raise PondlifeError("In 2D, give both birth and survival, such as 3-6 and 2-4.")
    birth, survival = (
        read_counts(name, options[name], dimensions) if name in options else getattr(RuleSpace(), name)
        for name in ("birth", "survival")
    )
    if not birth:
        raise PondlifeError("birth needs at least one count, such as 5-9.")
    return [*_with_a_birth(Rule(dimensions, birth, survival))]
