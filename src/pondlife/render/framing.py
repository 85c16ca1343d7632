"""Which box of a world to show. It is all whole numbers, since floats cannot hold the furthest coordinates."""

from pondlife.core.space import UNBOUNDED, Box, Point, Space

_EASING = 5  # a moving frame covers one part in this many of its remaining way at each picture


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
    gaps = (wanted - at for at, wanted in zip(present, goal, strict=True))
    return tuple(wanted - int(gap * (_EASING - 1) / _EASING) for wanted, gap in zip(goal, gaps, strict=True))
