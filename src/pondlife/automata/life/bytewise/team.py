"""How threads share a step. It is cut into parts, and each thread claims its own and then any that are left.

A team is an int64 array [slot, 16], so that each slot has cache lines to itself. The first slot holds the number of the
round that is open, or DISMISSED, and each of the others is a part. The leader waits only for claimed parts.
"""

from collections.abc import Callable

import numpy as np

from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import atomic_load, atomic_max, atomic_store
from pondlife.kernels.waiting import await_change
from pondlife.system.arrays import Ints

DISMISSED = -1

_SLOT_WORDS = 16
_CLAIMED, _FINISHED = 0, 1


def new_team(parts: int) -> Ints:
    return np.zeros((1 + parts, _SLOT_WORDS), np.int64)


@inline_kernel
def open_round(team: Ints) -> int:
    number: int = team[0, 0] + 1
    atomic_store(team, 0, number)
    return number


@inline_kernel
def follow_rounds(take_parts: Callable[..., None], tiles: object, rule: object, team: Ints, first: int) -> None:
    """Join in each round, from the part `first` on, until the team is dismissed."""
    number = await_change(team, 0, 0)
    while number != DISMISSED:
        take_parts(tiles, rule, team, first, number)
        number = await_change(team, 0, number)


@inline_kernel
def claim(team: Ints, part: int, number: int) -> bool:
    at = (1 + part) * _SLOT_WORDS + _CLAIMED
    return bool(atomic_load(team, at) < number and atomic_max(team, at, number) < number)


@inline_kernel
def finish(team: Ints, part: int, number: int) -> None:
    atomic_store(team, (1 + part) * _SLOT_WORDS + _FINISHED, number)


@inline_kernel
def await_parts(team: Ints, number: int) -> None:
    for part in range(1, len(team)):
        await_change(team, part * _SLOT_WORDS + _FINISHED, number - 1)


@inline_kernel
def dismiss(team: Ints) -> None:
    atomic_store(team, 0, DISMISSED)
