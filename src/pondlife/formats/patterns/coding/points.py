"""Lists of cells in reading order, which is how the formats store them."""

from collections.abc import Iterator

import numpy as np

from pondlife.core.cells.forms import CellGrid, CellList, Cells
from pondlife.system.arrays import Ints

BATCH = 1 << 17


def in_reading_order(cells: CellList) -> CellList:
    """`cells` sorted by z, y and x. A cell that is listed twice is kept once."""
    order = np.lexsort(cells.points.T)
    points = cells.points[order]
    fresh = np.ones(len(points), bool)
    fresh[1:] = (points[1:] != points[:-1]).any(axis=1)
    return CellList(points[fresh], cells.states[order][fresh])


def distinct_cells(points: Ints) -> CellList:
    return in_reading_order(CellList.alive(points))


def batches(pattern: Cells) -> Iterator[CellList]:
    """The cells in reading order, at most `BATCH` at a time, so that a dense world is never listed whole."""
    if isinstance(pattern, CellGrid):
        sites = pattern.grid.ravel()
        for start in range(0, len(sites), BATCH):
            index = np.flatnonzero(sites[start : start + BATCH] != 0) + start
            states = sites[index]
            points = np.empty((len(index), pattern.dimensions), np.int64)
            for axis, side in enumerate(pattern.box.size):
                rest = index // side
                points[:, axis] = index - rest * side + pattern.origin[axis]
                index = rest
            yield CellList(points, states)
    else:
        cells = in_reading_order(pattern.listed())
        for start in range(0, cells.population, BATCH):
            yield CellList(cells.points[start : start + BATCH], cells.states[start : start + BATCH])
