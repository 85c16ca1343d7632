"""How the count over a diamond changes from one row to the next.

It gains two diagonal lines of cells and loses two. The difference of two parallel lines is carried down each diagonal,
on which it changes by the four cells at their ends, whatever the range. Diagonals go in *bundles* of 64: a tile's sites
lie on two bundles that go south-east and two that go south-west.
"""

import numpy as np

from pondlife.automata.life.bytewise.counting.bitmap import (
    ROW_NUMBERS,
    Bitmap,
    add_line,
    corner_sum,
    room_for_corners,
    sheared_at,
)
from pondlife.automata.life.bytewise.tiles import SHIFT, SIDE
from pondlife.kernels.jit import kernel
from pondlife.kernels.lanes import load_lanes, store_lanes, widened
from pondlife.kernels.stack import stack_array
from pondlife.kernels.vectors import LANES, load, store
from pondlife.system.arrays import Array

# For each direction: the sums on the last two bundles, side by side for each row of a tile; and the sums that a ring of
# bundles, which is longer than any rectangle is wide, carry on to the next row of tiles.
_PAIRS = 2 * SIDE * SIDE
_RING = 64
_DIRECTION = _PAIRS + _RING * SIDE
room_for_diagonals = stack_array(np.int16, 2 * _DIRECTION)


@kernel
def _slide(
    sums: Array, bitmap: Bitmap, x: int, y: int, first: int, stop: int, reach: int, slope: int, is_new: bool
) -> None:
    """Go down the bundle whose first diagonal passes through x, y."""
    corners, pairs = room_for_corners(), _DIRECTION * (slope < 0)
    carried = pairs + _PAIRS + ((x >> SHIFT) - slope * (y >> SHIFT) & _RING - 1) * SIDE
    length = reach + (slope > 0)
    gained_x, gained_y, lost_x, lost_y = x + (slope < 0), y + length - 1, x + slope * reach, y - 1
    if is_new:
        store_lanes(sums, carried, 0)
        back = first - length
        add_line(sums, carried, 1, bitmap, gained_x + slope * back, gained_y + back, slope, length)
        add_line(sums, carried, -1, bitmap, lost_x + slope * back, lost_y + back, slope, length)
    backwards = (SIDE - 1) * (slope < 0)
    for corner in range(4):
        back = length * (corner & 1)
        from_x, from_y = (gained_x, gained_y) if corner == 0 or corner == 3 else (lost_x, lost_y)
        for row in range(first & -LANES, stop, LANES):
            shifts = load(ROW_NUMBERS, row) ^ backwards
            cells = sheared_at(bitmap, from_x - slope * back - backwards, from_y - back + row, shifts)
            store(corners, corner * SIDE + row, cells)
    total = load_lanes(sums, carried)
    for row in range(first, stop):
        total, at = total + widened(corner_sum(corners, row), sums), pairs + 2 * SIDE * row
        store_lanes(sums, at, load_lanes(sums, at + SIDE))
        store_lanes(sums, at + SIDE, total)
    store_lanes(sums, carried, total)


@kernel
def diamond_changes(
    changes: Array,
    bitmap: Bitmap,
    x: int,
    y: int,
    first: int,
    stop: int,
    reach: int,
    edges: tuple[bool, bool, bool],
    sums: Array,
) -> None:
    """For the rows from `first` up to `stop` of the tile at x, y.

    `edges` says whether it is on the north, west and east edges of its rectangle.
    """
    north, west, east = edges
    for bundle in range(0 if west else 2, 4):
        slope, is_second = 1 - 2 * (bundle & 1), bundle >> 1
        is_new = north or bundle == 0 or (bundle == 3 and east)
        _slide(sums, bitmap, x + SIDE * (is_second - (slope > 0)), y, first, stop, reach, slope, is_new)
    for row in range(first, stop):
        from_west = load_lanes(sums, 2 * SIDE * row + SIDE - row)
        store_lanes(changes, row * SIDE, from_west + load_lanes(sums, _DIRECTION + 2 * SIDE * row + row))
