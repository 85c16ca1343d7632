"""A flat world as a pool of 64 × 64 tiles of bytes, allocated only where there are cells.

A tile holds one generation, which is stepped in place. Its neighbours read only its *rim*, a summary of what they need.
So a step has two phases: each tile that changed renews its rim and wakes the rows that can see the change, and then the
awake rows are stepped. An edit is just another change. Only tiles on the active list are visited, so still regions cost
nothing. A tile that does not exist is empty and asleep; waking it creates it.

At the far edge of a finite axis a tile is cut short, and its unused cells are always empty.
"""

from typing import NamedTuple

import numpy as np

from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.lanes import load_lanes, store_lanes
from pondlife.kernels.native import peek, poke
from pondlife.system.arrays import Array, Bytes, Ints, aligned_zeros

SIDE, SHIFT = 64, 6
CELLS = (SIDE + 1) * SIDE  # a spare row keeps the tiles of one row from competing for the same cache lines
RIM_WORDS = 2 * SIDE
RIM_BYTES = 8 * RIM_WORDS
TILE_BYTES = CELLS + RIM_BYTES + 128
ABSENT, FIRST_TILE = 0, 1  # a tile that is empty for ever stands in for those that do not exist

WRAPS, ENDS, GOES_ON = 0, 1, 2

# Slots of `Tiles.state`.
COUNT = 0  # tiles in use, the stand-in included
STEPS = 1
ACTIVE = 2  # the length of the active list
WOKEN = 3  # how many tiles have all their rows awake
JOBS = 4
SIDES = 5  # per axis
EDGES = 7
SURFACE = 9  # the three fields of a Surface; zeros if there is none
STATE_SLOTS = 12

# Columns of `Tiles.marks`. A tile is on the active list if it has awake or changed rows.
AWAKE, CHANGED_ROWS, CHANGED_COLUMNS, JOB = range(4)


class Tiles(NamedTuple):
    state: Ints
    cells: Bytes  # [tile, y, x]
    rims: Bytes  # [tile, RIM_BYTES]
    rim_words: Ints  # the same memory
    places: Ints  # [tile, axis], in tiles
    marks: Ints  # [tile, 4]
    active: Array  # int32
    jobs: Ints  # [job, 4]: rectangles of tiles that are stepped together
    table: Array  # int32: an open-addressed hash table from place to tile


