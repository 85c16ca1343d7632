"""One generation of one tile.

A *line* is three tiles' offsets into `words`, west to east, and a row to add to each. `cut` says where the tile is cut
short: (the west tile's last bit, this tile's last bit, a mask of the last row's lane).
"""

from typing import Any

import numpy as np

from pondlife.automata.life.logic import (
    NEIGHBOURHOOD_AT,
    TABLE_WORDS,
    Planes,
    Word,
    add_bits,
    add_chosen,
    add_layers,
    add_rows,
    apply_rule,
    choose,
)
from pondlife.automata.life.tiles import LINKS, ROWS, TILE_WORDS, Tiles
from pondlife.core.arrays import Words
from pondlife.core.jit import inline_kernel
from pondlife.core.native import peek
from pondlife.core.vectors import LANES, load, load_word, next_lanes, nonzero_lanes, previous_lanes, splat, store

Line = tuple[int, int, int, int]
Cut = tuple[int, int, Word]
#: Which cells differ from two generations ago: a bit for each row, and all planes ORed together.
Changes = tuple[int, Word]

# Eight words from index 8 - n have ones in their first n lanes.
_FIRST_LANES = np.repeat(np.array([-1, 0]), LANES).astype(np.uint64)


@inline_kernel
def _line(tiles: Tiles, tile: int, link: int, parity: int, row: int) -> Line:
    at, half = tile * LINKS + link, parity * ROWS
    return (
        peek(tiles.links, at) * TILE_WORDS + half,
        peek(tiles.links, at + 1) * TILE_WORDS + half,
        peek(tiles.links, at + 2) * TILE_WORDS + half,
        row,
    )


@inline_kernel
def _at_row(line: Line, row: int) -> Line:
    return line[0], line[1], line[2], row


@inline_kernel
def _column(words: Words, lines: tuple[Line, Line, Line], side: int, last_lanes: Word) -> Planes:
    """Eight rows of the west, own or east tile, as seen from the rows south of them, level with them, and north."""
    north, level, south = lines
    rows = load(words, level[side] + level[3])
    before, after = splat(load_word(words, north[side] + north[3])), splat(load_word(words, south[side] + south[3]))
    return previous_lanes(before, rows), rows, choose(last_lanes, next_lanes(rows, rows), after)


@inline_kernel
def _row(west: Word, own: Word, east: Word, cut: Cut) -> Planes:
    """Each cell's western neighbour, itself and its eastern neighbour."""
    return (own << 1) | (west >> cut[0]), own, (own >> 1) | (east << cut[1])


@inline_kernel
def _count_plane(words: Words, lines: tuple[Line, Line, Line], cut: Cut, table: Words, separable: bool) -> Any:
    """A plane's 3 × 3 totals as they count for the next plane, for itself, and for the one before."""
    west, own, east = (
        _column(words, lines, 0, cut[2]),
        _column(words, lines, 1, cut[2]),
        _column(words, lines, 2, cut[2]),
    )
    if separable:
        west, own, east = add_bits(*west), add_bits(*own), add_bits(*east)
        return _thrice(_row(west[0], own[0], east[0], cut), _row(west[1], own[1], east[1], cut))
    rows = _row(west[0], own[0], east[0], cut), _row(west[1], own[1], east[1], cut), _row(west[2], own[2], east[2], cut)
    return _count_chosen(rows, table, 0), _count_chosen(rows, table, 1), _count_chosen(rows, table, 2)


@inline_kernel
def _thrice(ones: Planes, twos: Planes) -> Any:
    total = add_rows((ones[0], twos[0]), (ones[1], twos[1]), (ones[2], twos[2]))
    return total, total, total


@inline_kernel
def _count_chosen(rows: tuple[Planes, Planes, Planes], table: Words, layer: int) -> Planes:
    at = NEIGHBOURHOOD_AT + 9 * layer
    return add_rows(
        add_chosen(rows[0], table, at), add_chosen(rows[1], table, at + 3), add_chosen(rows[2], table, at + 6)
    )


