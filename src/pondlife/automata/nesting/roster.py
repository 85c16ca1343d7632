"""The forest as flat arrays, in the one order that snapshots use.

The visible cells come first, in row-major order. The children of the first cell follow, then those of the second, and
so on through the whole list. How many children each cell has is therefore all the structure that there is to store,
and no list in this order can put two cells on one site or in one slot.
"""

from functools import cached_property

import numpy as np

from pondlife.automata.nesting.forest import count_contents
from pondlife.automata.nesting.trees import ancestry, require
from pondlife.system.arrays import Array, Ints


class Roster:
    """Who holds whom. Cells are named by their rows in the list."""

    def __init__(self, visible: int, children: Array) -> None:
        self.visible, self.children = visible, children.astype(np.int64)
        require(visible + self.children.sum() == len(children), "the hidden cells are not those that the hosts hold")
        self.rows = np.arange(len(children))
        self.hosts: Ints = np.concatenate([np.full(visible, -1), np.repeat(self.rows, self.children)])
        require(self.hosts < self.rows, "some cells hold each other, with no visible host")

    @cached_property
    def first_children(self) -> Ints:
        """Where each cell's children start, if it has any."""
        return self.visible + np.cumsum(self.children) - self.children

    @cached_property
    def places(self) -> Ints:
        """Each cell's place among its host's children; -1 if it is visible."""
        return np.where(self.hosts < 0, -1, self.rows - self.first_children[self.hosts])

    @cached_property
    def contents(self) -> Ints:
        contents = np.zeros(len(self.rows), np.int64)
        count_contents(self.hosts, contents)
        return contents

    @cached_property
    def roots(self) -> Ints:
        """The visible cell that each cell is, or lies in."""
        return ancestry(self.hosts)[0]

    @cached_property
    def tree_sizes(self) -> Ints:
        return np.bincount(self.roots, minlength=self.visible)

    @cached_property
    def tree_by_tree(self) -> Ints:
        """The rows in the order in which a pattern keeps them."""
        return np.argsort(self.roots, kind="stable")

    @cached_property
    def tree_starts(self) -> Ints:
        """Where each visible cell's tree starts in that order."""
        return np.cumsum(self.tree_sizes) - self.tree_sizes

    def link(self, cells: Array) -> None:
        """Fill in `first` and `next` of records that are in this order and whose handles start at 1."""
        cells["first"] = (self.first_children + 1) * (self.children > 0)
        cells["next"] = (self.rows + 2) * ((self.hosts >= 0) & (self.places < self.children[self.hosts] - 1))
