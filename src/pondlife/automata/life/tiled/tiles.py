"""A world as a pool of linked tiles, allocated only where there are cells.

A tile is 64 words of 64 cells along x: 8 × 8 rows in 3D, 64 rows in 2D. Eight words make a *plane*, which is one
vector. Kernels see every world as 3D: a flat one lies in their x and z, one cell thick. Each tile holds two
generations, the even and the odd, and a step overwrites the older. A plane whose surroundings are as they were two
generations ago already holds its next state, so still lifes and period-2 oscillators cost nothing. A tile that does
not exist is empty and asleep; waking it creates it.

At the far edge of a finite axis a tile is cut short, and its unused bits are always zero.
"""

from typing import NamedTuple

import numpy as np

from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.vectors import LANES, load, splat, store
from pondlife.system.arrays import Array, Bytes, Ints, Words, aligned_zeros

# Two tiles that are empty for ever stand in for missing neighbours.
ABSENT, BEYOND_EDGE, FIRST_TILE = 0, 1, 2
ROWS = 64
TILE_WORDS = 2 * ROWS
LINKS, SELF = 27, 13  # a link's number is 9 z + 3 y + x, each from 0 to 2
ALL_PLANES = 255
EXTENTS, IS_CUT = 8, 6  # bytes in a row of `Tiles.extents`, and the one that says whether any extent is short
TILE_BYTES = 8 * TILE_WORDS + 4 * LINKS + 64

WRAPS, ENDS, GOES_ON = 0, 1, 2

# Slots of `Tiles.state`.
COUNT = 0  # tiles in use, the two stand-ins included
STEPS = 1
EDITED = 2  # JUST_EDITED, then 1 for one generation, then 0
WANTING = 3  # whether `wanted` has any bit set
LAST_WORK = 4  # tiles stepped in the last generation
SEPARABLE = 5  # whether the neighbourhood is the whole block
SHIFTS = 6  # per axis, log2 of a tile's side
SIDES = 9
EDGES = 12
IN_ORDER = 15  # how many tiles were laid out in row-major order; later ones follow them
STATE_SLOTS = 16

JUST_EDITED = 2


class Tiles(NamedTuple):
    state: Ints
    rule: Words  # one table for even steps, then one for odd
    words: Words  # [tile, generation & 1, row]
    links: Array  # int32 [tile, link]
    places: Ints  # [tile, axis], in tiles
    extents: Bytes  # [tile]: its size in cells along each axis, then that of the tile before it along each
    awake: Bytes  # [generation & 1, tile]: a bit for each plane to step from that generation
    wanted: Ints  # [tile]: a bit for each absent neighbour that it has woken
    table: Array  # int32: an open-addressed hash table from place to tile
    layers: Words | None = None  # as layers.py describes. Without them, its kernels are not even compiled.


