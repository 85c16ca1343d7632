"""One generation of one tile.

A *line* is the offsets into `words` of a row in three tiles, west to east. Three lines give the rows north of a plane,
level with it and south of it. `cut` says where the tile is cut short: (the west tile's last bit, this tile's last bit,
a mask of the last row's lane).
"""

from typing import Any

import numpy as np

from pondlife.automata.life.logic import (
    NEIGHBOURHOOD_AT,
    TABLE_WORDS,
    Planes,
    add_chosen,
    add_layers,
    add_rows,
    apply_rule,
)
from pondlife.automata.life.tiled.tiles import EXTENTS, IS_CUT, LINKS, ROWS, SEPARABLE, SHIFTS, TILE_WORDS, Tiles
from pondlife.kernels.bitwise import add_bits, choose
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import peek
from pondlife.kernels.vectors import (
    LANES,
    Word,
    load,
    load_word,
    next_lanes,
    nonzero_lanes,
    previous_lanes,
    splat,
    store,
)
from pondlife.system.arrays import Words

Line = tuple[int, int, int]
Lines = tuple[Line, Line, Line]
Cut = tuple[int, int, Word]

# Sweeps are inlined with one of these as a constant, so LLVM drops what each does not need.
WHOLE = 0  # all neighbours count, and neither the tile nor those before it are cut short
CUT_SHORT = 1  # all neighbours count
CHOSEN = 2  # any neighbourhood, any tile

#: Which cells differ from two generations ago: a bit for each row, and all planes ORed together.
Changes = tuple[int, Word]

_HIGH_HALF = -1 << 32  # choosing by halves is one instruction on any vector unit

# Eight words from index 8 - n have ones in their first n lanes.
_FIRST_LANES = np.repeat(np.array([-1, 0]), LANES).astype(np.uint64)


@inline_kernel
def _line(tiles: Tiles, tile: int, link: int, row: int) -> Line:
    at = tile * LINKS + link
    west, own, east = peek(tiles.links, at), peek(tiles.links, at + 1), peek(tiles.links, at + 2)
    return west * TILE_WORDS + row, own * TILE_WORDS + row, east * TILE_WORDS + row


@inline_kernel
def _moved(line: Line, rows: int) -> Line:
    return line[0] + rows, line[1] + rows, line[2] + rows


@inline_kernel
def _fetch(words: Words, lines: Lines, row: int, side: int) -> Planes:
    """Eight rows of the west, own or east tile, between the row north of them and the row south, in every lane."""
    north, level, south = lines
    before, after = splat(load_word(words, north[side] + row)), splat(load_word(words, south[side] + row))
    return before, load(words, level[side] + row), after


@inline_kernel
def _flank(west: Word, east: Word, cut: Cut) -> Word:
    """Only one cell of each counts here, so they share a word: the west's last on top, the east's first below."""
    return choose(splat(_HIGH_HALF), east, west << (63 - cut[0]))


@inline_kernel
def _column(before: Word, rows: Word, after: Word, last_lanes: Word, way: int) -> Planes:
    """Eight rows as seen from the rows south of them, level with them, and north."""
    following = next_lanes(rows, after) if way == WHOLE else choose(last_lanes, next_lanes(rows, rows), after)
    return previous_lanes(before, rows), rows, following


@inline_kernel
def _row(own: Word, flank: Word, cut: Cut) -> Planes:
    """Each cell's western neighbour, itself and its eastern neighbour."""
    return (own << 1) | (flank >> 63), own, (own >> 1) | (flank << cut[1])


