"""Kernels that run cells alone until their whole state comes round, and that look for parts which need no others.

Where cells are born, their compasses are drawn from the seed, and seldom come round. A state has still recurred, for
every seed, if it is the same but for compasses that the rule never reads, and it has read none that was drawn: each
later lap then reads the same compasses, and does the same. `advance`, `describe` and `link` are the automaton's own.
"""

from typing import Any

import numpy as np

from pondlife.automata.nesting.board import Board
from pondlife.automata.nesting.objects.trail import (
    EVERY_ISLAND,
    NOBODY,
    Trail,
    cells_of,
    first_row,
    lay_out,
    record,
)
from pondlife.automata.nesting.trees import COMPASS
from pondlife.core.streams import mix
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import lowest_bit
from pondlife.system.arrays import Array, Bytes, Words

# What `trace` returns in place of a period.
DIED, GREW, UNFINISHED, OUT_OF_ROOM, BY_LUCK = -1, -2, -3, -4, -5
WHOLE, SPLIT, UNDECIDED = range(3)

MOST_LAPS = 8  # before a part is itself again; like parts may take each other's places
_MOST_DIVISIONS = 200_000
_MOST_ISLANDS = 62


@inline_kernel
def _looks_the_same(trail: Trail, before: int, now: int) -> bool:
    """Whether two generations are equal but for position and compasses."""
    old, new = trail.first_cells[before], trail.first_cells[now]
    rows = first_row(trail, now) - first_row(trail, before)
    if trail.first_cells[now + 1] - new != trail.first_cells[before + 1] - old:
        return False
    for cell in cells_of(trail, now):
        twin = cell - new + old
        if trail.first_rows[cell + 1] - trail.first_rows[twin + 1] != rows:
            return False
        for axis in range(2):
            if trail.points[cell, axis] - trail.points[new, axis] != trail.points[twin, axis] - trail.points[old, axis]:
                return False
    for row in range(first_row(trail, now), first_row(trail, now + 1)):
        for field in range(COMPASS + 1, trail.records.shape[1]):
            if trail.records[row, field] != trail.records[row - rows, field]:
                return False
    return True


@inline_kernel
def _compasses_recur(trail: Trail, before: int, now: int) -> bool:
    """Whether all compasses that would be read in this lap or a later one are back. Marks those as mattering."""
    start, second = first_row(trail, before), first_row(trail, before + 1)
    last, end = first_row(trail, now), first_row(trail, now + 1)
    for row in range(start, end):
        trail.matters[row] = trail.read[row] or not trail.limits[0].drawing
    growing = True
    while growing:
        for row in range(end - 1, second - 1, -1):
            if trail.matters[row]:
                if trail.earlier[row] == NOBODY:
                    return False
                trail.matters[trail.earlier[row]] = True
        growing = False
        for row in range(start, second):
            twin = row - start + last
            if trail.matters[row]:
                if trail.records[row, COMPASS] != trail.records[twin, COMPASS]:
                    return False
                growing |= not trail.matters[twin]
                trail.matters[twin] = True
    return True


@inline_kernel
def trace(board: Board, rules: Array, trail: Trail, advance: Any, describe: Any, link: Any) -> tuple[int, int]:
    """Run the trail's first generation. Returns when its cycle began and the period, or when it stopped and why."""
    limits, state = trail.limits[0], board.state[0]
    lay_out(board, rules[0], trail, 0, EVERY_ISLAND, link)
    given = state.last_id
    for generation in range(limits.generations + 1):
        if (generation and advance(board, rules, 1)) or not record(board, rules[0], trail, generation, describe):
            return generation, OUT_OF_ROOM
        for row in range(first_row(trail, max(0, generation - 1)), first_row(trail, generation + 1)):
            if trail.read[row] and trail.ids[row] > given:
                return generation, BY_LUCK
        if not 0 < state.visible <= limits.largest:
            return generation, GREW if state.visible else DIED
        for before in range(generation - 1, -1, -1):
            alike = trail.shapes[before] == trail.shapes[generation] and _looks_the_same(trail, before, generation)
            if alike and _compasses_recur(trail, before, generation):
                return before, generation - before
    return limits.generations, UNFINISHED


@inline_kernel
def _share(trail: Trail, period: int, time: int, members: Bytes) -> Any:
    """A hash of which of the orbit's cells at `time` a side has; 0 if it has others. It is entered after the orbit.

    In the orbit's first phase, they are marked in `members`.
    """
    laps, phase = divmod(time, period)
    dx = laps * (trail.points[trail.first_cells[period], 0] - trail.points[0, 0])
    dy = laps * (trail.points[trail.first_cells[period], 1] - trail.points[0, 1])
    twin, end, share = trail.first_cells[phase], trail.first_cells[phase + 1], np.uint64(0)
    if phase == 0:
        members[:] = 0
    for cell in cells_of(trail, period + 1):
        x, y = trail.points[cell, 0] - dx, trail.points[cell, 1] - dy
        while twin < end and (trail.points[twin, 0] != x or trail.points[twin, 1] != y):
            twin += 1
        if twin == end or trail.trees[twin] != trail.trees[cell]:
            return np.uint64(0)
        share += mix(np.uint64(twin))
        if phase == 0:
            members[twin] = 1
    return share


@inline_kernel
def _next_division(chosen: int, islands: int) -> Any:
    """The next set of up to half the islands, smaller sets first; 0 after the last."""
    raised = chosen + (chosen & -chosen)
    following = raised | (chosen ^ raised) >> 2 + lowest_bit(chosen)
    if following >> islands:
        size = lowest_bit(~(chosen >> lowest_bit(chosen))) + 1
        return (1 << size) - 1 if 2 * size <= islands else 0
    return following


@inline_kernel
def split(
    board: Board, rules: Array, trail: Trail, shares: Words, members: Bytes, advance: Any, describe: Any, link: Any
) -> int:
    """Try, in every phase of a traced orbit, each division of its islands into two sides that run alone.

    If they add up to the orbit until both are themselves again, `members` marks one side in the first phase.
    """
    period, divisions, verdict = (len(shares) - 1) // MOST_LAPS, 0, WHOLE
    for phase in range(period):
        islands = 0
        for cell in cells_of(trail, phase):
            islands = max(islands, trail.islands[cell] + 1)
        chosen = 1 if islands > 1 else 0
        while chosen:
            divisions += 1
            if divisions > _MOST_DIVISIONS or islands > _MOST_ISLANDS:
                verdict = UNDECIDED
                break
            steps = len(shares) - 1
            for side in range(2):
                lay_out(board, rules[0], trail, phase, chosen ^ side * ((1 << islands) - 1), link)
                for step in range(steps + 1):
                    has_room = not (step and advance(board, rules, 1))
                    has_room = has_room and record(board, rules[0], trail, period + 1, describe)
                    share = _share(trail, period, phase + step, members) if has_room else np.uint64(0)
                    if not share or (side and share + shares[step] != _all(trail, period, phase + step)):
                        steps = 0
                    elif side and step == steps:
                        return SPLIT
                    elif not side:
                        shares[step] = share
                        is_back = step and not step % period and share == shares[0]
                        steps = step if is_back else 0 if step == steps else steps
                    if step >= steps:
                        break
                if not steps:
                    break
            chosen = _next_division(chosen, islands)
    return verdict


@inline_kernel
def _all(trail: Trail, period: int, time: int) -> Any:
    share = np.uint64(0)
    for cell in cells_of(trail, time % period):
        share += mix(np.uint64(cell))
    return share
