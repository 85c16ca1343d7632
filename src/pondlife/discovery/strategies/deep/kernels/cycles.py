"""Notices that a run has come round to an earlier shape, and turns its cycle into a candidate."""

import numpy as np

from pondlife.core.streams import mix
from pondlife.discovery.strategies.deep.kernels.box import (
    MIDDLE,
    shape_hash,
    unfold,
)
from pondlife.discovery.strategies.deep.kernels.flotillas import MOST_CELLS, is_flotilla
from pondlife.discovery.strategies.deep.kernels.runs import (
    ALONE,
    CANDIDATES,
    CELL_COUNT,
    CORNER,
    CUT,
    EXTENT,
    FOLDS,
    GENERATION,
    HASH,
    LIVE,
    MOST_CANDIDATES,
    OWN_BOX,
    PLACE,
    POPULATION,
    SHADOW,
    SIGNATURE,
    SINCE,
    SLOTS,
    SOUPS,
    STOP,
    TOUCHED,
    TRAILING,
    UNDECIDED,
    Aim,
    Workspace,
    advance,
    three,
)
from pondlife.discovery.strategies.deep.kernels.stepping import Stepper
from pondlife.discovery.strategies.deep.kernels.walls import shift, touches_walls
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import highest_bit, lowest_bit, peek, poke
from pondlife.kernels.vectors import LANES
from pondlife.system.arrays import Ints

UNWANTED = -1  # in place of a candidate


@inline_kernel
def _hash(number: int) -> int:
    return int(np.int64(mix(np.uint64(number))))


@inline_kernel
def _moments(x: int, y: int, z: int) -> tuple[int, int, int, int, int, int, int, int, int]:
    """How a cell leans, shears and twists the whole. A turn of the cube only reorders these and changes their signs."""
    reach, xy, yz, zx = x * x + y * y + z * z, x * y, y * z, z * x
    return x * reach, y * reach, z * reach, xy, yz, zx, xy * (x * x - y * y), yz * (y * y - z * z), zx * (z * z - x * x)


@kernel
def fingerprint(cells: Ints) -> int:
    """A hash that no shift, rotation or reflection changes. A rare collision costs only a missed find."""
    count, sum_x, sum_y, sum_z = len(cells), 0, 0, 0
    for index in range(count):
        sum_x, sum_y, sum_z = sum_x + cells[index, 0], sum_y + cells[index, 1], sum_z + cells[index, 2]
    # Distances from the centre say nothing of a cell's side. Its moments times the whole's do, however turned.
    moments, total = (0, 0, 0, 0, 0, 0, 0, 0, 0), 0
    for index in range(count):
        m = _moments(count * cells[index, 0] - sum_x, count * cells[index, 1] - sum_y, count * cells[index, 2] - sum_z)
        a, b, c, d, e, f, g, h, i = moments
        moments = a + m[0], b + m[1], c + m[2], d + m[3], e + m[4], f + m[5], g + m[6], h + m[7], i + m[8]
    for index in range(count):
        x, y, z = count * cells[index, 0] - sum_x, count * cells[index, 1] - sum_y, count * cells[index, 2] - sum_z
        own, side = _moments(x, y, z), 0
        for moment in range(len(own)):
            side += own[moment] * moments[moment]
        x, y, z = abs(x), abs(y), abs(z)
        total += _hash(_hash((x + y + z) << 40 | max(x, y, z) << 20 | min(x, y, z)) + side)
    return total


@inline_kernel
def earlier_visit(space: Workspace) -> int:
    """Add this generation to the history, and return the one that had the same shape; -1 if none did."""
    run, history = space.run, space.history
    at, corner, touched, contact = run[GENERATION] * LANES, run[PLACE], 0, 0
    for axis in range(3):
        shadow, fold = run[SHADOW + axis], run[FOLDS + axis]
        near = lowest_bit(shadow) <= fold
        corner, touched = corner + (lowest_bit(shadow) << 20 * axis), touched | near << axis
        contact = 4 * contact + near * (lowest_bit(shadow) + fold - 1)
        poke(history, at + EXTENT + axis, shadow)
    shape = shape_hash(space.rows, run[OWN_BOX], three(run, SHADOW), space.factors) + contact
    for column, number in ((HASH, shape), (CORNER, corner), (TOUCHED, touched), (CELL_COUNT, run[POPULATION])):
        poke(history, at + column, number)
    earlier = peek(space.visits, shape & SLOTS - 1)
    poke(space.visits, shape & SLOTS - 1, run[GENERATION])
    repeats = run[SINCE] <= earlier < run[GENERATION] and peek(history, earlier * LANES + HASH) == shape
    return earlier if repeats else -1


