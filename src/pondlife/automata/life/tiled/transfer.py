"""Moves cells into and out of tiles. Coordinates are the kernels' own three.

*Rows* are packed cells, uint64 [z, column, y], 64 cells along x to a word, lowest bit first.
"""

import numpy as np

from pondlife.automata.life.tiled.tiles import ABSENT, COUNT, FIRST_TILE, ROWS, SHIFTS, Tiles, present_rows, tile_for
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import highest_bit, lowest_bit, peek, poke
from pondlife.kernels.vectors import LANES, count_vector_bits, load, load_word
from pondlife.system.arrays import Bytes, Ints, Words

Triple = tuple[int, int, int]


@inline_kernel
def corner(tiles: Tiles, tile: int) -> Triple:
    """The coordinates of a tile's first cell."""
    places, state = tiles.places, tiles.state
    return places[tile, 0] << 6, places[tile, 1] << state[SHIFTS + 1], places[tile, 2] << state[SHIFTS + 2]


@kernel
def put_points(tiles: Tiles, points: Ints, states: Bytes) -> None:
    """Set cells in order. The pool has room for their tiles."""
    y_shift, z_shift = tiles.state[SHIFTS + 1], tiles.state[SHIFTS + 2]
    tile, place = ABSENT, (0, 0, 0)
    for index in range(len(points)):
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        if tile == ABSENT or place != (x >> 6, y >> y_shift, z >> z_shift):
            place = (x >> 6, y >> y_shift, z >> z_shift)
            tile = tile_for(tiles, place[0], place[1], place[2])
        at = present_rows(tiles, tile) + ((z << y_shift | y & ((1 << y_shift) - 1)) & (ROWS - 1))
        poke(tiles.words, at, peek(tiles.words, at) & ~(1 << (x & 63)) | (states[index] != 0) << (x & 63))


@kernel
def put_rows(tiles: Tiles, rows: Words, origin: Triple) -> None:
    """Add the live cells of `rows`, whose first cell lies at `origin`. The pool has room for the tiles they cover."""
    y_shift, z_shift = tiles.state[SHIFTS + 1], tiles.state[SHIFTS + 2]
    depth, columns, height = rows.shape
    shift = np.uint64(origin[0] & 63)
    for place_z in range(origin[2] >> z_shift, ((origin[2] + depth - 1) >> z_shift) + 1):
        first_z = (place_z << z_shift) - origin[2]
        for place_y in range(origin[1] >> y_shift, ((origin[1] + height - 1) >> y_shift) + 1):
            first_y = (place_y << y_shift) - origin[1]
            for column in range(columns + 1 if shift else columns):
                at = -1
                for z in range(max(first_z, 0), min(first_z + (1 << z_shift), depth)):
                    for y in range(max(first_y, 0), min(first_y + (1 << y_shift), height)):
                        source = (z * columns + column) * height + y
                        word = load_word(rows, source) << shift if column < columns else np.uint64(0)
                        if shift and column:
                            word |= load_word(rows, source - height) >> (np.uint64(64) - shift)
                        if at < 0 and word:
                            at = present_rows(tiles, tile_for(tiles, (origin[0] >> 6) + column, place_y, place_z))
                        if at >= 0:
                            row = at + ((z - first_z) << y_shift | y - first_y)
                            poke(tiles.words, row, load_word(tiles.words, row) | word)


@kernel
def put_tiles(tiles: Tiles, places: Ints, words: Words) -> None:
    """Add the live cells of whole tiles, for which the pool has room."""
    for index in range(len(places)):
        at = present_rows(tiles, tile_for(tiles, places[index, 0], places[index, 1], places[index, 2]))
        for row in range(ROWS):
            poke(tiles.words, at + row, load_word(tiles.words, at + row) | words[index, row])


@kernel
def get_rows(tiles: Tiles, rows: Words, origin: Triple) -> None:
    """OR the cells into `rows`, whose first cell lies at `origin`. Unlike other rows, these are [z, y, column]."""
    y_shift, z_shift = tiles.state[SHIFTS + 1], tiles.state[SHIFTS + 2]
    depth, height, columns = rows.shape
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        first_x, first_y, first_z = corner(tiles, tile)
        first_y, first_z = first_y - origin[1], first_z - origin[2]
        column, shift = (first_x - origin[0]) >> 6, np.uint64((first_x - origin[0]) & 63)
        if not -1 <= column < columns:
            continue
        at = present_rows(tiles, tile)
        for z in range(max(first_z, 0), min(first_z + (1 << z_shift), depth)):
            for y in range(max(first_y, 0), min(first_y + (1 << y_shift), height)):
                word = load_word(tiles.words, at + ((z - first_z) << y_shift | y - first_y))
                target = (z * height + y) * columns + column
                if column >= 0:
                    poke(rows, target, load_word(rows, target) | word << shift)
                if shift and column + 1 < columns:
                    poke(rows, target + 1, load_word(rows, target + 1) | word >> (np.uint64(64) - shift))


