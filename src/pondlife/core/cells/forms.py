"""Cells at fixed coordinates, outside any world: as a grid where they are dense, as points where they are sparse."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pondlife.core.automaton import Automaton
from pondlife.core.cells.details import DetailLayout, Details
from pondlife.core.space import COORDINATE_LIMIT, TREE_REACH, Box, Point, times
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.memory import reserving

#: By dimensions, the powers of two that the sides of a block are. Backends and replays pass cells on in such blocks.
BLOCK_SHIFTS: dict[int, Point] = {2: (6, 6), 3: (6, 3, 3)}


class Cells(ABC):
    """An immutable set of non-empty cells. Every form answers every question."""

    __slots__ = ()

    details: Details | None  # in the order of `listed`
    is_tree = False  # which can be asked without importing CellTree, as small patterns never need to

    @property
    def furthest(self) -> int:
        """How far from the origin an opening of this form may lie."""
        return TREE_REACH if self.is_tree else COORDINATE_LIMIT

    @property
    @abstractmethod
    def dimensions(self) -> int: ...

    @property
    @abstractmethod
    def bounds(self) -> Box | None:
        """The smallest box around the cells; None if there are none."""

    @property
    @abstractmethod
    def population(self) -> int: ...

    @property
    @abstractmethod
    def highest_state(self) -> int: ...

    @abstractmethod
    def listed(self) -> "CellList":
        """The same cells as points."""

    @abstractmethod
    def to_grid(self, box: Box) -> Bytes:
        """The states inside `box` as a new [y, x] or [z, y, x] array."""

    @abstractmethod
    def moved(self, offset: Point) -> "Cells": ...

    def cropped(self, box: Box) -> "Cells":
        """The cells inside `box`."""
        cells = self.listed()
        inside = np.ones(cells.population, bool)
        for column, low, high in zip(cells.points.T, *box, strict=True):
            inside &= (column >= low) & (column < high)
        return cells.take(np.flatnonzero(inside))

    def flattened(self) -> "Cells":
        """The same cells in a form that holds each of them, or a refusal if that would not fit in memory."""
        return self

    def carried(self, old: Automaton, new: Automaton) -> "Cells":
        """These cells of `old` after a change of settings that makes it `new`, which may have other states."""
        if old.legend == new.legend:
            return self
        becomes = old.palette.carried_into(new.palette)
        if isinstance(self, CellGrid):
            return CellGrid(becomes[self.grid], self.origin)
        cells = self.listed()
        states = becomes[cells.states]
        return CellList(cells.points[states > 0], states[states > 0])

    def suited_to(self, automaton: Automaton) -> "Cells":
        """The same cells in its states, if they know themselves to be of that automaton under other settings."""
        return self

    def readable_by(self, layout: DetailLayout | None) -> "Cells":
        """The same cells, without any details that are another automaton's."""
        return self if not self.details or self.details.layout is layout else replace(self.listed(), details=None)


def empty_grid(size: Point) -> Bytes:
    """Zeros for a box of `size`, or a refusal if they would not fit in memory."""
    with reserving(Box.at((0,) * len(size), size).volume, f"An array of {times(size)} cells"):
        return np.zeros(size[::-1], np.uint8)


@dataclass(frozen=True, eq=False)
class CellGrid(Cells):
    grid: Bytes  # [y, x] or [z, y, x]; 0 where empty
    origin: Point  # where the grid's first cell lies
    details = None

    @classmethod
    def drawn(cls, picture: str, alphabet: str = ".O") -> "CellGrid":
        """A 2D pattern from rows of text separated by white space; a character's place in `alphabet` is its state."""
        rows = picture.split()
        width = max(map(len, rows))
        states = [[alphabet.index(character) for character in row.ljust(width, alphabet[0])] for row in rows]
        return cls(np.array(states, np.uint8), (0, 0))

    @property
    def dimensions(self) -> int:
        return self.grid.ndim

    @property
    def box(self) -> Box:
        return Box.at(self.origin, self.grid.shape[::-1])

    @cached_property
    def bounds(self) -> Box | None:
        start, stop = [], []
        for axis, at in zip(reversed(range(self.grid.ndim)), self.origin, strict=True):
            others = tuple(other for other in range(self.grid.ndim) if other != axis)
            occupied = np.flatnonzero(self.grid.max(axis=others, initial=0))
            if not len(occupied):
                return None
            start.append(at + int(occupied[0]))
            stop.append(at + int(occupied[-1]) + 1)
        return Box(tuple(start), tuple(stop))

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.grid))

    @property
    def highest_state(self) -> int:
        return int(self.grid.max(initial=0))

    def listed(self) -> "CellList":
        with reserving(self.population * 24 * self.dimensions, f"A list of {self.population:,} cells"):
            where = np.nonzero(self.grid)
            return CellList(np.stack(where[::-1], axis=1) + np.array(self.origin), self.grid[where])

    def to_grid(self, box: Box) -> Bytes:
        grid = empty_grid(box.size)
        if shared := box.overlap(self.box):
            grid[shared.slices(box.start)] = self.grid[shared.slices(self.origin)]
        return grid

    def cropped(self, box: Box) -> "CellGrid":
        shared = box.overlap(self.box) or Box(self.origin, self.origin)
        return CellGrid(self.grid[shared.slices(self.origin)], shared.start)

    def moved(self, offset: Point) -> "CellGrid":
        return CellGrid(self.grid, tuple(at + step for at, step in zip(self.origin, offset, strict=True)))


@dataclass(frozen=True, eq=False)
class CellList(Cells):
    points: Ints  # (cells, dimensions), each row x, y[, z]; no row twice, in any order
    states: Bytes  # (cells,), none of them 0
    details: Details | None = None

    @classmethod
    def alive(cls, points: object) -> "CellList":
        """A two-state pattern from the coordinates of its live cells."""
        rows = np.ascontiguousarray(points, np.int64)
        return cls(rows, np.ones(len(rows), np.uint8))

    @property
    def dimensions(self) -> int:
        return int(self.points.shape[1])

    @cached_property
    def bounds(self) -> Box | None:
        return bounding_box(self.points)

    @property
    def population(self) -> int:
        return len(self.points)

    @property
    def highest_state(self) -> int:
        return int(self.states.max(initial=0))

    def listed(self) -> "CellList":
        return self

    def to_grid(self, box: Box) -> Bytes:
        grid = empty_grid(box.size)
        inside = ((self.points >= box.start) & (self.points < box.stop)).all(axis=1)
        grid[tuple((self.points[inside] - box.start).T[::-1])] = self.states[inside]
        return grid

    def moved(self, offset: Point) -> "CellList":
        return CellList(self.points + np.array(offset), self.states, self.details)

    def take(self, chosen: Ints) -> "CellList":
        """The cells with these indexes."""
        return CellList(self.points[chosen], self.states[chosen], self.details and self.details.take(chosen))


def bounding_box(points: Ints) -> Box | None:
    """The smallest box around rows of coordinates; None if there are none."""
    if not len(points):
        return None
    return Box(tuple(int(axis.min()) for axis in points.T), tuple(int(axis.max()) + 1 for axis in points.T))
