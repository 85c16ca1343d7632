"""Keeps a run inside its box: by following it, dividing it, or taking away what reaches a wall."""

from pondlife.discovery.strategies.deep.kernels.box import (
    BOX,
    EVERYWHERE,
    MIDDLE,
    SIDE,
    erase,
    measure,
    move,
)
from pondlife.discovery.strategies.deep.kernels.runs import (
    ALONE,
    CUT,
    DEEPEST,
    DEPTH,
    EXTENT,
    FOLDS,
    GENERATION,
    LIVE,
    OWN_BOX,
    PARTINGS,
    PLACE,
    SHADOW,
    SINCE,
    TRAILING,
    Aim,
    Workspace,
    note_shape,
    push_fork,
    three,
)
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import highest_bit, lowest_bit
from pondlife.system.arrays import Array, Ints

APART = 4  # empty planes between parts that are taken to have done with each other
_LIGHT_WATCH = 6  # generations over which a front is timed


@kernel
def _cut(rows: Array, run: Ints, axis: int, places: int) -> None:
    erase(rows, run[OWN_BOX], three(run, SHADOW), axis, places & EVERYWHERE)
    population, shadow = measure(rows, run[OWN_BOX], run[SHADOW + 2])
    note_shape(run, population, shadow)
    run[CUT] = run[GENERATION]


@kernel
def shift(rows: Array, run: Ints, axis: int, by: int) -> None:
    move(rows, run[OWN_BOX], BOX - run[OWN_BOX], three(run, SHADOW), axis, by)
    run[OWN_BOX], run[SHADOW + axis] = BOX - run[OWN_BOX], run[SHADOW + axis] << max(by, 0) >> max(-by, 0)
    run[PLACE] -= by << 20 * axis


@inline_kernel
def gaps_in(shadow: int, width: int) -> int:
    """The places between a pattern's ends at which `width` empty planes begin."""
    covered = shadow
    for offset in range(1, width):
        covered |= shadow >> offset
    return int(~covered & (1 << highest_bit(shadow)) - (1 << lowest_bit(shadow)))


@kernel
def divide(space: Workspace, width: int) -> bool:
    """Divide the run at a gap, if it has one, and leave one side waiting."""
    run = space.run
    for axis in range(3):
        gaps = gaps_in(run[SHADOW + axis], width)
        if gaps:
            beyond, depth = -1 << highest_bit(gaps), space.totals[DEPTH]
            run[SINCE], run[PARTINGS] = run[GENERATION], run[PARTINGS] + 1
            push_fork(space, run[LIVE], -1)
            if depth < DEEPEST:
                fork = space.forks[depth]
                fork[OWN_BOX] = (2 + depth) * BOX
                _cut(space.rows, fork, axis, beyond)
                fork[OWN_BOX] = run[OWN_BOX]
            _cut(space.rows, run, axis, ~beyond)
            return True
    return False


@inline_kernel
def _walls(run: Ints, aim: Aim, axis: int) -> int:
    """The places along an axis that cells may not be in when they are stepped."""
    return -1 << aim.reach if run[FOLDS + axis] else 2 | 1 << SIDE


@inline_kernel
def touches_walls(run: Ints, aim: Aim, axis: int) -> bool:
    return bool(run[SHADOW + axis] & _walls(run, aim, axis))


@kernel
def make_room(space: Workspace, aim: Aim, axis: int) -> bool:
    """Clear the walls of an axis, and say whether the run is worth going on with."""
    run, rows = space.run, space.rows
    shadow, generation = run[SHADOW + axis], run[GENERATION]
    low, high = lowest_bit(shadow), highest_bit(shadow)
    if aim.walls == ALONE:
        if high - low > SIDE - 6 or (run[FOLDS + axis] and low < APART):
            return False
        if run[FOLDS + axis]:  # its mirror image is left behind
            run[FOLDS + axis], run[CUT], run[SINCE] = 0, generation, generation
        shift(rows, run, axis, MIDDLE - (low + high + 1) // 2)
        return True
    if aim.walls == TRAILING and high == SIDE and not run[FOLDS + axis]:
        if low == 1:
            _cut(rows, run, axis, 2)
        shift(rows, run, axis, -1)
    for far in (True, False):
        shadow = run[SHADOW + axis]
        if not shadow & _walls(run, aim, axis) & (-4 if far else 2):
            continue
        if not aim.heaviest_at_light_speed and generation >= _LIGHT_WATCH:
            before = space.history[generation - _LIGHT_WATCH, EXTENT + axis]
            if (highest_bit(shadow) - highest_bit(before) if far else lowest_bit(before) - 1) >= _LIGHT_WATCH:
                return False
        # A whole glider goes cleanly. Where there is no gap to cut at, the end of a trail may or may not die down.
        centre = 1 if run[FOLDS + axis] else MIDDLE
        side = -1 << centre + 3 if far else (1 << centre - 3) - 1
        gaps = gaps_in(shadow, 2) & side or gaps_in(shadow, 1) & side
        if not gaps and not aim.unbroken:
            return False
        if far:
            _cut(rows, run, axis, -1 << (highest_bit(gaps) if gaps else highest_bit(shadow) - 2))
        else:
            _cut(rows, run, axis, (1 << (lowest_bit(gaps) if gaps else 4)) - 1)
    return True
