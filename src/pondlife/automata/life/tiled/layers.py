"""Steps tiles whose rule has more states, or looks up its neighbours.

The live cells lie in the tile's words, just as with two states. What else a cell holds lies in *layers* of one bit a
cell, [tile, layer, row]. No neighbour reads those, so they hold one generation and change in place. A step first finds
which cells the two-state rule would give, and then amends them by the layers.

Amended cells count as changes, and so do fading ones. A plane therefore sleeps only where its layers would stay as
they are.
"""

from pondlife.automata.life.logic import TABLE_WORDS, entry
from pondlife.automata.life.tiled.lookup import sweep_by_lookup
from pondlife.automata.life.tiled.planes import Changes
from pondlife.automata.life.tiled.sweep import sweep
from pondlife.automata.life.tiled.tiles import ROWS, TILE_WORDS, Tiles
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import peek
from pondlife.kernels.vectors import LANES, Word, load, nonzero_lanes, splat, store
from pondlife.system.arrays import Words

# After the tables for counting, the rule's table has these words.
LOOKS_UP = 2 * TABLE_WORDS  # whether the two-state rule looks up its outcomes
KEEPS_HISTORY = LOOKS_UP + 1
LIFETIME = LOOKS_UP + 2  # a word of ones or zeros for each bit of the steps for which a cell fades
OUTCOMES = LIFETIME + 8  # a vector for even steps, then for odd
LAYERED_TABLE_WORDS = OUTCOMES + 2 * LANES

# In Generations the layers are the bits of how many steps a fading cell has left. History has these.
VISITED, MARKED, ORIGINAL, BOUNDARY, NEAR_BOUNDARY = range(5)


@inline_kernel
def _fade(table: Words, layers: Words, at: int, alive: Word, following: Word) -> tuple[Word, Word]:
    """The cells that will live, and those that change in the layers."""
    fading = splat(0)
    for layer in range(layers.shape[1]):
        fading |= load(layers, at + layer * ROWS)
    dying, borrow = alive & ~following, fading
    for layer in range(layers.shape[1]):
        bits = load(layers, at + layer * ROWS)
        store(layers, at + layer * ROWS, bits ^ borrow | dying & entry(table, LIFETIME + layer))
        borrow &= ~bits
    return following & ~fading, fading | dying


@inline_kernel
def _remember(layers: Words, at: int, alive: Word, following: Word) -> tuple[Word, Word]:
    """The cells that will live, and those that a boundary stopped."""
    stopped = following & (load(layers, at + BOUNDARY * ROWS) | alive & load(layers, at + NEAR_BOUNDARY * ROWS))
    following ^= stopped
    store(layers, at + VISITED * ROWS, load(layers, at + VISITED * ROWS) | following)
    store(layers, at + ORIGINAL * ROWS, load(layers, at + ORIGINAL * ROWS) & following)
    return following, stopped


@inline_kernel
def sweep_with_layers(tiles: Tiles, layers: Words, tile: int, parity: int, first: int, last: int) -> Changes:
    if peek(tiles.rule, LOOKS_UP):
        rows, columns = sweep_by_lookup(tiles, tile, parity, first, last, load(tiles.rule, OUTCOMES + parity * LANES))
    else:
        rows, columns = sweep(tiles, tile, parity, first, last)
    for row in range(LANES * first, LANES * (last + 1) if layers.shape[1] else 0, LANES):
        at, in_layers = tile * TILE_WORDS + parity * ROWS + row, tile * layers.shape[1] * ROWS + row
        alive, following = load(tiles.words, at), load(tiles.words, at ^ ROWS)
        if peek(tiles.rule, KEEPS_HISTORY):
            following, changed = _remember(layers, in_layers, alive, following)
        else:
            following, changed = _fade(tiles.rule, layers, in_layers, alive, following)
        store(tiles.words, at ^ ROWS, following)
        rows, columns = rows | nonzero_lanes(changed) << row, columns | changed
    return rows, columns
