"""A tree as one array for each height. Work goes by whole levels, so its cost follows the distinct nodes."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pondlife.system.arrays import Array, Ints, Words

_FEW_ROWS = 200
_SAFE_COUNT = 1 << 59  # which eight children cannot take beyond 64 bits


class Levels(NamedTuple):
    """Row 0 of every array is empty space. The root is the last row of the last array."""

    leaves: Words
    children: list[Array]  # uint32, from height 1 up; each row has indexes into the array below


@cache
def corners(dimensions: int) -> Ints:
    """For each child, whether it is on the high side of each axis."""
    return np.arange(1 << dimensions)[:, None] >> np.arange(dimensions) & 1


def under_empty(rows: Array) -> Array:
    """The same rows after one of zeros."""
    return np.concatenate((np.zeros((1, *rows.shape[1:]), rows.dtype), rows))


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The different rows in no particular order, and where each of `rows` is among them."""
    rows = np.ascontiguousarray(rows)
    if len(rows) > _FEW_ROWS:  # numbers sort many times faster than rows
        _, inverse = np.unique(_hashes(rows), return_inverse=True)
        chosen = np.empty(inverse.max() + 1, np.intp)
        chosen[inverse] = np.arange(len(rows))
        distinct = rows.take(chosen, axis=0)
        if np.array_equal(distinct.take(inverse, axis=0), rows):
            return distinct, inverse
    whole = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, chosen, inverse = np.unique(whole, return_index=True, return_inverse=True)
    return rows[chosen], inverse


def _hashes(rows: Array) -> Words:
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.view(np.uint64).T:
        hashes ^= column
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
        hashes *= np.uint64(0xBF58476D1CE4E5B9)
        hashes ^= hashes >> np.uint64(32)
    return hashes


def interned(rows: Array) -> tuple[Array, Array]:
    """As `distinct_rows`, with the row of zeros first, whether or not it occurs."""
    distinct, inverse = distinct_rows(under_empty(rows))
    empty = inverse[0]
    order = np.arange(len(distinct), dtype=np.uint32)
    order[[0, empty]] = empty, 0
    distinct[[0, empty]] = distinct[[empty, 0]]
    return distinct, order[inverse[1:]]


def renumbered(indexes: Array, count: int) -> tuple[Array, Array]:
    """0 and the other indexes that occur, in order of their last occurrence, and `indexes` as places among those.

    All are below `count`, but no more memory is touched than they need.
    """
    flat, places = indexes.ravel(), np.empty(count, np.uint32)
    turns = np.arange(len(flat), dtype=np.uint32)
    places[flat] = turns
    used = under_empty(flat[(places.take(flat) == turns) & (flat > 0)])
    places[used] = np.arange(len(used), dtype=np.uint32)
    return used, places.take(indexes)


def reachable(leaves: Words, children: Sequence[Array], root: int, width: int) -> Levels:
    """What `root` reaches, in an order that the picture alone decides, provided that equal parts have equal indexes."""
    used, levels = np.array([0, root][: 1 + bool(root)]), []
    for nodes, below in zip(children[::-1], [leaves, *children][-2::-1], strict=True):
        used, rows = renumbered(nodes.take(used, axis=0)[:, :width], len(below))
        levels.append(rows)
    return Levels(leaves.take(used, axis=0), levels[::-1])


def shared(levels: Levels) -> Levels:
    """The same tree without repeated, empty or unused rows, in the order of `reachable`."""
    leaves, becomes = interned(levels.leaves)
    children = []
    for rows in levels.children:
        nodes, becomes = interned(becomes.take(rows))
        children.append(nodes)
    return reachable(leaves, children, int(becomes[-1]), children[0].shape[1])


def occurrences(levels: Levels, height: int = 0) -> Array:
    """How often each row of one height occurs: 0 for empty space, and as Python's integers if 64 bits are too few."""
    counts: Array = np.arange(len(levels.children[-1]))
    for above in range(len(levels.children), height, -1):
        rows, below = levels.children[above - 1], levels.children[above - 2] if above > 1 else levels.leaves
        if counts.dtype != object and counts.sum() > _SAFE_COUNT:
            counts = counts.astype(object)
        parents, _ = occupied = np.nonzero(rows)
        totals = np.zeros(len(below), counts.dtype)
        np.add.at(totals, rows[occupied], counts[parents])
        counts = totals
    return counts


def weighted_sum(counts: Array, values: Array) -> int:
    """The exact sum of the products of what `occurrences` gave and small numbers."""
    if counts.dtype != object and int(counts.sum()) * int(values.max(initial=0)) < 1 << 63:
        return int(counts @ values.astype(np.int64))
    used = np.flatnonzero(values)
    return int(counts[used].astype(object) @ values[used].astype(object))


def built_over(places: Ints, indexes: Array, height: int) -> list[Array]:
    """The levels above rows that lie at `places`, in a root of `height` whose middle is the place 0."""
    width, children = 1 << places.shape[1], []
    places = places + (1 << height - 1)
    for _ in range(height):
        parents, owners = distinct_rows(places >> 1)
        rows = np.zeros((len(parents), width), np.uint32)
        rows[owners, (places & 1) @ (1 << np.arange(places.shape[1]))] = indexes
        nodes, indexes = interned(rows)
        children.append(nodes)
        places = parents
    return children


def spread(levels: Levels, corner: Sequence[int]) -> tuple[Ints, Array]:
    """The place and index of every leaf that holds cells, where the root's first leaf has the place `corner`."""
    sides = corners(len(corner))
    indexes = np.arange(1, len(levels.children[-1]))
    places = np.repeat(np.array([[_wrapped(at) for at in corner]], np.int64), len(indexes), axis=0)
    for height in reversed(range(len(levels.children))):
        rows = levels.children[height].take(indexes, axis=0)
        parents, children = np.nonzero(rows)
        indexes, places = rows[parents, children], places.take(parents, axis=0)
        places += sides.take(children, axis=0) * _wrapped(1 << height)
    return places, indexes


def _wrapped(number: int) -> int:
    """A root may reach far beyond its cells. Sums that end within 64 bits are right, though their terms wrap round."""
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)