@inline_kernel
def _finish_plane(tiles: Tiles, at: int, total: Planes, inside: Word, changes: Changes) -> Changes:
    """Apply the rule to the plane at `at` in `words`, and overwrite the generation before it."""
    row, parity = at & (ROWS - 1), at // ROWS & 1
    cells = apply_rule(load(tiles.words, at), total, tiles.rule, parity * TABLE_WORDS) & inside
    changed = cells ^ load(tiles.words, at ^ ROWS)
    store(tiles.words, at ^ ROWS, cells)
    return changes[0] | nonzero_lanes(changed) << row, changes[1] | changed


@inline_kernel
def _cut_at(tiles: Tiles, tile: int, rows: int) -> tuple[Cut, Word]:
    """The cut of a plane with this many rows, and a mask of its cells."""
    width = peek(tiles.extents, 6 * tile)
    cut = peek(tiles.extents, 6 * tile + 3) - 1, width - 1, ~load(_FIRST_LANES, LANES + 1 - rows)
    return cut, load(_FIRST_LANES, LANES - rows) >> (64 - width)


@inline_kernel
def _layer(tiles: Tiles, tile: int, layer: int, parity: int, row: int) -> tuple[Line, Line, Line]:
    """The lines for a plane of the tile below (0), this tile (1) or the one above (2)."""
    last_row = peek(tiles.extents, 6 * tile + 4) - 1
    return (
        _line(tiles, tile, 9 * layer, parity, row + last_row),
        _line(tiles, tile, 9 * layer + 3, parity, row),
        _line(tiles, tile, 9 * layer + 6, parity, row),
    )


@inline_kernel
def sweep_solid(tiles: Tiles, tile: int, parity: int, first: int, last: int, separable: bool) -> Changes:
    """Step a 3D tile's planes from `first` to `last`, keeping the two before in registers."""
    words, table = tiles.words, tiles.rule
    cut, inside = _cut_at(tiles, tile, peek(tiles.extents, 6 * tile + 1))
    top = peek(tiles.extents, 6 * tile + 2) - 1
    under = first - 1 if first else peek(tiles.extents, 6 * tile + 5) - 1
    lines = _layer(tiles, tile, 1 if first else 0, parity, LANES * under)
    below = _count_plane(words, lines, cut, table, separable)[0]
    lines = _layer(tiles, tile, 1, parity, LANES * first)
    next_below, level, _ = _count_plane(words, lines, cut, table, separable)
    changes = 0, splat(0)
    for plane in range(first, last + 1):
        if plane == top:
            lines = _layer(tiles, tile, 2, parity, 0)
        else:
            row = LANES * plane + LANES
            lines = _at_row(lines[0], lines[0][3] + LANES), _at_row(lines[1], row), _at_row(lines[2], row)
        counts = _count_plane(words, lines, cut, table, separable)
        at = tile * TILE_WORDS + parity * ROWS + LANES * plane
        changes = _finish_plane(tiles, at, add_layers(below, level, counts[2]), inside, changes)
        below, next_below, level = next_below, counts[0], counts[1]
    return changes


@inline_kernel
def sweep_flat(tiles: Tiles, tile: int, parity: int, first: int, last: int, separable: bool) -> Changes:
    """Step a 2D tile's bands of eight rows from `first` to `last`."""
    height = peek(tiles.extents, 6 * tile + 2)
    level = _line(tiles, tile, 12, parity, 0)
    north = _at_row(level, LANES * first - 1)
    if first == 0:
        north = _line(tiles, tile, 3, parity, peek(tiles.extents, 6 * tile + 5) - 1)
    cut, inside = _cut_at(tiles, tile, LANES)
    changes = 0, splat(0)
    for band in range(first, last + 1):
        row = LANES * band
        south = _at_row(level, row + LANES)
        if row + LANES >= height:
            south = _line(tiles, tile, 21, parity, 0)
            cut, inside = _cut_at(tiles, tile, height - row)
        total = _count_plane(tiles.words, (north, _at_row(level, row), south), cut, tiles.rule, separable)[1]
        changes = _finish_plane(tiles, level[1] + row, (*total, splat(0)), inside, changes)
        north = _at_row(level, row + LANES - 1)
    return changes
