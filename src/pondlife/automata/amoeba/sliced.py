"""Small numbers held as one word per binary digit, so that each bit position computes for a cell of its own."""

from dataclasses import dataclass
from functools import reduce
from itertools import zip_longest
from operator import and_, or_
from typing import Any

#: A yes or no for each cell: anything with `& | ^ ~`. The integers -1 and 0 are yes and no for all cells.
Truth = Any

DIGITS = 4  # enough for nine states and for eight neighbours


def select(condition: Truth, yes: Truth, no: Truth) -> Truth:
    return (condition & yes) | (~condition & no)


def add_three(first: Truth, second: Truth, third: Truth) -> tuple[Truth, Truth]:
    """The ones and twos digits of a sum."""
    differ = first ^ second
    return differ ^ third, select(differ, third, first)


@dataclass(frozen=True, eq=False)
class Number:
    """Comparisons give a Truth."""

    digits: tuple[Truth, ...]  # lowest first
    #: Whether it is above zero. Where only this is asked of a count, the compiler drops the adders.
    some: Truth

    @classmethod
    def from_digits(cls, *digits: Truth) -> "Number":
        return cls(digits, reduce(or_, digits))

    @classmethod
    def of(cls, value: "Number | int") -> "Number":
        if isinstance(value, Number):
            return value
        return cls.from_digits(*(-(value >> place & 1) for place in range(DIGITS)))

    def __int__(self) -> int:
        return sum((digit & 1) << place for place, digit in enumerate(self.digits))

    def __add__(self, other: "Number") -> "Number":
        """For counts of different neighbours, whose sum cannot overflow."""
        digits, carry = [], 0
        for mine, theirs in self._beside(other):
            digit, carry = add_three(mine, theirs, carry)
            digits.append(digit)
        return Number(tuple(digits), self.some | other.some)

    def __eq__(self, other: Any) -> Truth:
        return reduce(and_, (~(mine ^ theirs) for mine, theirs in self._beside(other)))

    def __gt__(self, other: "Number | int") -> Truth:
        greater = 0
        for mine, theirs in self._beside(other):
            greater = select(mine ^ theirs, mine, greater)
        return greater

    def __ge__(self, least: int) -> Truth:
        return self > least - 1

    def _beside(self, other: "Number | int") -> list[tuple[Truth, Truth]]:
        return list(zip_longest(self.digits, Number.of(other).digits, fillvalue=0))


def choose(condition: Truth, yes: Number | int, no: Number | int) -> Number:
    yes, no = Number.of(yes), Number.of(no)
    digits = (select(condition, *pair) for pair in yes._beside(no))
    return Number(tuple(digits), select(condition, yes.some, no.some))