@inline_kernel
def cycle_hash(space: Workspace, first: int) -> int:
    total = 0
    for phase in range(first, space.run[GENERATION]):
        total += space.history[phase, HASH]
    return total


@inline_kernel
def is_full(space: Workspace) -> bool:
    count = space.totals[CANDIDATES]
    used = space.candidates[count - 1, STOP] if count else 0
    return bool(count == MOST_CANDIDATES or used + MOST_CELLS > len(space.cells))


@inline_kernel
def is_wanted(space: Workspace, aim: Aim, first: int) -> bool:
    """Whether the cycle that began at generation `first` is of a wanted kind, and there is room for it."""
    run, history = space.run, space.history
    last, moves = run[GENERATION], history[run[GENERATION], CORNER] != history[first, CORNER]
    if run[CUT] > first:
        wanted = moves == (aim.walls == TRAILING)
    else:
        wanted = aim.walls == ALONE and aim.flies if moves else aim.periods[0] <= last - first <= aim.periods[1]
    return bool(wanted and not is_full(space))


@kernel
def add_candidate(space: Workspace, stepper: Stepper, aim: Aim, first: int) -> int:
    """The candidate that the run's cycle is, added if it is new. This uses up the run."""
    run, history, count = space.run, space.history, space.totals[CANDIDATES]
    last, start = run[GENERATION], space.candidates[count - 1, STOP] if count else 0
    grows, period, cells = run[CUT] > first, last - first, space.cells[start : start + MOST_CELLS]
    generation, signature, lightest = -1 if run[CUT] >= 0 else first, _hash(period), MOST_CELLS
    touched = 0
    for phase in range(first, last):
        touched |= history[phase, TOUCHED]
    for axis in range(3):  # a mirror image that stays out of reach is another object
        run[FOLDS + axis] *= touched >> axis & 1
    for phase in range(first, last):
        if grows:
            outline = _hash(history[phase, CELL_COUNT])
            for axis in range(3):
                shadow = history[phase, EXTENT + axis]
                outline += _hash(shadow >> lowest_bit(shadow) << 2 | run[FOLDS + axis])
            signature += _hash(outline)
            continue
        for axis in range(3):
            if not run[FOLDS + axis] and touches_walls(run, aim, axis):
                low, high = lowest_bit(run[SHADOW + axis]), highest_bit(run[SHADOW + axis])
                shift(space.rows, run, axis, MIDDLE - (low + high + 1) // 2)
        for axis in range(3):
            if touches_walls(run, aim, axis):
                return UNWANTED
        run[UNDECIDED] = 0
        advance(space, stepper, aim, 0)
        size = unfold(space.rows, run[OWN_BOX], three(run, SHADOW), three(run, FOLDS), cells)
        signature, lightest = signature + fingerprint(cells[:size]), min(lightest, size)
    moved = abs(history[last, CORNER] - history[first, CORNER])
    if not grows and moved in (period, period << 20, period << 40) and lightest > aim.heaviest_at_light_speed:
        return UNWANTED
    for candidate in range(count):
        if space.candidates[candidate, SIGNATURE] == signature:
            return candidate
    size = unfold(space.rows, run[OWN_BOX], three(run, SHADOW), three(run, FOLDS), cells)
    if not size or (not grows and is_flotilla(space.bench, stepper, cells[:size], run[LIVE])):
        return UNWANTED
    numbers = signature, space.totals[SOUPS], generation, period, np.int64(grows), run[LIVE], 0, start, start + size
    for column, number in enumerate(numbers):
        space.candidates[count, column] = number
    space.totals[CANDIDATES] += 1
    return int(count)
