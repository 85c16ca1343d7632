"""Cells without regard to where they lie, in a form that is quick to compare, combine, turn and search.

A cell is one number: from the highest bits down, its z, y and x from the corner of the bounding box, then its state.
Sorted, those are in row-major order, and a shift is one addition. Where a box is too wide for 64 bits they are Python's
own integers, on which NumPy does the same work more slowly.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from operator import add, sub

import numpy as np

from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList, Cells, empty_grid
from pondlife.core.cells.symmetry import Matrix
from pondlife.core.space import Box, Point
from pondlife.system.arrays import Array, Bytes, Ints

_STATE_BITS = 8
_STATE_MASK = (1 << _STATE_BITS) - 1
_WIDE_BITS = 66
_PAIRS_AT_ONCE = 1 << 16


def _bits_for(size: Point) -> int:
    """The bits for each axis. One is spare, so that a shift by less than the size never lands on another cell."""
    bits = 54 // len(size)
    return bits if max(size) < 1 << bits - 1 else _WIDE_BITS


def _packed(point: Sequence[int], bits: int) -> int:
    return sum(at << bits * axis for axis, at in enumerate(point)) << _STATE_BITS


def _pack(columns: Sequence[Array], states: Array, bits: int) -> Array:
    keys = states.astype(object if bits == _WIDE_BITS else np.int64)
    for axis, column in enumerate(columns):
        keys += column.astype(keys.dtype, copy=False) << bits * axis + _STATE_BITS
    return keys


@cache
def _moore(dimensions: int, bits: int) -> Array:
    steps = [_packed(offset, bits) for offset in product((-1, 0, 1), repeat=dimensions)]
    return np.array(steps, object if bits == _WIDE_BITS else np.int64)


class Shape:
    """Immutable. Whatever makes a shape also returns its corner, since the bounding box is always tight."""

    __slots__ = ("_hash", "bits", "details", "keys", "size")

    def __init__(self, keys: Array, size: Point, details: Details | None) -> None:
        self.keys, self.size, self.bits = keys, size, _bits_for(size)
        self.details = details if len(keys) else None
        self._hash = 0

    @classmethod
    def of(cls, cells: Cells) -> "Placed":
        listed = cells.listed()
        return cls._from_columns(list(listed.points.T), listed.states, listed.details)

    @classmethod
    def _from_columns(cls, columns: Sequence[Array], states: Array, details: Details | None) -> "Placed":
        if not len(states):
            origin = (0,) * len(columns)
            return cls(np.empty(0, np.int64), origin, None), origin
        corner = tuple(int(np.minimum.reduce(column)) for column in columns)
        columns = list(map(sub, columns, corner))
        size = tuple(int(np.maximum.reduce(column)) + 1 for column in columns)
        return cls._sorted(_pack(columns, states, _bits_for(size)), size, details), corner

    @classmethod
    def _sorted(cls, keys: Array, size: Point, details: Details | None) -> "Shape":
        if details is None:
            keys.sort()
            return cls(keys, size, None)
        order = keys.argsort()
        return cls(keys[order], size, details.take(order))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def key(self) -> bytes:
        """Equal for equal shapes, and the same on every machine."""
        cells = repr(self.keys.tolist()).encode() if self.bits == _WIDE_BITS else self.keys.astype("<i8").tobytes()
        return cells + self.details.key if self.details else cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and (self.size, len(self)) == (other.size, len(other)) and self.key == other.key

    def __hash__(self) -> int:
        self._hash = self._hash or hash(self.key)
        return self._hash

    def _columns(self, keys: Array) -> list[Array]:
        mask = (1 << self.bits) - 1
        columns = (keys >> self.bits * axis + _STATE_BITS & mask for axis in range(len(self.size)))
        return [column.astype(np.int64, copy=False) for column in columns]

    def _rows(self, keys: Array, corner: Sequence[int]) -> Ints:
        rows = np.empty((len(keys), len(corner)), np.int64)
        for axis, column in enumerate(self._columns(keys)):
            np.add(column, corner[axis], out=rows[:, axis])
        return rows

    def at(self, corner: Point) -> CellList:
        """Its cells in row-major order, as new arrays."""
        return CellList(self._rows(self.keys, corner), (self.keys & _STATE_MASK).astype(np.uint8), self.details)

    @property
    def highest_state(self) -> int:
        return int((self.keys & _STATE_MASK).max(initial=0))

    def within(self, corner: Point, box: Box) -> Array:
        """A mask of the cells that lie in `box`."""
        inside = np.ones(len(self), bool)
        for column, at, low, high in zip(self._columns(self.keys), corner, *box, strict=True):
            inside &= (column >= low - at) & (column < high - at)
        return inside

    def to_grid(self, corner: Point, box: Box) -> Bytes:
        grid, keys = empty_grid(box.size), self.keys
        if box != Box.at(corner, self.size):
            keys = keys[self.within(corner, box)]
        columns = map(add, self._columns(keys), map(sub, corner, box.start))
        grid[tuple(columns)[::-1]] = keys & _STATE_MASK
        return grid

    def turned(self, matrix: Matrix) -> "Placed":
        """Turned about its corner."""
        old = self._columns(self.keys)
        columns = []
        for weights in zip(*matrix, strict=True):
            terms = [
                column if weight == 1 else column * weight
                for weight, column in zip(weights, old, strict=True)
                if weight
            ]
            columns.append(sum(terms[1:], terms[0]))
        return self._from_columns(columns, self.keys & _STATE_MASK, self.details and self.details.turned(matrix))

    def only(self, chosen: Array) -> "Placed":
        """The cells that a mask chooses."""
        keys = self.keys[chosen]
        if len(keys) == len(self):
            return self, (0,) * len(self.size)
        details = self.details and self.details.take(np.flatnonzero(chosen))
        return self._from_columns(self._columns(keys), keys & _STATE_MASK, details)

    def _keys_at(self, offset: Sequence[int], bits: int) -> Array:
        keys = self.keys if bits == self.bits else _pack(self._columns(self.keys), self.keys & _STATE_MASK, bits)
        return keys + _packed(offset, bits) if any(offset) else keys

    def _beside(self, other: "Shape", offset: Point) -> tuple[Array, Array, Point, Point]:
        """The keys of both in the box around both, and its corner and size. `other` has its corner at `offset`."""
        corner = tuple([at if at < 0 else 0 for at in offset])
        size = tuple(map(sub, map(max, self.size, map(add, offset, other.size)), corner))
        bits = _bits_for(size)
        own, others = self._keys_at([-at for at in corner], bits), other._keys_at([*map(sub, offset, corner)], bits)
        return own, others, corner, size

    def under(self, other: "Shape", offset: Point) -> "Placed":
        """The cells of both, which must not be empty. Where both have one, the other's is kept."""
        own, others, corner, size = self._beside(other, offset)
        keys = np.concatenate((own, others))
        sites = keys >> _STATE_BITS
        order = sites.argsort(kind="stable")  # which merges two sorted runs in linear time
        sites = sites[order]
        covered = (sites[:-1] == sites[1:]).nonzero()[0]
        if len(covered):
            order = np.delete(order, covered)
        details = Details.joined([self.details, other.details]).take(order) if self.details and other.details else None
        return Shape(keys[order], size, details), corner

    def shared_with(self, other: "Shape", offset: Point) -> Array:
        """A mask of the cells that `other` has too, in the same state and with the same details."""
        if not len(self) or not len(other):
            return np.zeros(len(self), bool)
        own, others, _, _ = self._beside(other, offset)
        return other._holds(others, own, self.details, None)

    def _holds(self, keys: Array, wanted: Array, details: Details | None, owners: Ints | None) -> Array:
        """Whether each of `wanted` is among its `keys`, and holds what its owner in `details` does."""
        places = keys.searchsorted(wanted)
        held: Array = keys.take(places, mode="clip") == wanted
        if details and self.details:
            held[held] = details.match(
                np.flatnonzero(held) if owners is None else owners[held], self.details, places[held]
            )
        return held

    def copies_of(self, part: "Shape", isolated: bool) -> Ints:
        """Where the corner of each copy of `part` lies. If `isolated`, no other cell may touch it."""
        if not len(part) or max(map(sub, part.size, self.size)) > 0:
            return np.empty((0, len(self.size)), np.int64)
        wanted = part._keys_at((), self.bits)
        shifts = self.keys[(self.keys ^ wanted[0]) & _STATE_MASK == 0] - wanted[0]

        def are_there(shifted: Array, cells: Ints) -> Array:
            return self._holds(self.keys, shifted.ravel(), part.details, np.repeat(cells, shifted.shape[1]))

        def are_empty(shifted: Array, _: Ints) -> Array:
            following = self.keys.take(self.keys.searchsorted(shifted), mode="clip")
            return np.asarray((following ^ shifted) >> _STATE_BITS != 0)

        shifts = _sift(shifts, wanted, are_there)
        if isolated and len(shifts):
            sites = wanted & ~_STATE_MASK
            around = np.setdiff1d(sites[:, None] + _moore(len(self.size), self.bits), sites)
            shifts = _sift(shifts, around, are_empty)
        return self._rows(shifts, (0,) * len(self.size))


Placed = tuple[Shape, Point]


def _sift(shifts: Array, keys: Array, passes: Callable[[Array, Ints], Array]) -> Array:
    """The shifts under which all `keys` pass. It takes more keys at a time as the shifts thin out."""
    start = 0
    while start < len(keys) and len(shifts):
        chosen = np.arange(start, min(len(keys), start + 1 + _PAIRS_AT_ONCE // len(shifts)))
        shifts = shifts[passes(keys[chosen, None] + shifts, chosen).reshape(len(chosen), -1).all(axis=0)]
        start += len(chosen)
    return shifts
