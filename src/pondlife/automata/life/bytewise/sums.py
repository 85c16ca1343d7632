"""Steps byte tiles by a long-range count. A rim is a word for each row, with a bit for each live cell.

A cell's count is that of the cell above, plus the neighbourhood's lower outline and less the outline above its top.
An outline is a few straight runs, and a run is the difference of two *taps*: entries of a table of running sums along
rows or diagonals. So a square takes four taps and a diamond eight, whatever the range. For a circle see `circles`.
Awake tiles are gathered into rectangles, down each of which the counts are carried.
"""

from typing import NamedTuple

from pondlife.automata.life.bytewise.circles import outline_change, sum_outline
from pondlife.automata.life.bytewise.team import (
    await_parts,
    claim,
    dismiss,
    finish,
    follow_rounds,
    open_round,
)
from pondlife.automata.life.bytewise.tiles import (
    ABSENT,
    ACTIVE,
    AWAKE,
    CELLS,
    CHANGED_COLUMNS,
    CHANGED_ROWS,
    JOB,
    JOBS,
    SHIFT,
    SIDE,
    STEPS,
    WOKEN,
    Tiles,
    extent,
    finish_step,
    first_bits,
    mark,
    stretch,
    tile_at,
    wake,
)
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.lanes import Lanes, at_most, equal, load_lanes, running_bits, store_lanes, where, widened
from pondlife.kernels.native import count_bits, highest_bit, lowest_bit, peek, poke
from pondlife.kernels.vectors import LANES
from pondlife.system.arrays import Array, Ints

ALONG_ROW, FROM_NORTH_WEST, FROM_NORTH_EAST = range(3)  # the tables
MARGIN = 32  # before and after each row of a table

Range = tuple[int, int, int, int]  # a row of `Sums.ranges`


class Sums(NamedTuple):
    reach: int
    states: int
    span: int  # the most tiles along a side of a rectangle
    world_tiles: int  # 0 if the world is unbounded
    is_wide: bool  # whether counts need more than 16 bits
    tables: int  # a bit for each that a tap reads
    taps: Ints  # [tap]: table, columns from the left of the halo, rows back. Even ones are added and odd ones taken
    outline: Ints  # instead of taps, for a circle
    digits: int  # in the sum of that outline
    ranges: Ints  # [n]: the lowest count that gives birth and how many more do, then the same for survival
    # Working space, for each part.
    bitmap: Ints  # [word, row]: the live cells in a rectangle and its halo
    running: Array  # int16: a row of zeros, then each table's last 2 × reach + 3 rows
    offsets: Ints  # where each tap lies in `running`, then the tiles of the row being stepped
    planes: Ints
    narrow_counts: Array  # int16
    wide_counts: Array  # int32


# The first phase


@kernel
def _publish(tiles: Tiles, tile: int, sums: Sums) -> bool:
    """Renew a changed tile's rim, and wake every row within reach of a change. False if the pool is full."""
    state, rows, columns = tiles.state, tiles.marks[tile, CHANGED_ROWS], tiles.marks[tile, CHANGED_COLUMNS]
    for row in range(lowest_bit(rows), highest_bit(rows) + 1):
        poke(tiles.rim_words, tile * SIDE + row, equal(load_lanes(tiles.cells, tile * CELLS + row * SIDE), 1))
    left, top = tiles.places[tile, 0] * SIDE, tiles.places[tile, 1] * SIDE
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
    tiles.marks[tile, CHANGED_ROWS] = tiles.marks[tile, CHANGED_COLUMNS] = 0
    return True


@kernel
def _annex(tiles: Tiles, job: int, x: int, y: int, upright: bool, length: int, reach: int) -> bool:
    """Give a line of tiles to a rectangle, if enough of them are awake to repay carrying counts across the rest."""
    free = 0
    for taking in range(2):
        for along in range(length):
            tile = tile_at(tiles, x + along * (not upright), y + along * upright)
            if tiles.marks[tile, AWAKE] and not tiles.marks[tile, JOB]:
                free += 1
                tiles.marks[tile, JOB] = taking * (job + 1)
        if 2 * free * (SIDE + 2 * reach) < length * SIDE:
            return False
    return True


@inline_kernel
def _find_rectangles(tiles: Tiles, sums: Sums) -> int:
    """Share out the awake tiles, and return roughly how many rows of 64 cells the rectangles and halos hold."""
    job = work = 0
    for index in range(tiles.state[ACTIVE]):
        tile = tiles.active[index]
        if not tiles.marks[tile, JOB]:
            tiles.marks[tile, JOB] = job + 1
            x, y, across, down, area = tiles.places[tile, 0], tiles.places[tile, 1], 1, 1, 0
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


# The second phase


