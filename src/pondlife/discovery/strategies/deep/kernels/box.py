"""A box of 30³ sites, one bit each, that holds only the part of a pattern on one side of its mirror planes.

Boxes lie side by side in one array of 32-bit rows, [z][y], and are named by where they start. Sites are numbered from
1. Along an axis with a mirror, site 0 reads as the site that the axis's *fold* names: 1 if the mirror lies between
cells, 2 if it passes through them. Without a mirror the fold is 0, and site 0 is empty.

A pattern's *shadow* is three masks: the places along x, y and z at which it has cells.
"""

import numpy as np

from pondlife.core.streams import mix
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import highest_bit, lowest_bit, peek, poke
from pondlife.kernels.rows import ROWS, add_lane_bits, merge_rows, multiply_lanes, nonzero_rows, sum_lanes
from pondlife.kernels.vectors import load, splat, store
from pondlife.system.arrays import Array, Ints, Words

Triple = tuple[int, int, int]

SIDE = 30
MIDDLE = 16
PLANE = 3 * ROWS  # rows: a vector may be read from any row of the box
BOX = (SIDE + 2) * PLANE
EVERYWHERE = (1 << SIDE + 1) - 2  # as a shadow
BOTH_ROWS = 1 + (1 << 32)  # repeats a mask in the two rows of a lane


def new_boxes(count: int) -> Array:
    """Empty boxes that start on a cache line."""
    rows = np.zeros(count * BOX + ROWS, np.uint32)
    return rows[-rows.ctypes.data // 4 % ROWS :][: count * BOX]


@inline_kernel
def clear(rows: Array, box: int, planes: int) -> None:
    for z in range(lowest_bit(planes), highest_bit(planes) + 1):
        store(rows, box + z * PLANE, splat(0))
        store(rows, box + z * PLANE + ROWS, splat(0))


@inline_kernel
def copy(rows: Array, source: int, target: int, planes: int) -> None:
    for z in range(lowest_bit(planes), highest_bit(planes) + 1):
        store(rows, target + z * PLANE, load(rows, source + z * PLANE))
        store(rows, target + z * PLANE + ROWS, load(rows, source + z * PLANE + ROWS))


@kernel
def measure(rows: Array, box: int, planes: int) -> tuple[int, Triple]:
    """The population and shadow of a box whose cells all lie in `planes`."""
    near = far = counts = splat(0)
    occupied = 0
    for z in range(lowest_bit(planes), highest_bit(planes) + 1):
        first, second = load(rows, box + z * PLANE), load(rows, box + z * PLANE + ROWS)
        near, far, counts = near | first, far | second, add_lane_bits(add_lane_bits(counts, first), second)
        occupied |= (nonzero_rows(first | second) != 0) << z
    return sum_lanes(counts), (merge_rows(near | far), nonzero_rows(near) | nonzero_rows(far) << ROWS, occupied)


@kernel
def erase(rows: Array, box: int, shadow: Triple, axis: int, places: int) -> None:
    """Clear the cells at `places` along an axis."""
    if axis == 2:
        clear(rows, box, shadow[2] & places)
        return
    for z in range(lowest_bit(shadow[2]), highest_bit(shadow[2]) + 1):
        if axis == 0:
            for at in (box + z * PLANE, box + z * PLANE + ROWS):
                store(rows, at, load(rows, at) & ~(places * BOTH_ROWS))
        else:
            for y in range(lowest_bit(shadow[1] & places), highest_bit(shadow[1] & places) + 1):
                poke(rows, box + z * PLANE + y, 0)


@kernel
def move(rows: Array, source: int, target: int, shadow: Triple, axis: int, by: int) -> None:
    """Move a pattern along an axis, into an empty box that has room for it there."""
    left, right = (max(by, 0), max(-by, 0)) if axis == 0 else (0, 0)
    offset = target - source + by * (0, 1, PLANE)[axis]
    for z in range(lowest_bit(shadow[2]), highest_bit(shadow[2]) + 1):
        for y in range(lowest_bit(shadow[1]), highest_bit(shadow[1]) + 1, ROWS):
            at = source + z * PLANE + y
            store(rows, at + offset, load(rows, at) << left >> right)
    clear(rows, source, shadow[2])


@inline_kernel
def shape_hash(rows: Array, box: int, shadow: Triple, factors: Words) -> int:
    """A hash that ignores where in the box the pattern lies. `factors` are eight odd numbers."""
    state = factor = load(factors, 0)
    for y in range(lowest_bit(shadow[1]), highest_bit(shadow[1]) + 1, ROWS):
        for z in range(lowest_bit(shadow[2]), highest_bit(shadow[2]) + 1):
            state = multiply_lanes(state ^ (load(rows, box + z * PLANE + y) >> lowest_bit(shadow[0])), factor)
            state ^= state >> 29
    return int(np.int64(mix(np.uint64(sum_lanes(state)))))


@kernel
def unfold(rows: Array, box: int, shadow: Triple, folds: Triple, cells: Ints) -> int:
    """List the whole pattern's cells, mirror images included, and count them; 0 if `cells` is too short."""
    count = 0
    for z in range(lowest_bit(shadow[2]), highest_bit(shadow[2]) + 1):
        for y in range(lowest_bit(shadow[1]), highest_bit(shadow[1]) + 1):
            row = peek(rows, box + z * PLANE + y)
            while row:
                if count == len(cells):
                    return 0
                cells[count, 0], cells[count, 1], cells[count, 2] = lowest_bit(row), y, z
                row, count = row & row - 1, count + 1
    for axis in range(3):
        for index in range(count if folds[axis] else 0):
            image = folds[axis] - cells[index, axis]
            if image < 1:
                if count == len(cells):
                    return 0
                cells[count, 0], cells[count, 1], cells[count, 2] = cells[index, 0], cells[index, 1], cells[index, 2]
                cells[count, axis] = image
                count += 1
    return count
