"""Runs each soup in many rules at once, and notes the runs that come round to a shape they had before.

A run starts with most of its rule undecided. When it first meets an undecided count it forks: one run goes on with the
count and one without, so each stands for all the rules that it cannot tell apart. The fork that waits is a box and a
row of numbers on a stack.

The box is small, and what happens at its walls decides what can be found:

    ALONE     Parts that drift apart become runs of their own, and the box follows each: gliders.
    STAYING   What reaches a wall is taken away. A cycle in which that happens is a gun or a stretcher.
    TRAILING  Likewise, but the box follows a front that moves: rakes, puffers and stretchers.

Taking cells away is no part of any rule, so these are only candidates, for `identify` to prove.
"""

from typing import NamedTuple

import numpy as np

from pondlife.core.streams import mix
from pondlife.discovery.strategies.deep.box import (
    BOX,
    EVERYWHERE,
    MIDDLE,
    SIDE,
    Triple,
    clear,
    copy,
    erase,
    measure,
    move,
    new_boxes,
    shape_hash,
    unfold,
)
from pondlife.discovery.strategies.deep.flotillas import MOST_CELLS, Bench, is_flotilla, new_bench
from pondlife.discovery.strategies.deep.soups import Ingredients, random_word, write_soup
from pondlife.discovery.strategies.deep.stepping import DECIDED, Stepper, step
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import count_bits, highest_bit, lowest_bit, peek, poke
from pondlife.kernels.vectors import LANES, load, store
from pondlife.system.arrays import Array, Ints, Words

ALONE, STAYING, TRAILING = range(3)

LONGEST_RUN = 400
_MOST_CANDIDATES = 256
_DEEPEST = 64
_SLOTS = 1 << 12
_APART = 4  # empty planes between parts that are taken to have done with each other
_LIGHT_WATCH = 6  # generations over which a front is timed


class Aim(NamedTuple):
    """What a task looks for, and how hard."""

    walls: int  # ALONE, STAYING or TRAILING
    growth: int  # a run has exploded once the box holds this many cells more than its soup
    runs: int  # of one soup, at most
    work: int  # planes to be stepped
    most_counts: int = 64  # in a rule
    thorough: bool = False  # whether to try a count even where all runs without it exploded
    partings: int = 2  # how often a run may divide; the pieces of an explosion would for ever
    reach: int = SIDE  # how far from a mirror the wall stands
    periods: tuple[int, int] = (1, 0)  # the shortest and longest wanted of what stays as it is
    flies: bool = True  # whether gliders are wanted, where the box follows them
    unbroken: bool = False  # whether a trail is wanted that has no gap in it
    heaviest_at_light_speed: int = 0  # of the gliders that are wanted; a run that sheds one ends at once if this is 0


# A run's numbers. `_SINCE` is the generation from which its history holds, and `_CUT` the last in which it lost cells.
# `_PLACE` is how far the box has moved, with 20 bits to an axis. A fork that waits is dropped if `_CALM` is still the
# number of runs that did not explode: where all runs explode without a count, most would with it.
_GENERATION, _SINCE, _CUT, _LIVE, _UNDECIDED, _POPULATION, _PLACE, _CALM, _PARTINGS, _SHADOW = range(10)
_FOLDS, _BOX, _RUN_WORDS = _SHADOW + 3, _SHADOW + 6, 2 * LANES
# What is kept of each generation. `_TOUCHED` has a bit for each mirror within reach of the cells.
_HASH, _CORNER, _TOUCHED, _CELLS, _EXTENT = range(5)
# A candidate's numbers. `SOUP` counts from the task's seed, `GENERATION` is -1 if the soup lost cells on the way.
SIGNATURE, SOUP, GENERATION, PERIOD, GROWS, LIVE, SIGHTINGS, START, STOP = range(9)
# The task's totals.
CANDIDATES, RUNS, GENERATIONS, LAST_RULE, CALM_RUNS, _WORK, _DEPTH, _SOUPS = range(8)
_GOING, _ENDED, _EXPLODED = range(3)
_UNWANTED = -1


class Workspace(NamedTuple):
    rows: Array  # two boxes that generations alternate between, then those of the waiting forks
    run: Ints
    forks: Ints
    history: Ints
    visits: Ints  # [slot]: the last generation that had a hash
    cycles: Ints  # [slot]: a cycle's hash, then the candidate that it is
    candidates: Ints
    cells: Ints  # of the candidates; the one being examined comes after the last
    totals: Ints
    random: Words
    factors: Words
    bench: Bench


