"""Tells at once that a cycle is only objects side by side, as most are. `identify` proves that it is not."""

from typing import NamedTuple

import numpy as np

from pondlife.discovery.strategies.deep.kernels.box import (
    BOX,
    EVERYWHERE,
    MIDDLE,
    PLANE,
    SIDE,
    clear,
    measure,
    new_boxes,
)
from pondlife.discovery.strategies.deep.kernels.stepping import Stepper, step
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import peek, poke
from pondlife.system.arrays import Array, Ints

MOST_CELLS = 2000
_MOST_PARTS = 9  # every division of them is tried
_GENERATIONS = 8
_WALLS = 2 | 1 << SIDE


class Bench(NamedTuple):
    rows: Array  # two boxes
    parts: Ints  # of each cell
    queue: Ints
    populations: Ints  # [generation]: of the whole, then of one side


def new_bench() -> Bench:
    parts, queue = np.zeros((2, MOST_CELLS), np.int64)
    return Bench(new_boxes(2), parts, queue, np.zeros((2, _GENERATIONS), np.int64))


@kernel
def _number_parts(bench: Bench, cells: Ints, reach: int) -> int:
    """Join cells within `reach` of each other, and count the parts."""
    parts, queue, count = bench.parts, bench.queue, 0
    parts[: len(cells)] = -1
    for first in range(len(cells)):
        if parts[first] >= 0:
            continue
        parts[first], queue[0], waiting = count, first, 1
        while waiting:
            waiting -= 1
            x, y, z = cells[queue[waiting], 0], cells[queue[waiting], 1], cells[queue[waiting], 2]
            for other in range(first + 1, len(cells)):
                apart = max(abs(cells[other, 0] - x), abs(cells[other, 1] - y), abs(cells[other, 2] - z))
                if parts[other] < 0 and apart <= reach:
                    parts[other], queue[waiting], waiting = count, other, waiting + 1
        count += 1
    return count


@inline_kernel
def _centre(cells: Ints) -> bool:
    """Move cells to the middle of a box, and say whether they fit."""
    fits = True
    for axis in range(3):
        low = high = cells[0, axis]
        for index in range(len(cells)):
            low, high = min(low, cells[index, axis]), max(high, cells[index, axis])
        for index in range(len(cells)):
            cells[index, axis] += MIDDLE - (low + high + 1) // 2
        fits = fits and high - low < SIDE - 4
    return fits


@kernel
def _run_parts(bench: Bench, stepper: Stepper, cells: Ints, live: int, chosen: int, counts: Ints, most: Ints) -> int:
    """Count some parts' cells in each generation alone, and say for how many they lived without passing `most`."""
    rows, box, planes, generation = bench.rows, 0, 0, 0
    for index in range(len(cells)):
        if chosen >> bench.parts[index] & 1:
            at = cells[index, 2] * PLANE + cells[index, 1]
            poke(rows, at, peek(rows, at) | 1 << cells[index, 0])
            planes |= 1 << cells[index, 2]
    shadow = measure(rows, box, planes)[1]
    while generation < len(counts) and not (shadow[0] | shadow[1] | shadow[2]) & _WALLS:
        _, population, after = step(stepper, rows, (box, BOX - box), shadow, (0, 0, 0), (live, 0))
        clear(rows, box, shadow[2])
        box, shadow = BOX - box, after
        if not 0 < population <= most[generation]:
            break
        counts[generation], generation = population, generation + 1
    clear(rows, box, shadow[2] & EVERYWHERE)
    return generation


@kernel
def is_flotilla(bench: Bench, stepper: Stepper, cells: Ints, live: int) -> bool:
    """Whether the cells fall into two sides whose populations, each alone, add up to theirs. This moves `cells`."""
    count = _number_parts(bench, cells, 1)
    if count > _MOST_PARTS:
        count = _number_parts(bench, cells, 2)
    if not 1 < count <= _MOST_PARTS or not _centre(cells):
        return False
    whole, side = bench.populations[0], bench.populations[1]
    whole[:] = MOST_CELLS
    watched = _run_parts(bench, stepper, cells, live, -1, whole, whole)
    whole, side = whole[:watched], side[:watched]
    for chosen in range(1, 1 << count - 1 if watched > 3 else 0):
        if _run_parts(bench, stepper, cells, live, chosen, side, whole) < watched:
            continue
        shortfall = 0
        for generation in range(watched):
            side[generation] = whole[generation] - side[generation]
            shortfall += side[generation]
        if _run_parts(bench, stepper, cells, live, ~chosen, side, side) == watched:
            for generation in range(watched):
                shortfall -= side[generation]
            if not shortfall:
                return True
    return False
