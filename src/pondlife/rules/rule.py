"""A rule as a value, and the neighbourhoods that it may count over."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from pondlife.core.space import Point

MOORE = ""
SWAPPED = "swapped"  # the word after a rule that is `Rule.swapped`


class Neighbourhood(NamedTuple):
    title: str
    offsets: tuple[Point, ...]  # x, y[, z]


def _around(dimensions: int, *axes_moved: int) -> tuple[Point, ...]:
    offsets = (offset[::-1] for offset in product((-1, 0, 1), repeat=dimensions))
    return tuple(offset for offset in offsets if sum(map(abs, offset)) in axes_moved)


#: By dimensions, then by the letter that ends a rule.
NEIGHBOURHOODS = {
    2: {
        MOORE: Neighbourhood("Moore", _around(2, 1, 2)),
        "V": Neighbourhood("von Neumann", _around(2, 1)),
        "H": Neighbourhood("hexagonal", tuple((x, y) for x, y in _around(2, 1, 2) if x != -y)),
    },
    3: {
        MOORE: Neighbourhood("Moore", _around(3, 1, 2, 3)),
        "F": Neighbourhood("face", _around(3, 1)),
        "C": Neighbourhood("corner", _around(3, 3)),
        "E": Neighbourhood("edge", _around(3, 2)),
        "H": Neighbourhood("hexahedral", _around(3, 1) + tuple(at for at in _around(3, 2) if sum(at) == 0)),
    },
}


def mask_of(counts: Iterable[int]) -> int:
    return sum(1 << count for count in set(counts))


def counts_of(mask: int) -> list[int]:
    return [count for count in range(mask.bit_length()) if mask >> count & 1]


def reads_two_ways(digits: str, largest: int) -> bool:
    """Whether, in a 3D rule without commas, `digits` could be one count or a packed pair, as 23 could."""
    return len(digits) == 2 and digits[0] != digits[1] and 10 <= int(digits) <= largest


@dataclass(frozen=True)
class Rule:
    """Bit n of `birth` or `survival` is set if n live neighbours give birth, or let a cell survive."""

    dimensions: int
    birth: int
    survival: int
    neighbourhood: str = MOORE
    #: Whether, with B0, a finite world too follows Golly and swaps live and dead to keep its background dead.
    swapped: bool = False

    @property
    def offsets(self) -> tuple[Point, ...]:
        return NEIGHBOURHOODS[self.dimensions][self.neighbourhood].offsets

    @property
    def birth_counts(self) -> list[int]:
        return counts_of(self.birth)

    @property
    def survival_counts(self) -> list[int]:
        return counts_of(self.survival)

    @property
    def survives_crowding(self) -> bool:
        """Whether a cell survives with all its neighbours alive, so that a full background stays full."""
        return bool(self.survival >> len(self.offsets))

    def in_gollys_convention(self) -> "Rule":
        """The rule that Golly means by this spelling, which differs only under B0."""
        return replace(self, swapped=bool(self.birth & 1))

    def swaps_at(self, generation: int) -> bool:
        """Whether Golly shows `generation` with live and dead swapped."""
        return bool(self.birth & 1) and (self.survives_crowding or generation % 2 == 1)

    def lies_between(self, smallest: "Rule", largest: "Rule") -> bool:
        """Whether it has every count of `smallest`, and none that `largest` lacks."""
        lacking = smallest.birth & ~self.birth or smallest.survival & ~self.survival
        surplus = self.birth & ~largest.birth or self.survival & ~largest.survival
        return not lacking and not surplus and self.neighbourhood == smallest.neighbourhood

    def __str__(self) -> str:
        """The canonical spelling: "B3/S23" in 2D, "B5/S4,5" in 3D, and "B5/S23," where 23 would read two ways."""
        separator = "," if self.dimensions == 3 else ""
        birth, survival = (separator.join(map(str, counts)) for counts in (self.birth_counts, self.survival_counts))
        if self.dimensions == 3 and "," not in birth + survival:
            if reads_two_ways(survival, len(self.offsets)):
                survival += ","
            elif reads_two_ways(birth, len(self.offsets)):
                birth += ","
        convention = f" {SWAPPED}" if self.swapped and self.birth & 1 else ""
        return f"B{birth}/S{survival}{self.neighbourhood}{convention}"
