"""Hash-consing: pools in which each distinct node or leaf is held once, so that its index stands for its contents.

Index 0 is empty space at every height. A slot of a pool's table holds an index in its low bits and the rest of the hash
above. A search compares a whole cache line of slots at once, and seldom reads a row other than the one that it wants.
"""

from typing import NamedTuple

import numpy as np

from pondlife.kernels.halves import peek_pair, poke_pair
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import lowest_bit, peek, poke, prefetch
from pondlife.kernels.rows import nonzero_rows
from pondlife.kernels.vectors import load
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

_LINE = 16  # slots
_BOTH_HALVES = 1 << 32 | 1
_FACTORS = np.random.default_rng(1984).integers(1 << 62, 1 << 63, 128) | 1
_AHEAD = 32


class Pool(NamedTuple):
    rows: Array  # uint32 nodes or uint64 leaves
    table: Array  # uint32; longer than any index, and a power of two
    free: Array  # uint32: rows to use again, last first
    counters: Ints


@inline_kernel
def _mixed(word: int, place: int) -> int:
    product = (word ^ word >> 32 & 0xFFFFFFFF) * peek(_FACTORS, place)
    return int(product ^ product >> 29)


@inline_kernel
def _scrambled(total: int) -> int:
    return total * 0x2545F4914F6CDD1D >> 32 & 0xFFFFFFFF


@inline_kernel
def node_hash(axes: Axes, children: Array, at: int, height: int) -> int:
    total = height
    for pair in range(1 << len(axes) - 1):
        total ^= _mixed(peek_pair(children, at + 2 * pair), pair)
    return _scrambled(total)


@inline_kernel
def _leaf_hash(words: Array, at: int, width: int) -> int:
    total = 0
    for place in range(width):
        total ^= _mixed(peek(words, at + place), place)
    return _scrambled(total)


@inline_kernel
def line_for(table: Array, code: int) -> int:
    return code & len(table) - _LINE


@inline_kernel
def _matches(table: Array, line: int, code: int) -> int:
    """A bit for each slot of a line that has this hash. Free slots may seem to."""
    return int(
        nonzero_rows((load(table, line) ^ code * _BOTH_HALVES) & (-len(table) & UNKNOWN) * _BOTH_HALVES) ^ 0xFFFF
    )


@inline_kernel
def _free_slots(table: Array, line: int) -> int:
    return int(nonzero_rows(load(table, line)) ^ 0xFFFF)


@inline_kernel
def _index_at(table: Array, line: int, slots: int) -> int:
    return int(peek(table, line + (lowest_bit(slots) & _LINE - 1)) & len(table) - 1)


@inline_kernel
def likely_index(table: Array, code: int) -> int:
    """The first row that may have this hash, or 0. It takes no branch."""
    matches = _matches(table, line_for(table, code), code)
    return _index_at(table, line_for(table, code), matches) & -(matches != 0)


@inline_kernel
def _new_row(pool: Pool, slot: int, code: int) -> int:
    free = peek(pool.counters, FREE)
    index = peek(pool.free, free - 1) if free else peek(pool.counters, COUNT)
    poke(pool.counters, FREE if free else COUNT, free - 1 if free else index + 1)
    poke(pool.counters, ROOM, peek(pool.counters, ROOM) - 1)
    poke(pool.table, slot, code & -len(pool.table) | index)
    return int(index)


@inline_kernel
def is_node(rows: Array, index: int, axes: Axes, children: Array, at: int, height: int) -> bool:
    """Whether a row has these children. It takes no branch."""
    fan = 1 << len(axes)
    row = index * (fan + EXTRA_COLUMNS)
    differences = (peek(rows, row + fan + NOTES) & HEIGHT_MASK ^ height) & -(index != 0)
    for child in range(0, fan, 2):
        differences |= peek_pair(rows, row + child) ^ peek_pair(children, at + child)
    return bool(differences == 0)


@inline_kernel
def node_for(nodes: Pool, axes: Axes, children: Array, at: int, height: int, code: int) -> int:
    """The node with the `children` from `at`, given their `node_hash`. The pool must have room."""
    if is_node(nodes.rows, 0, axes, children, at, height):
        return 0
    fan, table, line = 1 << len(axes), nodes.table, line_for(nodes.table, code)
    while True:
        free = _free_slots(table, line)
        matches = _matches(table, line, code) & ~free
        while matches:
            if is_node(nodes.rows, _index_at(table, line, matches), axes, children, at, height):
                return _index_at(table, line, matches)
            matches &= matches - 1
        if free:
            break
        line = line_for(table, line + _LINE)
    index = _new_row(nodes, line + lowest_bit(free), code)
    row = index * (fan + EXTRA_COLUMNS)
    for child in range(0, fan, 2):
        poke_pair(nodes.rows, row + child, peek_pair(children, at + child))
    for column in range(EXTRA_COLUMNS):
        poke(nodes.rows, row + fan + column, height if column == NOTES else UNKNOWN)
    return index