def new_workspace() -> Workspace:
    return Workspace(
        new_boxes(2 + _DEEPEST),
        np.zeros(_RUN_WORDS, np.int64),
        np.zeros((_DEEPEST, _RUN_WORDS), np.int64),
        np.zeros((LONGEST_RUN + 1, LANES), np.int64),
        np.zeros(_SLOTS, np.int16),
        np.zeros((_SLOTS, 2), np.int64),
        np.zeros((_MOST_CANDIDATES, STOP + 1), np.int64),
        np.empty((20 * MOST_CELLS, 3), np.int64),
        np.zeros(_SOUPS + 1, np.int64),
        np.zeros(1, np.uint64),
        np.random.PCG64(0).random_raw(LANES) | np.uint64(1),
        new_bench(),
    )


@inline_kernel
def _three(run: Ints, first: int) -> Triple:
    return run[first], run[first + 1], run[first + 2]


@inline_kernel
def _note(run: Ints, population: int, shadow: Triple) -> None:
    run[_POPULATION], run[_SHADOW], run[_SHADOW + 1], run[_SHADOW + 2] = population, shadow[0], shadow[1], shadow[2]


@inline_kernel
def _hash(number: int) -> int:
    return int(np.int64(mix(np.uint64(number))))


@inline_kernel
def _push(space: Workspace, live: int, calm: int) -> None:
    """Leave a fork of the run waiting, unless the stack is full."""
    depth = space.totals[_DEPTH]
    if depth < _DEEPEST:
        copy(space.rows, space.run[_BOX], (2 + depth) * BOX, space.run[_SHADOW + 2])
        for at in (0, LANES):
            store(space.forks, depth * _RUN_WORDS + at, load(space.run, at))
        space.forks[depth, _LIVE], space.forks[depth, _CALM] = live, calm
        space.totals[_DEPTH] += 1


@inline_kernel
def _pop(space: Workspace) -> bool:
    """Take up the latest fork that is still worth running."""
    while space.totals[_DEPTH]:
        space.totals[_DEPTH] = depth = space.totals[_DEPTH] - 1
        if space.forks[depth, _CALM] != space.totals[CALM_RUNS]:
            for at in (0, LANES):
                store(space.run, at, load(space.forks, depth * _RUN_WORDS + at))
            copy(space.rows, (2 + depth) * BOX, space.run[_BOX], space.run[_SHADOW + 2])
            return True
    return False


@kernel
def _cut(rows: Array, run: Ints, axis: int, places: int) -> None:
    erase(rows, run[_BOX], _three(run, _SHADOW), axis, places & EVERYWHERE)
    population, shadow = measure(rows, run[_BOX], run[_SHADOW + 2])
    _note(run, population, shadow)
    run[_CUT] = run[_GENERATION]


@kernel
def _shift(rows: Array, run: Ints, axis: int, by: int) -> None:
    move(rows, run[_BOX], BOX - run[_BOX], _three(run, _SHADOW), axis, by)
    run[_BOX], run[_SHADOW + axis] = BOX - run[_BOX], run[_SHADOW + axis] << max(by, 0) >> max(-by, 0)
    run[_PLACE] -= by << 20 * axis


@inline_kernel
def _gaps(shadow: int, width: int) -> int:
    """The places between a pattern's ends at which `width` empty planes begin."""
    covered = shadow
    for offset in range(1, width):
        covered |= shadow >> offset
    return int(~covered & (1 << highest_bit(shadow)) - (1 << lowest_bit(shadow)))


@kernel
def _part(space: Workspace, width: int) -> bool:
    """Divide the run at a gap, if it has one, and leave one side waiting."""
    run = space.run
    for axis in range(3):
        gaps = _gaps(run[_SHADOW + axis], width)
        if gaps:
            beyond, depth = -1 << highest_bit(gaps), space.totals[_DEPTH]
            run[_SINCE], run[_PARTINGS] = run[_GENERATION], run[_PARTINGS] + 1
            _push(space, run[_LIVE], -1)
            if depth < _DEEPEST:
                fork = space.forks[depth]
                fork[_BOX] = (2 + depth) * BOX
                _cut(space.rows, fork, axis, beyond)
                fork[_BOX] = run[_BOX]
            _cut(space.rows, run, axis, ~beyond)
            return True
    return False


