"""Clauses that make each generation follow from the one before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, product

import numpy as np

from pondlife.core.space import Point
from pondlife.discovery.strategies.cancelling import check_cancelled
from pondlife.discovery.strategies.solving.encoding.formula import FALSE, TRUE, Formula, Sum
from pondlife.discovery.strategies.solving.encoding.sites import Sites
from pondlife.discovery.strategies.solving.rule_choice import RuleChoice
from pondlife.rules import Rule
from pondlife.rules.rule import TwoStateRule

#: The state of a site (None for either), a range of totals, and the literal that the site's next state then equals.
Line = tuple[int | None, int, int, int]


class RuleLiterals:
    """For each count, whether it gives birth and whether it lets a cell survive; a variable where the rules differ."""

    def __init__(self, formula: Formula, choice: RuleChoice) -> None:
        self._least, most = choice.hull
        self._open = {
            (own, case): formula.variable()
            for own, case in product((False, True), range(most.cases))
            if most.lives(own, case) != self._least.lives(own, case)
        }
        if len(choice.ends) > 1:
            formula.add(*(-formula.any_of(self.outside(*span)) for span in choice.ends))

    def outside(self, low: TwoStateRule, high: TwoStateRule) -> list[int]:
        """A clause that holds if the rule is not in this span, which has at least one of the choice's rules."""
        needed = [-variable for case, variable in self._open.items() if low.lives(*case)]
        return needed + [variable for case, variable in self._open.items() if not high.lives(*case)]

    def chosen(self, true: Callable[[int], bool]) -> TwoStateRule:
        masks = [self._least.birth, self._least.survival]
        for (own, case), variable in self._open.items():
            masks[own] |= true(variable) << case
        return replace(self._least, birth=masks[0], survival=masks[1])

    def lines(self, rule: TwoStateRule) -> list[Line]:
        """A total counts the site itself, as the kernels' do, so that neighbouring sites share all their parts."""
        # A dead site cannot see the highest total, nor a live one 0, so those do as their neighbours in the table.
        cases = [[min(max(total - own, 0), rule.cases - 1) for total in range(rule.cases + 1)] for own in (0, 1)]
        dead, live = (
            [self._open.get((own, case), TRUE if rule.lives(own, case) else FALSE) for case in cases[own]]
            for own in (False, True)
        )
        either = [run for run in _runs([a if a == b else 0 for a, b in zip(dead, live, strict=True)]) if run[2]]
        own_lines = [(own, *run) for own, row in enumerate((dead, live)) for run in _runs(row) if run not in either]
        return [*((None, *run) for run in either), *own_lines]