@inline_kernel
def _count_plane(tiles: Tiles, lines: Lines, row: int, cut: Cut, way: int, flat: bool) -> Any:
    """A plane's 3 × 3 totals as they count for the next plane, for itself, and for the one before."""
    words, table = tiles.words, tiles.rule
    west, own, east = _fetch(words, lines, row, 0), _fetch(words, lines, row, 1), _fetch(words, lines, row, 2)
    flank = _flank(west[0], east[0], cut), _flank(west[1], east[1], cut), _flank(west[2], east[2], cut)
    own, flank = _column(own[0], own[1], own[2], cut[2], way), _column(flank[0], flank[1], flank[2], cut[2], way)
    if way != CHOSEN:
        own_sum, flank_sum = add_bits(own[0], own[2], own[1]), add_bits(*flank)
        ones, twos = _row(own_sum[0], flank_sum[0], cut), _row(own_sum[1], flank_sum[1], cut)
        middle = (own[0] ^ own[2], own[0] & own[2]) if flat else own_sum
        total = add_rows((ones[0], twos[0]), middle, (ones[2], twos[2]))
        return total, total, total
    rows = _row(own[0], flank[0], cut), _row(own[1], flank[1], cut), _row(own[2], flank[2], cut)
    return _count_chosen(rows, table, 0), _count_chosen(rows, table, 1), _count_chosen(rows, table, 2)


@inline_kernel
def _count_chosen(rows: tuple[Planes, Planes, Planes], table: Words, layer: int) -> Planes:
    at = NEIGHBOURHOOD_AT + 9 * layer
    return add_rows(
        add_chosen(rows[0], table, at), add_chosen(rows[1], table, at + 3), add_chosen(rows[2], table, at + 6)
    )


@inline_kernel
def _finish_plane(tiles: Tiles, tile: int, parity: int, row: int, total: Planes, inside: Word, changes: Changes) -> Any:
    """Apply the rule to the plane that starts at `row`, and overwrite the generation before it."""
    at = tile * TILE_WORDS + parity * ROWS + row
    cells = apply_rule(load(tiles.words, at), total, tiles.rule, parity * TABLE_WORDS) & inside
    changed = cells ^ load(tiles.words, at ^ ROWS)
    store(tiles.words, at ^ ROWS, cells)
    return changes[0] | nonzero_lanes(changed) << row, changes[1] | changed


@inline_kernel
def _extent(tiles: Tiles, tile: int, which: int, whole: int, way: int) -> int:
    return whole if way == WHOLE else int(peek(tiles.extents, EXTENTS * tile + which))


@inline_kernel
def _cut_at(tiles: Tiles, tile: int, rows: int, way: int) -> tuple[Cut, Word]:
    """The cut of a plane with this many rows, and a mask of its cells."""
    width = _extent(tiles, tile, 0, 64, way)
    cut = _extent(tiles, tile, 3, 64, way) - 1, width - 1, ~load(_FIRST_LANES, LANES + 1 - rows)
    return cut, splat(-1) if way == WHOLE else load(_FIRST_LANES, LANES - rows) >> (64 - width)


@inline_kernel
def _layer(tiles: Tiles, tile: int, layer: int, row: int, way: int) -> Lines:
    """The lines at `row` of the tile below (0), this tile (1) or the one above (2)."""
    north = _line(tiles, tile, 9 * layer, row + _extent(tiles, tile, 4, LANES, way) - 1)
    return north, _line(tiles, tile, 9 * layer + 3, row), _line(tiles, tile, 9 * layer + 6, row)


@inline_kernel
def _sweep_solid(tiles: Tiles, tile: int, parity: int, first: int, last: int, way: int) -> Changes:
    """Step a 3D tile's planes from `first` to `last`, keeping the counts of the two before in registers."""
    cut, inside = _cut_at(tiles, tile, _extent(tiles, tile, 1, LANES, way), way)
    half, top = parity * ROWS, _extent(tiles, tile, 2, 8, way) - 1
    under = first - 1 if first else _extent(tiles, tile, 5, 8, way) - 1
    below = _count_plane(tiles, _layer(tiles, tile, min(first, 1), half, way), LANES * under, cut, way, False)[0]
    lines = _layer(tiles, tile, 1, half, way)
    next_below, level, _ = _count_plane(tiles, lines, LANES * first, cut, way, False)
    changes = 0, splat(0)
    for row in range(LANES * first, LANES * min(last + 1, top), LANES):
        counts = _count_plane(tiles, lines, row + LANES, cut, way, False)
        changes = _finish_plane(tiles, tile, parity, row, add_layers(below, level, counts[2]), inside, changes)
        below, next_below, level = next_below, counts[0], counts[1]
    if last == top:
        above = _count_plane(tiles, _layer(tiles, tile, 2, half, way), 0, cut, way, False)[2]
        changes = _finish_plane(tiles, tile, parity, LANES * top, add_layers(below, level, above), inside, changes)
    return changes


