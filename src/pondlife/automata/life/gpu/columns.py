"""One GPU thread's share of a generation: a word of 64 cells, carried along z with its partial sums in registers.

Cells are packed as [grid, z, column, y] in one flat array, so neighbouring threads read neighbouring words.
"""

from typing import Any, NamedTuple

import numpy as np

from pondlife.automata.life.logic import (
    NEIGHBOURHOOD_AT,
    Planes,
    add_chosen,
    add_layers,
    add_rows,
    apply_rule,
    entry,
)
from pondlife.kernels.bitwise import add_bits
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.vectors import Word
from pondlife.system.arrays import Words

#: The first column, y and z, then one past the last of each.
Region = tuple[int, int, int, int, int, int]

#: A coordinate's part of an index, and a mask that is -1, or 0 past a bounded edge.
Site = tuple[int, int]

#: The index parts of the west, own and east columns; then the mask and shift of the one bit that west and east give.
Flanks = tuple[tuple[Any, Any, Any], tuple[Word, Word], tuple[Word, Word]]


class Lattice(NamedTuple):
    width: int
    columns: int
    height: int
    depth: int
    wraps: int  # bits for x, y and z


@inline_kernel
def index_of(lattice: Lattice, grid: int, column: int, y: int, z: int) -> Any:
    return np.uint64(((grid * lattice.depth + z) * lattice.columns + column) * lattice.height + y)


@inline_kernel
def bits_between(column: int, start: int, stop: int) -> Word:
    """The bits of a word in `column` whose x is from `start` up to `stop`."""
    low, high = max(start - 64 * column, 0), min(stop - 64 * column, 64)
    return ~np.uint64(0) >> np.uint64(64 - high + low) << np.uint64(low) if low < high else np.uint64(0)


@inline_kernel
def _wrapped(index: int, side: int, wraps: int, stride: int) -> Site:
    """One step past an edge is the far side, which is masked out unless the axis wraps. No load needs a branch."""
    if 0 <= index < side:
        return index * stride, -1
    return (side - 1) * stride if index < 0 else 0, -1 if wraps else 0


@inline_kernel
def _flanks(lattice: Lattice, grid: int, column: int) -> Flanks:
    west, west_mask = _wrapped(column - 1, lattice.columns, lattice.wraps & 1, lattice.height)
    east, east_mask = _wrapped(column + 1, lattice.columns, lattice.wraps & 1, lattice.height)
    start, last_bit = np.int64(index_of(lattice, grid, 0, 0, 0)), (lattice.width - 1) & 63
    return (
        (start + west, start + column * lattice.height, start + east),
        (np.uint64(west_mask & 1), np.uint64(last_bit if column == 0 else 63)),
        (np.uint64(east_mask & 1), np.uint64(last_bit if column == lattice.columns - 1 else 63)),
    )


@inline_kernel
def _row(cells: Words, z: Site, y: Site, flanks: Flanks) -> Planes:
    """For each cell of a word: its west neighbour, itself, and its east neighbour."""
    columns, (west_mask, west_shift), (east_mask, east_shift) = flanks
    at, mask, one = z[0] + y[0], np.uint64(np.int32(z[1] & y[1])), np.uint64(1)
    word = entry(cells, at + columns[1])
    west = entry(cells, at + columns[0]) >> west_shift & west_mask
    east = (entry(cells, at + columns[2]) & east_mask) << east_shift
    return (word << one | west) & mask, word & mask, (word >> one | east) & mask


@inline_kernel
def _layer(lattice: Lattice, z: int) -> Site:
    return _wrapped(z, lattice.depth, lattice.wraps & 4, lattice.columns * lattice.height)


@inline_kernel
def _whole_layer(cells: Words, z: Site, ys: tuple[Site, Site, Site], flanks: Flanks) -> tuple[Planes, Word]:
    """The totals of the 3 × 3 squares round a word's cells, and the word."""
    a, b, c = _row(cells, z, ys[0], flanks), _row(cells, z, ys[1], flanks), _row(cells, z, ys[2], flanks)
    return add_rows(add_bits(a[0], a[1], a[2]), add_bits(b[0], b[1], b[2]), add_bits(c[0], c[1], c[2])), b[1]


@inline_kernel
def _chosen_layer(cells: Words, z: Site, ys: tuple[Site, Site, Site], flanks: Flanks, table: Words, at: int) -> Planes:
    return add_rows(
        add_chosen(_row(cells, z, ys[0], flanks), table, at),
        add_chosen(_row(cells, z, ys[1], flanks), table, at + 3),
        add_chosen(_row(cells, z, ys[2], flanks), table, at + 6),
    )


@inline_kernel
def _march(
    cells: Words,
    grids: tuple[int, int],
    lattice: Lattice,
    table: Words,
    separable: bool,
    run: tuple[int, int, int, int],
) -> None:
    column, y, first, stop = run
    flanks, wraps = _flanks(lattice, grids[0], column), lattice.wraps & 2
    target, inside = np.int64(index_of(lattice, grids[1], column, y, 0)), bits_between(column, 0, lattice.width)
    ys = _wrapped(y - 1, lattice.height, wraps, 1), (y, -1), _wrapped(y + 1, lattice.height, wraps, 1)
    behind, here = _layer(lattice, first - 1), _layer(lattice, first)
    if separable:
        below, _ = _whole_layer(cells, behind, ys, flanks)
        level, alive = _whole_layer(cells, here, ys, flanks)
        for z in range(first + 1, stop + 1):
            ahead = _layer(lattice, z)
            above, next_alive = _whole_layer(cells, ahead, ys, flanks)
            cells[np.uint64(target + here[0])] = apply_rule(alive, add_layers(below, level, above), table, 0) & inside
            below, level, alive, here = level, above, next_alive, ahead
    else:
        for z in range(first + 1, stop + 1):
            ahead, alive = _layer(lattice, z), _row(cells, here, ys[1], flanks)[1]
            total = add_layers(
                _chosen_layer(cells, behind, ys, flanks, table, NEIGHBOURHOOD_AT),
                _chosen_layer(cells, here, ys, flanks, table, NEIGHBOURHOOD_AT + 9),
                _chosen_layer(cells, ahead, ys, flanks, table, NEIGHBOURHOOD_AT + 18),
            )
            cells[np.uint64(target + here[0])] = apply_rule(alive, total, table, 0) & inside
            behind, here = here, ahead


@inline_kernel
def count_runs(region: Region, layers: int) -> int:
    """A region is shared among threads in runs of words along z, each `layers` long."""
    return (region[3] - region[0]) * (region[4] - region[1]) * ((region[5] - region[2] + layers - 1) // layers)


@inline_kernel
def find_run(region: Region, layers: int, number: int) -> tuple[Any, Any, Any, Any]:
    """A run's column and y, and where it starts and stops along z."""
    columns, height = np.uint64(region[3] - region[0]), np.uint64(region[4] - region[1])
    line, y = np.uint64(number) // height, np.uint64(number) % height
    first = region[2] + np.int64(line // columns) * layers
    return region[0] + np.int64(line % columns), region[1] + np.int64(y), first, min(first + layers, region[5])


@inline_kernel
def step_region(
    cells: Words,
    grids: tuple[int, int],
    lattice: Lattice,
    table: Words,
    separable: bool,
    region: Region,
    layers: int,
    thread: int,
    threads: int,
) -> None:
    """One thread's part in stepping `region` of the first grid into the second."""
    for number in range(thread, count_runs(region, layers), threads):
        _march(cells, grids, lattice, table, separable, find_run(region, layers, number))
