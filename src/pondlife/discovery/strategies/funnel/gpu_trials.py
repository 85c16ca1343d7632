"""The funnel's trials on the GPU. A block of threads takes a trial from soup to verdict, then takes the next.

Each block owns three grids, which are empty between trials: two generations, and the cells at the last judgement.
It steps only a box round the live cells. A box is the lowest x, y and z, then one past the highest.
"""

# mypy: allow-untyped-decorators

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from pondlife.automata.life.gpu.columns import (
    Lattice,
    Region,
    bits_between,
    count_runs,
    find_run,
    index_of,
    step_region,
)
from pondlife.automata.life.logic import TABLE_WORDS
from pondlife.core.streams import soup_word
from pondlife.discovery.strategies.funnel.judge import (
    GLANCE,
    Batch,
    Judge,
    bound_for_chaos,
    inner_cube,
    verdict_of,
    worth_watching,
)
from pondlife.discovery.strategies.funnel.procedure import CHAOS, UNDECIDED, Procedure, Trial
from pondlife.kernels.gpu import LAUNCH_BOUNDS, load_cuda, trust_gpu, using_gpu
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.vectors import Word
from pondlife.rules import parse_rule
from pondlife.system.errors import PondlifeError
from pondlife.system.pacing import Pace

cuda = load_cuda()

_MOST_REACH = 64  # cells beyond the inner cube. Nothing travels further than `interval` between judgements.
_LAYERS = 16
# Blocks stand idle at the end of a launch, so it should be long; but a card with a display ends any launch at 2 s.
_LAUNCH_SECONDS = 0.25

# What a block's threads add up in shared memory. The box's six numbers come first.
_ALIVE, _CHANGED, _OUTSIDE, _DIFFERENT, _TRIAL, _SUMS = range(6, 12)
_FAR = 1 << 30

_COMPARED_PROCEDURE = Procedure(
    cube=10, soup_size=4, margin=1, interval=4, generations=6, max_population=150, max_changes=150
)
_COMPARED_TRIALS = (("B5/S4,5", 0.3), ("B4/S4,5", 0.3), ("B2,3/S2", 0.2), ("B/S0-26", 0.5), ("B1/S1F", 0.03))


class Arena(NamedTuple):
    lattice: Lattice
    soup_x: int  # of the soup's first cell
    soup_y: int  # and its z


@inline_kernel
def _in_words(box: Region) -> Region:
    return box[0] >> 6, box[1], box[2], (box[3] + 63) >> 6, box[4], box[5]


@inline_kernel
def _grids(block: int, steps: int) -> tuple[int, int, int]:
    """A block's grids: the present generation, the other one, and the cells at the last judgement."""
    return 3 * block + (steps & 1), 3 * block + (~steps & 1), 3 * block + 2


@inline_kernel
def _joined(a: Region, b: Region) -> Region:
    return min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2]), max(a[3], b[3]), max(a[4], b[4]), max(a[5], b[5])


@inline_kernel
def _soup_bits(seed: Word, level: int, size: int, column: int, y: int, z: int) -> Word:
    inside = bits_between(column, 0, size)
    return soup_word(seed, level, column, y, z) & inside if inside else inside


@cuda.jit(device=True, forceinline=True)
def _write_soup(cells: Any, arena: Arena, size: int, seed: Word, level: int) -> Region:
    left, low = arena.soup_x, arena.soup_y
    box, shift = (left, low, low, left + size, low + size, low + size), np.uint64(left & 63)
    for number in range(cuda.threadIdx.x, count_runs(_in_words(box), 1), cuda.blockDim.x):
        column, y, z, _ = find_run(_in_words(box), 1, number)
        word = _soup_bits(seed, level, size, column - (left >> 6), y - low, z - low) << shift
        if shift:
            word |= _soup_bits(seed, level, size, column - (left >> 6) - 1, y - low, z - low) >> np.uint64(64) - shift
        cells[index_of(arena.lattice, _grids(cuda.blockIdx.x, 0)[0], column, y, z)] = word
    return box


@cuda.jit(device=True, forceinline=True)
def _bit_span(word: Word) -> tuple[Any, Any]:
    """The lowest set bit, and one past the highest. The simulator's `ffs` and `clz` stop at 32 bits."""
    filled = word
    for power in range(6):
        filled |= filled >> np.uint64(1 << power)
    return np.int64(cuda.popc(~word & word - np.uint64(1))), np.int64(cuda.popc(filled))


