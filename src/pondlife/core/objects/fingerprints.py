"""Hashes of many groups of cells at once, which ignore where a group lies and the order of its cells."""

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.streams import mix
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Array, Bytes, Ints, Words

_NO_COUNTS, _NO_RECORDS = np.empty(0, np.int64), np.empty((0, 0), np.int32)
_FAR = 1 << 62


def fingerprints(cells: CellList, groups: Ints, count: int) -> tuple[Words, Ints]:
    """The hash and the corner of each of `count` groups. Codes depend on these hashes, so they never change."""
    hashes, corners, details = np.zeros(count, np.uint64), np.empty((count, cells.dimensions), np.int64), cells.details
    counts, records = (details.counts, np.ascontiguousarray(details.records)) if details else (_NO_COUNTS, _NO_RECORDS)
    _hash(np.ascontiguousarray(cells.points), cells.states, counts, records, groups, hashes, corners)
    return hashes, corners


@kernel
def _hash(
    points: Ints, states: Bytes, counts: Ints, records: Array, groups: Ints, hashes: Words, corners: Ints
) -> None:
    corners[:] = _FAR
    for cell in range(len(points)):
        for axis in range(points.shape[1]):
            corners[groups[cell], axis] = min(corners[groups[cell], axis], points[cell, axis])
    row = 0
    for cell in range(len(points)):
        own = mix(np.uint64(states[cell]))
        for axis in range(points.shape[1]):
            own = mix(own ^ np.uint64(points[cell, axis] - corners[groups[cell], axis]))
        for _ in range(counts[cell] if len(counts) else 0):
            for field in range(records.shape[1]):
                own = mix(own ^ np.uint64(np.int64(records[row, field])))
            row += 1
        hashes[groups[cell]] += own
