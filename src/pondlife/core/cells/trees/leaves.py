"""Boxes of cells as bit planes, one box to a row of words. A box's sides are powers of two, given as `shifts`."""

import numpy as np

from pondlife.core.cells.trees.levels import corners
from pondlife.core.space import Point
from pondlife.system.arrays import Array, Bytes, Ints, Words

_CELLS_AT_ONCE = 1 << 22


def words_in(shifts: Point) -> int:
    """The words in one plane."""
    return 1 << sum(shifts) - 6


def lines(words: Words, shifts: Point) -> Array:
    """A view as [box, plane, y, 1] or [box, plane, z, y, 1], in which a line along x is one number."""
    planes, sides = words.shape[1] // words_in(shifts), (1 << shift for shift in shifts[:0:-1])
    return np.ascontiguousarray(words).view(f"<u{1 << shifts[0] - 3}").reshape(len(words), planes, *sides, 1)


def as_words(array: Array) -> Words:
    return np.ascontiguousarray(array).reshape(len(array), int(np.prod(array.shape[1:]))).view(np.uint64)


def unpacked(words: Words, shifts: Point) -> Bytes:
    """The states, [box, y, x] or [box, z, y, x]."""
    states = np.zeros((len(words), 1 << sum(shifts)), np.uint8)
    for plane in np.split(words, words.shape[1] // words_in(shifts), axis=1)[::-1]:
        states += states
        states |= np.unpackbits(np.ascontiguousarray(plane).view(np.uint8), axis=1, bitorder="little")
    return states.reshape(len(words), *(1 << shift for shift in shifts[::-1]))


def packed(states: Bytes, planes: int) -> Words:
    flat = states.reshape(len(states), int(np.prod(states.shape[1:])))
    bits = [np.packbits(flat & 1 << plane, axis=1, bitorder="little") for plane in range(planes)]
    return as_words(np.concatenate(bits, axis=1))


def halved(states: Bytes) -> Bytes:
    """Cubes of states, each as the cubes of half its side, in the order of a node's children."""
    dimensions, half = states.ndim - 1, states.shape[1] // 2
    parts = states.reshape(len(states), *(2, half) * dimensions)
    parts = parts.transpose(0, *range(1, parts.ndim, 2), *range(2, parts.ndim, 2))
    return parts.reshape(-1, *(half,) * dimensions)


def recoloured(words: Words, shifts: Point, becomes: Bytes, planes: int) -> Words:
    batches = np.array_split(words, 1 + (len(words) << sum(shifts)) // _CELLS_AT_ONCE)
    return np.concatenate([packed(becomes[unpacked(batch, shifts)], planes) for batch in batches])


def with_planes(words: Words, shifts: Point, planes: int) -> Words:
    """With empty planes added or dropped."""
    width = planes * words_in(shifts)
    return words[:, :width] if width <= words.shape[1] else np.pad(words, ((0, 0), (0, width - words.shape[1])))


def occupancy(words: Words, shifts: Point) -> Words:
    """One plane that marks the cells in any state but 0."""
    plane = words_in(shifts)
    return np.asarray(np.bitwise_or.reduce(words.reshape(len(words), words.shape[1] // plane, plane), axis=1))


def state_masks(words: Words, shifts: Point) -> dict[int, tuple[Ints, Words]]:
    """For each state that occurs, the boxes that have it, and a plane of each that marks its cells."""
    found, size = {0: (np.arange(len(words)), occupancy(words, shifts))}, words_in(shifts)
    for bit in range(words.shape[1] // size):
        earlier, found = found, {}
        for state, (boxes, mask) in earlier.items():
            high = mask & words[boxes, bit * size : (bit + 1) * size]
            for value, cells in ((state, mask ^ high), (state | 1 << bit, high)):
                if len(kept := np.flatnonzero(cells.any(axis=1))):
                    found[value] = boxes[kept], cells[kept]
    return found


def cell_counts(plane: Words) -> Ints:
    return np.asarray(np.bitwise_count(plane).sum(axis=1, dtype=np.int64))


def divided(words: Words, shifts: Point, smaller: Point) -> Words:
    """Each box as smaller ones, in row-major order."""
    whole = lines(words, shifts).view(f"<u{1 << smaller[0] - 3}")
    counts = [1 << large - small for large, small in zip(shifts[::-1], smaller[::-1], strict=True)]
    sides = [side for count, length in zip(counts, whole.shape[2:], strict=True) for side in (count, length // count)]
    parts = whole.reshape(*whole.shape[:2], *sides)
    parts = parts.transpose(0, *range(2, parts.ndim, 2), *range(1, parts.ndim, 2))
    return as_words(parts.reshape(len(words) * int(np.prod(counts)), *parts.shape[1 + len(shifts) :]))


def joined(words: Words, parts: Array, shifts: Point, larger: Point) -> Words:
    """A larger box for each row of `parts`, which has indexes into `words` in row-major order."""
    counts = [1 << large - small for large, small in zip(larger[::-1], shifts[::-1], strict=True)]
    whole = lines(words, shifts).take(parts.reshape(len(parts), *counts), axis=0)
    axes = range(1, 1 + len(shifts))
    return as_words(whole.transpose(0, axes.stop, *(at for axis in axes for at in (axis, axis + axes.stop))))


def straddling(words: Words, groups: Array, shifts: Point, offset: Point) -> Words:
    """The box that lies at `offset` within each group of boxes, which are arranged as a node's children are."""
    side, source = 1 << shifts[0], lines(words, shifts)
    result = np.zeros((len(groups), *source.shape[1:]), source.dtype)
    for indexes, highs in zip(groups.T, corners(len(shifts)).tolist(), strict=True):
        if any(high and not at for high, at in zip(highs, offset, strict=True)):
            continue
        across = list(zip(highs[:0:-1], offset[:0:-1], strict=True))
        taken = (slice(at) if high else slice(at, side) for high, at in across)
        target = (slice(side - at, side) if high else slice(side - at) for high, at in across)
        part = source.take(indexes, axis=0)[:, :, *taken]
        result[:, :, *target] |= part << side - offset[0] if highs[0] else part >> offset[0]
    return as_words(result)