@cuda.jit(device=True, forceinline=True)
def _measure(cells: Any, steps: int, lattice: Lattice, box: Region, sums: Any) -> Region:
    """Count the live and changed cells. Returns a box round both generations, so that no stale cell lies outside."""
    for slot in range(cuda.threadIdx.x, _TRIAL, cuda.blockDim.x):
        sums[slot] = _FAR if slot < 3 else 0
    cuda.syncthreads()
    now, before, _ = _grids(cuda.blockIdx.x, steps)
    alive, changed, found = np.int64(0), np.int64(0), (_FAR, _FAR, _FAR, 0, 0, 0)
    for number in range(cuda.threadIdx.x, count_runs(_in_words(box), _LAYERS), cuda.blockDim.x):
        column, y, first, stop = find_run(_in_words(box), _LAYERS, number)
        seen, lowest, highest = np.uint64(0), _FAR, 0
        for z in range(first, stop):
            word, old = cells[index_of(lattice, now, column, y, z)], cells[index_of(lattice, before, column, y, z)]
            if word | old:
                alive, changed = alive + np.int64(cuda.popc(word)), changed + np.int64(cuda.popc(word ^ old))
                seen, lowest, highest = seen | word | old, min(lowest, z), z
        if seen:
            west, east = _bit_span(seen)
            found = _joined(found, (64 * column + west, y, lowest, 64 * column + east, y + 1, highest + 1))
    if found[3]:
        cuda.atomic.add(sums, _ALIVE, alive)
        cuda.atomic.add(sums, _CHANGED, changed)
        for axis in range(3):
            cuda.atomic.min(sums, axis, found[axis])
            cuda.atomic.max(sums, axis + 3, found[axis + 3])
    cuda.syncthreads()
    if not sums[3]:
        return box[0], box[1], box[2], box[0] + 1, box[1] + 1, box[2] + 1
    return sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]


@cuda.jit(device=True, forceinline=True)
def _remember(cells: Any, steps: int, arena: Arena, procedure: Procedure, box: Region, sums: Any) -> None:
    """Copy the cells over those of the last judgement, noting any difference and any cell at the border."""
    (start, stop), (now, _, earlier) = inner_cube(procedure), _grids(cuda.blockIdx.x, steps)
    for number in range(cuda.threadIdx.x, count_runs(_in_words(box), _LAYERS), cuda.blockDim.x):
        column, y, first, last = find_run(_in_words(box), _LAYERS, number)
        border = ~bits_between(column, arena.soup_x + start, arena.soup_x + stop)
        for z in range(first, last):
            word, at = cells[index_of(arena.lattice, now, column, y, z)], index_of(arena.lattice, earlier, column, y, z)
            if word != cells[at]:
                cells[at], sums[_DIFFERENT] = word, 1
            if word & border or (word and (min(y, z) < arena.soup_y + start or max(y, z) >= arena.soup_y + stop)):
                sums[_OUTSIDE] = 1
    cuda.syncthreads()


@cuda.jit(device=True, forceinline=True)
def _erase(cells: Any, lattice: Lattice, box: Region) -> None:
    for number in range(cuda.threadIdx.x, count_runs(_in_words(box), _LAYERS), cuda.blockDim.x):
        column, y, first, stop = find_run(_in_words(box), _LAYERS, number)
        for z in range(first, stop):
            for grid in _grids(cuda.blockIdx.x, 0):
                cells[index_of(lattice, grid, column, y, z)] = 0


@cuda.jit(device=True, forceinline=True)
def _run_trial(
    cells: Any, arena: Arena, procedure: Procedure, table: Any, separable: bool, box: Region, shortcut: bool, sums: Any
) -> tuple[tuple[int, int, int], Region]:
    """The outcome of the soup in `box`, UNDECIDED if it outgrows the grid; and a box round all that was written."""
    lattice, hull = arena.lattice, box
    _remember(cells, 0, arena, procedure, box, sums)
    steps, generation, alive = 0, 0, 0
    while True:
        watching = shortcut and generation == 0
        generation = min(generation + procedure.interval, procedure.generations)
        while steps < generation:
            for _ in range(min(generation - steps, GLANCE)):
                box = box[0] - 1, box[1] - 1, box[2] - 1, box[3] + 1, box[4] + 1, box[5] + 1
                if min(box[0], box[1], box[2]) < 0 or box[3] > lattice.width or max(box[4], box[5]) > lattice.height:
                    return (UNDECIDED, 0, 0), hull
                pair, region, hull = _grids(cuda.blockIdx.x, steps)[:2], _in_words(box), _joined(hull, box)
                step_region(cells, pair, lattice, table, separable, region, _LAYERS, cuda.threadIdx.x, cuda.blockDim.x)
                cuda.syncthreads()
                steps += 1
            box = _measure(cells, steps, lattice, box, sums)
            alive, alive_before = sums[_ALIVE], alive
            if watching and steps < generation:
                if bound_for_chaos(procedure, steps, alive, alive_before):
                    return (CHAOS, generation, alive), hull
                watching = worth_watching(procedure, alive)
        _remember(cells, steps, arena, procedure, hull, sums)
        verdict = verdict_of(procedure, generation, alive, sums[_CHANGED], sums[_DIFFERENT] == 0, sums[_OUTSIDE] != 0)
        if verdict != UNDECIDED:
            return (verdict, generation, alive), hull


