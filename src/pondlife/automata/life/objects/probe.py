"""Kernels that run a small pattern alone until its shape comes round."""

from typing import NamedTuple

import numpy as np

from pondlife.automata.life.tiled.stepping import lead, new_team
from pondlife.automata.life.tiled.tiles import (
    COUNT,
    FIRST_TILE,
    LAST_WORK,
    ROWS,
    STEPS,
    Tiles,
    empty_pool,
    present_rows,
)
from pondlife.automata.life.tiled.transfer import Triple, count_cells, find_bounds, get_points, put_points
from pondlife.core.objects.clusters import site_key
from pondlife.core.streams import mix
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import peek
from pondlife.kernels.vectors import LANES, count_vector_bits, load
from pondlife.system.arrays import Bytes, Ints, Words

# What `trace` returns in place of a period.
DIED, GREW, UNFINISHED, OUT_OF_ROOM, TRAIL_FULL = -1, -2, -3, -4, -5

NO_BUDGET = 1 << 62
_STEPS_BETWEEN_COUNTS = 4


class Probe(NamedTuple):
    """Working memory for `trace`. Generation g is `trail[starts[g]:starts[g + 1]]`, in row-major order."""

    trail: Ints
    starts: Ints
    shapes: Words  # a hash of each generation's shape
    order: Ints
    alive: Bytes  # all ones
    team: Ints


def new_probe(tiles: Tiles, generations: int, cells: int) -> Probe:
    return Probe(
        np.zeros((cells, 3), np.int64),
        np.zeros(generations + 2, np.int64),
        np.zeros(generations + 1, np.uint64),
        np.zeros(len(tiles.places), np.int64),
        np.ones(cells, np.uint8),
        new_team(1),
    )


@kernel
def list_cells(tiles: Tiles, order: Ints, points: Ints) -> int:
    """Count the live cells, and list them in row-major order if `points` can hold them."""
    population = occupied = 0
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        before = population
        for row in range(0, ROWS, LANES):
            population += count_vector_bits(load(tiles.words, present_rows(tiles, tile) + row))
        if population > before:
            at = occupied
            while at and site_key(tiles.places, order[at - 1]) > site_key(tiles.places, tile):
                order[at] = order[at - 1]
                at -= 1
            order[at] = tile
            occupied += 1
    if population <= len(points):
        get_points(tiles, order[:occupied], points)
    return population


@inline_kernel
def _same_shape(trail: Ints, first: int, second: int, count: int) -> bool:
    shift = site_key(trail, second) - site_key(trail, first)
    differences = 0
    for index in range(count):
        differences |= site_key(trail, second + index) - site_key(trail, first + index) - shift
    return differences == 0


@kernel
def trace(tiles: Tiles, probe: Probe, cells: Ints, largest: int, stride: int) -> tuple[int, int]:
    """Run `cells` alone until a shape repeats after a multiple of `stride` generations. The pool must hold `cells`.

    Returns the generation at which the shape first appeared and its period, or the last generation and why it stopped.
    """
    empty_pool(tiles)
    put_points(tiles, cells, probe.alive)
    trail, starts = probe.trail, probe.starts
    for generation in range(len(probe.shapes)):
        start = starts[generation]
        population = list_cells(tiles, probe.order, trail[start:])
        starts[generation + 1] = start + population
        if population == 0 or population > largest:
            return generation, GREW if population else DIED
        if start + population > len(trail):
            return generation, TRAIL_FULL
        shape = np.uint64(0)
        for index in range(start, start + population):
            shape += mix(np.uint64(site_key(trail, index) - site_key(trail, start)))
        probe.shapes[generation] = shape
        for earlier in range(generation - stride, -1, -stride):
            alike = probe.shapes[earlier] == shape and starts[earlier + 1] - starts[earlier] == population
            if alike and _same_shape(trail, starts[earlier], start, population):
                return earlier, generation - earlier
        if not lead(tiles, probe.team, 1, NO_BUDGET):
            return generation, OUT_OF_ROOM
    return len(probe.shapes) - 1, UNFINISHED


@kernel
def advance_alone(tiles: Tiles, probe: Probe, cells: Ints, steps: int) -> int:
    """List `cells` as they are after `steps` at the start of the trail, and count them. The pool must hold `cells`."""
    empty_pool(tiles)
    put_points(tiles, cells, probe.alive)
    if not lead(tiles, probe.team, steps, NO_BUDGET):
        return OUT_OF_ROOM
    population = list_cells(tiles, probe.order, probe.trail)
    return population if population <= len(probe.trail) else OUT_OF_ROOM


@kernel
def count_populations(tiles: Tiles, team: Ints, counts: Ints, largest: int) -> int:
    """Step and count until `counts` is full, the pool is, or there are no cells or too many. The steps taken."""
    for index in range(len(counts)):
        if not lead(tiles, team, 1, NO_BUDGET):
            return index
        counts[index] = count_cells(tiles)[0]
        if not 0 < counts[index] <= largest:
            return index + 1
    return len(counts)


@kernel
def seek_outline(tiles: Tiles, team: Ints, last: int, wanted: int, size: Triple, largest: int) -> int:
    """Step until there are `wanted` cells in a box of this `size`, and return 0; or say why it stopped.

    That is UNFINISHED at step `last`, and DIED also once nothing more can happen.
    """
    state = tiles.state
    while state[STEPS] < last:
        if state[STEPS] > 2 and not state[LAST_WORK]:
            return DIED
        if not lead(tiles, team, 1, NO_BUDGET):
            return OUT_OF_ROOM
        population = count_cells(tiles)[0]
        if population == wanted:
            low, high = find_bounds(tiles)
            if (high[0] - low[0], high[1] - low[1], high[2] - low[2]) == size:
                return 0
        elif not 0 < population <= largest:
            return GREW if population else DIED
    return UNFINISHED


@kernel
def cover(tiles: Tiles, team: Ints, covered: Words, last: int, largest: int) -> int:
    """Add each generation's cells to `covered`, which has a plane for each tile. Stops as `seek_outline` does."""
    state = tiles.state
    while True:
        for tile in range(FIRST_TILE, state[COUNT]):
            at = present_rows(tiles, tile)
            for row in range(ROWS):
                covered[tile, row] |= np.uint64(peek(tiles.words, at + row))
        if state[STEPS] >= last:
            return UNFINISHED
        if state[STEPS] > 2 and not state[LAST_WORK]:
            return DIED
        if not state[STEPS] % _STEPS_BETWEEN_COUNTS and count_cells(tiles)[0] > largest:
            return GREW
        if not lead(tiles, team, 1, NO_BUDGET):
            return OUT_OF_ROOM