@inline_kernel
def _sweep_flat(tiles: Tiles, tile: int, parity: int, first: int, last: int, way: int) -> Changes:
    """Step a 2D tile's bands of eight rows from `first` to `last`."""
    half, height = parity * ROWS, _extent(tiles, tile, 2, ROWS, way)
    top = (height - 1) // LANES
    level = _line(tiles, tile, 12, half)
    north = _moved(level, -1) if first else _line(tiles, tile, 3, half + _extent(tiles, tile, 5, ROWS, way) - 1)
    cut, inside = _cut_at(tiles, tile, LANES, way)
    changes = 0, splat(0)
    for row in range(LANES * first, LANES * min(last + 1, top), LANES):
        total = _count_plane(tiles, (north, level, _moved(level, LANES)), row, cut, way, True)[1]
        changes = _finish_plane(tiles, tile, parity, row, (*total, splat(0)), inside, changes)
        north = _moved(level, -1)
    if last == top:
        row = LANES * top
        cut, inside = _cut_at(tiles, tile, height - row, way)
        total = _count_plane(tiles, (north, level, _line(tiles, tile, 21, half - row)), row, cut, way, True)[1]
        changes = _finish_plane(tiles, tile, parity, row, (*total, splat(0)), inside, changes)
    return changes


@inline_kernel
def sweep(tiles: Tiles, tile: int, parity: int, first: int, last: int) -> Changes:
    way = peek(tiles.extents, EXTENTS * tile + IS_CUT) if peek(tiles.state, SEPARABLE) else CHOSEN
    if peek(tiles.state, SHIFTS + 1):
        if way == WHOLE:
            return _sweep_solid(tiles, tile, parity, first, last, WHOLE)
        if way == CUT_SHORT:
            return _sweep_solid(tiles, tile, parity, first, last, CUT_SHORT)
        return _sweep_solid(tiles, tile, parity, first, last, CHOSEN)
    if way == WHOLE:
        return _sweep_flat(tiles, tile, parity, first, last, WHOLE)
    if way == CUT_SHORT:
        return _sweep_flat(tiles, tile, parity, first, last, CUT_SHORT)
    return _sweep_flat(tiles, tile, parity, first, last, CHOSEN)


@inline_kernel
def band_sites(tiles: Tiles, tile: int, parity: int, band: int, way: int) -> tuple[tuple[Planes, Planes, Planes], Word]:
    """The 3 × 3 sites, [y][x], around each cell in a 2D tile's band of eight rows, and a mask of those cells."""
    words, half, row = tiles.words, parity * ROWS, LANES * band
    rows_left = _extent(tiles, tile, 2, ROWS, way) - row
    level = _line(tiles, tile, 12, half)
    north = _moved(level, -1) if band else _line(tiles, tile, 3, half + _extent(tiles, tile, 5, ROWS, way) - 1)
    lines = north, level, _moved(level, LANES) if rows_left > LANES else _line(tiles, tile, 21, half - row)
    cut, inside = _cut_at(tiles, tile, min(rows_left, LANES), way)
    west, own, east = _fetch(words, lines, row, 0), _fetch(words, lines, row, 1), _fetch(words, lines, row, 2)
    own = _column(own[0], own[1], own[2], cut[2], way)
    before, beside, after = _flank(west[0], east[0], cut), _flank(west[1], east[1], cut), _flank(west[2], east[2], cut)
    flank = _column(before, beside, after, cut[2], way)
    return (_row(own[0], flank[0], cut), _row(own[1], flank[1], cut), _row(own[2], flank[2], cut)), inside
