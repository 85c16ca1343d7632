"""What 2D and 3D tiles share in stepping a plane of eight rows.

Rows are summed along x first, as that needs only one bit from each side. The sums then move a lane up and down. The
two rows beyond the ends share one vector, the *halo*: the southern in its first lane and the northern in its last.

A *line* is the offsets into `words` of three tiles, west to east. A *cut* says where a tile is cut short: the west
tile's last bit, and this tile's.
"""

import numpy as np

from pondlife.automata.life.logic import (
    NEIGHBOURHOOD_AT,
    Planes,
    add_chosen,
    add_rows,
)
from pondlife.automata.life.tiled.tiles import EXTENTS, LINKS, TILE_WORDS, Tiles
from pondlife.kernels.bitwise import add_bits, choose
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import peek
from pondlife.kernels.vector_parts import alternating, first_lane
from pondlife.kernels.vectors import (
    LANES,
    Word,
    load,
    load_word,
    next_lanes,
    nonzero_lanes,
    previous_lanes,
    store,
)
from pondlife.system.arrays import Words

Line = tuple[int, int, int]
Cut = tuple[int, int]

#: A rule's table, and where this step's part of it starts.
Counting = tuple[Words, int]

# Sweeps are inlined with a constant `way` made of these bits, so LLVM drops what each does not need.
CUT_SHORT = 1  # the tile, or one before it, may be cut short
BY_SITE = 2  # the rule tells its neighbours apart, so rows are not summed
NARROW = 4  # as logic.py defines it

#: How far on in the pool to fetch words. Where the pool outgrows the caches, its tiles are mostly in order of place.
AHEAD = 6 * TILE_WORDS

#: Which cells differ from two generations ago: a bit for each row, and all planes ORed together.
Changes = tuple[int, Word]

# Eight words from index 8 - n have ones in their first n lanes.
_FIRST_LANES = np.repeat(np.array([-1, 0]), LANES).astype(np.uint64)


@inline_kernel
def line_of(tiles: Tiles, tile: int, link: int) -> Line:
    at = tile * LINKS + link
    west, own, east = peek(tiles.links, at), peek(tiles.links, at + 1), peek(tiles.links, at + 2)
    return west * TILE_WORDS, own * TILE_WORDS, east * TILE_WORDS


@inline_kernel
def extent(tiles: Tiles, tile: int, which: int, whole: int, way: int) -> int:
    return int(peek(tiles.extents, EXTENTS * tile + which)) if way & CUT_SHORT else whole


@inline_kernel
def cut_of(tiles: Tiles, tile: int, way: int) -> Cut:
    return extent(tiles, tile, 3, 64, way) - 1, extent(tiles, tile, 0, 64, way) - 1


@inline_kernel
def inside_of(height: int, cut: Cut) -> Word:
    """A mask of the cells in a plane with this many rows."""
    return load(_FIRST_LANES, LANES - height) >> (63 - cut[1])


@inline_kernel
def sites_of(west: Word, own: Word, east: Word, cut: Cut) -> Planes:
    """Each cell's western neighbour, itself and its eastern neighbour."""
    return own << 1 | west >> cut[0], own, own >> 1 | east << cut[1]


@inline_kernel
def rows_of(words: Words, line: Line, row: int, cut: Cut) -> Planes:
    return sites_of(load(words, line[0] + row), load(words, line[1] + row), load(words, line[2] + row), cut)


@inline_kernel
def halo_of(words: Words, north: Line, north_row: int, south: Line, south_row: int, cut: Cut) -> Planes:
    west = alternating(load_word(words, south[0] + south_row), load_word(words, north[0] + north_row))
    own = alternating(load_word(words, south[1] + south_row), load_word(words, north[1] + north_row))
    east = alternating(load_word(words, south[2] + south_row), load_word(words, north[2] + north_row))
    return sites_of(west, own, east, cut)


@inline_kernel
def summed(sites: Planes, way: int) -> Planes:
    """What the rows to the north and south see: the ones and twos of a sum, or else the sites."""
    ones, twos = add_bits(sites[0], sites[2], sites[1])
    return sites if way & BY_SITE else (ones, twos, twos)


@inline_kernel
def north_of(before: Planes, rows: Planes) -> Planes:
    return previous_lanes(before[0], rows[0]), previous_lanes(before[1], rows[1]), previous_lanes(before[2], rows[2])


@inline_kernel
def south_of(rows: Planes, after: Planes, height: int, way: int) -> Planes:
    south = next_lanes(rows[0], after[0]), next_lanes(rows[1], after[1]), next_lanes(rows[2], after[2])
    if not way & CUT_SHORT:
        return south
    early = load(_FIRST_LANES, LANES + 1 - height)
    first, second = choose(early, first_lane(after[0]), south[0]), choose(early, first_lane(after[1]), south[1])
    return first, second, choose(early, first_lane(after[2]), south[2])


@inline_kernel
def count_chosen(north: Planes, level: Planes, south: Planes, table: Words, layer: int) -> Planes:
    at = NEIGHBOURHOOD_AT + 9 * layer
    return add_rows(add_chosen(north, table, at), add_chosen(level, table, at + 3), add_chosen(south, table, at + 6))


@inline_kernel
def overwrite(words: Words, at: int, row: int, cells: Word, changes: Changes) -> Changes:
    """Replace a plane of the generation before, which starts at `at`."""
    changed = cells ^ load(words, at + row)
    store(words, at + row, cells)
    return changes[0] | nonzero_lanes(changed) << row, changes[1] | changed
