"""How the count over a square changes from one row to the next.

It gains a line of cells and loses another. From one column to the next, that change itself changes by the four cells at
the ends of those lines. So it is a running sum of four bits a cell, whatever the range.
"""

from pondlife.automata.life.bytewise.counting.bitmap import Bitmap, cells_at, corner_sum, count_along, room_for_corners
from pondlife.automata.life.bytewise.tiles import SIDE
from pondlife.kernels.jit import kernel
from pondlife.kernels.lanes import store_lanes, widened
from pondlife.kernels.native import peek
from pondlife.kernels.rows import add_lane_bits
from pondlife.kernels.running import sums_before
from pondlife.kernels.vectors import LANES, load, splat, store
from pondlife.system.arrays import Array, Ints


@kernel
def square_changes(
    changes: Array, bitmap: Bitmap, x: int, y: int, first: int, stop: int, reach: int, strip: int, starts: Ints
) -> None:
    """For the rows from `first` up to `stop` of the tile at x, y, which is in a rectangle's `strip`.

    `starts` carries each row's first change from one strip to the next. It counts the dead cells of what is lost.
    """
    corners, side = room_for_corners(), 2 * reach + 1
    west, east, gained, lost = x - reach, x + reach + 1, y + reach, y - reach - 1
    for row in range(first & -LANES, stop, LANES):
        if strip:
            start = load(starts, SIDE + row)
        else:
            start = count_along(splat(0), bitmap, west, gained + row, side, 0)
            start = count_along(start, bitmap, west, lost + row, side, -1)
        added = cells_at(bitmap, east, gained + row), cells_at(bitmap, west, lost + row)
        taken = cells_at(bitmap, west, gained + row), cells_at(bitmap, east, lost + row)
        store(corners, row, added[0])
        store(corners, SIDE + row, added[1])
        store(corners, 2 * SIDE + row, taken[0])
        store(corners, 3 * SIDE + row, taken[1])
        store(starts, row, start)
        start = add_lane_bits(add_lane_bits(start, added[0]), added[1])
        store(starts, SIDE + row, add_lane_bits(add_lane_bits(start, ~taken[0]), ~taken[1]))
    excess = side + 2 * SIDE * strip
    for row in range(first, stop):
        along = widened(sums_before(corner_sum(corners, row)), changes)
        store_lanes(changes, row * SIDE, along + (peek(starts, row) - excess))
