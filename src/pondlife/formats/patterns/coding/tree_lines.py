"""The lines of a macrocell, to and from a tree. Each line is a node, and they are numbered from 1.

A two-state leaf is a picture of side 8. With more states, a leaf is the number 1 and the states of a cube of side 2.
Any other node is the power of two that its side is, and its children.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from pondlife.core.cells.trees import CellTree, Levels
from pondlife.core.cells.trees.leaves import as_words, halved, packed, unpacked
from pondlife.core.cells.trees.levels import interned, under_empty
from pondlife.core.space import TREE_REACH
from pondlife.system.arrays import Array, Bytes, Ints
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

HIGHEST_LEVEL = TREE_REACH.bit_length() - 1
LEAF_SHIFT = 3

_SIDE = 1 << LEAF_SHIFT
_DEAD, _LIVE, _ROW_END, _PLANE_END, _LINE_END = _MARKS = b".*$/\n"
_LINES_AT_ONCE = 1 << 14
_NO_NODE = "is neither a leaf nor made of earlier nodes of half its side"

#: Takes the index of a line and what is wrong with it.
Fault = Callable[[int, str], PondlifeError]


def read_tree(lines: bytes, dimensions: int, fault: Fault) -> tuple[CellTree, bool]:
    """The tree centred on the origin, and whether it is spelt with many states.

    Each line must be blank, all marks, or as many numbers of up to nine digits as a node has. The last must be ended.
    """
    pictures, numbers = lines.translate(None, b"0123456789 \t"), lines.translate(None, _MARKS[:-1] + b" \t")
    rows = sum(map(pictures.count, _MARKS[2:]))
    with reserving(100 * rows + 24 * len(numbers) + 3 * _SIDE**dimensions * lines.count(b"\n"), "The macrocell"):
        drawn, numbered = _filled_lines(pictures), _filled_lines(numbers)
        on_line = np.flatnonzero(drawn | numbered)
        if not len(on_line):
            raise PondlifeError("The macrocell text has no nodes: it is empty or cut short.")
        drawn = under_empty(drawn[on_line])
        table = np.zeros((len(drawn), 1 + (1 << dimensions)), np.int64)
        table[drawn, 0] = LEAF_SHIFT
        if numbered.any():
            values = np.fromstring(lines.translate(None, _MARKS[:-1]), np.int64, sep=" ")
            table[1:][~drawn[1:]] = values.reshape(-1, table.shape[1])
        levels, children = table[:, 0], table[:, 1:]
        leaves, overflowing = _read_pictures(pictures, dimensions)
        many_states = bool((levels == 1).any())
        wrong = _wrong_nodes(levels, children, drawn, many_states)
        wrong[drawn] |= overflowing
        if (faulty := wrong | (levels > HIGHEST_LEVEL)).any():
            first = faulty.argmax()
            raise fault(on_line[first - 1], _NO_NODE if wrong[first] else f"is wider than 2^{HIGHEST_LEVEL} cells")
        if not np.bincount(children[levels > 1].ravel(), minlength=len(levels))[1:-1].all():
            raise PondlifeError("The macrocell text is cut short: its last node does not hold all the others.")
        by_level = _by_level(levels, children)
        by_level += [_first_child(dimensions)] * (LEAF_SHIFT + 1 - len(by_level))
        if many_states:
            leaves = _joined_states(by_level[:LEAF_SHIFT], dimensions)
        origin = (-1 << int(levels[-1]) - 1,) * dimensions
        return CellTree.from_levels(Levels(leaves, by_level[LEAF_SHIFT:]), LEAF_SHIFT, origin), many_states


def _filled_lines(text: bytes) -> Array:
    return np.diff(np.flatnonzero(np.frombuffer(text, np.uint8) == _LINE_END), prepend=-1) > 1


def _read_pictures(text: bytes, dimensions: int) -> tuple[Array, Array]:
    """A leaf for each line that is not blank, after an empty one, and whether the line holds more than a leaf can."""
    marks = np.frombuffer(b"\n".join([*text.split(), bytes(_SIDE)]), np.uint8)
    ends = np.flatnonzero((marks != _DEAD) & (marks != _LIVE) & (marks > 0))
    starts, closers = under_empty(ends + 1)[:-1], marks[ends]
    lengths = ends - starts

    def count_since(counted: Array, restarting: Array) -> Ints:
        totals = counted.cumsum()
        return np.asarray(under_empty(totals - np.maximum.accumulate(totals * restarting))[:-1])

    ends_line = closers == _LINE_END
    owners = 1 + ends_line.cumsum() - ends_line
    y, z = count_since(closers == _ROW_END, closers != _ROW_END), count_since(closers == _PLANE_END, ends_line)
    is_row = (lengths > 0) | (closers == _ROW_END)
    beyond = (lengths > _SIDE) | (is_row & (np.maximum(y, z) >= _SIDE))
    bits = np.zeros(len(ends), np.uint8)
    for x in range(_SIDE):
        bits |= ((marks[starts + x] == _LIVE) & (lengths > x)).view(np.uint8) << x
    leaves = np.zeros((1 + np.count_nonzero(ends_line), _SIDE ** (dimensions - 1)), np.uint8)
    kept = is_row & ~beyond
    leaves[owners[kept], (z * _SIDE + y)[kept]] = bits[kept]
    return as_words(leaves), np.bincount(owners[beyond], minlength=len(leaves))[1:] > 0


def _wrong_nodes(levels: Ints, children: Ints, drawn: Array, many_states: bool) -> Array:
    earlier = children < np.arange(len(levels))[:, None]
    fitting = (children == 0) | (earlier & (levels.take(children, mode="clip") == levels[:, None] - 1))
    right = fitting.all(axis=1) & (levels > (1 if many_states else LEAF_SHIFT))
    right = np.where(drawn, not many_states, np.where(levels == 1, children.max(axis=1) < 256, right))
    right[0] = True
    return np.asarray(~right)


def _by_level(levels: Ints, children: Ints) -> list[Array]:
    """For each level from 1, its nodes with their children as indexes into the level below, or as states."""
    order = np.argsort(levels.astype(np.uint16), kind="stable")
    firsts = np.searchsorted(levels[order], np.arange(levels[-1] + 2))
    places = np.empty(len(levels), np.uint32)
    places[order] = np.arange(len(levels)) - firsts[levels[order]] + (order > 0)
    lowest, *higher = (under_empty(children[order[start:stop]]) for start, stop in pairwise(firsts[1:]))
    return [lowest, *(places[rows] for rows in higher)]


def _first_child(dimensions: int) -> Array:
    return under_empty(np.eye(1, 1 << dimensions, dtype=np.uint32))


def _joined_states(by_level: list[Array], dimensions: int) -> Array:
    states = by_level[0].astype(np.uint8).reshape(-1, *(2,) * dimensions)
    for rows in by_level[1:]:
        parts = states.take(rows.reshape(-1, *(2,) * dimensions), axis=0)
        axes = (at for axis in range(1, 1 + dimensions) for at in (axis, axis + dimensions))
        states = parts.transpose(0, *axes).reshape(len(rows), *(2 * states.shape[1],) * dimensions)
    return packed(states, max(1, int(states.max()).bit_length()))


def spell_tree(tree: CellTree, many_states: bool) -> Iterator[bytes]:
    """The lines of a tree with leaves of side 8, many at a time."""
    (leaves, children), width = tree.levels(), 1 << tree.dimensions
    if not tree.root:  # a macrocell has at least one node
        yield from _spell_numbers(1 if many_states else LEAF_SHIFT + 1, np.zeros((1, width), np.int64))
        return
    if many_states:
        lowest, *children = *_split_states(leaves, tree), *children
        yield from _spell_numbers(1, lowest[1:])
    else:
        lowest = leaves
        yield from (_spell_pictures(unpacked(batch, tree.shifts)) for batch in _batches(leaves[1:]))
    first, count = 0, len(lowest) - 1
    for level, rows in enumerate(children, 2 if many_states else LEAF_SHIFT + 1):
        yield from _spell_numbers(level, np.where(rows[1:], rows[1:] + first, 0))
        first, count = first + count, len(rows) - 1


def _batches(rows: Array) -> list[Array]:
    return np.array_split(rows, 1 + len(rows) // _LINES_AT_ONCE)


def _split_states(leaves: Array, tree: CellTree) -> list[Array]:
    """The distinct nodes of each level up to that of the leaves, which keep their order."""
    with reserving(12 * len(leaves) * _SIDE**tree.dimensions, "The macrocell"):
        states, width = unpacked(leaves, tree.shifts), 1 << tree.dimensions
        for _ in range(LEAF_SHIFT - 1):
            states = halved(states)
        rows, by_level = states.reshape(-1, width).astype(np.uint16), []
        for _ in range(LEAF_SHIFT - 1):
            nodes, indexes = interned(rows)
            by_level.append(nodes)
            rows = indexes.reshape(-1, width)
        return [*by_level, rows]


def _spell_numbers(level: int, rows: Array) -> Iterator[bytes]:
    line = b"%d%s\n" % (level, b" %d" * rows.shape[1])
    return (line * len(batch) % tuple(batch.ravel().tolist()) for batch in _batches(rows))


def _spell_pictures(states: Bytes) -> bytes:
    """Without the dead cells, rows and planes at the end of each row, plane and leaf."""
    marks, kept = np.where(states, _LIVE, _DEAD).astype(np.uint8), np.ones(states.shape, bool)
    occupied = states > 0
    for closer in (*(_ROW_END, _PLANE_END)[: states.ndim - 2], _LINE_END):
        needed = np.logical_or.accumulate(occupied[..., ::-1], axis=-1)[..., ::-1]
        kept, occupied = kept.reshape(*needed.shape, -1) & needed[..., None], needed[..., 0]
        ending = np.ones((*occupied.shape, 1), bool)
        kept = np.concatenate((kept.reshape(*occupied.shape, -1), ending), axis=-1)
        marks = np.concatenate((marks.reshape(*occupied.shape, -1), ending * np.uint8(closer)), axis=-1)
    return marks[kept].tobytes()
