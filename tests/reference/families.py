"""Generations, History and lookup rules, plainly. `lives` tells from a grid of live cells which will live."""

import base64

import numpy as np

from tests.reference.life import offsets


def shifted(grid, offset, wraps):
    """What each site has at `offset`, which like `wraps` runs x, y[, z]."""
    for axis, (step, wrap) in enumerate(zip(offset[::-1], wraps[::-1], strict=True)):
        widths = [(1, 1) if other == axis else (0, 0) for other in range(grid.ndim)]
        padded = np.pad(grid, widths, "wrap" if wrap else "constant")
        grid = padded.take(range(1 + step, 1 + step + grid.shape[axis]), axis)
    return grid


def counting(birth, survival, letter):
    def lives(alive, wraps):
        count = sum(shifted(alive, offset, wraps) for offset in offsets(alive.ndim, letter))
        return np.where(alive, np.isin(count, list(survival)), np.isin(count, list(birth)))

    return lives


def looking_up(table, letter):
    """`table` is indexed as Golly's help describes a MAP: by the sites in reading order, as binary digits."""

    def lives(alive, wraps):
        index = np.zeros(alive.shape, int)
        for site in sorted([(0, 0), *offsets(2, letter)], key=lambda site: site[::-1]):
            index = 2 * index + shifted(alive, site, wraps)
        return table[index].astype(bool)

    return lives


def map_spelling(table):
    return "MAP" + base64.b64encode(np.packbits(table).tobytes()).decode().rstrip("=")


def step_generations(grid, lives, states, wraps):
    """With two states, this is the two-state rule itself."""
    living = lives((grid == 1).astype(np.uint8), wraps) & (grid <= 1)
    return np.where(living, 1, np.where(grid > 0, (grid.astype(int) + 1) % states, 0)).astype(np.uint8)


def step_history(grid, lives, letter, wraps):
    alive = grid % 2 == 1
    beside_boundary = sum(shifted(grid, offset, wraps) == 6 for offset in offsets(grid.ndim, letter)) > 0
    living = lives(alive.astype(np.uint8), wraps) & ~(alive & beside_boundary)
    following = grid.copy()
    following[living & np.isin(grid, (0, 2))] = 1
    following[living & (grid == 4)] = 3
    following[~living & (grid == 1)] = 2
    following[~living & np.isin(grid, (3, 5))] = 4
    return following
