"""A window on a tree as an array, at any zoom. Where cells share an element, the lowest state shows."""

from itertools import product

import numpy as np

from pondlife.core.cells.forms import empty_grid
from pondlife.core.cells.trees.leaves import halved, unpacked
from pondlife.core.cells.trees.levels import corners, distinct_rows
from pondlife.core.cells.trees.nodes import Nodes
from pondlife.core.space import Box
from pondlife.system.arrays import Bytes


def drawn(tree: Nodes, box: Box, shrink: int) -> Bytes:
    grid = empty_grid(tuple(-(-side // shrink) for side in box.size))
    if not tree.root or not box.overlap(tree.box):
        return grid
    levels, sides = tree.levels(), corners(tree.dimensions)
    cells = unpacked(levels.leaves, tree.shifts)
    children, ranks = list(levels.children), []
    for _ in range(tree.leaf_shift):
        cells = halved(cells)
        children.insert(0, np.arange(len(cells)).reshape(-1, len(sides)))
    ranks = [-cells.ravel()]
    for rows in children:
        ranks.append(ranks[-1][rows].max(axis=1))
    items = np.array([[1, *[0] * tree.dimensions]])
    columns = [np.array([at - low], object) for at, low in zip(tree.origin, box.start, strict=True)]
    for shift in range(len(children), -1, -1):
        first, last, whole = [], [], np.ones(len(items), bool)
        rank = ranks[shift][items[:, 0]]
        alive = rank > 0
        for axis, (starts, length) in enumerate(zip(columns, box.size, strict=True)):
            ends, chosen = starts + ((1 << shift) - 1), items[:, 1 + axis]
            low, high = (np.clip(it, 0, length - 1) // shrink for it in (starts, ends))
            inside = (starts >= 0) & (ends < length) & (low == high)
            columns[axis] = np.where(inside, low * shrink, starts)
            alive &= ((ends >= 0) & (starts < length))[chosen]
            whole &= inside[chosen]
            first.append(low.astype(np.int64)[chosen])
            last.append(high.astype(np.int64)[chosen])
        np.maximum.at(grid, tuple(at[whole & alive] for at in first[::-1]), rank[whole & alive])
        alive &= ~whole
        if 1 << shift <= shrink:
            alive &= np.any([grid[at] < rank for at in product(*zip(first[::-1], last[::-1], strict=True))], axis=0)
        items = items[alive]
        if not len(items):
            break
        below = [children[shift - 1][items[:, 0]].ravel()]
        for axis, starts in enumerate(columns):
            used, chosen = np.unique(items[:, 1 + axis], return_inverse=True)
            columns[axis], halves = np.unique(
                starts[used, None] + np.array([0, 1 << shift - 1], object), return_inverse=True
            )
            below.append(halves[chosen][:, sides[:, axis]].ravel())
        items = np.stack(below, axis=1).astype(np.int64)[below[0] > 0]
        if 1 << shift <= shrink:
            items = distinct_rows(items)[0]
    return np.negative(grid, out=grid)
