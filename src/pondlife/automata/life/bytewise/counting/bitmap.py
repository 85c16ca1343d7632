"""The live cells in and around a rectangle of tiles, and sums over them.

The words of a *bitmap* go down one strip of 64 columns and then down the next, so a vector holds eight rows. Beyond the
cells within range lie margins of stale bits, which may be read but never count.
"""

import numpy as np

from pondlife.automata.life.bytewise.tiles import ABSENT, RIM_WORDS, SHIFT, SIDE, Tiles, stretch, tile_at
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.lanes import Lanes, load_lanes, store_lanes, where, widened
from pondlife.kernels.native import peek, poke
from pondlife.kernels.rows import add_lane_bits, sum_lanes
from pondlife.kernels.running import bits_from
from pondlife.kernels.stack import stack_array
from pondlife.kernels.vectors import LANES, Word, load, splat, store
from pondlife.system.arrays import Array, Ints

Bitmap = tuple[Ints, int]  # its words, and how many go down a strip

SPARE_STRIPS, SPARE_ROWS = 3, 2 * LANES  # on each side
ROW_NUMBERS = np.arange(SIDE)

_ZERO_BYTES = np.zeros(SIDE, np.int8)
_FIRST_LANES = np.repeat(np.array([-1, 0]), LANES)  # eight words from index 8 - n have ones in their first n lanes

room_for_corners = stack_array(np.int64, 4 * SIDE)
_room_for_rows = stack_array(np.int64, LANES)
_room_for_steps = stack_array(np.int16, SIDE)


@kernel
def fill_strip(tiles: Tiles, words: Ints, at: int, left: int, top: int, rows: int) -> None:
    """Copy the live cells of 64 columns to the words from `at`."""
    filled = 0
    while filled < SIDE:
        x, width, column_inside = stretch(tiles.state, 0, left + filled)
        earlier, row = ~(-1 << filled), 0
        while row < rows:
            y, height, inside = stretch(tiles.state, 1, top + row)
            tile = tile_at(tiles, x >> SHIFT, y >> SHIFT) if inside and column_inside else ABSENT
            source, stop = tile * RIM_WORDS + (y & SIDE - 1) - row, min(row + height, rows)
            while row < stop:  # what overruns is overwritten
                bits = load(tiles.rim_words, source + row) >> (x & SIDE - 1) << filled
                store(words, at + row, load(words, at + row) & earlier | bits if filled else bits)
                row += LANES
            row = stop
        filled += width


@inline_kernel
def cells_at(bitmap: Bitmap, x: int, y: int) -> Word:
    """Eight rows of 64 cells."""
    words, height = bitmap
    at = (x >> SHIFT) * height + y
    return bits_from(load(words, at), load(words, at + height), x)


@inline_kernel
def sheared_at(bitmap: Bitmap, x: int, y: int, shifts: Word) -> Word:
    """Likewise, with each row starting up to 63 cells further east."""
    return bits_from(cells_at(bitmap, x, y), cells_at(bitmap, x + SIDE, y), shifts)


@inline_kernel
def count_along(counts: Word, bitmap: Bitmap, x: int, y: int, length: int, inverted: int) -> Word:
    """Add to `counts` how many of `length` cells are alive in each of eight rows, or dead if `inverted` is -1."""
    while length > 0:
        counts = add_lane_bits(counts, (cells_at(bitmap, x, y) ^ inverted) << max(SIDE - length, 0))
        x, length = x + SIDE, length - SIDE
    return counts


@inline_kernel
def _minus_ones(words: Ints, at: int) -> Lanes:
    """A byte for each bit of a word. Any processor makes -1 more cheaply than 1."""
    return where(peek(words, at), -1, load_lanes(_ZERO_BYTES, 0))


@inline_kernel
def corner_sum(corners: Ints, row: int) -> Lanes:
    """A row of the first two of four sets of 64 rows, less the same row of the other two, as bytes."""
    taken = _minus_ones(corners, 2 * SIDE + row) + _minus_ones(corners, 3 * SIDE + row)
    return taken - _minus_ones(corners, row) - _minus_ones(corners, SIDE + row)


@kernel
def add_line(sums: Array, at: int, sign: int, bitmap: Bitmap, x: int, y: int, slope: int, length: int) -> None:
    """Add to 64 sums the live cells on the lines that go down from 64 sites, and `slope` cells east with each row."""
    rows, total = _room_for_rows(), load_lanes(sums, at)
    shifts = (load(ROW_NUMBERS, 0) ^ (LANES - 1) * (slope < 0)) & -(slope & 1)
    x -= (LANES - 1) * (slope < 0)
    while length > 0:
        store(rows, 0, sheared_at(bitmap, x, y, shifts) & load(_FIRST_LANES, max(LANES - length, 0)))
        eight = load_lanes(_ZERO_BYTES, 0)
        for row in range(LANES):
            eight = eight + _minus_ones(rows, row)
        total = total - widened(eight, sums) * sign
        x, y, length = x + LANES * slope, y + LANES, length - LANES
    store_lanes(sums, at, total)


@kernel
def count_row(narrow: Array, wide: Array, across: int, bitmap: Bitmap, x: int, y: int, runs: Ints) -> None:
    """Count from nothing for the sites of one row, as 16 bits and as 32. `runs` are the straight parts of a side.

    The first count is taken whole. Each next one gains the east side and loses the west.
    """
    count, steps = 0, _room_for_steps()
    for run in range(len(runs)):
        down, half, slope, length = _run(runs, run)
        while length > 0:
            rows = 1 if slope else min(length, LANES)
            counts = count_along(splat(0), bitmap, x - half, y + down, 2 * half + 1, 0)
            count += sum_lanes(counts & load(_FIRST_LANES, LANES - rows))
            down, half, length = down + rows, half + slope, length - rows
    for strip in range(across):
        store_lanes(steps, 0, 0)
        for side in range(2 * len(runs)):
            down, half, slope, length = _run(runs, side >> 1)
            sign = 1 - 2 * (side & 1)
            add_line(steps, 0, sign, bitmap, x + sign * half + (sign > 0), y + down, sign * slope, length)
        for site in range(SIDE):
            poke(narrow, strip * SIDE + site, count)
            poke(wide, strip * SIDE + site, count)
            count += peek(steps, site)
        x += SIDE


@inline_kernel
def _run(runs: Ints, run: int) -> tuple[int, int, int, int]:
    return peek(runs, 4 * run), peek(runs, 4 * run + 1), peek(runs, 4 * run + 2), peek(runs, 4 * run + 3)