def _runs(values: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    start = 0
    for value, run in groupby(values):
        yield start, (start := start + len(list(run))), value


def add_transitions(formula: Formula, sites: Sites, rule_literals: RuleLiterals) -> None:
    """For the box and the sites around it, in which nothing may be born."""
    question = sites.question
    padded = tuple(side + 4 for side in question.box)
    points = np.indices(padded).reshape(len(padded), -1).T - 2
    strides = np.array([np.prod(padded[axis + 1 :], dtype=int) for axis in range(len(padded))])
    near = np.flatnonzero(((points >= -1) & (points <= question.box)).all(axis=1))
    near = near[np.argsort(-points[near] @ sites.heading, kind="stable")]
    states = [sites.at(generation, points).tolist() for generation in range(question.period + 1)]
    if [states[-1][site] for site in near].count(TRUE) < len(question.target):  # it is out of the box's reach
        formula.add()
    axes = sorted(range(len(padded)), key=lambda axis: (abs(sites.heading[axis]), axis), reverse=True)
    counter = _Counter(formula, states, points.tolist(), strides.tolist(), sites.rule_at(0).offsets, axes)
    rules = [sites.rule_at(generation) for generation in range(question.rules.cycle)]
    tables = [rule_literals.lines(rule) if isinstance(rule, Rule) else None for rule in rules]
    steps = (np.array(rules[0].offsets) @ strides).tolist()
    stated = set()  # a site's images under the symmetry would only say the same again
    for site, generation in product(near.tolist(), range(question.period)):
        check_cancelled()
        own, following, parity = states[generation][site], states[generation + 1][site], generation % len(rules)
        if (table := tables[parity]) is None:
            _add_lookup(formula, rules[parity], [own, *(states[generation][site + step] for step in steps)], following)
        elif (key := (total := counter.total(generation, site), own, following, parity)) not in stated:
            stated.add(key)
            _add_lines(formula, table, total, own, following)


def _add_lines(formula: Formula, lines: list[Line], total: Sum, own: int, following: int) -> None:
    for state, start, stop, outcome in lines:
        unless = FALSE if state is None else -own if state else own
        for one, other in ((-outcome, following), (outcome, -following)):
            if TRUE not in (unless, one, other) and start <= len(total.terms):
                formula.add(unless, one, other, -total.at_least(start), total.at_least(stop))


class _Counter:
    """Adds up a neighbourhood an axis at a time. Each row and plane is shared by three sites, and each pair by two."""

    def __init__(
        self,
        formula: Formula,
        states: list[list[int]],
        points: list[list[int]],
        strides: list[int],
        offsets: tuple[Point, ...],
        axes: list[int],
    ) -> None:
        self._formula, self._states, self._points, self._strides, self._axes = formula, states, points, strides, axes
        # Each distinct part of the neighbourhood has a number, and is a list of steps along an axis to smaller ones.
        self._parts: dict[tuple[int, tuple[tuple[int, int], ...]], int] = {}
        self._whole = self._number([*offsets, (0,) * len(axes)], 0)
        self._listed = list(self._parts)
        self._sums: dict[tuple[int, int, int], Sum] = {}

    def _number(self, offsets: list[Point], depth: int) -> int:
        if depth == len(self._axes):
            return -1
        axis = self._axes[depth]
        layers = {step: [offset for offset in offsets if offset[axis] == step] for step in (-1, 0, 1)}
        steps = tuple((step, self._number(layer, depth + 1)) for step, layer in layers.items() if layer)
        return self._parts.setdefault((axis, steps), len(self._parts))

    def total(self, generation: int, site: int) -> Sum:
        return self._sum(generation, site, self._whole)

    def _sum(self, generation: int, site: int, part: int) -> Sum:
        if part < 0:
            return self._formula.single(self._states[generation][site])
        if (key := (generation, site, part)) not in self._sums:
            axis, steps = self._listed[part]
            sums = [self._sum(generation, site + step * self._strides[axis], inner) for step, inner in steps]
            if len(sums) == 3:  # equal ones cost nothing to add; else the pair that the next site has too goes first
                first, middle, last = sums
                if first is last:
                    sums = [first, last, middle]
                elif first is not middle and (middle is last or self._points[site][axis] % 2 == 0):
                    sums.reverse()
            total = sums[0]
            for each in sums[1:]:
                total = self._formula.plus(total, each)
            self._sums[key] = total
        return self._sums[key]


def _add_lookup(formula: Formula, rule: TwoStateRule, states: list[int], following: int) -> None:
    """For a rule that looks at more than the count. `states` are the site's own, and then its neighbours'."""
    for terms, alive in _implicants(rule):
        formula.add(*(-sign * states[at] for at, sign in terms), following if alive else -following)


@cache
def _implicants(rule: TwoStateRule) -> list[tuple[list[tuple[int, int]], int]]:
    """Least sets of states that settle the next one, by the plain transition; enough to cover all that a site sees."""
    size = len(rule.offsets) + 1
    sights = list(product((0, 1), repeat=size))
    table = np.array([rule.next_state(own, around) for own, *around in sights]).reshape((2,) * size)
    covered, implicants = np.zeros(table.shape, bool), []
    for sight in sights:
        if not covered[sight]:
            cube: list[int | slice] = list(sight)
            for at in reversed(range(size)):
                if (table[(*cube[:at], slice(None), *cube[at + 1 :])] == table[sight]).all():
                    cube[at] = slice(None)
            covered[tuple(cube)] = True
            terms = [(at, 2 * state - 1) for at, state in enumerate(cube) if isinstance(state, int)]
            implicants.append((terms, int(table[sight])))
    return implicants