@cuda.jit(launch_bounds=LAUNCH_BOUNDS)
def run_trials(cells: Any, arena: Arena, procedure: Procedure, batch: Batch, shortcut: bool, taken: Any) -> None:
    table = cuda.shared.array(TABLE_WORDS, np.uint64)
    sums = cuda.shared.array(_SUMS, np.int64)
    while True:
        if cuda.threadIdx.x == 0:
            sums[_TRIAL] = cuda.atomic.add(taken, 0, 1)
        cuda.syncthreads()
        trial = sums[_TRIAL]
        if trial >= len(batch.seeds):
            return
        for word in range(cuda.threadIdx.x, TABLE_WORDS, cuda.blockDim.x):
            table[word] = batch.tables[trial, word]
        box = _write_soup(cells, arena, procedure.soup_size, batch.seeds[trial], batch.levels[trial])
        cuda.syncthreads()
        outcome, hull = _run_trial(cells, arena, procedure, table, batch.separable[trial] != 0, box, shortcut, sums)
        _erase(cells, arena.lattice, hull)
        if cuda.threadIdx.x == 0:
            for part in range(3):
                batch.outcomes[trial, part] = outcome[part]


@cuda.jit
def fill_with_zeros(words: Any) -> None:
    for word in range(cuda.grid(1), len(words), cuda.gridsize(1)):
        words[word] = 0


def arena_for(procedure: Procedure) -> Arena:
    """Room for the inner cube and what leaves it. Along x, the soup lies in the middle of the fewest words."""
    (start, stop), size = inner_cube.py_func(procedure), procedure.soup_size  # type: ignore[attr-defined]
    reach = min(procedure.interval, _MOST_REACH) + 1  # a box also holds the generation before
    low, slack = reach - start, -size % 64 // 2
    left = low + (slack - low) % 64
    columns, side = -(-(left + stop + reach) // 64), low + stop + reach
    return Arena(Lattice(64 * columns, columns, side, side, 0), left, low)


@lru_cache(maxsize=1)
def _memory_for(lattice: Lattice) -> tuple[Any, int]:
    """Empty grids for as many blocks as run at once, or as fit in half of the device's free memory; and how many."""
    words = 3 * lattice.columns * lattice.height * lattice.depth
    with using_gpu() as gpu:
        blocks = int(min(gpu.blocks, cuda.current_context().get_memory_info().free / (16 * words)))
        if not blocks:
            raise PondlifeError(f"A trial needs {8 * words >> 20:,} MB, over half of what is free on the GPU.")
        memory = cuda.device_array(blocks * words, np.uint64)
        fill_with_zeros[gpu.blocks, gpu.threads](memory)
        return memory, blocks


@lru_cache(maxsize=1)
def _pace_for(procedure: Procedure) -> Pace:
    """Its unit is one trial for each block."""
    return Pace(_LAUNCH_SECONDS)


def _launch(procedure: Procedure, batch: Batch, shortcut: bool) -> None:
    arena, pace, done = arena_for(procedure), _pace_for(procedure), 0
    while left := len(batch.seeds) - done:
        with using_gpu() as gpu:
            memory, blocks = _memory_for(arena.lattice)
            rounds = pace.size(-(-left // blocks))
            ours = Batch._make(column[done : done + rounds * blocks] for column in batch)
            theirs, taken = Batch(*map(cuda.to_device, ours)), cuda.to_device(np.zeros(1, np.int64))
            with pace.timing(rounds):
                run_trials[blocks, gpu.threads](memory, arena, procedure, theirs, shortcut, taken)
                theirs.outcomes.copy_to_host(ours.outcomes)  # type: ignore[attr-defined]
        done += len(ours.seeds)


def trials_agree() -> bool:
    """Whether the GPU and the CPU give a few small trials the same outcomes."""
    trials = [Trial(parse_rule(rule, 3), density, seed) for seed, (rule, density) in enumerate(_COMPARED_TRIALS)]
    ours, theirs = Batch.of(trials), Batch.of(trials)
    list(Judge(_COMPARED_PROCEDURE).run(ours, (), False))
    _launch(_COMPARED_PROCEDURE, theirs, False)
    return np.array_equal(ours.outcomes, theirs.outcomes)


def judge_on_gpu(procedure: Procedure, batch: Batch, shortcut: bool) -> None:
    """Fill in the outcomes, but for any trial that outgrows the device's grid, which stays UNDECIDED."""
    trust_gpu(trials_agree)
    _launch(procedure, batch, shortcut)
