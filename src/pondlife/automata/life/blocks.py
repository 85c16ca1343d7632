"""Blocks of cells with many states, as every backend gives and takes them: a plane of 64 words for each bit."""

from collections.abc import Sequence

import numpy as np

from pondlife.kernels.jit import kernel
from pondlife.kernels.vectors import LANES, load, nonzero_lanes, splat, store
from pondlife.system.arrays import Ints, Words
from pondlife.system.memory import reserving

PLANE_WORDS = 64


def planes_for(states: int) -> int:
    return (states - 1).bit_length()


def recoded(words: Words, old: Sequence[int], new: Sequence[int], planes: int) -> Words:
    """Blocks of so many `planes`, in which a cell with a code in `old` has the matching one in `new`, any other 0."""
    pairs = np.array([pair for pair in zip(old, new, strict=True) if all(pair)], np.int64).reshape(-1, 2)
    with reserving(8 * PLANE_WORDS * planes * len(words), "A copy of this world's cells"):
        target = np.zeros((len(words), PLANE_WORDS * planes), np.uint64)
    _recode(np.ascontiguousarray(words), pairs, target)
    return target


def carried_blocks(places: Ints, words: Words, becomes: Sequence[int], states: int) -> tuple[Ints, Words]:
    """The blocks under a rule of so many `states`, where each old state `becomes` a new one."""
    planes = planes_for(states)
    if list(becomes) == list(range(len(becomes))) and words.shape[1] == PLANE_WORDS * planes:
        return places, words
    words = recoded(words, range(len(becomes)), becomes, planes)
    occupied = words.any(axis=1)
    return places[occupied], words[occupied]


@kernel
def _recode(source: Words, pairs: Ints, target: Words) -> None:
    for block in range(len(source)):
        for row in range(0, PLANE_WORDS, LANES):
            start, goal = block * source.shape[1] + row, block * target.shape[1] + row
            occupied = splat(0)
            for at in range(0, source.shape[1], PLANE_WORDS):
                occupied |= load(source, start + at)
            for pair in range(len(pairs) if nonzero_lanes(occupied) else 0):
                cells = occupied
                for plane in range(source.shape[1] // PLANE_WORDS):
                    cells &= load(source, start + plane * PLANE_WORDS) ^ ((pairs[pair, 0] >> plane & 1) - 1)
                for plane in range(target.shape[1] // PLANE_WORDS):
                    at = goal + plane * PLANE_WORDS
                    store(target, at, load(target, at) | cells & -(pairs[pair, 1] >> plane & 1))
