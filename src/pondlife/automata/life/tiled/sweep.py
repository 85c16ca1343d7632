"""One generation of one tile, in the cheapest way that suits it and the rule."""

from pondlife.automata.life.logic import IS_NARROW, TABLE_WORDS
from pondlife.automata.life.tiled.flat import sweep_flat
from pondlife.automata.life.tiled.planes import BY_SITE, CUT_SHORT, NARROW, Changes
from pondlife.automata.life.tiled.solid import sweep_solid
from pondlife.automata.life.tiled.tiles import EXTENTS, IS_CUT, ROWS, SEPARABLE, SHIFTS, Tiles
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import peek


@inline_kernel
def sweep(tiles: Tiles, tile: int, parity: int, first: int, last: int) -> Changes:
    start, way = parity * TABLE_WORDS, BY_SITE
    if peek(tiles.state, SEPARABLE):
        way = CUT_SHORT * peek(tiles.extents, EXTENTS * tile + IS_CUT) | NARROW * peek(tiles.rule, start + IS_NARROW)
    if peek(tiles.state, SHIFTS + 1):
        return sweep_solid(tiles, tile, parity * ROWS, first, last, way, (tiles.rule, start))
    return sweep_flat(tiles, tile, parity * ROWS, first, last, way, (tiles.rule, start))
