"""The funnel's trials on the CPU: fill a cube with soup, run it, and judge it at intervals."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import NamedTuple

import numpy as np

from pondlife.automata.life.logic import TABLE_WORDS, rule_table
from pondlife.automata.life.objects.probe import NO_BUDGET
from pondlife.automata.life.objects.tracer import open_field
from pondlife.automata.life.tiled.field import ALONE, Field
from pondlife.automata.life.tiled.stepping import lead
from pondlife.automata.life.tiled.tiles import (
    COUNT,
    FIRST_TILE,
    ROWS,
    SEPARABLE,
    STEPS,
    Tiles,
    empty_pool,
    present_rows,
)
from pondlife.automata.life.tiled.transfer import count_cells, find_bounds, put_rows
from pondlife.core.space import Box
from pondlife.core.streams import density_level, fill_soup
from pondlife.discovery.strategies.funnel.procedure import (
    BORDER,
    CHAOS,
    DEAD,
    PERIODIC,
    STILL,
    UNDECIDED,
    UNSETTLED,
    Procedure,
    Trial,
)
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import atomic_load
from pondlife.kernels.vectors import LANES, load, nonzero_lanes, splat, store
from pondlife.rules import MOORE, Rule
from pondlife.system.arrays import Ints, Words

#: As a verdict to examine: chaos that broke out after the first judgement, in a soup that had grown quiet.
LATE_CHAOS = UNSETTLED + 1

_MOST_EXAMINED_CHAOS = 500_000  # cells; a larger explosion has swallowed whatever left it
_TILES_BETWEEN_CHECKS = 200_000


class Scratch(NamedTuple):
    team: Ints  # of one
    soup: Words
    earlier: Words  # the cells at the last judgement
    cancelled: Ints


GLANCE = 4  # generations between looks for early chaos


class Batch(NamedTuple):
    """Trials as arrays, one row each."""

    tables: Words  # of their rules
    separable: Ints
    levels: Ints  # densities, as `density_level` gives them
    seeds: Words
    outcomes: Ints  # verdict, generation, population; the verdict is UNDECIDED until the trial is judged

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Batch":
        tables = {rule: rule_table(rule.birth, rule.survival, rule.offsets) for rule in {t.rule for t in trials}}
        return cls(
            np.array([tables[trial.rule] for trial in trials]),
            np.array([trial.rule.neighbourhood == MOORE for trial in trials], np.int64),
            np.array([density_level(trial.density) for trial in trials], np.int64),
            np.array([trial.seed for trial in trials], np.uint64),
            np.full((len(trials), 3), UNDECIDED, np.int64),
        )


@inline_kernel
def verdict_of(procedure: Procedure, generation: int, alive: int, changed: int, repeated: bool, outside: bool) -> int:
    """The first verdict that applies at a judgement, or UNDECIDED."""
    if alive > procedure.max_population or changed > procedure.max_changes:
        return CHAOS
    if changed == 0:
        return STILL if alive else DEAD
    if repeated:
        return PERIODIC
    if outside:
        return BORDER
    return UNSETTLED if generation >= procedure.generations else UNDECIDED


@inline_kernel
def inner_cube(procedure: Procedure) -> tuple[int, int]:
    """Where the cube less its margins starts and stops along any axis, counted from the soup's first cell."""
    start = procedure.margin - (procedure.cube - procedure.soup_size) // 2
    return start, start + procedure.cube - 2 * procedure.margin


@inline_kernel
def bound_for_chaos(procedure: Procedure, generation: int, alive: int, alive_before: int) -> bool:
    """Whether a soup has too many cells, and is gaining, so that the next judgement is all but certain."""
    return generation >= 2 * GLANCE and alive > procedure.max_population and alive >= alive_before


@inline_kernel
def worth_watching(procedure: Procedure, alive: int) -> bool:
    """A soup that has all but died out is not counted again before its judgement."""
    return alive > procedure.max_population // 100


@inline_kernel
def _remember(tiles: Tiles, earlier: Words, known: int) -> bool:
    """Copy the cells over `earlier`, which holds `known` tiles, and say whether they were the same."""
    differences = splat(0)
    for tile in range(FIRST_TILE, tiles.state[COUNT]):
        for row in range(0, ROWS, LANES):
            cells = load(tiles.words, present_rows(tiles, tile) + row)
            differences |= cells ^ load(earlier, tile * ROWS + row) if tile < known else cells
            store(earlier, tile * ROWS + row, cells)
    return bool(nonzero_lanes(differences) == 0)


