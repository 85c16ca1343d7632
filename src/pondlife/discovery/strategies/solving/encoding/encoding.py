"""A question as clauses, and a solver's model as cells."""

import math
from collections.abc import Collection

import numpy as np

from pondlife.discovery.strategies.solving.encoding.breaking import break_symmetries
from pondlife.discovery.strategies.solving.encoding.formula import Formula
from pondlife.discovery.strategies.solving.encoding.sites import Sites
from pondlife.discovery.strategies.solving.encoding.transitions import RuleLiterals, add_transitions
from pondlife.discovery.strategies.solving.question import Question
from pondlife.rules import Rule
from pondlife.system.arrays import Ints

#: An unfinished proof lists the cases that are left, which mean the same only while the variables and the solutions
#: that are kept stay the same. Raise this with any change to either.
VERSION = 1

_BYTES_PER_CLAUSE = 190  # here and in a solver, with its share of the variables
_BYTES_PER_SITE = 1500  # while the clauses are made


class Encoding:
    def __init__(self, question: Question) -> None:
        self.question, self.sites = question, Sites(question)
        self.formula = formula = Formula(len(self.sites.variables) + 1)
        self.rule = RuleLiterals(formula, question.rules)
        self._phases = self.sites.literals.reshape(question.period, -1)
        self._bounds: dict[int, int] = {}
        add_transitions(formula, self.sites, self.rule)
        formula.add(*np.unique(self._phases[0]).tolist())
        for literal in self.sites.literals[self.sites.fixed(question.alive)].tolist():
            formula.add(literal)
        if not question.target:
            self._forbid_shorter_periods()
        if question.max_population:
            formula.add(self.at_most(question.max_population))
        break_symmetries(formula, self.sites)

    def _forbid_shorter_periods(self) -> None:
        question, points = self.question, self.sites.points[: self._phases.shape[1]]
        common = math.gcd(question.period // question.rules.cycle, *question.move)
        for laps in range(2, common + 1):
            if common % laps == 0 and all(laps % factor for factor in range(2, laps)):
                step, later = np.array(question.move) // laps, question.period // laps
                places = np.concatenate([points, points - step])
                pairs = self.sites.at(0, places).tolist(), self.sites.at(later, places + step).tolist()
                self.formula.require_difference(zip(*pairs, strict=True))

    def at_most(self, population: int) -> int:
        """A literal that holds if a phase has no more cells. The clauses that it adds rule nothing out."""
        if population not in self._bounds:
            phases = self._phases[:1] if self.question.target else self._phases[:: self.question.rules.cycle]
            # In order, so that the sites of one variable meet early and add up for nothing.
            totals = [self.formula.total(np.sort(phase[phase > 0]).tolist()) for phase in phases]
            self._bounds[population] = self.formula.any_of(-total.at_least(population + 1) for total in totals)
        return self._bounds[population]

    def case(self, bits: str) -> list[int]:
        """The literals that give the first variables these values."""
        return [int(variable) * (2 * int(bit) - 1) for variable, bit in zip(self.sites.variables, bits, strict=False)]

    def other_than(self, live: Collection[int]) -> list[int]:
        """A clause against the solution in which just these sites' variables are true."""
        return [-variable if variable in live else variable for variable in self.sites.variables.tolist()]

    def cells(self, live: Collection[int]) -> Ints:
        """Those of generation 0."""
        return self.sites.points[np.flatnonzero(np.isin(self._phases[0], list(live)))]


def memory_needed(question: Question, lightest: bool) -> int:
    """About how many bytes the clauses and one solver take, without making either."""
    rule = question.rules.hull[1]
    sites = question.period * math.prod(side + 2 for side in question.box)
    highest = (rule.birth | rule.survival << 1).bit_length() if isinstance(rule, Rule) else 0
    per_site = 512 if not highest else 30 + 6 * highest if len(question.box) == 2 else 20 + 25 * highest
    counted = question.max_population or lightest * math.prod(question.box) // 8
    per_site += 2 * min(counted, math.prod(question.box))
    images = 1 << min(len(question.motions), 2)  # that share their clauses, at the least
    return sites * (_BYTES_PER_SITE + per_site * _BYTES_PER_CLAUSE // images)
