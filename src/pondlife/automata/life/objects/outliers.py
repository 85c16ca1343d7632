"""Sets an explosion aside in blocks of 4³ sites, far sooner than it could be cell by cell."""

import numpy as np

from pondlife.automata.life.tiled.field import Field
from pondlife.core.objects.clusters import clusters
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Bytes, Ints

_BLOCK = 4
_MOST_BLOCKS = 200


def outliers(field: Field) -> Ints:
    """The cells of a 3D field that stand clear of every large mass, in row-major order."""
    cells = field.points()
    if box := field.bounds:
        marks = field.grid(box, _BLOCK)
        occupied = np.flatnonzero(marks.view(bool))
        groups = clusters(2 * np.stack(np.unravel_index(occupied, marks.shape)[::-1], axis=1))
        marks.flat[occupied[np.bincount(groups)[groups] > _MOST_BLOCKS]] = 0
        cells = cells[: _keep_marked(cells, box.start, marks)]
    return cells


@kernel
def _keep_marked(points: Ints, origin: tuple[int, ...], marks: Bytes) -> int:
    """Move to the front the points whose block is marked in a grid that starts at `origin`, and count them."""
    kept = 0
    for index in range(len(points)):
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        if marks[(z - origin[2]) // _BLOCK, (y - origin[1]) // _BLOCK, (x - origin[0]) // _BLOCK]:
            points[kept, 0], points[kept, 1], points[kept, 2] = x, y, z
            kept += 1
    return kept