@inline_kernel
def _is_leaf(rows: Array, index: int, words: Array, at: int) -> bool:
    width, differences = rows.shape[1], 0
    for place in range(width):
        differences |= peek(rows, index * width + place) ^ peek(words, at + place)
    return differences == 0


@inline_kernel
def leaf_for(leaves: Pool, words: Array, at: int) -> int:
    """The leaf whose words lie from `at`. The pool must have room."""
    if _is_leaf(leaves.rows, 0, words, at):
        return 0
    width, table = leaves.rows.shape[1], leaves.table
    code = _leaf_hash(words, at, width)
    line = line_for(table, code)
    while True:
        free = _free_slots(table, line)
        matches = _matches(table, line, code) & ~free
        while matches:
            if _is_leaf(leaves.rows, _index_at(table, line, matches), words, at):
                return _index_at(table, line, matches)
            matches &= matches - 1
        if free:
            break
        line = line_for(table, line + _LINE)
    index = _new_row(leaves, line + lowest_bit(free), code)
    for place in range(width):
        poke(leaves.rows, index * width + place, peek(words, at + place))
    return index


@kernel
def _find_node(nodes: Pool, axes: Axes, children: Array, at: int, height: int) -> int:
    return node_for(nodes, axes, children, at, height, node_hash(axes, children, at, height))


@kernel
def find_nodes(nodes: Pool, axes: Axes, children: Array, height: int, found: Array) -> None:
    for row in range(len(children)):
        poke(found, row, _find_node(nodes, axes, children, row << len(axes), height))


@kernel
def refit(nodes: Pool, axes: Axes, keys: Array, root: int, height: int, wanted: int) -> tuple[int, int]:
    """The same cells about the same middle, under a root of a height as near to `wanted` as holds them."""
    fan = 1 << len(axes)
    while height != wanted:
        grows, outer = wanted > height, 0
        for child in range(fan):
            index = peek(nodes.rows, root * (fan + EXTRA_COLUMNS) + child)
            for part in range(fan):
                is_inner = part == fan - 1 - child
                poke(keys, fan + part, index * is_inner)
                outer |= 0 if grows or is_inner else peek(nodes.rows, index * (fan + EXTRA_COLUMNS) + part)
            inner = index * (fan + EXTRA_COLUMNS) + fan - 1 - child
            poke(keys, child, _find_node(nodes, axes, keys, fan, height) if grows else peek(nodes.rows, inner))
        if outer:
            break
        height += 1 if grows else -1
        root = _find_node(nodes, axes, keys, 0, height)
    return root, height


@kernel
def find_leaves(leaves: Pool, words: Array, found: Array) -> None:
    for row in range(len(words)):
        poke(found, row, leaf_for(leaves, words, row * words.shape[1]))


@kernel
def hash_nodes(rows: Array, axes: Axes, indexes: Ints, codes: Ints) -> None:
    fan = 1 << len(axes)
    for at in range(len(indexes)):
        row = peek(indexes, at) * (fan + EXTRA_COLUMNS)
        poke(codes, at, node_hash(axes, rows, row, peek(rows, row + fan + NOTES) & HEIGHT_MASK))


@kernel
def hash_leaves(rows: Array, indexes: Ints, codes: Ints) -> None:
    for at in range(len(indexes)):
        poke(codes, at, _leaf_hash(rows, peek(indexes, at) * rows.shape[1], rows.shape[1]))


@kernel
def enter_all(table: Array, indexes: Ints, codes: Ints) -> None:
    """Put distinct rows into a table, given their hashes."""
    for at in range(len(indexes)):
        prefetch(table, line_for(table, peek(codes, min(at + _AHEAD, len(codes) - 1))))
        line = line_for(table, peek(codes, at))
        while not _free_slots(table, line):
            line = line_for(table, line + _LINE)
        poke(table, line + lowest_bit(_free_slots(table, line)), peek(codes, at) & -len(table) | peek(indexes, at))
