"""Steps a 2D tile under any rule of 3 × 3 sites, at a cost that does not depend on the rule.

The rule's 512 outcomes are one vector. The three sites north of a cell and the three south of it number a byte of
that, and the three in its own row a bit of the byte. Each byte of a band looks up one of its eight cells at a time.
"""

import numpy as np

from pondlife.automata.life.logic import Planes
from pondlife.automata.life.tiled.sweep import CUT_SHORT, WHOLE, Changes, band_sites
from pondlife.automata.life.tiled.tiles import EXTENTS, IS_CUT, ROWS, TILE_WORDS, Tiles
from pondlife.kernels.bitwise import choose
from pondlife.kernels.byte_tables import bytes_with_bit, look_up_bytes
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import peek
from pondlife.kernels.vectors import LANES, Word, load, nonzero_lanes, splat, store
from pondlife.system.arrays import Array, Words

_EACH_BYTE = 0x0101010101010101


def outcome_vector(outcomes: Array) -> Words:
    """From next states with an axis for each site, in reading order."""
    by_bits = outcomes.transpose(8, 7, 6, 2, 1, 0, 5, 4, 3)
    return np.packbits(by_bits, bitorder="little").view("<u8").astype(np.uint64)


@inline_kernel
def _look_up(outcomes: Word, rows: Planes, first: int) -> Word:
    """All ones in each byte whose cell lives, where each of the three rows has that cell's sites from bit `first`."""
    south = rows[2] << (3 - first) if first < 3 else rows[2] >> (first - 3)
    places = choose(splat(7 * _EACH_BYTE), south, rows[0] >> first)
    return bytes_with_bit(look_up_bytes(outcomes, places), rows[1] >> first)


@inline_kernel
def _next_cells(outcomes: Word, sites: tuple[Planes, Planes, Planes]) -> Word:
    north, level, south = sites
    from_west = north[0] | north[2] << 2, level[0] | level[2] << 2, south[0] | south[2] << 2
    cells = splat(0)
    for cell in range(2):
        cells = choose(splat(_EACH_BYTE << cell), cells, _look_up(outcomes, from_west, cell))
    for cell in range(2, 8):
        cells = choose(splat(_EACH_BYTE << cell), cells, _look_up(outcomes, (north[2], level[2], south[2]), cell - 2))
    return cells


@inline_kernel
def sweep_by_lookup(tiles: Tiles, tile: int, parity: int, first: int, last: int, outcomes: Word) -> Changes:
    rows, columns = 0, splat(0)
    for band in range(first, last + 1):
        if peek(tiles.extents, EXTENTS * tile + IS_CUT):
            sites, inside = band_sites(tiles, tile, parity, band, CUT_SHORT)
        else:
            sites, inside = band_sites(tiles, tile, parity, band, WHOLE)
        at, cells = tile * TILE_WORDS + (1 - parity) * ROWS + LANES * band, _next_cells(outcomes, sites) & inside
        changed = cells ^ load(tiles.words, at)
        store(tiles.words, at, cells)
        rows, columns = rows | nonzero_lanes(changed) << LANES * band, columns | changed
    return rows, columns