@inline_kernel
def _walls(run: Ints, aim: Aim, axis: int) -> int:
    """The places along an axis that cells may not be in when they are stepped."""
    return -1 << aim.reach if run[_FOLDS + axis] else 2 | 1 << SIDE


@kernel
def _make_room(space: Workspace, aim: Aim, axis: int) -> bool:
    """Clear the walls of an axis, and say whether the run is worth going on with."""
    run, rows = space.run, space.rows
    shadow, generation = run[_SHADOW + axis], run[_GENERATION]
    low, high = lowest_bit(shadow), highest_bit(shadow)
    if aim.walls == ALONE:
        if high - low > SIDE - 6 or (run[_FOLDS + axis] and low < _APART):
            return False
        if run[_FOLDS + axis]:  # its mirror image is left behind
            run[_FOLDS + axis], run[_CUT], run[_SINCE] = 0, generation, generation
        _shift(rows, run, axis, MIDDLE - (low + high + 1) // 2)
        return True
    if aim.walls == TRAILING and high == SIDE and not run[_FOLDS + axis]:
        if low == 1:
            _cut(rows, run, axis, 2)
        _shift(rows, run, axis, -1)
    for far in (True, False):
        shadow = run[_SHADOW + axis]
        if not shadow & _walls(run, aim, axis) & (-4 if far else 2):
            continue
        if not aim.heaviest_at_light_speed and generation >= _LIGHT_WATCH:
            before = space.history[generation - _LIGHT_WATCH, _EXTENT + axis]
            if (highest_bit(shadow) - highest_bit(before) if far else lowest_bit(before) - 1) >= _LIGHT_WATCH:
                return False
        # A whole glider goes cleanly. Where there is no gap to cut at, the end of a trail may or may not die down.
        centre = 1 if run[_FOLDS + axis] else MIDDLE
        side = -1 << centre + 3 if far else (1 << centre - 3) - 1
        gaps = _gaps(shadow, 2) & side or _gaps(shadow, 1) & side
        if not gaps and not aim.unbroken:
            return False
        if far:
            _cut(rows, run, axis, -1 << (highest_bit(gaps) if gaps else highest_bit(shadow) - 2))
        else:
            _cut(rows, run, axis, (1 << (lowest_bit(gaps) if gaps else 4)) - 1)
    return True


@kernel
def fingerprint(cells: Ints) -> int:
    """A hash that no shift, rotation or reflection changes. A rare collision costs only a missed find."""
    count, sum_x, sum_y, sum_z = len(cells), 0, 0, 0
    for index in range(count):
        sum_x, sum_y, sum_z = sum_x + cells[index, 0], sum_y + cells[index, 1], sum_z + cells[index, 2]
    total = 0
    for index in range(count):
        x, y, z = count * cells[index, 0] - sum_x, count * cells[index, 1] - sum_y, count * cells[index, 2] - sum_z
        x, y, z = abs(x), abs(y), abs(z)
        total += _hash((x + y + z) << 40 | max(x, y, z) << 20 | min(x, y, z))
    return total


@kernel
def _advance(space: Workspace, stepper: Stepper, aim: Aim, preferred: int) -> None:
    """Step the run, forking at each undecided count. It goes on with the count if that is among the `preferred`."""
    run, rows = space.run, space.rows
    box, shadow = run[_BOX], _three(run, _SHADOW)
    while True:
        counts = run[_LIVE], run[_UNDECIDED]
        met, population, after = step(stepper, rows, (box, BOX - box), shadow, _three(run, _FOLDS), counts)
        if met == DECIDED:
            break
        clear(rows, BOX - box, after[2])
        run[_UNDECIDED] ^= 1 << met
        if count_bits(run[_LIVE]) >= aim.most_counts:
            run[_UNDECIDED] = 0
            continue
        chosen = preferred & 1 << met
        _push(space, run[_LIVE] | chosen ^ 1 << met, -1 if chosen or aim.thorough else space.totals[CALM_RUNS])
        run[_LIVE] |= chosen
    clear(rows, box, shadow[2])
    _note(run, population, after)
    run[_BOX], run[_GENERATION] = BOX - box, run[_GENERATION] + 1
    space.totals[GENERATIONS] += 1
    space.totals[_WORK] += 6 + highest_bit(shadow[2]) - lowest_bit(shadow[2])


@inline_kernel
def _touches_walls(run: Ints, aim: Aim, axis: int) -> bool:
    return bool(run[_SHADOW + axis] & _walls(run, aim, axis))


@kernel
def _add_candidate(space: Workspace, stepper: Stepper, aim: Aim, first: int, touched: int) -> int:
    """The candidate that the run's cycle is, added if it is new. This uses up the run."""
    run, history, count = space.run, space.history, space.totals[CANDIDATES]
    last, start = run[_GENERATION], space.candidates[count - 1, STOP] if count else 0
    grows, period, cells = run[_CUT] > first, last - first, space.cells[start : start + MOST_CELLS]
    generation, signature, lightest = -1 if run[_CUT] >= 0 else first, _hash(period), MOST_CELLS
    for axis in range(3):  # a mirror image that stays out of reach is another object
        run[_FOLDS + axis] *= touched >> axis & 1
    for phase in range(first, last):
        if grows:
            outline = _hash(history[phase, _CELLS])
            for axis in range(3):
                shadow = history[phase, _EXTENT + axis]
                outline += _hash(shadow >> lowest_bit(shadow) << 2 | run[_FOLDS + axis])
            signature += _hash(outline)
            continue
        for axis in range(3):
            if not run[_FOLDS + axis] and _touches_walls(run, aim, axis):
                low, high = lowest_bit(run[_SHADOW + axis]), highest_bit(run[_SHADOW + axis])
                _shift(space.rows, run, axis, MIDDLE - (low + high + 1) // 2)
        for axis in range(3):
            if _touches_walls(run, aim, axis):
                return _UNWANTED
        run[_UNDECIDED] = 0
        _advance(space, stepper, aim, 0)
        size = unfold(space.rows, run[_BOX], _three(run, _SHADOW), _three(run, _FOLDS), cells)
        signature, lightest = signature + fingerprint(cells[:size]), min(lightest, size)
    moved = abs(history[last, _CORNER] - history[first, _CORNER])
    if not grows and moved in (period, period << 20, period << 40) and lightest > aim.heaviest_at_light_speed:
        return _UNWANTED
    for candidate in range(count):
        if space.candidates[candidate, SIGNATURE] == signature:
            return candidate
    size = unfold(space.rows, run[_BOX], _three(run, _SHADOW), _three(run, _FOLDS), cells)
    if not size or (not grows and is_flotilla(space.bench, stepper, cells[:size], run[_LIVE])):
        return _UNWANTED
    numbers = signature, space.totals[_SOUPS], generation, period, np.int64(grows), run[_LIVE], 0, start, start + size
    for column, number in enumerate(numbers):
        space.candidates[count, column] = number
    space.totals[CANDIDATES] += 1
    return int(count)


@inline_kernel
def _is_full(space: Workspace) -> bool:
    count = space.totals[CANDIDATES]
    used = space.candidates[count - 1, STOP] if count else 0
    return bool(count == _MOST_CANDIDATES or used + MOST_CELLS > len(space.cells))


@inline_kernel
def _sight(space: Workspace, stepper: Stepper, aim: Aim, first: int) -> None:
    """Note the cycle that began at generation `first`, if it is of a wanted kind."""
    run, history = space.run, space.history
    last, moves = run[_GENERATION], history[run[_GENERATION], _CORNER] != history[first, _CORNER]
    if run[_CUT] > first:
        wanted = moves == (aim.walls == TRAILING)
    else:
        wanted = aim.walls == ALONE and aim.flies if moves else aim.periods[0] <= last - first <= aim.periods[1]
    if not wanted or _is_full(space):
        return
    key = touched = 0
    for phase in range(first, last):
        key, touched = key + history[phase, _HASH], touched | history[phase, _TOUCHED]
    known = space.cycles[key & _SLOTS - 1]
    if known[0] != key:
        known[0], known[1] = key, _add_candidate(space, stepper, aim, first, touched)
    if known[1] != _UNWANTED:
        space.candidates[known[1], SIGHTINGS] += 1


@inline_kernel
def _earlier_visit(space: Workspace) -> int:
    """Add this generation to the history, and return the one that had the same shape; -1 if none did."""
    run, history = space.run, space.history
    at, corner, touched, contact = run[_GENERATION] * LANES, run[_PLACE], 0, 0
    for axis in range(3):
        shadow, fold = run[_SHADOW + axis], run[_FOLDS + axis]
        near = lowest_bit(shadow) <= fold
        corner, touched = corner + (lowest_bit(shadow) << 20 * axis), touched | near << axis
        contact = 4 * contact + near * (lowest_bit(shadow) + fold - 1)
        poke(history, at + _EXTENT + axis, shadow)
    shape = shape_hash(space.rows, run[_BOX], _three(run, _SHADOW), space.factors) + contact
    for column, number in ((_HASH, shape), (_CORNER, corner), (_TOUCHED, touched), (_CELLS, run[_POPULATION])):
        poke(history, at + column, number)
    earlier = peek(space.visits, shape & _SLOTS - 1)
    poke(space.visits, shape & _SLOTS - 1, run[_GENERATION])
    repeats = run[_SINCE] <= earlier < run[_GENERATION] and peek(history, earlier * LANES + _HASH) == shape
    return earlier if repeats else -1


@inline_kernel
def _judge(space: Workspace, stepper: Stepper, aim: Aim, most: int) -> int:
    run = space.run
    if not run[_POPULATION] or run[_GENERATION] == LONGEST_RUN:
        return _ENDED
    if aim.walls == ALONE and run[_PARTINGS] < aim.partings:
        if run[_POPULATION] > most:
            _part(space, 2)  # a glider may have got clear of the explosion
        elif _gaps(run[_SHADOW], _APART) | _gaps(run[_SHADOW + 1], _APART) | _gaps(run[_SHADOW + 2], _APART):
            _part(space, _APART)
    if run[_POPULATION] > most:
        return _EXPLODED
    for axis in range(3):
        if _touches_walls(run, aim, axis) and not (_make_room(space, aim, axis) and run[_POPULATION]):
            return _ENDED
    earlier = _earlier_visit(space)
    if earlier < 0:
        return _GOING
    _sight(space, stepper, aim, earlier)
    return _ENDED


@kernel
def _place_soup(space: Workspace, ingredients: Ingredients, seed: int) -> None:
    run = space.run
    run[:] = 0
    folds, planes = write_soup(space.rows, ingredients, space.random, seed)
    run[_FOLDS], run[_FOLDS + 1], run[_FOLDS + 2] = folds
    population, shadow = measure(space.rows, 0, planes)
    _note(run, population, shadow)


@kernel
def soup_cells(space: Workspace, ingredients: Ingredients, seed: int, cells: Ints) -> int:
    """List a soup's cells, and count them; 0 if there are too many."""
    _place_soup(space, ingredients, seed)
    count = unfold(space.rows, 0, _three(space.run, _SHADOW), _three(space.run, _FOLDS), cells)
    clear(space.rows, 0, EVERYWHERE)
    return count


@kernel
def run_soups(
    space: Workspace, stepper: Stepper, ingredients: Ingredients, aim: Aim, counts: tuple[int, int], seed: int
) -> None:
    """Run soups, with seeds that count up from `seed`, until the work is done or there is no room for candidates.

    `counts` are those that every rule has, and those that are undecided.
    """
    run, totals = space.run, space.totals
    totals[:], space.cycles[:], space.visits[:] = 0, 0, 0
    while totals[_WORK] < aim.work and not _is_full(space):
        _place_soup(space, ingredients, seed + totals[_SOUPS])
        run[_CUT], run[_LIVE], run[_UNDECIDED] = -1, counts[0], counts[1]
        most, last_run, going = run[_POPULATION] + aim.growth, totals[RUNS] + aim.runs, True
        # Where there are too many rules to try all, those that are tried lie round this one.
        preferred = random_word(space.random) & (random_word(space.random) | random_word(space.random))
        totals[_DEPTH], totals[_WORK] = 0, totals[_WORK] + 30
        while going:
            while True:
                verdict = _judge(space, stepper, aim, most)
                if verdict != _GOING:
                    break
                _advance(space, stepper, aim, preferred)
            clear(space.rows, run[_BOX], run[_SHADOW + 2])
            totals[RUNS], totals[CALM_RUNS] = totals[RUNS] + 1, totals[CALM_RUNS] + (verdict != _EXPLODED)
            going = totals[RUNS] < last_run and _pop(space)
        totals[_SOUPS], totals[LAST_RULE] = totals[_SOUPS] + 1, run[_LIVE]
