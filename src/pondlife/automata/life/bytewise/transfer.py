"""Moves cells into and out of a pool of byte tiles. Whoever puts cells in has made room for them."""

from pondlife.automata.life.bytewise.tiles import CELLS, COUNT, SHIFT, SIDE, Tiles, mark, tile_for
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.lanes import at_most, equal, load_lanes, store_lanes, where
from pondlife.kernels.native import count_bits, lowest_bit, peek, poke
from pondlife.system.arrays import Bytes, Ints

POPULATION, ROWS, COLUMNS = range(3)  # columns of a survey


@inline_kernel
def _occupied(tiles: Tiles, tile: int, row: int) -> int:
    return int(~equal(load_lanes(tiles.cells, tile * CELLS + row * SIDE), 0))


@kernel
def put_points(tiles: Tiles, points: Ints, states: Bytes) -> None:
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        tile, column, row = tile_for(tiles, x >> SHIFT, y >> SHIFT), x & SIDE - 1, y & SIDE - 1
        tiles.cells[tile, row, column] = states[index]
        mark(tiles, tile, 0, 1 << row, 1 << column)


@kernel
def put_band(tiles: Tiles, band: Bytes, across: int, down: int) -> None:
    """Add the cells of a grid of whole tiles side by side, the first of which is at a place."""
    for first in range(0, band.shape[1], SIDE):
        for row in range(SIDE):
            cells = load_lanes(band, row * band.shape[1] + first)
            filled = ~equal(cells, 0)
            if filled:
                tile = tile_for(tiles, across + (first >> SHIFT), down)
                at = tile * CELLS + row * SIDE
                store_lanes(tiles.cells, at, where(filled, cells, load_lanes(tiles.cells, at)))
                mark(tiles, tile, 0, 1 << row, filled)


@kernel
def put_blocks(tiles: Tiles, places: Ints, words: Ints) -> None:
    for block in range(len(places)):
        tile = tile_for(tiles, places[block, 0], places[block, 1])
        for word in range(words.shape[1]):
            bits = words[block, word]
            if bits:
                at, bit = tile * CELLS + (word & SIDE - 1) * SIDE, 1 << (word >> SHIFT)
                cells = load_lanes(tiles.cells, at)
                store_lanes(tiles.cells, at, where(bits & at_most(cells * (128 // bit), 127), cells + bit, cells))
                mark(tiles, tile, 0, 1 << (word & SIDE - 1), bits)


@kernel
def get_blocks(tiles: Tiles, order: Ints, words: Ints) -> None:
    for block in range(len(order)):
        for word in range(words.shape[1]):
            cells = load_lanes(tiles.cells, order[block] * CELLS + (word & SIDE - 1) * SIDE)
            words[block, word] = ~at_most(cells * (128 >> (word >> SHIFT)), 127)


@kernel
def survey(tiles: Tiles, found: Ints) -> None:
    """For each tile, its population and masks of its occupied rows and columns."""
    for tile in range(tiles.state[COUNT]):
        population = rows = columns = 0
        for row in range(SIDE):
            filled = _occupied(tiles, tile, row)
            population, rows, columns = population + count_bits(filled), rows | (filled != 0) << row, columns | filled
        found[tile, POPULATION], found[tile, ROWS], found[tile, COLUMNS] = population, rows, columns


@kernel
def mark_surveyed(tiles: Tiles, found: Ints) -> None:
    """Treat every cell as just put there."""
    for tile in range(len(found)):
        mark(tiles, tile, 0, found[tile, ROWS], found[tile, COLUMNS])


@kernel
def count_states(tiles: Tiles, counts: Ints) -> None:
    """Add each state's cells to its count. Empty ones are left out."""
    for at in range(CELLS, tiles.state[COUNT] * CELLS, SIDE):
        cells = load_lanes(tiles.cells, at)
        left = ~equal(cells, 0)
        while left:
            state = peek(tiles.cells, at + lowest_bit(left))
            alike = equal(cells, state)
            counts[state] += count_bits(alike)
            left &= ~alike


@kernel
def get_points(tiles: Tiles, order: Ints, points: Ints, states: Bytes) -> None:
    """The cells of tiles that are in row-major order, in that order themselves."""
    first = count = 0
    while first < len(order):
        last = first
        while last < len(order) and tiles.places[order[last], 1] == tiles.places[order[first], 1]:
            last += 1
        for row in range(SIDE):
            for tile in order[first:last]:
                filled = _occupied(tiles, tile, row)
                while filled:
                    column = lowest_bit(filled)
                    points[count, 0] = tiles.places[tile, 0] * SIDE + column
                    points[count, 1] = tiles.places[tile, 1] * SIDE + row
                    states[count] = tiles.cells[tile, row, column]
                    count, filled = count + 1, filled & (filled - 1)
        first = last


@kernel
def get_grid(tiles: Tiles, chosen: Ints, grid: Bytes, box: tuple[int, int, int, int], shrink: int) -> None:
    """Draw tiles on an empty grid for a box: x, y, width, height. Where cells share an element, the lowest shows."""
    for tile in chosen:
        left, top = tiles.places[tile, 0] * SIDE - box[0], tiles.places[tile, 1] * SIDE - box[1]
        first, stop = max(0, -left), min(SIDE, box[2] - left)
        for row in range(max(0, -top), min(SIDE, box[3] - top)):
            source, line = tile * CELLS + row * SIDE, (top + row) // shrink * grid.shape[1]
            if shrink == 1 and stop - first == SIDE:
                store_lanes(grid, line + left, load_lanes(tiles.cells, source))
            elif _occupied(tiles, tile, row):
                at, passed = line + (left + first) // shrink, (left + first) % shrink
                for column in range(first, stop):
                    poke(grid, at, min(peek(grid, at) - 1 & 255, peek(tiles.cells, source + column) - 1 & 255) + 1)
                    at, passed = (at + 1, 0) if passed + 1 == shrink else (at, passed + 1)
