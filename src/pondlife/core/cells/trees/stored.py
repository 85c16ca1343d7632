"""A tree as the arrays that replays and share codes store. Stored layouts never change."""

from collections.abc import Mapping

import numpy as np

from pondlife.core.cells.trees.leaves import words_in
from pondlife.core.cells.trees.levels import Levels, under_empty
from pondlife.core.cells.trees.tree import CellTree
from pondlife.core.space import TREE_REACH
from pondlife.system.arrays import Array
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

_LEAF_SHIFT = 3  # small leaves repeat most
ORIGIN_BYTES = 48
_MOST_LEVELS = 360
_WORKING_COPIES = 12


def tree_arrays(tree: CellTree, planes: int) -> dict[str, Array]:
    """The tree keeps its alignment, since another may take many times the nodes."""
    tree = tree.tightened().with_leaves(_LEAF_SHIFT, planes)
    leaves, children = tree.levels()
    origin = b"".join(at.to_bytes(ORIGIN_BYTES, "little", signed=True) for at in tree.origin)
    return {
        "origin": np.frombuffer(origin, np.uint8).reshape(-1, ORIGIN_BYTES),
        "counts": np.array([len(rows) - 1 for rows in children], np.int64),
        "leaves": leaves[1:],
        "nodes": np.concatenate([_as_gaps(rows[1:]) for rows in children]),
    }


def _as_gaps(rows: Array) -> Array:
    """Each index but 0 as 1 more than how far it falls short of the next unused one. Small numbers compress well."""
    flat = rows.ravel()
    following = np.maximum.accumulate(under_empty(flat))[:-1] + 1
    return np.where(flat, following - flat + 1, 0).reshape(rows.shape)


def _from_gaps(gaps: Array, count: int) -> Array:
    flat = gaps.ravel().astype(np.int64)
    indexes = np.where(flat, np.cumsum(under_empty(flat == 1))[:-1] + 2 - flat, 0)
    if (indexes[flat > 0] < 1).any() or indexes.max(initial=0) != count:
        raise _inconsistent("its nodes do not match those below them")
    return under_empty(indexes.astype(np.uint32).reshape(gaps.shape))


def stored_tree(arrays: Mapping[str, Array], dimensions: int, states: int) -> CellTree:
    """The tree that `tree_arrays` gave these for, or a refusal. They come from a stranger."""
    widths = {"origin": ORIGIN_BYTES, "nodes": 1 << dimensions}
    widths["leaves"] = (states - 1).bit_length() * words_in((_LEAF_SHIFT,) * dimensions)
    for name, dtype in {"origin": np.uint8, "counts": np.int64, "leaves": np.uint64, "nodes": np.uint32}.items():
        array, row = arrays.get(name), (widths[name],) if name in widths else ()
        if array is None or array.dtype != dtype or not array.ndim or array.shape[1:] != row:
            raise _inconsistent(f"{name!r} is missing or has the wrong type or shape")
    leaves, nodes, counts = arrays["leaves"], arrays["nodes"], arrays["counts"][: _MOST_LEVELS + 1].tolist()
    if len(arrays["origin"]) != dimensions or not 0 < len(counts) <= _MOST_LEVELS:
        raise _inconsistent("its root is misplaced or too large")
    if min(counts) < 0 or sum(counts) != len(nodes) or counts[-1] > 1:
        raise _inconsistent("its levels do not add up")
    origin = tuple(int.from_bytes(row.tobytes(), "little", signed=True) for row in arrays["origin"])
    with reserving(_WORKING_COPIES * (leaves.nbytes + nodes.nbytes), "The stored tree of cells"):
        children = list(map(_from_gaps, np.split(nodes, np.cumsum(counts[:-1], dtype=int)), [len(leaves), *counts]))
        tree = CellTree.from_levels(Levels(under_empty(leaves), children), _LEAF_SHIFT, origin)
    if tree.highest_state >= states:
        raise _inconsistent(f"its rule has no state {tree.highest_state}")
    if not tree.lies_within(2 * TREE_REACH):
        raise _inconsistent("there are cells outside the world")
    return tree.tightened()


def _inconsistent(fault: str) -> PondlifeError:
    return PondlifeError(f"The stored tree of cells is inconsistent: {fault}.")
