"""Short stand-ins for results, which can be compared across processes."""

import hashlib

import numpy as np


def of_grid(grid) -> str:
    return hashlib.sha256(np.ascontiguousarray(grid, np.uint8)).hexdigest()


def of_points(points, states=1) -> str:
    """The same for the same cells in any order and at any offset, since peers place a pattern differently."""
    rows = np.column_stack([points, np.broadcast_to(states, len(points))]).astype(np.int64)
    if len(rows):
        rows[:, :-1] -= rows[:, :-1].min(axis=0)
    return hashlib.sha256(rows[np.lexsort(rows.T)]).hexdigest()
