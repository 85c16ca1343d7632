"""Steps byte tiles by a long-range count.

A rim is a word for each row, with a bit for each live cell, and then 64 more in which a step leaves the next. Awake
tiles are gathered into rectangles, down each of which the counts are carried as `counting` describes.
"""

from typing import NamedTuple

import numpy as np

from pondlife.automata.life.bytewise.counting.bitmap import SPARE_ROWS, SPARE_STRIPS, count_row, fill_strip
from pondlife.automata.life.bytewise.counting.circles import circle_changes
from pondlife.automata.life.bytewise.counting.diamonds import diamond_changes, room_for_diagonals
from pondlife.automata.life.bytewise.counting.squares import square_changes
from pondlife.automata.life.bytewise.team import NO_ROOM, take_steps
from pondlife.automata.life.bytewise.tiles import (
    ACTIVE,
    AWAKE,
    CELLS,
    CHANGED_COLUMNS,
    CHANGED_ROWS,
    JOB,
    JOBS,
    RIM_WORDS,
    SHIFT,
    SIDE,
    WOKEN,
    Tiles,
    extent,
    first_bits,
    mark,
    marked,
    place,
    set_mark,
    stretch,
    tile_at,
    wake,
)
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.lanes import Lanes, at_most, equal, load_lanes, store_lanes, where, widened
from pondlife.kernels.native import highest_bit, lowest_bit, peek, poke
from pondlife.kernels.stack import stack_array
from pondlife.kernels.vectors import LANES, bits_as_bytes, load, store
from pondlife.system.arrays import Array, Ints

SQUARE, DIAMOND, CIRCLE = range(3)
WIDEST = 32  # the most tiles along a side of any rectangle

Range = tuple[int, int, int, int]  # a row of `Sums.ranges`

_NEXT = SIDE  # where a rim's second half starts

_room_for_narrow_counts = stack_array(np.int16, WIDEST * SIDE)
_room_for_wide_counts = stack_array(np.int32, WIDEST * SIDE)
_room_for_changes = stack_array(np.int16, SIDE * SIDE)
_room_for_starts = stack_array(np.int64, 2 * SIDE)


class Sums(NamedTuple):
    reach: int
    shape: int
    states: int
    span: int  # the most tiles along a side of a rectangle
    world_tiles: int  # 0 if the world is unbounded
    is_wide: bool  # whether counts need more than 16 bits
    runs: Ints
    outline: Ints
    ranges: Ints  # [n]: the lowest count that gives birth and how many more do, then the same for survival
    height: int  # of a bitmap
    bitmaps: Ints  # [part]


# The first phase


@kernel
def _publish(tiles: Tiles, tile: int, sums: Sums, may_be_edited: bool) -> bool:
    """Renew a changed tile's rim, and wake every row within reach of a change. False if the pool is full."""
    state, rows, columns = tiles.state, marked(tiles, tile, CHANGED_ROWS), marked(tiles, tile, CHANGED_COLUMNS)
    rim = tile * RIM_WORDS
    for row in range(lowest_bit(rows), highest_bit(rows) + 1 if may_be_edited else 0):
        poke(tiles.rim_words, rim + _NEXT + row, equal(load_lanes(tiles.cells, tile * CELLS + row * SIDE), 1))
    for row in range(0, SIDE, LANES):
        store(tiles.rim_words, rim + row, load(tiles.rim_words, rim + _NEXT + row))
    mark(tiles, tile, rows, 0, 0)
    left, top = place(tiles, tile, 0) * SIDE, place(tiles, tile, 1) * SIDE
    y, bottom = top + lowest_bit(rows) - sums.reach, top + highest_bit(rows) + sums.reach + 1
    while y < bottom and not 0 < sums.world_tiles == state[WOKEN]:
        down, height, row_inside = stretch(state, 1, y)
        near = first_bits(min(height, bottom - y)) << (down & SIDE - 1)
        near |= -1 << (down + height & SIDE - 1) if down + height & SIDE - 1 else 0  # a cut tile's unused rows
        x = left + lowest_bit(columns) - sums.reach
        while row_inside and x <= left + highest_bit(columns) + sums.reach:
            across, width, inside = stretch(state, 0, x)
            if inside and not wake(tiles, across >> SHIFT, down >> SHIFT, near):
                return False
            x += width
        y += height
    set_mark(tiles, tile, CHANGED_ROWS, 0)
    set_mark(tiles, tile, CHANGED_COLUMNS, 0)
    return True


