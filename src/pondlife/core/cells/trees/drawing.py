"""A window on a tree as an array, at any zoom. Where cells share an element, the lowest state shows.

States are negated on the way, so that the one to show is simply the highest byte. That byte is a node's rank.
"""

from itertools import product

import numpy as np

from pondlife.core.cells.forms import empty_grid
from pondlife.core.cells.trees.framing import covering, cropped
from pondlife.core.cells.trees.leaves import halved, packed, state_masks, unpacked
from pondlife.core.cells.trees.levels import Levels, corners, distinct_rows, reachable, renumbered
from pondlife.core.cells.trees.nodes import Nodes
from pondlife.core.space import Box, Point, times
from pondlife.system.arrays import Array, Bytes, Ints, Words
from pondlife.system.memory import reserving

_WORKING_COPIES = 4


def drawn(tree: Nodes, box: Box, shrink: int) -> Bytes:
    size = tuple(-(-side // shrink) for side in box.size)
    grid = empty_grid(size)
    if not tree.root or not (inside := box.overlap(tree.box)):
        return grid
    with reserving(6 * grid.size, f"An array of {times(size)} cells"):
        if shrink & shrink - 1:
            _draw_uneven(*covering(tree, inside), tree.shifts, box, shrink, grid)
        else:
            # The last elements may stand for cubes that reach past the box.
            whole = Box.at(box.start, tuple(side * shrink for side in size))
            if whole != box and tree.bounds and tree.bounds.overlap(whole) != tree.bounds.overlap(box):
                levels, origin = cropped(tree, inside)
                tree = Nodes.stacked(levels, tree.leaf_shift, origin)
            _draw_even(tree, box, shrink.bit_length() - 1, grid)
    return np.negative(grid, out=grid)


# With a shrink that is a power of two, the elements' borders cross every node of their size at the same offset. So
# each distinct node is drawn once, as a patch, and the patches are laid side by side, overlapping by one element.


def _draw_even(tree: Nodes, box: Box, zoom: int, grid: Bytes) -> None:
    height = max(0, zoom - tree.leaf_shift)
    shift = tree.leaf_shift + height
    inside = box.overlap(tree.box)
    if inside is None:
        return
    start, stop = (tuple(map(int.__sub__, corner, tree.origin)) for corner in inside)
    indexes = _nodes_in(tree, start, stop, height)
    lead = tuple((at - low) % (1 << zoom) for at, low in zip(tree.origin, box.start, strict=True))
    used, indexes = renumbered(indexes, len(tree.nodes if height else tree.leaves))
    if zoom < tree.leaf_shift:
        patches = _pooled(tree.leaves[used], tree.shifts, lead, zoom)
    else:
        patches = _parted(tree, used, height, tuple((1 << zoom) - at for at in lead))
    first = [
        at + (low >> shift << shift) - edge >> zoom for at, low, edge in zip(tree.origin, start, box.start, strict=True)
    ]
    step, dimensions = 1 << shift - zoom, tree.dimensions
    canvas = np.zeros([length for count in indexes.shape for length in (count + 1, step)], np.uint8)
    for spills in product(*(range(1 + bool(at)) for at in lead[::-1])):
        part = patches[:, *(slice(step, step + 1) if spill else slice(step) for spill in spills)]
        spans = zip(spills, indexes.shape, part.shape[1:], strict=True)
        target = canvas[tuple(it for at, count, side in spans for it in (slice(at, at + count), slice(side)))]
        laid = np.ascontiguousarray(part).take(indexes, axis=0)
        np.maximum(target, laid.transpose(np.arange(2 * dimensions).reshape(2, -1).T.ravel()), out=target)
    canvas = canvas.reshape([(count + 1) * step for count in indexes.shape])
    if shared := Box.at(tuple(first), canvas.shape[::-1]).overlap(Box((0,) * dimensions, grid.shape[::-1])):
        grid[shared.slices((0,) * dimensions)] = canvas[shared.slices(tuple(first))]


def _nodes_in(tree: Nodes, start: Point, stop: Point, height: int) -> Array:
    """The nodes of `height` from `start` to `stop`, which count from the origin, as [y, x] or [z, y, x]."""
    dimensions = tree.dimensions
    indexes = np.full((1,) * dimensions, tree.root, np.uint32)
    for above in range(tree.height, height, -1):
        shift, children = tree.leaf_shift + above - 1, tree.children(indexes, above)
        indexes = np.empty([2 * count for count in indexes.shape], np.uint32)
        for child, corner in enumerate(corners(dimensions).tolist()):
            indexes[tuple(slice(at, None, 2) for at in corner[::-1])] = children[..., child]
        spans = zip(start[::-1], stop[::-1], strict=True)
        indexes = indexes[
            tuple(slice(low >> shift & 1, (high - 1 >> shift) + 1 - (low >> shift & ~1)) for low, high in spans)
        ]
    return indexes


def _pooled(leaves: Words, shifts: Point, lead: Point, zoom: int) -> Bytes:
    """Each leaf's ranks, shrunk. It starts `lead` cells into its first element."""
    with reserving(3 * len(leaves) << sum(shifts), "A picture of these cells"):
        ranks, shrink = np.negative(unpacked(leaves, shifts)), 1 << zoom
        for axis, offset in enumerate(lead[::-1] if zoom else (), 1):
            lines = ranks.swapaxes(0, axis)
            pooled = np.zeros_like(lines[: len(lines) // shrink + 1])
            for first in range(shrink):
                target = pooled[(offset + first) // shrink :][: len(pooled) - 1]
                np.maximum(target, lines[first::shrink], out=target)
            ranks = pooled.swapaxes(0, axis)
    return ranks


def _parted(tree: Nodes, used: Array, height: int, cut: Point) -> Bytes:
    """For each of some nodes, the ranks of its parts before and from `cut` on each axis, as a cube of side 2."""
    sides, side = corners(tree.dimensions), 1 << tree.leaf_shift
    last = [at - 1 for at in cut]  # of the low part
    stored = min(height, tree.height)
    levels = reachable(tree.leaves, [tree.nodes] * stored, used, len(sides))
    children = levels.children + [np.outer(used > 0, sides.sum(axis=1) == 0).astype(np.uint32)] * (height - stored)
    within = np.indices((side,) * tree.dimensions)[::-1]
    parts = sum((at > end % side) << axis for axis, (at, end) in enumerate(zip(within, last, strict=True)))
    masks = packed(np.equal.outer(range(len(sides)), parts) * np.uint8(255), tree.planes)
    ranks = np.stack([_ranks(levels.leaves & mask, tree.shifts) for mask in masks])
    for shift, rows in enumerate(children, tree.leaf_shift):
        crossed = np.array([end >> shift & 1 for end in last])
        parts = np.where(sides[:, None] == crossed, sides, sides[:, None]) @ (1 << np.arange(tree.dimensions))
        below, ranks = ranks, np.zeros((len(sides), len(rows)), np.uint8)
        for column, becomes in zip(rows.T, parts.tolist(), strict=True):
            for own, part in zip(below.take(column, axis=1), becomes, strict=True):
                np.maximum(ranks[part], own, out=ranks[part])
    return ranks.T.reshape(-1, *(2,) * tree.dimensions)


def _ranks(leaves: Words, shifts: Point) -> Bytes:
    ranks = np.zeros(len(leaves), np.uint8)
    for state, (chosen, _) in sorted(state_masks(leaves, shifts).items(), reverse=True):
        ranks[chosen] = 256 - state
    return ranks


# With any other shrink, nodes are followed down, a level at a time, until they lie in one element or could change none.
# An item is a node and, for each axis, an index into that axis's stretches, whose starts alone may pass 64 bits.


class _Stretches:
    """Where the nodes of one level lie along one axis, counted from the start of the box."""

    def __init__(self, starts: list[int], side: int, length: int, shrink: int) -> None:
        self._side, self._length, self._shrink = side, length, shrink
        ends = (begins := np.array(starts, object)) + (side - 1)
        self.visible = (ends >= 0) & (begins < length)
        low, high = (
            np.where(self.visible, it, 0) // shrink for it in (np.maximum(begins, 0), np.minimum(ends, length - 1))
        )
        self.elements = low.astype(np.int64), high.astype(np.int64)  # the first and the last
        self.whole = (begins >= 0) & (ends < length) & (self.elements[0] == self.elements[1])
        # Where in one element a node lies makes no difference, so such nodes are all moved to its start.
        self._starts = np.where(self.whole, low * shrink, begins)

    def halved(self, chosen: Ints) -> tuple["_Stretches", Ints]:
        """The stretches of the next level, and the indexes of the two halves of each that is `chosen`."""
        used, places = renumbered(chosen + 1, len(self.whole) + 1)
        used, half = used[1:] - 1, self._side // 2
        found: dict[int, int] = {}
        pairs = zip(self._starts[used].tolist(), self.whole[used].tolist(), strict=True)
        halves = [
            found.setdefault(at, len(found))
            for start, whole in pairs
            for at in (start, start if whole else start + half)
        ]
        return _Stretches([*found], half, self._length, self._shrink), np.reshape(halves, (-1, 2))[places - 1]


def _draw_uneven(levels: Levels, origin: Point, shifts: Point, box: Box, shrink: int, grid: Bytes) -> None:
    children, ranks = _down_to_cells(levels, shifts)
    sides, spans = corners(len(shifts)), zip(origin, box.start, box.size, strict=True)
    axes = [_Stretches([at - low], 1 << len(children), length, shrink) for at, low, length in spans]
    items = np.array([[len(children[-1]) - 1, *[0] * len(shifts)]])
    for shift in range(len(children), -1, -1):
        rank, columns = ranks[shift].take(items[:, 0]), list(zip(axes, items.T[1:], strict=True))
        live = np.all([rank > 0, *(axis.visible.take(chosen) for axis, chosen in columns)], axis=0)
        whole = np.all([live, *(axis.whole.take(chosen) for axis, chosen in columns)], axis=0)
        elements = [[end.take(chosen) for end in axis.elements] for axis, chosen in columns[::-1]]
        np.maximum.at(grid, tuple(first[whole] for first, _ in elements), rank[whole])
        live &= ~whole
        if small := 1 << shift <= shrink:
            live &= np.any([grid[at] < rank for at in product(*elements)], axis=0)
        if not len(items := items[live]):
            return
        with reserving(_WORKING_COPIES * len(sides) * items.nbytes, "A picture of these cells at this zoom"):
            items = distinct_rows(items)[0] if small else items
            nodes = children[shift - 1].take(items[:, 0], axis=0)
            parents, parts = occupied = np.nonzero(ranks[shift - 1].take(nodes))
            below = [nodes[occupied]]
            for index, axis in enumerate(axes):
                axes[index], halves = axis.halved(items[:, 1 + index])
                below.append(halves[parents, sides[parts, index]])
            items = np.stack(below, axis=1, dtype=np.int64)


def _down_to_cells(levels: Levels, shifts: Point) -> tuple[list[Array], list[Bytes]]:
    """The children of each level, as if the leaves were nodes too, and the ranks of each from the cells up."""
    with reserving(10 * len(levels.leaves) << sum(shifts), "A picture of these cells"):
        cells, children = unpacked(levels.leaves, shifts), list(levels.children)
        for _ in range(shifts[0]):
            cells = halved(cells)
            children.insert(0, np.arange(len(cells), dtype=np.uint32).reshape(-1, 1 << len(shifts)))
        ranks = [np.negative(cells.ravel())]
        for rows in children:
            ranks.append(ranks[-1].take(rows.T).max(axis=0))
    return children, ranks
