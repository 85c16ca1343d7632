"""What the digest of a Life world hashes. It depends on the cells alone, whichever backend holds them.

That is their blocks, unless those are too many or too far away to list. Then it is the least tree of them that is
centred on the origin, with leaves of a fixed size and its rows in the order in which they are first used.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pondlife.automata.life.blocks import PLANE_WORDS
from pondlife.core.engine import DigestPart, array_parts
from pondlife.core.space import COORDINATE_LIMIT
from pondlife.system.arrays import Ints, Words

if TYPE_CHECKING:
    from pondlife.core.cells.trees import CellTree

MOST_LISTED_BLOCKS = 1 << 20

_LEAF_SHIFTS = {2: 5, 3: 3}


def parts_of_blocks(places: Ints, words: Words) -> Iterator[DigestPart]:
    if len(places) <= MOST_LISTED_BLOCKS:
        return array_parts({"places": places, "words": words})
    from pondlife.core.cells.trees import CellTree

    return _canonical_parts(CellTree.from_blocks(places, words, _LEAF_SHIFTS[places.shape[1]]))


def parts_of_tree(tree: "CellTree", planes: int) -> Iterator[DigestPart]:
    tree = tree.with_leaves(_LEAF_SHIFTS[tree.dimensions], planes).centred_on((0,) * tree.dimensions)
    if tree.block_count > MOST_LISTED_BLOCKS or not tree.lies_within(2 * COORDINATE_LIMIT):
        # A backend may keep equal nodes apart, for reasons of its own.
        yield from _canonical_parts(tree.from_levels(tree.levels(), tree.leaf_shift, tree.origin))
        return
    places, batches = tree.block_batches(planes)
    yield from array_parts({"places": places})
    yield f"words{len(places), PLANE_WORDS * planes}"
    yield from batches


def _canonical_parts(tree: "CellTree") -> Iterator[DigestPart]:
    leaves, children = tree.levels()
    return array_parts({"leaves": leaves, **{f"nodes{height:03}": rows for height, rows in enumerate(children, 1)}})
