"""Regions of a search's rules: those that have some counts, lack others, and leave the rest for runs to decide."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from pondlife.discovery.objects.identity import Identity
from pondlife.discovery.strategies.deep.kernels.stepping import pack_counts, unpack_counts
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.rules import Rule, parse_rule
from pondlife.rules.rule import MOORE, counts_of

FEW_COUNTS = 4
_BIRTHS = pack_counts((1 << 27) - 1, 0)


class Region(NamedTuple):
    """Counts are packed as for `step`. Every region has a birth among its `live` counts."""

    live: int
    undecided: int = 0
    neighbourhood: str = MOORE

    @classmethod
    def only(cls, rule: Rule) -> "Region":
        return cls(pack_counts(rule.birth, rule.survival), 0, rule.neighbourhood)

    @property
    def has_mirrors(self) -> bool:
        """Whether its neighbourhood has a mirror across each axis, so that a soup keeps its own."""
        offsets = set(self.rule(0).offsets)
        return all({(*at[:axis], -at[axis], *at[axis + 1 :]) for at in offsets} == offsets for axis in range(3))

    def overlaps(self, other: "Region") -> bool:
        return not (self.live & ~(other.live | other.undecided) or other.live & ~(self.live | self.undecided))

    def rule(self, live: int) -> Rule:
        """The smallest of the rules that a run with these counts stands for."""
        return Rule(3, *unpack_counts(live), self.neighbourhood)


class Regions:
    def __init__(self, rules: RuleSpace, random: Random) -> None:
        self._random = random
        self._counts = pack_counts(rules.birth, rules.survival)
        self._listed = [Region.only(rule) for rule in rules] if rules.listed else []
        #: They share no rule and leave none out. The lowest birth count says most about a rule.
        self.whole = self._listed or [
            Region(1 << 2 * count, self._counts & ~(_BIRTHS & (2 << 2 * count) - 1)) for count in counts_of(rules.birth)
        ]

    def plain(self) -> list[Region]:
        """Single rules with few counts, whose births and survivals are each one range. Or all that are listed."""
        births, survivals = map(_ranges_in, unpack_counts(self._counts))
        pairs = (pack_counts(birth, survival) for birth in births for survival in survivals)
        return self._listed or [Region(counts) for counts in pairs if counts.bit_count() <= FEW_COUNTS]

    def home(self, found: Identity) -> Region | None:
        """The rules in which an object works; of listed rules, one of them. None if there are none."""
        smallest, largest = _packed(found.rule_min or found.rule), _packed(found.rule_max or found.rule)
        if self._listed:
            fitting = [
                region
                for region in self._listed
                if region.neighbourhood == smallest.neighbourhood
                and not smallest.live & ~region.live
                and not region.live & ~largest.live
            ]
            return self._random.choice(fitting) if fitting else None
        allowed = largest.live & self._counts
        if smallest.neighbourhood != MOORE or smallest.live & ~allowed or not allowed & _BIRTHS:
            return None
        births = smallest.live & _BIRTHS or 1 << self._random.choice(counts_of(allowed & _BIRTHS))
        live = smallest.live | births
        return Region(live, allowed & ~live)

    def around(self, region: Region) -> Region:
        """The one of `whole` that holds a region's smallest rule."""
        return region if self._listed else next(filter(region._replace(undecided=0).overlaps, self.whole))

    def loosened(self, region: Region) -> Region:
        """With one or two more counts undecided. The lowest birth stays."""
        births = region.live & _BIRTHS
        decided = [] if self._listed else counts_of(self._counts & ~region.undecided & ~(births & -births))
        freed = sum({1 << count for count in self._random.choices(decided, k=2)}) if decided else 0
        return region._replace(live=region.live & ~freed, undecided=region.undecided | freed)


def _ranges_in(mask: int) -> list[int]:
    ranges = ((1 << length) - 1 << first for first in counts_of(mask) for length in range(1, FEW_COUNTS))
    return [counts for counts in ranges if counts & mask == counts]


@lru_cache(maxsize=20_000)
def _packed(rule: str) -> Region:
    return Region.only(parse_rule(rule, 3))
