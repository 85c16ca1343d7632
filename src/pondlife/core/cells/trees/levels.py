"""A tree as one array for each height. Work goes by whole levels, so its cost follows the distinct nodes."""

from collections.abc import Sequence
from functools import cache
from hashlib import shake_128
from typing import NamedTuple

import numpy as np

from pondlife.system.arrays import Array, Ints, Words

_FEW_ROWS = 200
_BYTES_AT_ONCE = 1 << 18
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
    chosen, inverse = _representatives(rows)
    return rows.take(chosen, axis=0), inverse


def _representatives(rows: Array) -> tuple[Array, Array]:
    rows = np.ascontiguousarray(rows)
    if len(rows) > _FEW_ROWS:  # numbers sort many times faster than rows
        batches = 1 + rows.nbytes // _BYTES_AT_ONCE
        hashes = np.concatenate([_hashes(batch) for batch in np.array_split(rows, batches)])
        _, inverse = np.unique(hashes, return_inverse=True)
        chosen = np.empty(inverse.max() + 1, np.intp)
        chosen[inverse] = np.arange(len(rows))
        pairs = zip(np.array_split(rows, batches), np.array_split(chosen[inverse], batches), strict=True)
        if len(chosen) == len(rows) or all(np.array_equal(batch, rows.take(it, axis=0)) for batch, it in pairs):
            return chosen, inverse
    whole = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    return np.unique(whole, return_index=True, return_inverse=True)[1:]


def _hashes(rows: Array) -> Words:
    words = rows.view(np.uint64)
    mixed = words ^ words >> np.uint64(31)
    mixed += _salts(words.shape[1])
    for _ in range(2):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return np.asarray(mixed @ (_salts(words.shape[1]) | np.uint64(1)))


@cache
def _salts(count: int) -> Words:
    return np.frombuffer(shake_128().digest(8 * count), np.uint64)


def interned(rows: Array) -> tuple[Array, Array]:
    """As `distinct_rows`, with the row of zeros first, whether or not it occurs."""
    chosen, inverse = _representatives(rows)
    occupied = np.any(rows, axis=1).take(chosen)
    distinct = np.zeros((1 + np.count_nonzero(occupied), rows.shape[1]), rows.dtype)
    rows.take(chosen[occupied], axis=0, out=distinct[1:], mode="clip")  # any other mode makes a copy first
    return distinct, (occupied.cumsum(dtype=np.uint32) * occupied)[inverse]


def renumbered(indexes: Array, count: int) -> tuple[Array, Array]:
    """0 and the other indexes that occur, in order of their first occurrence, and `indexes` as places among those.

    All are below `count`, but no more memory is touched than they need.
    """
    flat, places = indexes.ravel(), np.empty(count, np.uint32)
    occupied = flat[flat > 0].astype(np.intp)
    turns = np.arange(len(occupied), dtype=np.uint32)
    places[occupied] = len(occupied)
    np.minimum.at(places, occupied, turns)
    used = under_empty(occupied[places.take(occupied) == turns])
    places[used] = np.arange(len(used), dtype=np.uint32)
    return used, places.take(indexes)


def reachable(leaves: Words, children: Sequence[Array], roots: int | Array, width: int) -> Levels:
    """What a root reaches, in an order that the picture alone decides, provided that equal parts have equal indexes.

    Several `roots` start with 0, and become the rows of the last level.
    """
    used, levels = np.unique([0, roots]) if isinstance(roots, int) else roots, []
    for nodes, below in zip(children[::-1], [leaves, *children][:-1][::-1], strict=True):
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