@kernel
def get_shrunk(tiles: Tiles, grid: Bytes, origin: Triple, size: Triple, shrink: int) -> None:
    """Mark each element of `grid`, [z, y, x], whose cube of side `shrink` has a live cell inside the box."""
    y_shift, z_shift = tiles.state[SHIFTS + 1], tiles.state[SHIFTS + 2]
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        first_x, first_y, first_z = corner(tiles, tile)
        first_x, first_y, first_z = first_x - origin[0], first_y - origin[1], first_z - origin[2]
        if not -64 < first_x < size[0]:
            continue
        inside = -1 << max(0, -first_x) & (-1 if size[0] - first_x >= 64 else (1 << (size[0] - first_x)) - 1)
        first_cube = max(first_x, 0) // shrink
        z, stop_z = max(first_z, 0), min(first_z + (1 << z_shift), size[2])
        while z < stop_z:
            next_z = min(stop_z, (z // shrink + 1) * shrink)
            y, stop_y = max(first_y, 0), min(first_y + (1 << y_shift), size[1])
            while y < stop_y:
                next_y = min(stop_y, (y // shrink + 1) * shrink)
                word = 0
                for layer in range(z - first_z, next_z - first_z):
                    for row in range(y - first_y, next_y - first_y):
                        word |= peek(tiles.words, present_rows(tiles, tile) + (layer << y_shift | row))
                word &= inside
                line, cube = grid[z // shrink, y // shrink], first_cube
                while word:
                    end = (cube + 1) * shrink - first_x
                    rest = word & -1 << end if end < 64 else 0
                    line[cube] |= word != rest
                    word, cube = rest, cube + 1
                y = next_y
            z = next_z


@kernel
def get_points(tiles: Tiles, order: Ints, points: Ints) -> None:
    """List the live cells in row-major order, given the tiles in that order. 2D `points` leave out the kernels' y."""
    y_shift, z_shift, places = tiles.state[SHIFTS + 1], tiles.state[SHIFTS + 2], tiles.places
    count = slab = 0
    while slab < len(order):
        end = slab
        for layer in range(1 << z_shift):
            end = slab
            while end < len(order) and places[order[end], 2] == places[order[slab], 2]:
                start = end
                _, first_y, first_z = corner(tiles, order[start])
                while end < len(order) and corner(tiles, order[end])[1:] == (first_y, first_z):
                    end += 1
                for row in range(1 << y_shift):
                    for tile in order[start:end]:
                        word = peek(tiles.words, present_rows(tiles, tile) + (layer << y_shift | row))
                        while word:
                            points[count, 0], points[count, 1] = places[tile, 0] << 6 | lowest_bit(word), first_y + row
                            points[count, -1] = first_z + layer
                            count, word = count + 1, word & (word - 1)
        slab = end


@kernel
def count_cells(tiles: Tiles) -> tuple[int, int]:
    """How many cells are alive, and how many differ from the generation before (meaningless just after an edit)."""
    alive = changed = 0
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        start = present_rows(tiles, tile)
        for at in range(start, start + ROWS, LANES):
            cells = load(tiles.words, at)
            alive += count_vector_bits(cells)
            changed += count_vector_bits(cells ^ load(tiles.words, at ^ ROWS))
    return alive, changed


@kernel
def find_bounds(tiles: Tiles) -> tuple[Triple, Triple]:
    """The lowest coordinates of live cells and one past the highest; the first exceed the second if there are none."""
    y_shift = tiles.state[SHIFTS + 1]
    far = 1 << 62
    low, high = (far, far, far), (-far, -far, -far)
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        at, columns, rows = present_rows(tiles, tile), 0, 0
        for row in range(ROWS):
            word = peek(tiles.words, at + row)
            columns, rows = columns | word, rows | (word != 0) << row
        if columns:
            lanes = rows | rows >> 32
            lanes |= lanes >> 16
            lanes = (lanes | lanes >> 8) & 255 if y_shift else 1
            x, y, z = corner(tiles, tile)
            first = x + lowest_bit(columns), y + lowest_bit(lanes), z + (lowest_bit(rows) >> y_shift)
            last = x + highest_bit(columns), y + highest_bit(lanes), z + (highest_bit(rows) >> y_shift)
            low = min(low[0], first[0]), min(low[1], first[1]), min(low[2], first[2])
            high = max(high[0], last[0] + 1), max(high[1], last[1] + 1), max(high[2], last[2] + 1)
    return low, high
