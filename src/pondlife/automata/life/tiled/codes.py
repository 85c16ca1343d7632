"""Moves states into and out of tiles with layers. Coordinates are the kernels' own three.

A cell's *code* has a bit for whether it lives, and above it one for each of the first `depth` layers.
"""

from pondlife.automata.life.tiled.tiles import ABSENT, COUNT, FIRST_TILE, ROWS, SHIFTS, Tiles, present_rows, tile_for
from pondlife.automata.life.tiled.transfer import Triple, corner
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import lowest_bit, peek, poke
from pondlife.kernels.vectors import LANES, count_vector_bits, load, nonzero_lanes
from pondlife.system.arrays import Bytes, Ints, Words


@inline_kernel
def _row_at(tiles: Tiles, y: int, z: int) -> int:
    shift = tiles.state[SHIFTS + 1]
    return int((z << shift | y & ((1 << shift) - 1)) & (ROWS - 1))


@inline_kernel
def _code_at(tiles: Tiles, layers: Words, depth: int, tile: int, row: int, bit: int) -> int:
    code = peek(tiles.words, present_rows(tiles, tile) + row) >> bit & 1
    for layer in range(depth):
        code |= (peek(layers, (tile * layers.shape[1] + layer) * ROWS + row) >> bit & 1) << (layer + 1)
    return int(code)


@kernel
def find_tiles(tiles: Tiles, places: Ints, numbers: Ints) -> None:
    """The tile at each place, created if need be. The pool has room for them."""
    tile, place = ABSENT, (0, 0, 0)
    for index in range(len(places)):
        if tile == ABSENT or place != (places[index, 0], places[index, 1], places[index, 2]):
            place = places[index, 0], places[index, 1], places[index, 2]
            tile = tile_for(tiles, place[0], place[1], place[2])
        numbers[index] = tile


@kernel
def put_codes(tiles: Tiles, layers: Words, depth: int, numbers: Ints, points: Ints, codes: Ints) -> None:
    """Set cells in order, given the `numbers` of their tiles."""
    for index in range(len(points)):
        tile, code = numbers[index], codes[index]
        row, bit = _row_at(tiles, points[index, 1], points[index, 2]), points[index, 0] & 63
        at = present_rows(tiles, tile) + row
        poke(tiles.words, at, peek(tiles.words, at) & ~(1 << bit) | (code & 1) << bit)
        for layer in range(depth):
            at = (tile * layers.shape[1] + layer) * ROWS + row
            poke(layers, at, peek(layers, at) & ~(1 << bit) | (code >> (layer + 1) & 1) << bit)


@kernel
def get_codes(tiles: Tiles, layers: Words, depth: int, numbers: Ints, points: Ints, codes: Ints) -> None:
    for index in range(len(points)):
        row = _row_at(tiles, points[index, 1], points[index, 2])
        codes[index] = _code_at(tiles, layers, depth, numbers[index], row, points[index, 0] & 63)


@kernel
def get_states(
    tiles: Tiles, layers: Words, depth: int, states: Bytes, grid: Bytes, origin: Triple, size: Triple, shrink: int
) -> None:
    """Give each element of `grid`, [z, y, x], the lowest state of any cell in its cube of side `shrink`."""
    y_shift, z_shift = tiles.state[SHIFTS + 1], tiles.state[SHIFTS + 2]
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        first_x, first_y, first_z = corner(tiles, tile)
        first_x, first_y, first_z = first_x - origin[0], first_y - origin[1], first_z - origin[2]
        if not -64 < first_x < size[0]:
            continue
        inside = -1 << max(0, -first_x) & (-1 if size[0] - first_x >= 64 else (1 << (size[0] - first_x)) - 1)
        first_cube = max(first_x, 0) // shrink
        for z in range(max(first_z, 0), min(first_z + (1 << z_shift), size[2])):
            for y in range(max(first_y, 0), min(first_y + (1 << y_shift), size[1])):
                row = (z - first_z) << y_shift | y - first_y
                left = alive = peek(tiles.words, present_rows(tiles, tile) + row) & inside
                for layer in range(depth):
                    left |= peek(layers, (tile * layers.shape[1] + layer) * ROWS + row) & inside
                if not left:
                    continue
                line, cube = grid[z // shrink, y // shrink], first_cube
                while left and shrink == 1:
                    bit, left = lowest_bit(left), left & (left - 1)
                    poke(line, first_x + bit, peek(states, _code_at(tiles, layers, depth, tile, row, bit)))
                while left:
                    end = (cube + 1) * shrink - first_x
                    rest = left & -1 << end if end < 64 else 0
                    cells = left ^ rest
                    while cells and not 0 < line[cube] <= (1 if cells & alive else 2):  # state 1 is live
                        bit = lowest_bit(cells & alive if cells & alive else cells)
                        state, cells = states[_code_at(tiles, layers, depth, tile, row, bit)], cells ^ 1 << bit
                        line[cube] = min(state, line[cube]) if line[cube] else state
                    left, cube = rest, cube + 1


@kernel
def count_codes(tiles: Tiles, layers: Words, depth: int, codes: Ints, counts: Ints) -> None:
    """Add up the cells with each of `codes`, none of which is 0."""
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        for row in range(0, ROWS, LANES):
            at = tile * layers.shape[1] * ROWS + row
            occupied = alive = load(tiles.words, present_rows(tiles, tile) + row)
            for layer in range(depth):
                occupied |= load(layers, at + layer * ROWS)
            for index in range(len(codes) if nonzero_lanes(occupied) else 0):
                cells = alive ^ ((codes[index] & 1) - 1)
                for layer in range(depth):
                    cells &= load(layers, at + layer * ROWS) ^ ((codes[index] >> (layer + 1) & 1) - 1)
                counts[index] += count_vector_bits(cells)
