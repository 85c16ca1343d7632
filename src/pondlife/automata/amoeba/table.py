"""Amoeba's rule as the text of a rule table, for users to edit.

A cell sees only how many of its neighbours are in each state, so there are 12,870 *surroundings*. Those that a worded
line decides are covered by a few transitions, each widened from one example until any wider would be wrong.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, pairwise

import numpy as np

from pondlife.automata.amoeba.rule import RULE, STATES, Cell, Section
from pondlife.automata.amoeba.sliced import DIGITS, Number
from pondlife.core.palette import Kind
from pondlife.system.arrays import Array, Ints

_NEIGHBOURS = 8
_HEADING = """@RULE GameOfAmoeba

The Game of Amoeba, by Rick Zhou.

A transition lists a cell, its eight neighbours in any order, and its next state. The first that matches decides, and a
cell that none matches stays as it is. A variable is named for its states: s036a is any of 0, 3 and 6. One that appears
twice in a transition stands for the same state both times, which is why each comes in several copies.

@TABLE
n_states:9
neighborhood:Moore
symmetries:permute
"""

Slots = list[tuple[int, ...]]  # for each neighbour, the states that it may have


class _Surroundings:
    def __init__(self) -> None:
        sizes = [list(combinations_with_replacement(range(STATES), size)) for size in range(_NEIGHBOURS + 1)]
        self.examples = sizes[-1]
        # A few neighbours are known by their counts, as the digits of one number.
        weights = (_NEIGHBOURS + 1) ** np.arange(STATES)
        keys = [weights[np.array(few, np.int64).reshape(len(few), -1)].sum(axis=1) for few in sizes]
        self.counts = [Number.from_digits(*_digits(keys[-1] // weight % (_NEIGHBOURS + 1))) for weight in weights]
        self._with_another: list[Ints] = []
        for fewer, more in pairwise(keys):
            order = np.argsort(more)
            self._with_another.append(order[np.searchsorted(more, fewer[:, None] + weights, sorter=order)])

    def matching(self, slots: Slots) -> Ints:
        """For all neighbours but one, and each state of that one: the surroundings that result."""
        found = np.zeros(1, np.int64)
        for table, states in zip(self._with_another, slots, strict=False):
            found = np.flatnonzero(np.bincount(table[found[:, None], states].ravel()))
        return self._with_another[-1][found]

    def cover(self, wanted: Array, harmless: Array) -> Iterator[Slots]:
        """Transitions that match all the `wanted` surroundings, and besides only `harmless` ones."""
        allowed, left = wanted | harmless, wanted.copy()
        while left.any():
            slots: Slots = [(state,) for state in self.examples[left.argmax()]]
            for _ in range(_NEIGHBOURS):
                reached = self.matching(slots[1:])
                slots = [*slots[1:], tuple(np.flatnonzero(allowed[reached].all(axis=0)).tolist())]
            left[reached[:, slots[-1]]] = False
            yield sorted(slots, key=lambda states: (len(states), states))


def _digits(values: Ints) -> list[Ints]:
    return [-(values >> place & 1) for place in range(DIGITS)]


def _transitions(section: Section, state: int, around: _Surroundings) -> Iterator[tuple[str, Slots, int]]:
    cell, decided = Cell(Number.of(state), around.counts), np.zeros(len(around.examples), bool)
    for line in section.lines:
        applies = ~decided & (line.applies(cell) != 0)
        digits = Number.of(line.becomes(cell)).digits
        results = np.broadcast_to(sum((digit & 1) << place for place, digit in enumerate(digits)), decided.shape)
        for result in np.unique(results[applies]).tolist():
            if result != state or line is not section.lines[-1]:
                yield from (
                    (line.wording, slots, result) for slots in around.cover(applies & (results == result), decided)
                )
            decided = decided | (applies & (results == result))


@cache
def rule_file(legend: Sequence[Kind]) -> str:
    around, lines, last = _Surroundings(), [], ""
    variables: dict[str, tuple[int, ...]] = {}
    for section in RULE:
        for state in section.states:
            for wording, slots, result in _transitions(section, state, around):
                if (comment := f"# {legend[state].label}. {wording}") != last:
                    lines += ["", last := comment]
                copies: Counter[tuple[int, ...]] = Counter()
                names = []
                for states in slots:
                    stem = "any_" if len(states) == STATES else "s" + "".join(map(str, states))
                    names.append(str(states[0]) if len(states) == 1 else stem + "abcdefgh"[copies[states]])
                    copies[states] += 1
                    variables |= {names[-1]: states} if len(states) > 1 else {}
                lines.append(",".join([str(state), *names, str(result)]))
    declared = [f"var {name}={{{','.join(map(str, states))}}}" for name, states in sorted(variables.items())]
    labels = [f"{state} {kind.label}" for state, kind in enumerate(legend)]
    colours = ["{} {} {} {}".format(state, *kind.colour) for state, kind in enumerate(legend)]
    return "\n".join([_HEADING, *declared, *lines, "", "@NAMES", *labels, "", "@COLORS", *colours, ""])
