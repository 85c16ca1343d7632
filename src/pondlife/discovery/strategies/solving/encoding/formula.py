"""Clauses under construction, and the gates and counters that they are made of.

A literal is a variable's number, or its negative. `TRUE` and `FALSE` are literals too, and are folded away.
"""

from array import array
from collections.abc import Iterable, Sequence

from pondlife.discovery.strategies.cancelling import check_cancelled

TRUE, FALSE = 1, -1


class Formula:
    def __init__(self, variables: int = TRUE) -> None:
        self.variables = variables
        self.clauses = array("i", [TRUE, 0])  # each ends in 0; they are only ever added to
        self._sums: dict[tuple[int, ...], Sum] = {}

    def variable(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, *literals: int) -> None:
        """Require one of `literals`."""
        if TRUE not in literals:
            if FALSE in literals or not literals:
                literals = tuple(each for each in literals if each != FALSE) or (FALSE,)
            self.clauses.extend((*literals, 0))

    def any_of(self, literals: Iterable[int]) -> int:
        """A literal that holds just when one of these does."""
        distinct = [each for each in dict.fromkeys(literals) if each != FALSE]
        if TRUE in distinct or len(distinct) < 2:
            return TRUE if TRUE in distinct else distinct[0] if distinct else FALSE
        self.add(-(result := self.variable()), *distinct)
        for each in distinct:
            self.add(result, -each)
        return result

    def require_difference(self, pairs: Iterable[tuple[int, int]]) -> None:
        """In at least one pair."""
        witnesses = []
        for one, other in dict.fromkeys(pair for pair in pairs if pair[0] != pair[1]):
            witnesses.append(witness := self.variable())
            self.add(-witness, one, other)
            self.add(-witness, -one, -other)
        self.add(*witnesses)

    def require_order(self, pairs: Iterable[tuple[int, int]]) -> None:
        """The first pair that differs has its first literal true."""
        equal = TRUE
        for larger, smaller in pairs:
            self.add(-equal, larger, -smaller)
            before, equal = equal, self.variable()
            self.add(-before, larger, equal)
            self.add(-before, -smaller, equal)

    def single(self, literal: int) -> "Sum":
        terms = () if literal == FALSE else (literal,)
        if terms not in self._sums:
            self._sums[terms] = Sum(self, terms)
        return self._sums[terms]

    def plus(self, left: "Sum", right: "Sum") -> "Sum":
        """Sums of the same terms are one, however they were added up. That shares them between sites and images."""
        terms = tuple(sorted(left.terms + right.terms))
        if terms not in self._sums:
            self._sums[terms] = Sum(self, terms, (left, right))
        return self._sums[terms]

    def total(self, literals: Sequence[int]) -> "Sum":
        if len(literals) < 2:
            return self.single(literals[0] if literals else FALSE)
        return self.plus(self.total(literals[: len(literals) // 2]), self.total(literals[len(literals) // 2 :]))


class Sum:
    """How many of some literals hold, as a totaliser. Only the thresholds that are asked for get variables."""

    def __init__(self, formula: Formula, terms: tuple[int, ...], parts: "tuple[Sum, Sum] | None" = None) -> None:
        self.terms, self._formula, self._parts = terms, formula, parts
        self._thresholds: dict[int, int] = {}

    def at_least(self, count: int) -> int:
        if count <= 0 or count > len(self.terms):
            return TRUE if count <= 0 else FALSE
        if count not in self._thresholds:
            self._thresholds[count] = self._define(count)
        return self._thresholds[count]

    def _define(self, count: int) -> int:
        if self._parts is None:
            return self.terms[0]
        check_cancelled()
        left, right = self._parts
        if left is right:  # as across a mirror
            return left.at_least((count + 1) // 2)
        shares = range(max(0, count - len(right.terms)), min(count, len(left.terms)) + 1)
        enough = [(left.at_least(share), right.at_least(count - share)) for share in shares]
        shares = range(max(0, count - 1 - len(right.terms)), min(count - 1, len(left.terms)) + 1)
        too_few = [(left.at_least(share + 1), right.at_least(count - share)) for share in shares]
        formula = self._formula
        result = formula.variable()
        for one, other in enough:
            formula.add(-one, -other, result)
        for one, other in too_few:
            formula.add(one, other, -result)
        return result
