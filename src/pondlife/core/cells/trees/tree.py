"""The third form of cells."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from pondlife.core.automaton import Automaton
from pondlife.core.cells.forms import BLOCK_SHIFTS, CellGrid, CellList, Cells
from pondlife.core.cells.trees import framing, leaves
from pondlife.core.cells.trees.drawing import drawn
from pondlife.core.cells.trees.levels import (
    Levels,
    built_over,
    distinct_rows,
    interned,
    occurrences,
    reachable,
    shared,
    spread,
    weighted_sum,
)
from pondlife.core.cells.trees.nodes import Nodes
from pondlife.core.space import COORDINATE_LIMIT, Box, Point
from pondlife.system.arrays import Array, Bytes, Ints, Words
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

_BYTES_PER_POINT = 25
_BLOCKS_AT_ONCE = 1 << 11


class CellTree(Nodes, Cells):
    """Questions cost in proportion to the distinct nodes, or to the answer, and never to the cells."""

    details = None
    is_tree = True

    # Making one

    @classmethod
    def from_levels(cls, levels: Levels, leaf_shift: int, origin: Point) -> "CellTree":
        """Its rows may be repeated, empty or unused, but its indexes must be in range."""
        return cls._of_distinct(shared(levels), leaf_shift, origin)

    @classmethod
    def _of_distinct(cls, levels: Levels, leaf_shift: int, origin: Point) -> "CellTree":
        tree = cls.stacked(levels, leaf_shift, origin)
        vars(tree)["_levels"] = levels
        return tree

    @classmethod
    def from_blocks(cls, places: Ints, words: Words, leaf_shift: int) -> "CellTree":
        """From blocks as `blocks` gives them, in any order. The root is centred on the origin."""
        sides = BLOCK_SHIFTS[places.shape[1]]
        counts = [1 << shift - leaf_shift for shift in sides]
        with reserving(2 * words.nbytes + 100 * len(words) * math.prod(counts), "A tree of these cells"):
            distinct, indexes = interned(leaves.divided(words, sides, (leaf_shift,) * len(sides)))
            blocks, within = np.divmod(occupied := np.flatnonzero(indexes), math.prod(counts))
            offsets = np.indices(counts[::-1]).reshape(len(counts), -1)[::-1].T
            return cls._over(places[blocks] * counts + offsets[within], distinct, indexes[occupied], leaf_shift)

    @classmethod
    def from_cells(cls, cells: Cells, leaf_shift: int, planes: int) -> "CellTree":
        if isinstance(cells, CellTree):
            return cells.with_leaves(leaf_shift, planes)
        if isinstance(cells, CellGrid) and cells.grid.size:
            places, words = _leaves_of_grid(cells, leaf_shift, planes)
        else:
            places, words = _leaves_of_list(cells.listed(), leaf_shift, planes)
        distinct, indexes = interned(words)
        return cls._over(places[indexes > 0], distinct, indexes[indexes > 0], leaf_shift)

    @classmethod
    def _over(cls, places: Ints, words: Words, indexes: Array, leaf_shift: int) -> "CellTree":
        height = 1 + max(int(places.max(initial=0)), ~int(places.min(initial=0))).bit_length()
        origin = (-1 << leaf_shift + height - 1,) * places.shape[1]
        children = built_over(places, indexes, height)
        return cls._of_distinct(reachable(words, children, len(children[-1]) - 1, 1 << len(origin)), leaf_shift, origin)

    # What it holds

    def __repr__(self) -> str:
        return f"<Tree of {self.population:,} cells>"

    @cached_property
    def _leaf_counts(self) -> Array:
        return occurrences(self.levels())

    @cached_property
    def population(self) -> int:
        return weighted_sum(self._leaf_counts, leaves.cell_counts(leaves.occupancy(self.levels().leaves, self.shifts)))

    @cached_property
    def _state_counts(self) -> dict[int, int]:
        masks = leaves.state_masks(self.levels().leaves, self.shifts)
        return {
            state: weighted_sum(self._leaf_counts[chosen], leaves.cell_counts(mask))
            for state, (chosen, mask) in masks.items()
        }

    def state_counts(self, states: int) -> list[int]:
        """How many cells have each of so many `states`, from 1 up."""
        return [self._state_counts.get(state, 0) for state in range(1, states)]

    @property
    def highest_state(self) -> int:
        return max(self._state_counts, default=0)

    def to_grid(self, box: Box, shrink: int = 1) -> Bytes:
        """With `shrink`, an element stands for a cube of that side, and has the lowest state of any cell in it.

        A power of two is many times quicker than any other shrink.
        """
        return drawn(self, box, shrink)

    def listed(self) -> CellList:
        """In row-major order."""
        self._check_reach()
        with reserving(self.population * 32 * self.dimensions, f"A list of {self.population:,} cells"):
            levels = self.levels()
            places, indexes = spread(levels, tuple(at >> self.leaf_shift for at in self.origin))
            states = leaves.unpacked(levels.leaves, self.shifts)
            owners, *within = np.nonzero(states)
            counts = np.bincount(owners, minlength=len(states))
            lengths = counts[indexes]
            chosen = np.repeat(counts.cumsum()[indexes] - lengths.cumsum(), lengths) + np.arange(self.population)
            offsets = np.stack(within[::-1], axis=1) + [at % (1 << self.leaf_shift) for at in self.origin]
            points = np.repeat(places << self.leaf_shift, lengths, axis=0) + offsets[chosen]
            order = np.lexsort(points.T)
            return CellList(points[order], states[owners, *within][chosen[order]])

    def flattened(self) -> Cells:
        """As a grid or as a list, whichever is smaller."""
        self._check_reach()
        if (box := self.bounds) and box.volume < _BYTES_PER_POINT * self.population:
            return CellGrid(self.to_grid(box), box.start)
        return self.listed()

    def lies_within(self, distance: int) -> bool:
        """Whether on each axis every cell lies from `-distance` up to but not including `distance`."""
        return not self.bounds or (min(self.bounds.start) >= -distance and max(self.bounds.stop) <= distance)

    def _check_reach(self) -> None:
        if not self.lies_within(2 * COORDINATE_LIMIT):
            raise PondlifeError(
                "There are cells more than 2⁶¹ from the origin, beyond what a list of coordinates holds."
            )

    # As blocks

    @cached_property
    def _on_blocks(self) -> "CellTree":
        """The same cells under a root that is made of whole blocks."""
        shift = max(BLOCK_SHIFTS[self.dimensions])
        if self.leaf_shift + self.height >= shift and not any(at % (1 << shift) for at in self.origin):
            return self
        origin = tuple(at >> shift << shift for at in self.origin)
        return self.reframed(origin, max(self.height, shift - self.leaf_shift) + 1)

    @cached_property
    def block_count(self) -> int:
        """How many `blocks` there are."""
        tree, sides = self._on_blocks, BLOCK_SHIFTS[self.dimensions]
        levels, height = tree.levels(), max(sides) - self.leaf_shift
        occupied = np.arange(len(levels.leaves))[:, None] > 0
        for shift, rows in enumerate(levels.children[:height], self.leaf_shift):
            parts = occupied[rows].reshape(len(rows), *(2,) * self.dimensions, -1)
            within = tuple(self.dimensions - axis for axis, side in enumerate(sides) if shift < side)
            occupied = parts.any(axis=within).reshape(len(rows), -1)
        return weighted_sum(occurrences(levels, height), occupied.sum(axis=1))

    def blocks(self, planes: int) -> tuple[Ints, Words]:
        """The blocks that hold cells, in row-major order: their places, and so many `planes` of 64 words for each."""
        self._check_reach()
        with reserving(self.block_count * 512 * planes, f"A pattern of {self.population:,} cells"):
            places, batches = self.block_batches(planes)
            words = np.empty((len(places), 64 * planes), np.uint64)
            for start, batch in zip(range(0, len(places), _BLOCKS_AT_ONCE), batches, strict=True):
                words[start : start + len(batch)] = batch
        return places, words

    def block_batches(self, planes: int) -> tuple[Ints, Iterator[Words]]:
        """As `blocks`, with the words a few at a time."""
        self._check_reach()
        tree, sides = self._on_blocks, BLOCK_SHIFTS[self.dimensions]
        steps = np.array(sides) - self.leaf_shift
        size = 4 * (self.block_count << int(steps.sum())) + 100 * int(tree._leaf_counts.sum())
        with reserving(size, f"A pattern of {self.population:,} cells"):
            places, indexes = spread(tree.levels(), tuple(at >> self.leaf_shift for at in tree.origin))
            blocks, owners = distinct_rows(places >> steps)
            parts = np.zeros((len(blocks), 1 << steps.sum()), np.uint32)
            parts[owners, (places & (1 << steps) - 1) @ (1 << steps.cumsum() - steps)] = indexes
            order = np.lexsort(blocks.T)
        words = np.ascontiguousarray(leaves.with_planes(tree.levels().leaves, self.shifts, planes))
        chosen = (order[start : start + _BLOCKS_AT_ONCE] for start in range(0, len(order), _BLOCKS_AT_ONCE))
        return blocks[order], (leaves.joined(words, parts[batch], self.shifts, sides) for batch in chosen)

    # Other trees

    def moved(self, offset: Point) -> "CellTree":
        tree = replace(self, origin=tuple(at + step for at, step in zip(self.origin, offset, strict=True)))
        vars(tree).update({name: vars(self)[name] for name in vars(self).keys() & _PLACELESS})
        return tree

    def compact(self) -> "CellTree":
        """The same tree, sharing no memory with a backend."""
        return CellTree._of_distinct(self.levels(), self.leaf_shift, self.origin)

    def tightened(self) -> "CellTree":
        """The same nodes under a root that is less than four times as wide as the cells, if it can be that small."""
        if self.bounds is None:
            return self._emptied()
        levels, origin = framing.covering(self, self.bounds)
        return CellTree._of_distinct(levels, self.leaf_shift, origin)

    def _emptied(self) -> "CellTree":
        return CellTree.from_cells(CellList.alive(np.empty((0, self.dimensions))), self.leaf_shift, self.planes)

    def reframed(self, origin: Point, height: int) -> "CellTree":
        """Those of its cells that a root of `height` at `origin` covers."""
        if (origin, height) == (self.origin, self.height):
            return self
        return CellTree.from_levels(framing.reframed(self, origin, height), self.leaf_shift, origin)

    def centred_on(self, middle: Point) -> "CellTree":
        """The same cells under the least root whose high child starts at `middle`."""
        start, stop = self.bounds or (middle, middle)
        reach = max(max(at - low, high - at) for low, high, at in zip(start, stop, middle, strict=True))
        half = max(self.leaf_shift, (reach - 1).bit_length())
        return self.reframed(tuple(at - (1 << half) for at in middle), half + 1 - self.leaf_shift)

    def with_leaves(self, leaf_shift: int, planes: int) -> "CellTree":
        """The same cells in leaves of another size. Its states must fit the `planes`."""
        if (leaf_shift, planes) == (self.leaf_shift, self.planes):
            return self
        words, children = self.levels()
        levels = Levels(leaves.with_planes(words, self.shifts, planes), children)
        return CellTree.from_levels(framing.with_leaf_shift(levels, self.shifts, leaf_shift), leaf_shift, self.origin)

    def cropped(self, box: Box) -> "CellTree":
        """The cells inside `box`."""
        if (inside := box.overlap(self.box)) is None:
            return self._emptied()
        levels, origin = framing.cropped(self, inside)
        return CellTree.from_levels(levels, self.leaf_shift, origin)

    def recoloured(self, becomes: Bytes, planes: int) -> "CellTree":
        """With each state replaced by its entry in `becomes`."""
        words, children = self.levels()
        levels = Levels(leaves.recoloured(words, self.shifts, becomes, planes), children)
        return CellTree.from_levels(levels, self.leaf_shift, self.origin)

    def carried(self, old: Automaton, new: Automaton) -> "CellTree":
        if old.legend == new.legend:
            return self
        return self.recoloured(old.palette.carried_into(new.palette), (new.states - 1).bit_length())


_PLACELESS = {"_levels", "_leaf_counts", "_state_counts", "population"}


def _leaves_of_grid(cells: CellGrid, shift: int, planes: int) -> tuple[Ints, Words]:
    first = [at >> shift for at in cells.origin]
    counts = [(high - 1 >> shift) + 1 - low for low, high in zip(first, cells.box.stop, strict=True)]
    grid = cells.to_grid(Box.at(tuple(at << shift for at in first), tuple(count << shift for count in counts)))
    parts = grid.reshape([side for count in counts[::-1] for side in (count, 1 << shift)])
    parts = parts.transpose(*range(0, parts.ndim, 2), *range(1, parts.ndim, 2))
    places = np.indices(counts[::-1]).reshape(len(counts), -1)[::-1].T + first
    return places, leaves.packed(parts.reshape(len(places), -1), planes)


def _leaves_of_list(cells: CellList, shift: int, planes: int) -> tuple[Ints, Words]:
    places, owners = distinct_rows(cells.points >> shift)
    size = leaves.words_in((shift,) * cells.dimensions)
    bits = (cells.points & (1 << shift) - 1) @ (1 << shift * np.arange(cells.dimensions))
    with reserving(32 * planes * size * len(places), "A tree of these cells"):
        words = np.zeros((len(places), planes * size), np.uint64)
    for plane in range(planes):
        marks = (cells.states >> plane & 1).astype(np.uint64) << (bits & 63).astype(np.uint64)
        np.add.at(words.reshape(-1), (owners * planes + plane) * size + (bits >> 6), marks)
    return places, words
