"""One generation of a 2D tile's bands of eight rows, from `first` to `last`.

`apply(rule, north, level, south, way)` gives a band's next cells. The rows to the north and south are as `summed` has
them, and its own as `_level` has.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pondlife.automata.life.logic import Planes, add_rows, apply_narrow_to_rows, apply_rule
from pondlife.automata.life.tiled.planes import (
    AHEAD,
    BY_SITE,
    CUT_SHORT,
    NARROW,
    Changes,
    Counting,
    Line,
    count_chosen,
    cut_of,
    extent,
    halo_of,
    inside_of,
    line_of,
    north_of,
    overwrite,
    rows_of,
    sites_of,
    south_of,
    summed,
)
from pondlife.automata.life.tiled.tiles import ROWS, Tiles
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import processor
from pondlife.kernels.prefetching import read_ahead
from pondlife.kernels.stack import stack_array
from pondlife.kernels.vector_parts import HALF, first_half, load_half, nonzero_in_half, store_half
from pondlife.kernels.vectors import LANES, Word, load_word, splat, store
from pondlife.system.arrays import Words

Apply = Callable[[Any, Planes, Planes, Planes, int], Word]

# Between two passes the rows lie in sets, each with a band to spare at both ends.
_SET_WORDS = ROWS + 2 * LANES
_room_for_rows = stack_array(np.uint64, 4 * _SET_WORDS)


@inline_kernel
def _level(sites: Planes, way: int) -> Planes:
    """The sites, or else each cell between the ones and the twos of the sum of those beside it."""
    return sites if way & BY_SITE else (sites[0] ^ sites[2], sites[1], sites[0] & sites[2])


@inline_kernel
def _row_before(tiles: Tiles, tile: int, half: int, row: int, way: int) -> tuple[Line, int]:
    return line_of(tiles, tile, 12 if row else 3), half + (row if row else extent(tiles, tile, 5, ROWS, way)) - 1


@inline_kernel
def _fetch_ahead(words: Words, at: int) -> None:
    read_ahead(words, at + AHEAD)
    read_ahead(words, at + AHEAD + ROWS)


@inline_kernel
def _in_one_pass(
    tiles: Tiles, tile: int, half: int, first: int, last: int, way: int, apply: Apply, rule: Any
) -> Changes:
    """Three bands stay in registers."""
    words, cut, height = tiles.words, cut_of(tiles, tile, way), extent(tiles, tile, 2, ROWS, way)
    row, own, south = LANES * first, line_of(tiles, tile, 12), line_of(tiles, tile, 21)
    line, at = _row_before(tiles, tile, half, row, way)
    west, east = splat(load_word(words, line[0] + at)), splat(load_word(words, line[2] + at))
    sites, changes = rows_of(words, own, half + row, cut), (0, splat(0))
    rows = summed(sites, way)
    north = north_of(summed(sites_of(west, splat(load_word(words, line[1] + at)), east, cut), way), rows)
    while row <= LANES * last:
        line, at = (own, half + row + LANES) if row + LANES < height else (south, half)
        next_sites, rows_left = rows_of(words, line, at, cut), min(height - row, LANES)
        after = summed(next_sites, way)
        cells = apply(rule, north, _level(sites, way), south_of(rows, after, rows_left, way), way)
        if way & CUT_SHORT:
            cells &= inside_of(rows_left, cut)
        changes = overwrite(words, own[1] + (half ^ ROWS), row, cells, changes)
        _fetch_ahead(words, own[1] + row)
        north, rows, sites, row = north_of(rows, after), after, next_sites, row + LANES
    return changes


@inline_kernel
def _keep(kept: Words, at: int, sites: Planes, way: int) -> None:
    rows = summed(sites, way)
    store(kept, at, rows[0])
    store(kept, at + _SET_WORDS, rows[1])
    if way & BY_SITE:
        store(kept, at + 2 * _SET_WORDS, rows[2])


@inline_kernel
def _kept(kept: Words, at: int) -> Planes:
    return load_half(kept, at), load_half(kept, at + _SET_WORDS), load_half(kept, at + 2 * _SET_WORDS)


@inline_kernel
def _in_two_passes(
    tiles: Tiles, tile: int, half: int, first: int, last: int, way: int, apply: Apply, rule: Any
) -> Changes:
    """Rows are summed into memory, from which loads then move them up and down at no cost, half a band at a time."""
    words, cut, height = tiles.words, cut_of(tiles, tile, way), extent(tiles, tile, 2, ROWS, way)
    start, stop, own, kept = LANES * first, min(LANES * (last + 1), height), line_of(tiles, tile, 12), _room_for_rows()
    north, north_row = _row_before(tiles, tile, half, start, way)
    south, south_row = line_of(tiles, tile, 12 if stop < height else 21), half + (stop if stop < height else 0)
    halo, changes = halo_of(words, north, north_row, south, south_row, cut), (0, splat(0))
    _keep(kept, start, halo, way)
    for row in range(start, LANES * (last + 1), LANES):
        sites = rows_of(words, own, half + row, cut)
        _keep(kept, LANES + row, sites, way)
        _fetch_ahead(words, own[1] + row)
        if not way & BY_SITE:
            store(kept, 2 * _SET_WORDS + LANES + row, _level(sites, way)[0])
            store(kept, 3 * _SET_WORDS + LANES + row, _level(sites, way)[2])
    _keep(kept, LANES + stop, halo, way)
    at, row = own[1] + (half ^ ROWS), start
    while row < stop:
        level = _kept(kept, LANES + row)
        if not way & BY_SITE:
            level = level[2], load_half(words, own[1] + half + row), load_half(kept, 3 * _SET_WORDS + LANES + row)
        cells = first_half(apply(rule, _kept(kept, LANES + row - 1), level, _kept(kept, LANES + row + 1), way))
        if way & CUT_SHORT:
            cells &= inside_of(min(height - row, LANES), cut)
        changed = cells ^ load_half(words, at + row)
        store_half(words, at + row, cells)
        changes, row = (changes[0] | nonzero_in_half(changed) << row, changes[1] | changed), row + HALF
    return changes


#: Without AVX-512, three bands do not fit in the registers, and moving lanes takes four instructions.
sweep_bands = _in_one_pass if "+avx512f" in processor().features else _in_two_passes


@inline_kernel
def _by_counting(rule: Counting, north: Planes, level: Planes, south: Planes, way: int) -> Word:
    (table, start), beside = rule, (level[0], level[2])
    if way & NARROW:
        return apply_narrow_to_rows(level[1], north, beside, south, table, start)
    total = count_chosen(north, level, south, table, 1) if way & BY_SITE else add_rows(north, beside, south)
    return apply_rule(level[1], (*total, splat(0)), table, start)


@inline_kernel
def sweep_flat(tiles: Tiles, tile: int, half: int, first: int, last: int, way: int, rule: Counting) -> Changes:
    if way == NARROW:
        return sweep_bands(tiles, tile, half, first, last, NARROW, _by_counting, rule)
    if way == 0:
        return sweep_bands(tiles, tile, half, first, last, 0, _by_counting, rule)
    if way & BY_SITE:
        return sweep_bands(tiles, tile, half, first, last, BY_SITE | CUT_SHORT, _by_counting, rule)
    return sweep_bands(tiles, tile, half, first, last, CUT_SHORT, _by_counting, rule)