@kernel
def _fill_bitmap(tiles: Tiles, bitmap: Ints, left: int, top: int, words: int, rows: int, blank: int) -> None:
    """Each word's rows come after some `blank` ones."""
    bitmap[: words * (blank + rows)] = 0
    for word in range(words):
        filled = 0
        while filled < SIDE:
            x, width, column_inside = stretch(tiles.state, 0, left + word * SIDE + filled)
            kept, row = first_bits(width), 0
            while column_inside and row < rows:
                y, height, inside = stretch(tiles.state, 1, top + row)
                tile = tile_at(tiles, x >> SHIFT, y >> SHIFT) if inside else ABSENT
                if tile != ABSENT:
                    source, target = tile * SIDE + (y & SIDE - 1), word * (blank + rows) + blank + row
                    for along in range(min(height, rows - row)):
                        bits = (peek(tiles.rim_words, source + along) >> (x & SIDE - 1) & kept) << filled
                        poke(bitmap, target + along, peek(bitmap, target + along) | bits)
                row += height
            filled += width


@inline_kernel
def _row_start(sums: Sums, stride: int, table: int, slot: int, row: int, back: int) -> int:
    """Where a table's row lies, `back` rows before the `row` that is in `slot`. Before the first there are zeros."""
    kept = 2 * sums.reach + 3
    earlier = slot - back if slot >= back else slot - back + kept
    return MARGIN + (0 if back > row else (sums.span + 2 + sums.reach // 32) * SIDE + (table * kept + earlier) * stride)


@inline_kernel
def _extend_tables(sums: Sums, part: int, words: int, rows: int, row: int, slot: int) -> None:
    bitmap, running, stride = sums.bitmap[part], sums.running[part], words * SIDE + 2 * MARGIN
    if sums.tables & 1 << ALONG_ROW:
        at, total = _row_start(sums, stride, ALONG_ROW, slot, row, 0), 0
        for word in range(words):
            bits = peek(bitmap, word * rows + row)
            store_lanes(running, at + word * SIDE, widened(running_bits(bits), running) + total)
            total += count_bits(bits)
    for table, step in ((FROM_NORTH_WEST, -1), (FROM_NORTH_EAST, 1)):
        if sums.tables & 1 << table:
            at, above = _row_start(sums, stride, table, slot, row, 0), _row_start(sums, stride, table, slot, row, 1)
            for word in range(words):
                before = load_lanes(running, above + word * SIDE + step)
                store_lanes(running, at + word * SIDE, where(peek(bitmap, word * rows + row), before + 1, before))


@inline_kernel
def _range(sums: Sums, index: int) -> Range:
    at = 4 * index
    return peek(sums.ranges, at), peek(sums.ranges, at + 1), peek(sums.ranges, at + 2), peek(sums.ranges, at + 3)


@inline_kernel
def _within(counts: Lanes, limits: Range) -> tuple[int, int]:
    """Masks of the counts that give birth, and of those that give survival."""
    return at_most(counts - limits[0], limits[1]), at_most(counts - limits[2], limits[3])


@inline_kernel
def _apply_rule(tiles: Tiles, tile: int, row: int, born: int, kept: int, states: int) -> None:
    at, marks = tile * CELLS + row * SIDE, 4 * tile
    cells = load_lanes(tiles.cells, at)
    empty = equal(cells, 0)
    changed = (born & empty) | ~(empty | (kept & equal(cells, 1)))
    cells = where(changed, cells + 1, cells)
    store_lanes(tiles.cells, at, where(equal(cells, states), 0, cells))
    poke(tiles.marks, marks + CHANGED_ROWS, peek(tiles.marks, marks + CHANGED_ROWS) | (changed != 0) << row)
    poke(tiles.marks, marks + CHANGED_COLUMNS, peek(tiles.marks, marks + CHANGED_COLUMNS) | changed)


@inline_kernel
def _step_row(
    tiles: Tiles, sums: Sums, part: int, counts: Array, across: int, y: int, taps: int, ranges: int, last_inside: int
) -> None:
    """Carry the counts down to a row of the tiles in hand, and step it where it is awake."""
    running, offsets, row = sums.running[part], sums.offsets[part], y & SIDE - 1
    # Read once, since the compiler must assume that any store may change them.
    first_range, first_taps = _range(sums, 0), (peek(offsets, 0), peek(offsets, 1), peek(offsets, 2), peek(offsets, 3))
    for column in range(across):
        at = column * SIDE
        if taps:
            change = load_lanes(running, first_taps[0] + at) - load_lanes(running, first_taps[1] + at)
            change = change + load_lanes(running, first_taps[2] + at) - load_lanes(running, first_taps[3] + at)
        else:
            change = outline_change(sums.planes[part], column, y & LANES - 1, sums.digits, len(sums.outline), running)
        for tap in range(4, taps, 2):
            change = change + load_lanes(running, peek(offsets, tap) + at)
            change = change - load_lanes(running, peek(offsets, tap + 1) + at)
        total = load_lanes(counts, at) + widened(change, counts)
        store_lanes(counts, at, total)
        tile = peek(offsets, taps + column)
        if peek(tiles.marks, 4 * tile + AWAKE) >> row & 1:
            born, kept = _within(total, first_range)
            for index in range(1, ranges):
                more = _within(total, _range(sums, index))
                born, kept = born | more[0], kept | more[1]
            _apply_rule(tiles, tile, row, born & (last_inside if column == across - 1 else -1), kept, sums.states)


@inline_kernel
def _take_row(tiles: Tiles, job: int, y: int, in_hand: Ints) -> int:
    """Note the tiles that a rectangle has at a place along y, and return a mask of their awake rows."""
    rows = 0
    for column in range(tiles.jobs[job, 2]):
        tile = tile_at(tiles, tiles.jobs[job, 0] + column, y)
        in_hand[column] = tile if tiles.marks[tile, JOB] == job + 1 else ABSENT
        if in_hand[column] != ABSENT:
            tiles.marks[tile, AWAKE] &= first_bits(extent(tiles, tile, 1))
            rows |= tiles.marks[tile, AWAKE]
    return rows


@kernel
def _step_band(tiles: Tiles, sums: Sums, part: int, job: int, first: int, last: int) -> None:
    """Step a rectangle's tiles from one place along y to another."""
    reach, across, taps, ranges = sums.reach, tiles.jobs[job, 2], len(sums.taps), len(sums.ranges)
    offsets, narrow, wide = sums.offsets[part], sums.narrow_counts[part], sums.wide_counts[part]
    top = first * SIDE + (lowest_bit(_take_row(tiles, job, first, offsets[taps:])) & SIDE - 1)
    bottom = last * SIDE + (highest_bit(_take_row(tiles, job, last, offsets[taps:])) & SIDE - 1)
    words, rows, slot = across + (2 * reach + SIDE + 1) // SIDE, bottom + 1 - top + 2 * reach, 0
    bitmap, blank = sums.bitmap[part], 0 if taps else 2 * reach + 1 + LANES
    _fill_bitmap(tiles, bitmap, tiles.jobs[job, 0] * SIDE - reach - 1, top - reach, words, rows, blank)
    inside = first_bits(stretch(tiles.state, 0, (tiles.jobs[job, 0] + across - 1) * SIDE)[1])  # of the last column
    offsets[taps:], narrow[: across * SIDE], wide[: across * SIDE] = ABSENT, 0, 0
    for row in range(rows):
        y = top + row - 2 * reach
        if y == top or (y > top and not y & SIDE - 1):
            _take_row(tiles, job, y >> SHIFT, offsets[taps:])
        if taps:
            _extend_tables(sums, part, words, rows, row, slot)
        elif not row or not y & LANES - 1:
            start = blank + row - (y & LANES - 1)
            sum_outline(bitmap, blank + rows, start, across, sums.outline, sums.digits, sums.planes[part])
        for tap in range(taps):
            start = _row_start(sums, words * SIDE + 2 * MARGIN, sums.taps[tap, 0], slot, row, sums.taps[tap, 2])
            offsets[tap] = start + sums.taps[tap, 1]
        if sums.is_wide:
            _step_row(tiles, sums, part, wide, across, y, taps, ranges, inside)
        elif taps == 4 and ranges == 1:  # the usual case gets a loop of its own
            _step_row(tiles, sums, part, narrow, across, y, 4, 1, inside)
        else:
            _step_row(tiles, sums, part, narrow, across, y, taps, ranges, inside)
        slot = slot + 1 if slot < 2 * reach + 2 else 0


@kernel
def _take_parts(tiles: Tiles, sums: Sums, team: Ints, first: int, number: int) -> None:
    """A part is one band of each rectangle. Short rectangles have empty bands, which fall to the parts in turn."""
    parts = len(team) - 1
    for turn in range(parts):
        part = (first + turn) % parts
        if claim(team, part, number):
            for job in range(tiles.state[JOBS]):
                y, down, band = tiles.jobs[job, 1], tiles.jobs[job, 3], (part + job) % parts
                start, stop = y + down * band // parts, y + down * (band + 1) // parts
                if start < stop:
                    _step_band(tiles, sums, part, job, start, stop - 1)
            finish(team, part, number)


@kernel
def follow(tiles: Tiles, sums: Sums, team: Ints, first: int) -> None:
    follow_rounds(_take_parts, tiles, sums, team, first)


@kernel
def lead(tiles: Tiles, sums: Sums, team: Ints, limit: int, budget: int) -> bool:
    """Take up to `limit` steps, stopping once `budget` rows are stepped. False if the pool ran out of room."""
    state, has_room = tiles.state, True
    target = state[STEPS] + limit
    while state[STEPS] < target and budget > 0 and has_room:
        for index in range(state[ACTIVE]):
            tile = tiles.active[index]
            if tiles.marks[tile, CHANGED_ROWS]:
                mark(tiles, tile, tiles.marks[tile, CHANGED_ROWS], 0, 0)
                has_room &= _publish(tiles, tile, sums)
        if has_room:
            budget -= _find_rectangles(tiles, sums)
            number = open_round(team)
            _take_parts(tiles, sums, team, 0, number)
            await_parts(team, number)
            finish_step(tiles, target)
    dismiss(team)
    return has_room
