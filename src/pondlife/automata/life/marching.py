"""One GPU thread's share of a generation: a word of 64 cells, carried along z with its partial sums in registers.

Cells are packed as [z, column, y] in a flat array, so neighbouring threads read neighbouring words.
"""

from typing import NamedTuple

import numpy as np

from pondlife.automata.life.logic import (
    NEIGHBOURHOOD_AT,
    Planes,
    Word,
    add_bits,
    add_chosen,
    add_layers,
    add_rows,
    apply_rule,
    entry,
)
from pondlife.core.arrays import Words
from pondlife.core.jit import inline_kernel

#: The first column, y and z, then one past the last of each.
Region = tuple[int, int, int, int, int, int]

#: Where a word's x neighbours lie relative to it, then for each the mask (0 past an edge) and shift of its one bit.
Flanks = tuple[int, int, Word, Word, Word, Word]

_NOWHERE = -1


class Lattice(NamedTuple):
    width: int
    columns: int
    height: int
    depth: int
    wraps: int  # bits for x, y and z


@inline_kernel
def bits_between(column: int, start: int, stop: int) -> Word:
    """The bits of a word in `column` whose x is from `start` up to `stop`."""
    low, high = max(start - 64 * column, 0), min(stop - 64 * column, 64)
    return ~np.uint64(0) >> np.uint64(64 - high + low) << np.uint64(low) if low < high else np.uint64(0)


@inline_kernel
def _wrapped(index: int, side: int, wraps: int) -> int:
    if 0 <= index < side:
        return index
    return (side - 1 if index < 0 else 0) if wraps else _NOWHERE


@inline_kernel
def _flanks(lattice: Lattice, column: int) -> Flanks:
    west = _wrapped(column - 1, lattice.columns, lattice.wraps & 1)
    east = _wrapped(column + 1, lattice.columns, lattice.wraps & 1)
    last_bit = (lattice.width - 1) & 63
    return (
        (max(west, 0) - column) * lattice.height,
        (max(east, 0) - column) * lattice.height,
        np.uint64(west != _NOWHERE),
        np.uint64(east != _NOWHERE),
        np.uint64(last_bit if column == 0 else 63),
        np.uint64(last_bit if column == lattice.columns - 1 else 63),
    )


@inline_kernel
def _row(cells: Words, line: int, y: int, flanks: Flanks) -> Planes:
    """For each cell of a word: its west neighbour, itself, and its east neighbour."""
    if line < 0 or y < 0:
        return np.uint64(0), np.uint64(0), np.uint64(0)
    word, one = entry(cells, line + y), np.uint64(1)
    west = entry(cells, line + y + flanks[0]) >> flanks[4] & flanks[2]
    east = (entry(cells, line + y + flanks[1]) & flanks[3]) << flanks[5]
    return word << one | west, word, word >> one | east


@inline_kernel
def _line(lattice: Lattice, column: int, z: int) -> int:
    """Where the words of a column and layer start; negative past an edge."""
    return (_wrapped(z, lattice.depth, lattice.wraps & 4) * lattice.columns + column) * lattice.height


@inline_kernel
def _whole_layer(cells: Words, line: int, ys: tuple[int, int, int], flanks: Flanks) -> tuple[Planes, Word]:
    """The totals of the 3 × 3 squares round a word's cells, and the word."""
    a, b, c = _row(cells, line, ys[0], flanks), _row(cells, line, ys[1], flanks), _row(cells, line, ys[2], flanks)
    return add_rows(add_bits(a[0], a[1], a[2]), add_bits(b[0], b[1], b[2]), add_bits(c[0], c[1], c[2])), b[1]


@inline_kernel
def _chosen_layer(cells: Words, line: int, ys: tuple[int, int, int], flanks: Flanks, table: Words, at: int) -> Planes:
    return add_rows(
        add_chosen(_row(cells, line, ys[0], flanks), table, at),
        add_chosen(_row(cells, line, ys[1], flanks), table, at + 3),
        add_chosen(_row(cells, line, ys[2], flanks), table, at + 6),
    )


@inline_kernel
def _march(
    source: Words, target: Words, lattice: Lattice, table: Words, separable: bool, run: tuple[int, int, int, int]
) -> None:
    column, y, first, stop = run
    flanks, inside = _flanks(lattice, column), bits_between(column, 0, lattice.width)
    ys = _wrapped(y - 1, lattice.height, lattice.wraps & 2), y, _wrapped(y + 1, lattice.height, lattice.wraps & 2)
    behind, here = _line(lattice, column, first - 1), _line(lattice, column, first)
    if separable:
        below, _ = _whole_layer(source, behind, ys, flanks)
        level, alive = _whole_layer(source, here, ys, flanks)
        for z in range(first + 1, stop + 1):
            ahead = _line(lattice, column, z)
            above, next_alive = _whole_layer(source, ahead, ys, flanks)
            target[np.uint64(here + y)] = apply_rule(alive, add_layers(below, level, above), table, 0) & inside
            below, level, alive, here = level, above, next_alive, ahead
    else:
        for z in range(first + 1, stop + 1):
            ahead = _line(lattice, column, z)
            total = add_layers(
                _chosen_layer(source, behind, ys, flanks, table, NEIGHBOURHOOD_AT),
                _chosen_layer(source, here, ys, flanks, table, NEIGHBOURHOOD_AT + 9),
                _chosen_layer(source, ahead, ys, flanks, table, NEIGHBOURHOOD_AT + 18),
            )
            target[np.uint64(here + y)] = apply_rule(entry(source, here + y), total, table, 0) & inside
            behind, here = here, ahead


@inline_kernel
def count_runs(region: Region, layers: int) -> int:
    """A region is shared among threads in runs of words along z, each `layers` long."""
    return (region[3] - region[0]) * (region[4] - region[1]) * ((region[5] - region[2] + layers - 1) // layers)


@inline_kernel
def find_run(region: Region, layers: int, number: int) -> tuple[int, int, int, int]:
    """A run's column and y, and where it starts and stops along z."""
    columns, height = np.uint64(region[3] - region[0]), np.uint64(region[4] - region[1])
    line, y = np.uint64(number) // height, np.uint64(number) % height
    first = region[2] + np.int64(line // columns) * layers
    return region[0] + np.int64(line % columns), region[1] + np.int64(y), first, min(first + layers, region[5])


@inline_kernel
def step_region(
    grids: tuple[Words, Words],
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
        _march(grids[0], grids[1], lattice, table, separable, find_run(region, layers, number))
