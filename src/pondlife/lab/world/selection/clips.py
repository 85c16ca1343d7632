"""Cells that are out of the world for the moment, in the box that they came with."""

import base64
from typing import NamedTuple, Self

import numpy as np

from pondlife.api.pattern import Pattern
from pondlife.core.cells.symmetry import Matrix, mirror, quarter_turns, turn_point
from pondlife.core.space import Box, Point
from pondlife.lab.world.updates import Preview
from pondlife.viewer.updates import Picture

_PREVIEW_SIDE = 1024
_PREVIEW_POINTS = 4000


class Turn(NamedTuple):
    axis: int
    quarters: int  # 0 flips the axis instead

    def matrix(self, dimensions: int) -> Matrix:
        if self.quarters:
            return quarter_turns(dimensions, self.axis, self.quarters % 4)
        return mirror(dimensions, self.axis)

    def of(self, cells: Pattern) -> Pattern:
        name = "xyz"[self.axis]
        return cells.turned(self.quarters, name) if self.quarters else cells.flipped(name)


class Clip(NamedTuple):
    cells: Pattern  # counted from the box's corner
    size: Point

    @classmethod
    def of(cls, cells: Pattern, box: Box | None = None) -> Self:
        """By default the box is the smallest around the cells, of which there must then be some."""
        box = box or cells.bounds
        assert box is not None
        return cls(cells.moved([-at for at in box.start]), box.size)

    def turned(self, turn: Turn) -> "Clip":
        far = turn_point(tuple(side - 1 for side in self.size), turn.matrix(len(self.size)))
        return Clip(turn.of(self.cells).moved([max(0, -at) for at in far]), tuple(abs(at) + 1 for at in far))

    def preview(self) -> Preview:
        """Small enough for a page to draw at every move of the pointer: a coarser grid, or a sample of the cubes."""
        listed, origin = self.cells.listed(), (0,) * len(self.size)
        if len(self.size) == 3:
            shown = listed.points
            if len(shown) > _PREVIEW_POINTS:
                shown = np.random.default_rng(0).choice(shown, _PREVIEW_POINTS, replace=False)
            picture = Picture(form="points", start=origin, shape=self.size, shrink=1)
            return Preview(picture=picture, data=base64.b64encode(shown.astype("<i4").tobytes()).decode())
        box = self.cells.bounds or Box.at(origin, (1, 1))
        shrink = -(-max(box.size) // _PREVIEW_SIDE)
        shape = tuple(-(-side // shrink) for side in box.size)
        grid = np.zeros(shape[::-1], np.uint8)
        grid[tuple(((listed.points - box.start) // shrink).T[::-1])] = listed.states
        picture = Picture(form="grid", start=box.start, shape=shape, shrink=shrink)
        return Preview(picture=picture, data=base64.b64encode(grid.tobytes()).decode())
