"""Birth/survival automata, plainly."""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np

# Written apart from the product's own table, as a check on it.
_NEIGHBOURS = {
    (2, ""): lambda x, y: True,
    (2, "V"): lambda x, y: x == 0 or y == 0,
    (2, "H"): lambda x, y: (x, y) not in [(1, -1), (-1, 1)],
    (3, ""): lambda x, y, z: True,
    (3, "F"): lambda x, y, z: (x, y, z).count(0) == 2,
    (3, "E"): lambda x, y, z: (x, y, z).count(0) == 1,
    (3, "C"): lambda x, y, z: (x, y, z).count(0) == 0,
    (3, "H"): lambda x, y, z: (x, y, z).count(0) == 2 or ((x, y, z).count(0) == 1 and x + y + z == 0),
}


@cache
def offsets(dimensions, letter=""):
    return [at for at in product((-1, 0, 1), repeat=dimensions) if any(at) and _NEIGHBOURS[dimensions, letter](*at)]


def step_grid(grid, birth, survival, wraps, letter=""):
    """One generation of an array indexed [z, y, x]; `wraps` says for x, y[, z] whether the axis is a torus."""
    padded = grid
    for axis, wrap in enumerate(reversed(wraps)):
        widths = [(1, 1) if other == axis else (0, 0) for other in range(grid.ndim)]
        padded = np.pad(padded, widths, "wrap" if wrap else "constant")
    count = sum(
        padded[tuple(slice(1 + step, 1 + step + side) for step, side in zip(offset[::-1], grid.shape, strict=True))]
        for offset in offsets(grid.ndim, letter)
    )
    return np.where(grid, np.isin(count, list(survival)), np.isin(count, list(birth))).astype(np.uint8)


def step_cells(cells, birth, survival, letter=""):
    """One generation of a set of coordinates in unbounded space."""
    moved = [{step: [at + step for at in axis] for step in (-1, 0, 1)} for axis in zip(*cells, strict=True)]
    counts = Counter()
    for offset in offsets(len(moved), letter) if cells else []:
        counts.update(zip(*(axis[step] for axis, step in zip(moved, offset, strict=True)), strict=True))
    return {cell for cell in cells | set(counts) if counts[cell] in (survival if cell in cells else birth)}
