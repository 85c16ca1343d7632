"""How a tree is stored, and what can be read from it by following a few paths from the root."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from pondlife.core.cells.trees.leaves import occupancy, unpacked, words_in
from pondlife.core.cells.trees.levels import Levels, corners, reachable
from pondlife.core.space import Box, Point
from pondlife.system.arrays import Array, Words


@dataclass(frozen=True, eq=False, repr=False)
class Nodes:
    """The arrays may be a backend's own, with further columns and with millions of rows that the root does not reach.

    Index 0 is empty space at every height, and no other index is. Equal parts should share an index, to save work.
    """

    nodes: Array  # uint32 [n, width]; the first 4 or 8 columns are children: bit 0 of the column is x, 1 y and 2 z
    leaves: Words  # [m, planes * words]: a plane for each bit of the state, lowest first, in row-major order
    leaf_shift: int  # a leaf's side is 2 ** leaf_shift: 3, 4 or 5 in 2D, and 3 in 3D
    root: int
    height: int  # of the root; the children of a node of height 1 are leaves
    origin: Point  # the root's lowest corner

    @classmethod
    def stacked(cls, levels: Levels, leaf_shift: int, origin: Point) -> Self:
        """With all levels in one array."""
        nodes, first = [levels.children[0]], 0
        for below, rows in pairwise(levels.children):
            nodes.append(np.where(rows[1:], rows[1:] + first, 0).astype(np.uint32, copy=False))
            first += len(below) - 1
        whole = np.concatenate(nodes)
        return cls(whole, levels.leaves, leaf_shift, len(whole) - 1, len(nodes), origin)

    @property
    def dimensions(self) -> int:
        return len(self.origin)

    @property
    def shifts(self) -> Point:
        return (self.leaf_shift,) * self.dimensions

    @property
    def planes(self) -> int:
        return int(self.leaves.shape[1]) // words_in(self.shifts)

    @property
    def box(self) -> Box:
        """What the root covers."""
        return Box.at(self.origin, (1 << self.leaf_shift + self.height,) * self.dimensions)

    def levels(self) -> Levels:
        """The part that the root reaches, in order of first use. Callers must not change it."""
        return self._levels

    @cached_property
    def _levels(self) -> Levels:
        return reachable(self.leaves, [self.nodes] * self.height, int(self.root), 1 << self.dimensions)

    def children(self, indexes: Array, height: int) -> Array:
        """A last axis of children for nodes of `height`. Above the root, its index means a node that starts with it."""
        width = 1 << self.dimensions
        if height <= self.height:
            return np.asarray(self.nodes.take(indexes, axis=0)[..., :width])
        children = np.zeros((*indexes.shape, width), np.uint32)
        children[..., 0] = indexes
        return children

    def node_at(self, place: Point, height: int) -> int:
        """The node of `height` that lies `place` such nodes from the origin."""
        above = max(0, self.height - height)
        index = 0 if any(at >> above for at in place) else self.root
        for bit in reversed(range(above)):
            index = self.nodes.item(index, sum((at >> bit & 1) << axis for axis, at in enumerate(place)))
        return index

    def around(self, place: Point, height: int) -> Array:
        """The node at `place` and those after it on each axis, in the order of a node's children."""
        places = (tuple(map(int.__add__, place, corner)) for corner in corners(self.dimensions).tolist())
        return np.array([self.node_at(at, height) for at in places], np.uint32)

    @cached_property
    def bounds(self) -> Box | None:
        if not self.root:
            return None
        axes = range(self.dimensions)
        return Box(tuple(self._edge(axis, False) for axis in axes), tuple(self._edge(axis, True) + 1 for axis in axes))

    def _edge(self, axis: int, high: bool) -> int:
        """The lowest or highest coordinate of any cell. There must be one."""
        outer = corners(self.dimensions)[:, axis] == high
        indexes, place = np.array([self.root]), 0
        for height in range(self.height, 0, -1):
            children = self.children(indexes, height)
            reaches = bool(children[:, outer].any())
            indexes = np.unique(children[:, outer == reaches])
            place = 2 * place + (reaches == high)
        overlaid = np.bitwise_or.reduce(occupancy(self.leaves[indexes], self.shifts), keepdims=True)
        within = np.nonzero(unpacked(overlaid, self.shifts))[-1 - axis]
        return self.origin[axis] + (place << self.leaf_shift) + int(within.max() if high else within.min())