def new_tiles(capacity: int, state: Ints, rule: Words) -> Tiles:
    """An empty pool with room for at least `capacity` tiles, and a copy of `state`."""
    capacity = -(-(capacity + FIRST_TILE) // 64) * 64
    state = state.copy()
    state[COUNT] = FIRST_TILE
    return Tiles(
        state,
        rule,
        aligned_zeros((capacity, 2, ROWS), np.uint64),
        np.zeros((capacity, LINKS), np.int32),
        np.zeros((capacity, 3), np.int64),
        np.zeros((capacity, EXTENTS), np.uint8),
        aligned_zeros((2, capacity), np.uint8),
        np.zeros(capacity, np.int64),
        np.zeros(1 << (2 * capacity).bit_length(), np.int32),
    )


@inline_kernel
def present_rows(tiles: Tiles, tile: int) -> int:
    """Where a tile's present generation starts in `words`."""
    return int(tile * TILE_WORDS + (tiles.state[STEPS] & 1) * ROWS)


@inline_kernel
def flags_at(tiles: Tiles, steps: int) -> int:
    """Where the flags for stepping from a generation start in `awake`."""
    return (steps & 1) * len(tiles.places)


@inline_kernel
def _slot(tiles: Tiles, x: int, y: int, z: int) -> int:
    """The slot of the hash table that holds this place, or the empty one where it belongs."""
    mask = len(tiles.table) - 1
    slot = (x * 0x2545F4914F6CDD1D + y * 0x61C8864680B583EB + z * 0x3C6EF372FE94F82B) >> 32 & mask
    while tiles.table[slot] != ABSENT:
        tile = tiles.table[slot]
        if tiles.places[tile, 0] == x and tiles.places[tile, 1] == y and tiles.places[tile, 2] == z:
            break
        slot = (slot + 1) & mask
    return slot


@inline_kernel
def beside(state: Ints, axis: int, place: int, step: int) -> tuple[int, bool]:
    """The place one tile along an axis, and whether it lies inside the world."""
    last = (state[SIDES + axis] - 1) >> state[SHIFTS + axis]
    place += step
    if state[EDGES + axis] == GOES_ON or 0 <= place <= last:
        return place, True
    return (last if place < 0 else 0), state[EDGES + axis] == WRAPS


@inline_kernel
def _extent(state: Ints, axis: int, place: int) -> int:
    whole = 1 << state[SHIFTS + axis]
    return int(whole if state[EDGES + axis] == GOES_ON else min(whole, state[SIDES + axis] - place * whole))


@kernel
def tile_for(tiles: Tiles, x: int, y: int, z: int) -> int:
    """The tile at a place, created empty and awake if need be; ABSENT if the pool is full."""
    slot = _slot(tiles, x, y, z)
    state = tiles.state
    if tiles.table[slot] != ABSENT or state[COUNT] == len(tiles.places):
        return int(tiles.table[slot])
    tile: int = state[COUNT]
    state[COUNT] += 1
    tiles.table[slot] = tile
    tiles.extents[tile, IS_CUT] = False
    for axis, place in enumerate((x, y, z)):
        own, before = _extent(state, axis, place), _extent(state, axis, beside(state, axis, place, -1)[0])
        tiles.places[tile, axis], tiles.extents[tile, axis], tiles.extents[tile, 3 + axis] = place, own, before
        tiles.extents[tile, IS_CUT] |= min(own, before) < 1 << state[SHIFTS + axis]
    for at in range(tile * TILE_WORDS, (tile + 1) * TILE_WORDS, LANES):
        store(tiles.words, at, splat(0))
    tiles.awake[state[STEPS] & 1, tile] = ALL_PLANES
    link = 0
    for step_z in range(-1, 2):
        next_z, inside_z = beside(state, 2, z, step_z)
        for step_y in range(-1, 2):
            next_y, inside_y = beside(state, 1, y, step_y)
            for step_x in range(-1, 2):
                next_x, inside_x = beside(state, 0, x, step_x)
                inside = inside_x and inside_y and inside_z
                other = tiles.table[_slot(tiles, next_x, next_y, next_z)] if inside else BEYOND_EDGE
                tiles.links[tile, link] = other
                tiles.links[other, LINKS - 1 - link] = tile  # harmless for a stand-in, whose links nobody reads
                link += 1
    return tile


@kernel
def empty_pool(tiles: Tiles) -> None:
    """Drop every tile, and count steps from 0 again."""
    tiles.awake[tiles.state[STEPS] & 1, : tiles.state[COUNT]] = 0
    tiles.wanted[: tiles.state[COUNT]] = 0
    tiles.table[:] = ABSENT
    tiles.state[COUNT], tiles.state[STEPS], tiles.state[EDITED] = FIRST_TILE, 0, JUST_EDITED


@kernel
def create_all(tiles: Tiles, across: int, down: int, deep: int) -> None:
    for z in range(deep):
        for y in range(down):
            for x in range(across):
                tile_for(tiles, x, y, z)


@kernel
def move_tiles(old: Tiles, new: Tiles, order: Ints) -> None:
    """Copy the tiles in `order` to an empty pool, which has room for them."""
    parity = old.state[STEPS] & 1
    for source in order:
        tile = tile_for(new, old.places[source, 0], old.places[source, 1], old.places[source, 2])
        new.awake[parity, tile], new.wanted[tile] = old.awake[parity, source], old.wanted[source]
        for row in range(0, TILE_WORDS, LANES):
            store(new.words, tile * TILE_WORDS + row, load(old.words, source * TILE_WORDS + row))