def new_tiles(capacity: int, state: Ints) -> Tiles:
    """An empty pool with room for `capacity` tiles, and a copy of `state`."""
    capacity += FIRST_TILE
    state = state.copy()
    state[COUNT], state[ACTIVE], state[WOKEN] = FIRST_TILE, 0, 0
    rims = aligned_zeros((capacity, RIM_BYTES), np.uint8)
    return Tiles(
        state,
        aligned_zeros((capacity, CELLS // SIDE, SIDE), np.uint8),
        rims,
        rims.view(np.int64),
        np.zeros((capacity, 2), np.int64),
        np.zeros((capacity, 4), np.int64),
        np.zeros(capacity, np.int32),
        np.zeros((capacity, 4), np.int64),
        np.zeros(1 << (2 * capacity).bit_length(), np.int32),
    )


@inline_kernel
def first_bits(count: int) -> int:
    """A mask of the lowest 1 to 64 bits."""
    return (2 << (count - 1)) - 1


@inline_kernel
def extent(tiles: Tiles, tile: int, axis: int) -> int:
    """How many of a tile's columns or rows lie inside the world."""
    if peek(tiles.state, EDGES + axis) == GOES_ON:
        return SIDE
    return int(min(SIDE, peek(tiles.state, SIDES + axis) - place(tiles, tile, axis) * SIDE))


@inline_kernel
def stretch(state: Ints, axis: int, at: int) -> tuple[int, int, bool]:
    """Where a coordinate lies once wrapped, how many from there on share its tile, and whether that is in the world."""
    if peek(state, EDGES + axis) == GOES_ON:
        return at, SIDE - (at & SIDE - 1), True
    side = peek(state, SIDES + axis)
    if not 0 <= at < side:
        if peek(state, EDGES + axis) == ENDS:
            return at, SIDE - (at & SIDE - 1), False
        at %= side
    return at, min(SIDE - (at & SIDE - 1), side - at), True


@inline_kernel
def _slot(tiles: Tiles, x: int, y: int) -> int:
    """The slot of the hash table that holds this place, or the empty one where it belongs."""
    mask = len(tiles.table) - 1
    slot = (x * 0x2545F4914F6CDD1D + y * 0x61C8864680B583EB) >> 32 & mask
    while peek(tiles.table, slot) != ABSENT:
        tile = peek(tiles.table, slot)
        if place(tiles, tile, 0) == x and place(tiles, tile, 1) == y:
            break
        slot = (slot + 1) & mask
    return slot


@inline_kernel
def tile_at(tiles: Tiles, x: int, y: int) -> int:
    """The tile at a place, or ABSENT."""
    return int(peek(tiles.table, _slot(tiles, x, y)))


@inline_kernel
def tile_for(tiles: Tiles, x: int, y: int) -> int:
    """The tile at a place, created if need be; ABSENT if the pool is full."""
    slot, count = _slot(tiles, x, y), tiles.state[COUNT]
    if tiles.table[slot] == ABSENT and count < len(tiles.places):
        tiles.table[slot], tiles.places[count, 0], tiles.places[count, 1] = count, x, y
        tiles.state[COUNT] += 1
    return int(tiles.table[slot])


@inline_kernel
def marked(tiles: Tiles, tile: int, which: int) -> int:
    return int(peek(tiles.marks, 4 * tile + which))


@inline_kernel
def set_mark(tiles: Tiles, tile: int, which: int, value: int) -> None:
    poke(tiles.marks, 4 * tile + which, value)


@inline_kernel
def place(tiles: Tiles, tile: int, axis: int) -> int:
    return int(peek(tiles.places, 2 * tile + axis))


@inline_kernel
def mark(tiles: Tiles, tile: int, awake: int, rows: int, columns: int) -> None:
    """Wake some rows of a tile, or note which rows and columns were edited."""
    state, was_awake, changed = tiles.state, marked(tiles, tile, AWAKE), marked(tiles, tile, CHANGED_ROWS)
    if (awake | rows) and not was_awake | changed:
        poke(tiles.active, peek(state, ACTIVE), tile)
        poke(state, ACTIVE, peek(state, ACTIVE) + 1)
    poke(state, WOKEN, peek(state, WOKEN) + (was_awake != -1 and was_awake | awake == -1))
    set_mark(tiles, tile, AWAKE, was_awake | awake)
    set_mark(tiles, tile, CHANGED_ROWS, changed | rows)
    set_mark(tiles, tile, CHANGED_COLUMNS, marked(tiles, tile, CHANGED_COLUMNS) | columns)


@kernel
def wake(tiles: Tiles, x: int, y: int, rows: int) -> bool:
    """Wake rows of the tile at a place. False if the pool is full."""
    tile = tile_for(tiles, x, y)
    if tile != ABSENT:
        mark(tiles, tile, rows, 0, 0)
    return tile != ABSENT


@inline_kernel
def finish_step(tiles: Tiles, target: int) -> None:
    """Put every tile to sleep, and keep those that changed on the list. If none did, none will before `target`."""
    state, kept = tiles.state, 0
    for index in range(state[ACTIVE]):
        tile = peek(tiles.active, index)
        set_mark(tiles, tile, AWAKE, 0)
        set_mark(tiles, tile, JOB, 0)
        tiles.active[kept] = tile
        kept += marked(tiles, tile, CHANGED_ROWS) != 0
    state[ACTIVE], state[WOKEN], state[STEPS] = kept, 0, state[STEPS] + 1 if kept else target


@kernel
def wake_all(tiles: Tiles, across: int, down: int) -> None:
    for y in range(down):
        for x in range(across):
            wake(tiles, x, y, -1)


@kernel
def move_tiles(old: Tiles, new: Tiles, order: Ints) -> None:
    """Copy the tiles in `order` to an empty pool, which has room for them."""
    for source in order:
        tile, marks = tile_for(new, old.places[source, 0], old.places[source, 1]), old.marks[source]
        mark(new, tile, marks[AWAKE], marks[CHANGED_ROWS], marks[CHANGED_COLUMNS])
        for at in range(0, RIM_BYTES, SIDE):
            store_lanes(new.rims, tile * RIM_BYTES + at, load_lanes(old.rims, source * RIM_BYTES + at))
        for row in range(SIDE):
            store_lanes(new.cells, tile * CELLS + row * SIDE, load_lanes(old.cells, source * CELLS + row * SIDE))
