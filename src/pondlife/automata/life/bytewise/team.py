"""How threads share a step. It is cut into parts, and each thread claims its own and then any that are left.

A team is an int64 array [slot, 16], so that each slot has cache lines to itself. The first slot holds the number of the
round that is open, or DISMISSED, and each of the others is a part. The leader waits only for claimed parts.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pondlife.automata.life.bytewise.tiles import STEPS, Tiles, finish_step
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import atomic_load, atomic_max, atomic_store, peek
from pondlife.kernels.waiting import await_change
from pondlife.system.arrays import Ints

DISMISSED = -1
LEADER = 0
NO_ROOM = -1

_SLOT_WORDS = 16
_CLAIMED, _FINISHED = 0, 1


def new_team(parts: int) -> Ints:
    return np.zeros((1 + parts, _SLOT_WORDS), np.int64)


@inline_kernel
def take_steps(
    prepare: Callable[[Tiles, Any, bool], int],
    step_part: Callable[[Tiles, Any, int, int], None],
    tiles: Tiles,
    plan: Any,
    team: Ints,
    member: int,
    limit: int,
    budget: int,
) -> bool:
    """Take up to `limit` steps, stopping once `budget` rows are stepped. False if the pool ran out of room.

    The leader alone calls `prepare(tiles, plan, is_first)` for each step, which returns its rows or NO_ROOM. Then all
    members call `step_part(tiles, plan, part, parts)`. Followers go on until the leader stops.
    """
    parts, number, rows, target = len(team) - 1, 0, 0, peek(tiles.state, STEPS) + limit
    while True:
        if member == LEADER:
            goes_on = peek(tiles.state, STEPS) < target and budget > 0
            rows = prepare(tiles, plan, number == 0) if goes_on else 0
            number, budget = number + 1 if goes_on and rows != NO_ROOM else DISMISSED, budget - rows
            atomic_store(team, 0, number)
        else:
            number = await_change(team, 0, number)
        if number == DISMISSED:
            return rows != NO_ROOM
        for turn in range(parts):
            part = (member + turn) % parts
            slot = (1 + part) * _SLOT_WORDS
            if atomic_load(team, slot + _CLAIMED) < number and atomic_max(team, slot + _CLAIMED, number) < number:
                step_part(tiles, plan, part, parts)
                atomic_store(team, slot + _FINISHED, number)
        if member == LEADER:
            for part in range(parts):
                await_change(team, (1 + part) * _SLOT_WORDS + _FINISHED, number - 1)
            finish_step(tiles, target)
