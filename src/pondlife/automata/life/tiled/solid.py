"""One generation of a 3D tile. All its planes are counted, and then all are stepped.

Apart, each loop is short enough to stay in registers, and any way of counting goes with any way of applying a rule.
"""

import numpy as np

from pondlife.automata.life.logic import Planes, add_layers, add_rows, apply_narrow_to_layers, apply_rule
from pondlife.automata.life.tiled.planes import (
    AHEAD,
    BY_SITE,
    CUT_SHORT,
    NARROW,
    Changes,
    Counting,
    count_chosen,
    cut_of,
    extent,
    halo_of,
    inside_of,
    line_of,
    north_of,
    overwrite,
    rows_of,
    south_of,
    summed,
)
from pondlife.automata.life.tiled.tiles import ROWS, TILE_WORDS, Tiles
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.prefetching import read_ahead
from pondlife.kernels.stack import stack_array
from pondlife.kernels.vectors import LANES, load, splat, store
from pondlife.system.arrays import Words

# The counts are four vectors for each z from -1 to 8. By site there are three such sets: what each plane adds to the
# one after it, to itself, and to the one before.
_COUNT_WORDS = 4 * LANES
_SET_WORDS = 10 * _COUNT_WORDS
_room_for_counts = stack_array(np.uint64, 3 * _SET_WORDS)


@inline_kernel
def _keep(counts: Words, at: int, count: Planes) -> None:
    store(counts, at, count[0])
    store(counts, at + LANES, count[1])
    store(counts, at + 2 * LANES, count[2])
    store(counts, at + 3 * LANES, count[3])


@inline_kernel
def _kept(counts: Words, at: int) -> Planes:
    return load(counts, at), load(counts, at + LANES), load(counts, at + 2 * LANES), load(counts, at + 3 * LANES)


@inline_kernel
def _count(tiles: Tiles, tile: int, half: int, first: int, last: int, way: int, counts: Words) -> None:
    """Total the 3 × 3 squares in the planes from `first` to `last`, and in one more at each end."""
    words, cut, depth = tiles.words, cut_of(tiles, tile, way), extent(tiles, tile, 2, 8, way)
    height, north_row = extent(tiles, tile, 1, LANES, way), extent(tiles, tile, 4, LANES, way) - 1
    at, z = first * _COUNT_WORDS, first - 1
    while z <= last + 1:
        link = 0 if z < 0 else 9 if z < depth else 18  # of the tiles below, these, or those above
        row = half + LANES * (extent(tiles, tile, 5, 8, way) - 1 if z < 0 else z if z < depth else 0)
        z = min(last + 2, depth) if link == 9 else z + 1
        north, middle, south = (
            line_of(tiles, tile, link),
            line_of(tiles, tile, link + 3),
            line_of(tiles, tile, link + 6),
        )
        while at <= z * _COUNT_WORDS:
            rows = summed(rows_of(words, middle, row, cut), way)
            halo = summed(halo_of(words, north, row + north_row, south, row, cut), way)
            before, after = north_of(halo, rows), south_of(rows, halo, height, way)
            read_ahead(words, south[1] + AHEAD + row)  # the first to read a tile is the one to its north
            if way & BY_SITE:
                for layer in range(3):
                    _keep(counts, at + layer * _SET_WORDS, count_chosen(before, rows, after, tiles.rule, layer))
            else:
                _keep(counts, at, add_rows(before, rows, after))
            at, row = at + _COUNT_WORDS, row + LANES


@inline_kernel
def _step(
    tiles: Tiles, tile: int, half: int, first: int, last: int, way: int, rule: Counting, counts: Words, apart: int
) -> Changes:
    """Apply the rule to counts in which a plane's own lies `apart` from each of the two that are added to it."""
    words, (table, start), at = tiles.words, rule, tile * TILE_WORDS + half
    inside = inside_of(extent(tiles, tile, 1, LANES, CUT_SHORT), cut_of(tiles, tile, CUT_SHORT))
    changes = 0, splat(0)
    for row in range(LANES * first, LANES * (last + 1), LANES):
        below, level, above = _kept(counts, 4 * row), _kept(counts, 4 * row + apart), _kept(counts, 4 * row + 2 * apart)
        read_ahead(words, (at ^ ROWS) + AHEAD + row)
        if way & NARROW:
            cells = apply_narrow_to_layers(load(words, at + row), below, level, above, table, start)
        else:
            cells = apply_rule(load(words, at + row), add_layers(below, level, above), table, start)
        changes = overwrite(words, at ^ ROWS, row, cells & inside, changes)
    return changes


@inline_kernel
def sweep_solid(tiles: Tiles, tile: int, half: int, first: int, last: int, way: int, rule: Counting) -> Changes:
    counts = _room_for_counts()
    if way & BY_SITE:
        _count(tiles, tile, half, first, last, BY_SITE | CUT_SHORT, counts)
    elif way & CUT_SHORT:
        _count(tiles, tile, half, first, last, CUT_SHORT, counts)
    else:
        _count(tiles, tile, half, first, last, 0, counts)
    if way & NARROW:
        return _step(tiles, tile, half, first, last, NARROW, rule, counts, _COUNT_WORDS)
    return _step(tiles, tile, half, first, last, 0, rule, counts, _COUNT_WORDS + (_SET_WORDS if way & BY_SITE else 0))