@kernel
def _annex(tiles: Tiles, job: int, x: int, y: int, upright: bool, length: int, reach: int) -> bool:
    """Give a line of tiles to a rectangle, if enough of them are awake to repay carrying counts across the rest."""
    free = 0
    for taking in range(2):
        for along in range(length):
            tile = tile_at(tiles, x + along * (not upright), y + along * upright)
            if marked(tiles, tile, AWAKE) and not marked(tiles, tile, JOB):
                free += 1
                set_mark(tiles, tile, JOB, taking * (job + 1))
        if 2 * free * (SIDE + 2 * reach) < length * SIDE:
            return False
    return True


@inline_kernel
def _find_rectangles(tiles: Tiles, sums: Sums) -> int:
    """Share out the awake tiles, and return roughly how many rows of 64 cells the rectangles and halos hold."""
    job = work = 0
    for index in range(tiles.state[ACTIVE]):
        tile = peek(tiles.active, index)
        if not marked(tiles, tile, JOB):
            set_mark(tiles, tile, JOB, job + 1)
            x, y, across, down, area = place(tiles, tile, 0), place(tiles, tile, 1), 1, 1, 0
            while across * down > area:
                area = across * down
                for far in range(2):
                    if across < sums.span and _annex(
                        tiles, job, x + across if far else x - 1, y, True, down, sums.reach
                    ):
                        x, across = x - 1 + far, across + 1
                    if down < sums.span and _annex(
                        tiles, job, x, y + down if far else y - 1, False, across, sums.reach
                    ):
                        y, down = y - 1 + far, down + 1
            tiles.jobs[job, 0], tiles.jobs[job, 1], tiles.jobs[job, 2], tiles.jobs[job, 3] = x, y, across, down
            job, work = job + 1, work + (across + 1 + sums.reach // SIDE) * (down * SIDE + 2 * sums.reach)
    tiles.state[JOBS] = job
    return work


@inline_kernel
def _prepare(tiles: Tiles, sums: Sums, is_first: bool) -> int:
    for index in range(peek(tiles.state, ACTIVE)):
        tile = peek(tiles.active, index)
        if marked(tiles, tile, CHANGED_ROWS) and not _publish(tiles, tile, sums, is_first):
            return NO_ROOM
    return _find_rectangles(tiles, sums)


# The second phase


@inline_kernel
def _range(sums: Sums, index: int) -> Range:
    at = 4 * index
    return peek(sums.ranges, at), peek(sums.ranges, at + 1), peek(sums.ranges, at + 2), peek(sums.ranges, at + 3)


@inline_kernel
def _within(counts: Lanes, limits: Range) -> tuple[int, int]:
    """Masks of the counts that give birth, and of those that give survival."""
    return at_most(counts - limits[0], limits[1]), at_most(counts - limits[2], limits[3])


@inline_kernel
def _judge(
    tiles: Tiles, sums: Sums, tile: int, awake: int, counts: Array, at: int, changes: Array, first: int, stop: int
) -> None:
    """Carry 64 counts down a tile. In the `awake` rows, note as its next rim where they would give life."""
    rim, total, first_range = tile * RIM_WORDS, load_lanes(counts, at), _range(sums, 0)
    for row in range(first, stop):
        total = total + widened(load_lanes(changes, row * SIDE), counts)
        if awake >> row & 1:
            born, kept = _within(total, first_range)
            for index in range(1, len(sums.ranges)):
                more = _within(total, _range(sums, index))
                born, kept = born | more[0], kept | more[1]
            alive = peek(tiles.rim_words, rim + row)
            poke(tiles.rim_words, rim + _NEXT + row, born & ~alive | kept & alive)
    store_lanes(counts, at, total)


@inline_kernel
def _change_cells(tiles: Tiles, tile: int, awake: int, states: int) -> None:
    rim, inside, changed_rows, changed_columns = tile * RIM_WORDS, first_bits(extent(tiles, tile, 0)), 0, 0
    while awake:
        row, awake = lowest_bit(awake), awake & (awake - 1)
        at, lives = tile * CELLS + row * SIDE, peek(tiles.rim_words, rim + _NEXT + row) & inside
        alive = peek(tiles.rim_words, rim + row)
        if states == 2:
            changed = lives ^ alive
            store(tiles.cells, at, bits_as_bytes(lives))
        else:
            cells = load_lanes(tiles.cells, at)
            fading = ~(equal(cells, 0) | alive)
            lives, changed = lives & ~fading, lives ^ alive | fading
            cells = where(changed, cells + 1, cells)
            store_lanes(tiles.cells, at, where(equal(cells, states), 0, cells))
        poke(tiles.rim_words, rim + _NEXT + row, lives)
        changed_rows, changed_columns = changed_rows | (changed != 0) << row, changed_columns | changed
    set_mark(tiles, tile, CHANGED_ROWS, changed_rows)
    set_mark(tiles, tile, CHANGED_COLUMNS, changed_columns)


@inline_kernel
def _awake_at(tiles: Tiles, job: int, x: int, y: int) -> tuple[int, int]:
    """The tile at a place, and a mask of its awake rows if it belongs to the rectangle."""
    tile = tile_at(tiles, x, y)
    if marked(tiles, tile, JOB) != job + 1:
        return tile, 0
    return tile, marked(tiles, tile, AWAKE) & first_bits(extent(tiles, tile, 1))


@kernel
def _step_band(tiles: Tiles, sums: Sums, part: int, job: int, north: int, south: int) -> None:
    """Step a rectangle's tiles from one place along y to another."""
    reach, west, across = sums.reach, peek(tiles.jobs, 4 * job), peek(tiles.jobs, 4 * job + 2)
    north_rows = south_rows = 0
    for strip in range(across):
        north_rows |= _awake_at(tiles, job, west + strip, north)[1]
        south_rows |= _awake_at(tiles, job, west + strip, south)[1]
    top, bottom = lowest_bit(north_rows) & SIDE - 1, (south - north) * SIDE + (highest_bit(south_rows) & SIDE - 1) + 1

    words, halo = sums.bitmaps[part], reach // SIDE + 1
    bitmap, left, level = (words, sums.height), (SPARE_STRIPS + halo) * SIDE, SPARE_ROWS + reach  # of the first tile
    above = top - reach - 1
    for strip in range(-halo, across + halo):
        at = (SPARE_STRIPS + halo + strip) * sums.height + level + above
        fill_strip(tiles, words, at, (west + strip) * SIDE, north * SIDE + above, bottom + reach - above)

    narrow, wide, changes = _room_for_narrow_counts(), _room_for_wide_counts(), _room_for_changes()
    starts, diagonals = _room_for_starts(), room_for_diagonals()
    count_row(narrow, wide, across, bitmap, left, level + top - 1, sums.runs)
    for down in range(south + 1 - north):
        y, first, stop = level + down * SIDE, 0 if down else top, min(bottom - down * SIDE, SIDE)
        for strip in range(across):
            x = left + strip * SIDE
            if sums.shape == SQUARE:
                square_changes(changes, bitmap, x, y, first, stop, reach, strip, starts)
            elif sums.shape == DIAMOND:
                edges = down == 0, strip == 0, strip == across - 1
                diamond_changes(changes, bitmap, x, y, first, stop, reach, edges, diagonals)
            else:
                circle_changes(changes, bitmap, x, y, first, stop, sums.outline)
            tile, awake = _awake_at(tiles, job, west + strip, north + down)
            if sums.is_wide:
                _judge(tiles, sums, tile, awake, wide, strip * SIDE, changes, first, stop)
            else:
                _judge(tiles, sums, tile, awake, narrow, strip * SIDE, changes, first, stop)
            if awake:
                _change_cells(tiles, tile, awake, sums.states)


@inline_kernel
def _step_part(tiles: Tiles, sums: Sums, part: int, parts: int) -> None:
    """A part is one band of each rectangle. Short rectangles have empty bands, which fall to the parts in turn."""
    for job in range(peek(tiles.state, JOBS)):
        y, down, band = peek(tiles.jobs, 4 * job + 1), peek(tiles.jobs, 4 * job + 3), (part + job) % parts
        start, stop = y + down * band // parts, y + down * (band + 1) // parts
        if start < stop:
            _step_band(tiles, sums, part, job, start, stop - 1)


@kernel
def run(tiles: Tiles, sums: Sums, team: Ints, member: int, limit: int, budget: int) -> bool:
    return take_steps(_prepare, _step_part, tiles, sums, team, member, limit, budget)
