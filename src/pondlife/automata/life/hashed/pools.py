"""Hash-consing: pools in which each distinct node or leaf is held once, so that its index stands for its contents.

Index 0 is empty space at every height. A pool's table is open-addressed, and a slot holds an index in its low bits
and the rest of the hash above, so a search seldom reads a row other than the one that it wants.
"""

from typing import NamedTuple

import numpy as np

from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import peek, poke, prefetch
from pondlife.system.arrays import Array, Ints

# A pool's counters: the rows ever used, those in the free list, and how many more may be made.
COUNT, FREE, ROOM = range(3)

# A node's row has its children and then these. The first three are its middle after its longest jump, after a shorter
# one and after none. NOTES holds its height, which shorter jump that was, and when a result was last of use.
WHOLE, PART, CENTRE, NOTES = range(4)
EXTRA_COLUMNS = 4
UNKNOWN = 0xFFFFFFFF
HEIGHT_MASK, JUMP_SHIFT, USE_SHIFT = 0x1FF, 9, 19

#: A tuple with an element for each axis. Its length is part of its type, so kernels know it as a constant.
Axes = tuple[int, ...]

_FACTORS = np.random.default_rng(1984).integers(1 << 62, 1 << 63, 128) | 1


class Pool(NamedTuple):
    rows: Array  # uint32 nodes or uint64 leaves
    table: Array  # uint32; longer than any index, and a power of two
    free: Array  # uint32: rows to use again, last first
    counters: Ints


@inline_kernel
def corner(child: int) -> int:
    """Where a child lies in a grid of four a side."""
    return (child & 1) + 2 * (child & 2) + 4 * (child & 4)


@inline_kernel
def _scrambled(total: int) -> int:
    return (total ^ total >> 32) * 0x2545F4914F6CDD1D >> 32 & 0xFFFFFFFF


@inline_kernel
def node_hash(axes: Axes, grid: Ints, at: int, height: int) -> int:
    """Of the node whose children lie in `grid` from `at`; -1 if they are all empty."""
    total, anything = height, 0
    for child in range(1 << len(axes)):
        index = peek(grid, at + corner(child))
        total, anything = total ^ index * peek(_FACTORS, child), anything | index
    return _scrambled(total) if anything else -1


@inline_kernel
def _leaf_hash(words: Array, at: int, width: int) -> int:
    total = anything = 0
    for place in range(width):
        word = peek(words, at + place)
        product = (word ^ word >> 32 & 0xFFFFFFFF) * peek(_FACTORS, place)
        total, anything = total ^ product ^ product >> 29, anything | word
    return _scrambled(total) if anything else -1


@inline_kernel
def _new_row(pool: Pool, slot: int, code: int) -> int:
    free = peek(pool.counters, FREE)
    index = peek(pool.free, free - 1) if free else peek(pool.counters, COUNT)
    poke(pool.counters, FREE if free else COUNT, free - 1 if free else index + 1)
    poke(pool.counters, ROOM, peek(pool.counters, ROOM) - 1)
    poke(pool.table, slot, code & -len(pool.table) | index)
    return int(index)


@inline_kernel
def node_for(nodes: Pool, axes: Axes, grid: Ints, at: int, height: int, code: int) -> int:
    """The node whose children lie in `grid` from `at`, given its `node_hash`. The pool must have room."""
    if code < 0:
        return 0
    fan, mask, slot = 1 << len(axes), len(nodes.table) - 1, code
    while peek(nodes.table, slot & mask):
        entry = peek(nodes.table, slot & mask)
        if entry ^ code <= mask:
            row = (entry & mask) * (fan + EXTRA_COLUMNS)
            differences = peek(nodes.rows, row + fan + NOTES) & HEIGHT_MASK ^ height
            for child in range(fan):
                differences |= peek(nodes.rows, row + child) ^ peek(grid, at + corner(child))
            if not differences:
                return int(entry & mask)
        slot += 1
    index = _new_row(nodes, slot & mask, code)
    row = index * (fan + EXTRA_COLUMNS)
    for child in range(fan):
        poke(nodes.rows, row + child, peek(grid, at + corner(child)))
    for column in range(EXTRA_COLUMNS):
        poke(nodes.rows, row + fan + column, height if column == NOTES else UNKNOWN)
    return index


@inline_kernel
def leaf_for(leaves: Pool, words: Array, at: int) -> int:
    """The leaf whose words lie from `at`. The pool must have room."""
    width, mask = leaves.rows.shape[1], len(leaves.table) - 1
    slot = code = _leaf_hash(words, at, width)
    if code < 0:
        return 0
    while peek(leaves.table, slot & mask):
        entry = peek(leaves.table, slot & mask)
        if entry ^ code <= mask:
            differences = 0
            for place in range(width):
                differences |= peek(leaves.rows, (entry & mask) * width + place) ^ peek(words, at + place)
            if not differences:
                return int(entry & mask)
        slot += 1
    index = _new_row(leaves, slot & mask, code)
    for place in range(width):
        poke(leaves.rows, index * width + place, peek(words, at + place))
    return index


@kernel
def find_nodes(nodes: Pool, axes: Axes, children: Array, height: int, grid: Ints, found: Array) -> None:
    """`node_for` each row of `children`."""
    for row in range(len(children)):
        for child in range(1 << len(axes)):
            poke(grid, corner(child), peek(children, (row << len(axes)) + child))
        poke(found, row, node_for(nodes, axes, grid, 0, height, node_hash(axes, grid, 0, height)))


@kernel
def find_leaves(leaves: Pool, words: Array, found: Array) -> None:
    for row in range(len(words)):
        poke(found, row, leaf_for(leaves, words, row * words.shape[1]))


@kernel
def hash_nodes(rows: Array, axes: Axes, indexes: Ints, grid: Ints, codes: Ints) -> None:
    fan = 1 << len(axes)
    for at in range(len(indexes)):
        row = peek(indexes, at) * (fan + EXTRA_COLUMNS)
        for child in range(fan):
            poke(grid, corner(child), peek(rows, row + child))
        poke(codes, at, node_hash(axes, grid, 0, peek(rows, row + fan + NOTES) & HEIGHT_MASK))


@kernel
def hash_leaves(rows: Array, indexes: Ints, codes: Ints) -> None:
    for at in range(len(indexes)):
        poke(codes, at, _leaf_hash(rows, peek(indexes, at) * rows.shape[1], rows.shape[1]))


@kernel
def enter_all(table: Array, indexes: Ints, codes: Ints) -> None:
    """Put distinct rows into a table, given their hashes."""
    mask = len(table) - 1
    for at in range(len(indexes)):
        prefetch(table, peek(codes, min(at + 24, len(codes) - 1)) & mask)
        slot = peek(codes, at)
        while peek(table, slot & mask):
            slot += 1
        poke(table, slot & mask, peek(codes, at) & ~mask | peek(indexes, at))
