"""The same cells under another root, with other leaves, or cut off at a box. Results may have repeated rows."""

from functools import cache

import numpy as np

from pondlife.core.cells.trees.leaves import divided, joined, packed, straddling
from pondlife.core.cells.trees.levels import Levels, corners, interned, reachable, under_empty
from pondlife.core.cells.trees.nodes import Nodes
from pondlife.core.space import Box, Point
from pondlife.system.arrays import Array, Ints
from pondlife.system.memory import reserving

_WORKING_COPIES = 6


def reframed(tree: Nodes, origin: Point, height: int) -> Levels:
    """The cells under a root of `height` at `origin`.

    Each new node straddles a group of up to 4 or 8 old ones of its height, and always at the same offset. So the new
    nodes are the distinct groups, and a group's children are groups of its members' children.
    """
    offset = tuple(new - old for new, old in zip(origin, tree.origin, strict=True))
    width, shift = 1 << tree.dimensions, tree.leaf_shift + height
    groups = under_empty(tree.around(tuple(at >> shift for at in offset), height)[None])
    children, held = [], 0
    for level in range(height, 0, -1):
        shift -= 1
        members, members_children = _group_parts(tuple(at >> shift & 1 for at in offset))
        straddles = [bool(at & (1 << shift) - 1) for at in offset]
        touched = (corners(tree.dimensions) <= straddles).all(axis=1)
        held += groups.nbytes
        with reserving(held + groups.nbytes * width * _WORKING_COPIES, "Moving this tree of cells"):
            below = tree.children(groups, level)[:, members, members_children] * touched
            groups, indexes = interned(below.reshape(-1, width))
        children.append(indexes.reshape(-1, width))
    with reserving(held + len(groups) * tree.leaves[0].nbytes * _WORKING_COPIES, "Moving this tree of cells"):
        leaves = straddling(tree.leaves, groups, tree.shifts, tuple(at & (1 << shift) - 1 for at in offset))
    return Levels(leaves, children[::-1])


@cache
def _group_parts(bits: Point) -> tuple[Ints, Ints]:
    """For each child of a group and each member of that child: whose child it is, and which."""
    sides, weights = corners(len(bits)), 1 << np.arange(len(bits))
    places = sides[:, None] + sides + bits
    return (places >> 1) @ weights, (places & 1) @ weights


def with_leaf_shift(levels: Levels, shifts: Point, leaf_shift: int) -> Levels:
    """With larger or smaller leaves. The root keeps its corner, and grows if it would become a leaf."""
    leaves, children, width = levels.leaves, list(levels.children), 1 << len(shifts)
    for shift in range(shifts[0], leaf_shift, -1):
        children.insert(0, np.arange(width * len(leaves), dtype=np.uint32).reshape(-1, width))
        leaves = divided(leaves, (shift,) * len(shifts), (shift - 1,) * len(shifts))
    for shift in range(shifts[0], leaf_shift):
        if len(children) == 1:
            children.append(np.pad(np.array([[0], [len(children[0]) - 1]], np.uint32), ((0, 0), (0, width - 1))))
        leaves = joined(leaves, children.pop(0), (shift,) * len(shifts), (shift + 1,) * len(shifts))
    return Levels(leaves, children)


def covering(tree: Nodes, box: Box) -> tuple[Levels, Point]:
    """A new root of the smallest old nodes that cover a box within the old root, and its corner."""
    height = min(tree.height - 1, max(0, (max(box.size) - 1).bit_length() - tree.leaf_shift))
    shift = tree.leaf_shift + height
    place = tuple(low - at >> shift for low, at in zip(box.start, tree.origin, strict=True))
    origin = tuple(at + (step << shift) for at, step in zip(tree.origin, place, strict=True))
    top = under_empty(tree.around(place, height)[None])
    return reachable(tree.leaves, [*[tree.nodes] * height, top], 1, 1 << tree.dimensions), origin


def cropped(tree: Nodes, box: Box) -> tuple[Levels, Point]:
    """The cells in a box that lies within the root, and their new root's corner. Only nodes near the box are read."""
    levels, origin = covering(tree, box)
    for axis, (low, high, at) in enumerate(zip(*box, origin, strict=True)):
        levels = _cut(levels, tree, axis, low - at, keep_high=True)
        levels = _cut(levels, tree, axis, high - 1 - at, keep_high=False)
    return levels, origin


def _cut(levels: Levels, tree: Nodes, axis: int, last_kept: int, keep_high: bool) -> Levels:
    """Without the cells on one side of a plane. The nodes that it crosses get altered copies, after all the others."""
    sides = corners(tree.dimensions)[:, axis]
    crossed: Array = np.array([len(levels.children[-1]) - 1])
    children = []
    for height in reversed(range(len(levels.children))):
        nodes, below = levels.children[height], levels.children[height - 1] if height else levels.leaves
        side, copies = last_kept >> tree.leaf_shift + height & 1, nodes[crossed]
        if side == keep_high:
            copies[:, sides != side] = 0
        crossed, inverse = np.unique(copies[:, sides == side], return_inverse=True)
        copies[:, sides == side] = len(below) + inverse
        children.append(np.concatenate((nodes, copies)))
    within = np.indices((1 << tree.leaf_shift,) * tree.dimensions)[-1 - axis] - last_kept % (1 << tree.leaf_shift)
    kept = packed(np.where(within >= 0 if keep_high else within <= 0, 255, 0).astype(np.uint8)[None], tree.planes)
    return Levels(np.concatenate((levels.leaves, levels.leaves[crossed] & kept)), children[::-1])
