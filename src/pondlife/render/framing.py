"""Which box of a world to show. It is all whole numbers, since floats cannot hold the furthest coordinates."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from pondlife.core.engine import Engine
from pondlife.core.space import TORUS, UNBOUNDED, Box, Point, Space
from pondlife.system.arrays import Bytes

_EASING = 5  # a moving frame covers one part in this many of its remaining way at each picture
_LARGEST_UNEVEN_SHRINK = 8


class Frame(NamedTuple):
    """The cells that one picture shows."""

    box: Box
    slip: tuple[float, ...] = ()  # the part of a cell by which a frame that follows an object lies beyond `box`

    @property
    def wraps(self) -> bool:
        """Whether it goes on across the seams of a torus, as an object does."""
        return bool(self.slip)


def quick_shrink(least: int) -> int:
    """A large shrink goes up to a power of two, at which a tree of cells is drawn in time that follows the output."""
    return least if least <= _LARGEST_UNEVEN_SHRINK else 1 << (least - 1).bit_length()


def kinds_in(engine: Engine, frame: Frame, shrink: int = 1) -> Bytes:
    """As `engine.view`, which is all that a picture asks of a world's cells."""
    box, space = frame.box, engine.space
    if not frame.wraps or TORUS not in space.edges:
        return engine.view(box, shrink)
    laps = [
        range(low // side * side, high, side) if edge == TORUS else (0,)
        for low, high, side, edge in zip(*box, space.size, space.edges, strict=True)
    ]
    kinds = np.zeros([-(-side // shrink) for side in reversed(box.size)], np.uint8)
    for lap in product(*laps):
        moved = Box.at(tuple(low - offset for low, offset in zip(box.start, lap, strict=True)), box.size)
        np.maximum(kinds, engine.view(moved, shrink), out=kinds)
    return kinds


def around(box: Box, size: Point) -> Box:
    """A box of `size` with the same centre as `box`."""
    return Box.at(tuple((low + high - side) // 2 for low, high, side in zip(*box, size, strict=True)), size)


def padded(box: Box, margin: int) -> Box:
    return around(box, tuple(side + 2 * margin for side in box.size))


def union(first: Box, second: Box) -> Box:
    return Box(tuple(map(min, first.start, second.start)), tuple(map(max, first.stop, second.stop)))


def whole_where_finite(box: Box, space: Space) -> Box:
    """`box` along unbounded axes, and the whole world along the others."""
    boxes = [box if edge == UNBOUNDED else space.frame for edge in space.edges]
    return Box(*(tuple(chosen[end][axis] for axis, chosen in enumerate(boxes)) for end in (0, 1)))


class Follower:
    """A frame that stands still while the cells stay inside it, and otherwise glides after them. It never shrinks."""

    def __init__(self, space: Space, bounds: Box | None, smallest_side: int) -> None:
        self._space = space
        self._goal = around(bounds or space.frame, (smallest_side,) * space.dimensions)
        if bounds:
            self._aim_at(bounds)
        self.box = self._goal = whole_where_finite(self._goal, space)

    def follow(self, bounds: Box | None) -> Box:
        """The next picture's box, which holds all of `bounds`."""
        if bounds is None:
            return self.box
        wanted = whole_where_finite(padded(bounds, 1 + max(bounds.size) // 16), self._space)
        if union(wanted, self._goal) != self._goal:
            self._aim_at(bounds)
        size = tuple(map(max, _eased(self.box.size, self._goal.size), bounds.size))
        start = _eased(self.box.start, self._goal.start)
        limits = zip(start, size, *bounds, strict=True)
        self.box = Box.at(tuple(min(max(at, high - side), low) for at, side, low, high in limits), size)
        return self.box

    def _aim_at(self, bounds: Box) -> None:
        roomy = padded(bounds, 2 + max(bounds.size) // 4).size
        self._goal = whole_where_finite(around(bounds, tuple(map(max, roomy, self._goal.size))), self._space)


def _eased(present: Point, goal: Point) -> Point:
    pairs = zip(present, goal, strict=True)
    return tuple(wanted - int(Fraction(wanted - at, _EASING) * (_EASING - 1)) for at, wanted in pairs)
