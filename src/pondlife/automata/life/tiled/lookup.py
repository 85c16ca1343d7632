"""Steps a 2D tile under any rule of 3 × 3 sites, at a cost that does not depend on the rule.

The rule's 512 outcomes are one vector. The three sites north of a cell and the three south of it number a byte of
that, and the three in its own row a bit of the byte. Each byte of a band looks up one of its eight cells at a time.
"""

import numpy as np

from pondlife.automata.life.logic import Planes
from pondlife.automata.life.tiled.flat import sweep_bands
from pondlife.automata.life.tiled.planes import BY_SITE, CUT_SHORT, Changes
from pondlife.automata.life.tiled.tiles import EXTENTS, IS_CUT, ROWS, Tiles
from pondlife.kernels.bitwise import choose
from pondlife.kernels.byte_tables import bytes_with_bit, look_up_bytes
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import peek
from pondlife.kernels.vectors import Word, splat
from pondlife.system.arrays import Array, Words

_EACH_BYTE = 0x0101010101010101


def outcome_vector(outcomes: Array) -> Words:
    """From next states with an axis for each site, in reading order."""
    by_bits = outcomes.transpose(8, 7, 6, 2, 1, 0, 5, 4, 3)
    return np.packbits(by_bits, bitorder="little").view("<u8").astype(np.uint64)


@inline_kernel
def _look_up(outcomes: Word, rows: Planes, first: int, cell: int) -> Word:
    """One cell's bit in each byte. Its sites start at bit `first` of the first two rows, and three on in the third."""
    places = choose(splat(7 * _EACH_BYTE << first), rows[2], rows[0]) >> first
    return bytes_with_bit(look_up_bytes(outcomes, places), rows[1] >> first) & _EACH_BYTE << cell


@inline_kernel
def _look_up_three(outcomes: Word, rows: Planes, cell: int) -> Word:
    return (
        _look_up(outcomes, rows, 0, cell)
        | _look_up(outcomes, rows, 1, cell + 1)
        | _look_up(outcomes, rows, 2, cell + 2)
    )


@inline_kernel
def _next_cells(outcomes: Word, sites: tuple[Planes, Planes, Planes]) -> Word:
    north, level, south = sites
    from_west = north[0] | north[2] << 2, level[0] | level[2] << 2, (south[0] | south[2] << 2) << 3
    cells = _look_up(outcomes, from_west, 0, 0) | _look_up(outcomes, from_west, 1, 1)
    cells |= _look_up_three(outcomes, (north[2], level[2], south[2] << 3), 2)
    return cells | _look_up_three(outcomes, (north[2] >> 3, level[2] >> 3, south[2]), 5)


@inline_kernel
def _by_lookup(outcomes: Word, north: Planes, level: Planes, south: Planes, way: int) -> Word:
    return _next_cells(outcomes, (north, level, south))


@inline_kernel
def sweep_by_lookup(tiles: Tiles, tile: int, parity: int, first: int, last: int, outcomes: Word) -> Changes:
    if peek(tiles.extents, EXTENTS * tile + IS_CUT):
        return sweep_bands(tiles, tile, parity * ROWS, first, last, BY_SITE | CUT_SHORT, _by_lookup, outcomes)
    return sweep_bands(tiles, tile, parity * ROWS, first, last, BY_SITE, _by_lookup, outcomes)
