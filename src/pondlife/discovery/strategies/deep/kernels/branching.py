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

from pondlife.discovery.strategies.deep.kernels.box import (
    EVERYWHERE,
    clear,
    measure,
    unfold,
)
from pondlife.discovery.strategies.deep.kernels.cycles import (
    UNWANTED,
    add_candidate,
    cycle_hash,
    earlier_visit,
    is_full,
    is_wanted,
)
from pondlife.discovery.strategies.deep.kernels.runs import (
    ALONE,
    CALM_RUNS,
    CUT,
    DEPTH,
    FOLDS,
    GENERATION,
    LAST_RULE,
    LIVE,
    LONGEST_RUN,
    OWN_BOX,
    PARTINGS,
    POPULATION,
    RUNS,
    SHADOW,
    SIGHTINGS,
    SLOTS,
    SOUPS,
    UNDECIDED,
    WORK,
    Aim,
    Workspace,
    advance,
    note_shape,
    pop_fork,
    three,
)
from pondlife.discovery.strategies.deep.kernels.soups import Ingredients, random_word, write_soup
from pondlife.discovery.strategies.deep.kernels.stepping import Stepper
from pondlife.discovery.strategies.deep.kernels.walls import APART, divide, gaps_in, make_room, touches_walls
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.system.arrays import Ints

_GOING, _ENDED, _EXPLODED = -1, -2, -3


@inline_kernel
def _judge(space: Workspace, aim: Aim, most: int) -> int:
    """The generation at which the run's cycle began, or else whether it is going, has ended or has exploded."""
    run = space.run
    if not run[POPULATION] or run[GENERATION] == LONGEST_RUN:
        return _ENDED
    if aim.walls == ALONE and run[PARTINGS] < aim.partings:
        if run[POPULATION] > most:
            divide(space, 2)  # a glider may have got clear of the explosion
        elif gaps_in(run[SHADOW], APART) | gaps_in(run[SHADOW + 1], APART) | gaps_in(run[SHADOW + 2], APART):
            divide(space, APART)
    if run[POPULATION] > most:
        return _EXPLODED
    for axis in range(3):
        if touches_walls(run, aim, axis) and not (make_room(space, aim, axis) and run[POPULATION]):
            return _ENDED
    return earlier_visit(space)


@kernel
def _place_soup(space: Workspace, ingredients: Ingredients, seed: int) -> None:
    run = space.run
    run[:] = 0
    folds, planes = write_soup(space.rows, ingredients, space.random, seed)
    run[FOLDS], run[FOLDS + 1], run[FOLDS + 2] = folds
    population, shadow = measure(space.rows, 0, planes)
    note_shape(run, population, shadow)


@kernel
def soup_cells(space: Workspace, ingredients: Ingredients, seed: int, cells: Ints) -> int:
    """List a soup's cells, and count them; 0 if there are too many."""
    _place_soup(space, ingredients, seed)
    count = unfold(space.rows, 0, three(space.run, SHADOW), three(space.run, FOLDS), cells)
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
    while totals[WORK] < aim.work and not is_full(space):
        _place_soup(space, ingredients, seed + totals[SOUPS])
        run[CUT], run[LIVE], run[UNDECIDED] = -1, counts[0], counts[1]
        most, last_run, going = run[POPULATION] + aim.growth, totals[RUNS] + aim.runs, True
        # Where there are too many rules to try all, those that are tried lie round this one.
        preferred = random_word(space.random) & (random_word(space.random) | random_word(space.random))
        totals[DEPTH], totals[WORK] = 0, totals[WORK] + 30
        while going:
            while True:
                verdict = _judge(space, aim, most)
                if verdict != _GOING:
                    break
                advance(space, stepper, aim, preferred)
            if verdict >= 0 and is_wanted(space, aim, verdict):
                key = cycle_hash(space, verdict)
                known = space.cycles[key & SLOTS - 1]
                if known[0] != key:
                    known[0], known[1] = key, add_candidate(space, stepper, aim, verdict)
                if known[1] != UNWANTED:
                    space.candidates[known[1], SIGHTINGS] += 1
            clear(space.rows, run[OWN_BOX], run[SHADOW + 2])
            totals[RUNS], totals[CALM_RUNS] = totals[RUNS] + 1, totals[CALM_RUNS] + (verdict != _EXPLODED)
            going = totals[RUNS] < last_run and pop_fork(space)
        totals[SOUPS], totals[LAST_RULE] = totals[SOUPS] + 1, run[LIVE]
