"""One generation's cells, sorted so that it is quick to ask which cells it has."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList, Cells
from pondlife.core.space import Point
from pondlife.system.arrays import Array, Ints

_STATE_BITS = 8


@cache
def _strides(dimensions: int) -> Ints:
    return 1 << _STATE_BITS + 54 // dimensions * np.arange(dimensions)


def furthest(dimensions: int) -> int:
    """How far from the origin cells may lie, and be shifted, before two of them share a key."""
    return int(1 << 54 // dimensions - 2)


def shift_key(shift: Point | Ints) -> int:
    return int(_strides(len(shift)) @ shift)


def shift_keys(shifts: Ints) -> Ints:
    return shifts @ _strides(shifts.shape[1])


def joined(parts: Sequence[CellList]) -> CellList:
    details = [part.details for part in parts if part.details]
    points, states = np.concatenate([part.points for part in parts]), np.concatenate([part.states for part in parts])
    return CellList(points, states, Details.joined(details) if details else None)


class Frame:
    """A cell's key holds its place and state, so that a shift is one addition. Cells given twice are kept once."""

    def __init__(self, cells: Cells) -> None:
        listed = cells.listed()
        keys = shift_keys(listed.points) + listed.states
        if not (keys[1:] > keys[:-1]).all():
            keys, rows = np.unique(keys, return_index=True)
            listed = listed.take(rows)
        self.cells, self.keys = listed, keys

    @classmethod
    def joining(cls, parts: Sequence[CellList]) -> "Frame":
        return cls(joined(parts))

    def __len__(self) -> int:
        return len(self.keys)

    def has(self, keys: Ints) -> Array:
        if not len(self):
            return np.zeros(len(keys), bool)
        return np.asarray(self.keys.take(self.keys.searchsorted(keys), mode="clip") == keys)

    def only(self, chosen: Array) -> CellList:
        return self.cells.take(np.flatnonzero(chosen))

    def matches(self, other: "Frame", shift: Point | None = None) -> bool:
        """Whether `other` is just these cells, shifted, with all that they hold."""
        own, others = self.cells.details, other.cells.details
        alike = np.array_equal(self.keys + (shift_key(shift) if shift else 0), other.keys)
        return alike and (not len(self) or (own and own.key) == (others and others.key))
