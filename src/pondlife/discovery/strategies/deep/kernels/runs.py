"""A run, the forks that wait their turn, and the working memory of a task."""

from typing import NamedTuple

import numpy as np

from pondlife.discovery.strategies.deep.kernels.box import (
    BOX,
    SIDE,
    Triple,
    clear,
    copy,
    new_boxes,
)
from pondlife.discovery.strategies.deep.kernels.flotillas import MOST_CELLS, Bench, new_bench
from pondlife.discovery.strategies.deep.kernels.stepping import DECIDED, Stepper, step
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import count_bits, highest_bit, lowest_bit
from pondlife.kernels.vectors import LANES, load, store
from pondlife.system.arrays import Array, Ints, Words

ALONE, STAYING, TRAILING = range(3)

LONGEST_RUN = 400
MOST_CANDIDATES = 256
DEEPEST = 64
SLOTS = 1 << 12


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


class Candidate(NamedTuple):
    """A cycle that some runs came to."""

    signature: int  # the same for every phase and orientation
    soup: int  # the first that gave it, counted from the task's seed
    generation: int  # at which that soup came to it; -1 if it lost cells on the way
    period: int
    grows: int
    live: int  # the counts of that run
    sightings: int
    start: int  # of its cells in the workspace
    stop: int


# A run's numbers. `SINCE` is the generation from which its history holds, and `CUT` the last in which it lost cells.
# `PLACE` is how far the box has moved, with 20 bits to an axis. A fork that waits is dropped if `CALM` is still the
# number of runs that did not explode: where all runs explode without a count, most would with it.
GENERATION, SINCE, CUT, LIVE, UNDECIDED, POPULATION, PLACE, CALM, PARTINGS, SHADOW = range(10)
FOLDS, OWN_BOX, _RUN_WORDS = SHADOW + 3, SHADOW + 6, 2 * LANES
# What is kept of each generation. `TOUCHED` has a bit for each mirror within reach of the cells.
HASH, CORNER, TOUCHED, CELL_COUNT, EXTENT = range(5)
# A candidate's numbers are the fields of `Candidate`.
SIGNATURE, SIGHTINGS, STOP = map(Candidate._fields.index, ("signature", "sightings", "stop"))
# The task's totals.
CANDIDATES, RUNS, GENERATIONS, LAST_RULE, CALM_RUNS, WORK, DEPTH, SOUPS = range(8)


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
        new_boxes(2 + DEEPEST),
        np.zeros(_RUN_WORDS, np.int64),
        np.zeros((DEEPEST, _RUN_WORDS), np.int64),
        np.zeros((LONGEST_RUN + 1, LANES), np.int64),
        np.zeros(SLOTS, np.int16),
        np.zeros((SLOTS, 2), np.int64),
        np.zeros((MOST_CANDIDATES, STOP + 1), np.int64),
        np.empty((20 * MOST_CELLS, 3), np.int64),
        np.zeros(SOUPS + 1, np.int64),
        np.zeros(1, np.uint64),
        np.random.PCG64(0).random_raw(LANES) | np.uint64(1),
        new_bench(),
    )


@inline_kernel
def three(run: Ints, first: int) -> Triple:
    return run[first], run[first + 1], run[first + 2]


@inline_kernel
def note_shape(run: Ints, population: int, shadow: Triple) -> None:
    run[POPULATION], run[SHADOW], run[SHADOW + 1], run[SHADOW + 2] = population, shadow[0], shadow[1], shadow[2]


@inline_kernel
def push_fork(space: Workspace, live: int, calm: int) -> None:
    """Leave a fork of the run waiting, unless the stack is full."""
    depth = space.totals[DEPTH]
    if depth < DEEPEST:
        copy(space.rows, space.run[OWN_BOX], (2 + depth) * BOX, space.run[SHADOW + 2])
        for at in (0, LANES):
            store(space.forks, depth * _RUN_WORDS + at, load(space.run, at))
        space.forks[depth, LIVE], space.forks[depth, CALM] = live, calm
        space.totals[DEPTH] += 1


@inline_kernel
def pop_fork(space: Workspace) -> bool:
    """Take up the latest fork that is still worth running."""
    while space.totals[DEPTH]:
        space.totals[DEPTH] = depth = space.totals[DEPTH] - 1
        if space.forks[depth, CALM] != space.totals[CALM_RUNS]:
            for at in (0, LANES):
                store(space.run, at, load(space.forks, depth * _RUN_WORDS + at))
            copy(space.rows, (2 + depth) * BOX, space.run[OWN_BOX], space.run[SHADOW + 2])
            return True
    return False


@kernel
def advance(space: Workspace, stepper: Stepper, aim: Aim, preferred: int) -> None:
    """Step the run, forking at each undecided count. It goes on with the count if that is among the `preferred`."""
    run, rows = space.run, space.rows
    box, shadow = run[OWN_BOX], three(run, SHADOW)
    while True:
        counts = run[LIVE], run[UNDECIDED]
        met, population, after = step(stepper, rows, (box, BOX - box), shadow, three(run, FOLDS), counts)
        if met == DECIDED:
            break
        clear(rows, BOX - box, after[2])
        run[UNDECIDED] ^= 1 << met
        if count_bits(run[LIVE]) >= aim.most_counts:
            run[UNDECIDED] = 0
            continue
        chosen = preferred & 1 << met
        push_fork(space, run[LIVE] | chosen ^ 1 << met, -1 if chosen or aim.thorough else space.totals[CALM_RUNS])
        run[LIVE] |= chosen
    clear(rows, box, shadow[2])
    note_shape(run, population, after)
    run[OWN_BOX], run[GENERATION] = BOX - box, run[GENERATION] + 1
    space.totals[GENERATIONS] += 1
    space.totals[WORK] += 6 + highest_bit(shadow[2]) - lowest_bit(shadow[2])
