"""An opening that is a tree, as JSON and bytes. Stored layouts never change."""

from typing import Any

import numpy as np

from pondlife.core.cells.trees import CellTree
from pondlife.core.cells.trees.stored import ORIGIN_BYTES, stored_tree, tree_arrays
from pondlife.system.errors import PondlifeError


def pack_tree(tree: CellTree) -> tuple[dict[str, Any], bytes]:
    planes = max(1, tree.highest_state.bit_length())
    arrays = tree_arrays(tree, planes)
    nodes = np.ascontiguousarray(arrays["nodes"], "<u4").reshape(-1, 1).view(np.uint8).T  # high bytes are mostly 0
    parts = (arrays["origin"], arrays["counts"].astype("<i8"), nodes, arrays["leaves"].astype("<u8"))
    shape = {"tree": len(arrays["counts"]), "nodes": len(arrays["nodes"]), "planes": planes}
    return shape, b"".join(part.tobytes() for part in parts)


def unpack_tree(height: int, count: int, planes: int, packed: bytes, dimensions: int) -> CellTree:
    """The tree that `pack_tree` gave these for, or a refusal. None of the numbers is negative."""
    sizes = [ORIGIN_BYTES * dimensions, 8 * height, 4 * count << dimensions]
    leaf_words = planes * 8 ** (dimensions - 2)
    if sum(sizes) > len(packed) or (len(packed) - sum(sizes)) % (8 * leaf_words):
        raise PondlifeError("The stored tree of cells is cut short.")
    origin, counts, nodes, leaves = np.split(np.frombuffer(packed, np.uint8), np.cumsum(sizes))
    arrays = {
        "origin": origin.reshape(dimensions, -1),
        "counts": counts.view("<i8"),
        "nodes": np.ascontiguousarray(nodes.reshape(4, -1).T).view("<u4").reshape(-1, 1 << dimensions),
        "leaves": leaves.view("<u8").reshape(-1, leaf_words),
    }
    return stored_tree(arrays, dimensions, 1 << planes)
