"""Any range-1 rule as a decision diagram, which looks at one site after another until it knows the next state."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from pondlife.core.space import Point
from pondlife.rules.family import MOST_STATES, AnyRule
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError

CENTRE = (0, 0)
UNDECIDED = -1
MOST_BRANCHES = 64_000_000  # made on the way to one diagram, which takes a few seconds

_COST_OF_A_NODE = 40  # beside that of its branches, in the same unit


@dataclass(frozen=True, eq=False)
class Diagram:
    sites: tuple[Point, ...]  # in the order looked at; the cell itself is among them
    levels: tuple[Ints, ...]  # for each site, [node, its state]: a node of the next level, or at last the next state

    def follow(self, states: Sequence[int]) -> int:
        """The next state, given those at `sites`."""
        node = 0
        for level, state in zip(self.levels, states, strict=True):
            node = level.item(node, state)
        return node


class Builder:
    """Makes each distinct node once. A node is UNDECIDED, a next state, or from MOST_STATES up a branching."""

    def __init__(self, states: int) -> None:
        self.states = states
        self._numbers: dict[tuple[int, ...], int] = {}
        self._branches = {leaf: (leaf,) * states for leaf in range(UNDECIDED, states)}
        self._open = {UNDECIDED}  # the nodes from which some path stays undecided
        self._merged: dict[tuple[int, int], int] = {}
        self._allowance = MOST_BRANCHES

    def spend(self, nodes: int) -> None:
        self._allowance -= nodes * (self.states + _COST_OF_A_NODE)
        if self._allowance < 0:
            raise PondlifeError(
                f"With its variables and symmetries written out, it has more than {MOST_BRANCHES:,} branches, "
                "which is the limit."
            )

    def node(self, branches: tuple[int, ...]) -> int:
        """The node that goes on to `branches[state]`."""
        self.spend(1)
        if branches[0] < MOST_STATES and branches == self._branches[branches[0]]:
            return branches[0]
        if (number := self._numbers.get(branches)) is None:
            number = self._numbers[branches] = MOST_STATES + len(self._numbers)
            self._branches[number] = branches
            if not self._open.isdisjoint(branches):
                self._open.add(number)
        return number

    def first_of(self, nodes: Sequence[int]) -> int:
        """The node that answers as the first of `nodes` to have an answer."""
        while len(nodes) > 1:
            nodes = [*map(self._merge, nodes[::2], nodes[1::2]), *nodes[len(nodes) & ~1 :]]
        return nodes[0] if nodes else UNDECIDED

    def _merge(self, first: int, second: int) -> int:
        if second == UNDECIDED or first == second or first not in self._open:
            return first
        if first == UNDECIDED:
            return second
        if (merged := self._merged.get((first, second))) is None:
            merged = self.node(tuple(map(self._merge, self._branches[first], self._branches[second])))
            self._merged[first, second] = merged
        return merged

    def diagram(self, root: int, sites: tuple[Point, ...]) -> Diagram:
        """All that can be reached from `root`, which leaves nothing undecided."""
        levels, nodes = [], [root]
        for site in sites:
            branches = np.array([self._branches[node] for node in nodes], np.int64)
            following, numbers = np.unique(branches, return_inverse=True)
            levels.append(branches if site == sites[-1] else numbers.reshape(branches.shape))
            nodes = following.tolist()
        return Diagram(sites, tuple(levels))


def tabulate(rule: AnyRule) -> Diagram:
    """The diagram of a 2D range-1 rule, from its plain transition."""
    builder, seen = Builder(rule.states), [rule.seen_as(state) for state in range(rule.states)]
    distinct = sorted(set(seen))
    places = [distinct.index(state) for state in seen]
    surroundings = list(product(distinct, repeat=len(rule.offsets)))
    nodes = [rule.next_state(own, around) for own in range(rule.states) for around in surroundings]
    made: dict[tuple[int, ...], int] = {}
    for _ in rule.offsets:
        groups = list(zip(*[iter(nodes)] * len(distinct), strict=True))
        made |= {group: builder.node(tuple(group[place] for place in places)) for group in set(groups)}
        nodes = [made[group] for group in groups]
    return builder.diagram(builder.node(tuple(nodes)), (CENTRE, *rule.offsets))