@inline_kernel
def _soup_corner(procedure: Procedure) -> tuple[int, int, int]:
    """Centred on a tile boundary in x, a soup spans the fewest tiles as it spreads."""
    return -(procedure.soup_size // 2), 2, 2


@inline_kernel
def _reached_border(tiles: Tiles, procedure: Procedure) -> bool:
    (low, high), (x, y, z), (start, stop) = find_bounds(tiles), _soup_corner(procedure), inner_cube(procedure)
    return min(low[0] - x, low[1] - y, low[2] - z) < start or max(high[0] - x, high[1] - y, high[2] - z) > stop


@inline_kernel
def _run_trial(tiles: Tiles, scratch: Scratch, procedure: Procedure, shortcut: bool) -> tuple[int, int, int]:
    """The outcome of the soup in `tiles`; UNDECIDED if they run out of room, or if the thread is cancelled."""
    team, _, earlier, cancelled = scratch
    _remember(tiles, earlier, 0)
    generation, alive = 0, 0
    while True:
        known = tiles.state[COUNT]
        watching = shortcut and generation == 0
        generation = min(generation + procedure.interval, procedure.generations)
        while tiles.state[STEPS] < generation:
            remaining = generation - tiles.state[STEPS]
            steps, budget = (min(remaining, GLANCE), NO_BUDGET) if watching else (remaining, _TILES_BETWEEN_CHECKS)
            if atomic_load(cancelled, 0) or not lead(tiles, team, steps, budget):
                return UNDECIDED, 0, 0
            if watching and remaining > GLANCE:
                alive, alive_before = count_cells(tiles)[0], alive
                if bound_for_chaos(procedure, tiles.state[STEPS], alive, alive_before):
                    return CHAOS, generation, alive
                watching = worth_watching(procedure, alive)
        alive, changed = count_cells(tiles)
        repeated = _remember(tiles, earlier, known)
        verdict = verdict_of(procedure, generation, alive, changed, repeated, False)
        if verdict in (UNDECIDED, UNSETTLED):
            verdict = verdict_of(procedure, generation, alive, changed, repeated, _reached_border(tiles, procedure))
        if verdict != UNDECIDED:
            return verdict, generation, alive


@inline_kernel
def _is_examined(outcome: Ints, procedure: Procedure, examined: int) -> bool:
    if outcome[0] == CHAOS and outcome[2] > _MOST_EXAMINED_CHAOS:
        return False
    late = outcome[0] == CHAOS and outcome[1] > procedure.interval
    return bool(examined >> (LATE_CHAOS if late else outcome[0]) & 1)


@kernel
def _run_trials(
    tiles: Tiles, scratch: Scratch, procedure: Procedure, batch: Batch, first: int, examined: int, shortcut: bool
) -> int:
    """Run trials from `first`, up to one that is to be examined or that runs out of room, and return its number."""
    for index in range(first, len(batch.seeds)):
        outcome = batch.outcomes[index]
        if outcome[0] != UNDECIDED and not _is_examined(outcome, procedure, examined):
            continue
        empty_pool(tiles)
        for word in range(2 * TABLE_WORDS):
            tiles.rule[word] = batch.tables[index, word % TABLE_WORDS]
        tiles.state[SEPARABLE] = batch.separable[index]
        fill_soup(scratch.soup, batch.seeds[index], batch.levels[index], procedure.soup_size)
        put_rows(tiles, scratch.soup, _soup_corner(procedure))
        outcome[0], outcome[1], outcome[2] = _run_trial(tiles, scratch, procedure, shortcut)
        if outcome[0] == UNDECIDED or _is_examined(outcome, procedure, examined):
            return index
    return len(batch.seeds)


class Judge:
    """Runs trials one after another in memory that it keeps. Each thread needs its own."""

    def __init__(self, procedure: Procedure) -> None:
        self.procedure = procedure
        side = procedure.soup_size
        self._field = open_field(Rule(3, 0, 0))
        self._field.reserve(Box.at((-side, -side // 2, -side // 2), (2 * side,) * 3))
        self._soup = np.empty((side, -(-side // 64), side), np.uint64)

    def run(
        self, batch: Batch, examined: Sequence[int], shortcut: bool, cancelled: Ints | None = None
    ) -> Iterator[tuple[int, Field]]:
        """Fill in the outcomes, yielding the number and last cells of each trial whose verdict is to be `examined`.

        Trials that already have an outcome are run only for their cells. Setting `cancelled[0]` cancels the rest.
        """
        cancelled = np.zeros(1, np.int64) if cancelled is None else cancelled
        index, wanted = 0, sum(1 << verdict for verdict in examined)
        while True:
            tiles = self._field.tiles
            scratch = Scratch(ALONE, self._soup, np.empty((len(tiles.places), ROWS), np.uint64), cancelled)
            index = _run_trials(tiles, scratch, self.procedure, batch, index, wanted, shortcut)
            if cancelled[0]:
                raise CancelledError
            if index == len(batch.seeds):
                return
            if batch.outcomes[index, 0] == UNDECIDED:
                self._field.grow(len(tiles.places))
            else:
                yield index, self._field
                index += 1
