"""Where cells live: boxes, sizes and what happens at each axis's edges. Coordinates run x, y, z."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from pondlife.core.surfaces import Surface, across_seam, surface_named

TORUS, BOUNDED, UNBOUNDED = "torus", "bounded", "unbounded"

#: No side is longer, and no cell is placed further from the origin. Cells may then travel as far again.
COORDINATE_LIMIT = 1 << 60
#: The same for cells in a tree, which only hashing can step.
TREE_REACH = 1 << 340
#: The most steps that such cells may take. It is less than TREE_REACH, so they too travel at most as far again.
MOST_HASHED_STEPS = 10**100

Point = tuple[int, ...]


def times(size: Point) -> str:
    """A size for people: "160 × 160"."""
    return " × ".join(map(str, size))


class Box(NamedTuple):
    """The cells from `start` up to but not including `stop`, as in a slice."""

    start: Point
    stop: Point

    @classmethod
    def at(cls, start: Point, size: Point) -> "Box":
        return cls(start, tuple(low + side for low, side in zip(start, size, strict=True)))

    @property
    def size(self) -> Point:
        return tuple(high - low for low, high in zip(self.start, self.stop, strict=True))

    @property
    def volume(self) -> int:
        return math.prod(self.size)

    def overlap(self, other: "Box") -> "Box | None":
        box = Box(tuple(map(max, self.start, other.start)), tuple(map(min, self.stop, other.stop)))
        return box if min(box.size) > 0 else None

    def slices(self, origin: Point) -> tuple[slice, ...]:
        """This box as an index into a [y, x] or [z, y, x] array whose first cell is at `origin`."""
        return tuple(slice(low - at, high - at) for low, high, at in zip(*self, origin, strict=True))[::-1]


@dataclass(frozen=True)
class Space:
    """A size and one topology per axis. A finite axis runs from 0 to its side.

    Along an unbounded axis the side only frames the opening: soups fill it and patterns are centred in it.
    """

    size: Point
    edges: tuple[str, ...]

    @property
    def dimensions(self) -> int:
        return len(self.size)

    @property
    def finite(self) -> bool:
        return UNBOUNDED not in self.edges

    @property
    def surface(self) -> Surface | None:
        """How the edges are joined, if that takes a twist or a shift."""
        return surface_named(self.edges[0])

    @property
    def topology(self) -> str | tuple[str, ...]:
        """One word if all axes agree, otherwise one per axis."""
        return self.edges[0] if len(set(self.edges)) == 1 else self.edges

    @property
    def frame(self) -> Box:
        return Box((0,) * self.dimensions, self.size)

    @property
    def extent(self) -> Box:
        """Every place where a cell may be put."""
        return self._within(COORDINATE_LIMIT)

    @property
    def reach(self) -> Box:
        """Every place to which a cell may travel."""
        return self._within(2 * COORDINATE_LIMIT)

    def _within(self, limit: int) -> Box:
        pairs = zip(self.size, self.edges, strict=True)
        spans = [(-limit, limit) if edge == UNBOUNDED else (0, side) for side, edge in pairs]
        return Box(tuple(low for low, _ in spans), tuple(high for _, high in spans))

    def holds(self, box: Box, limit: int = COORDINATE_LIMIT) -> bool:
        return self._within(limit).overlap(box) == box

    def centred(self, size: Point) -> Box:
        """A box of `size` in the middle of the frame."""
        return Box.at(tuple((side - inner) // 2 for side, inner in zip(self.size, size, strict=True)), size)

    def neighbour(self, position: Point, offset: Point) -> Point | None:
        """The site at `offset` from `position`, across any seam; None beyond a bounded edge."""
        if surface := self.surface:
            (x, y), (width, height) = (at + step for at, step in zip(position, offset, strict=True)), self.size
            return across_seam(x, y, width, height, *surface)
        site = []
        for at, step, side, edge in zip(position, offset, self.size, self.edges, strict=True):
            if edge == BOUNDED and not 0 <= at + step < side:
                return None
            site.append((at + step) % side if edge == TORUS else at + step)
        return tuple(site)

    def __str__(self) -> str:
        if self.topology == UNBOUNDED:
            return UNBOUNDED
        sides = ("∞" if edge == UNBOUNDED else str(side) for side, edge in zip(self.size, self.edges, strict=True))
        return f"{' × '.join(sides)} {'/'.join(dict.fromkeys(edge for edge in self.edges if edge != UNBOUNDED))}"
