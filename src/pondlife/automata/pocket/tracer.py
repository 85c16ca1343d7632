"""Pocket Life's tracer."""

from typing import Any

from pondlife.automata.nesting.board import VIOLET, Board
from pondlife.automata.nesting.objects.cycles import split, trace
from pondlife.automata.nesting.objects.tracer import NestingTracer
from pondlife.automata.nesting.objects.trail import NOBODY, Trail, cells_of, first_row, rows_of, site_of
from pondlife.automata.pocket.step import MARKED, advance
from pondlife.core.automaton import Automaton
from pondlife.core.parameters import Settings
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import count_bits
from pondlife.system.arrays import Array, Bytes, Words

_SLOTS, _TIMER, _MARKER, _PARENT, _PARENT_X, _PARENT_Y = range(1, 7)


@inline_kernel
def _describe(board: Board, rules: Any, trail: Trail, generation: int) -> None:
    """A host's heading is read if it lasts another step, and so may deploy, or if its pockets differ by their order."""
    records = trail.records
    for cell in cells_of(trail, generation):
        for row in rows_of(trail, cell):
            records[row, _SLOTS:] = 0
            records[row, _SLOTS] = board.cells[trail.handles[row]].slots
        row = trail.first_rows[cell]
        own, before = board.cells[trail.handles[row]], trail.earlier[row]
        records[row, _TIMER] = max(0, own.stamp - board.state[0].steps) * rules.neutral
        records[row, _MARKER] = rules.immunity * (board.flags[site_of(board, trail, cell)] & MARKED != 0)
        if before != NOBODY and records[before, _SLOTS]:
            trail.read[before] = True
        trail.read[row] = 1 < count_bits(own.slots) < trail.first_rows[cell + 1] - row - 1
        if records[row, _TIMER] and not rules.neutral_for_everyone:
            _name_parent(trail, generation, cell, own.parent)


@inline_kernel
def _name_parent(trail: Trail, generation: int, child: int, parent: int) -> None:
    record = trail.records[trail.first_rows[child]]
    for cell in cells_of(trail, generation):
        for row in rows_of(trail, cell):
            if trail.ids[row] == parent:
                record[_PARENT] = row - trail.first_rows[cell] + 1
                for axis in range(2):
                    record[_PARENT_X + axis] = trail.points[cell, axis] - trail.points[child, axis]


@inline_kernel
def _link(board: Board, rules: Any, trail: Trail, generation: int, cell: int) -> Any:
    cells, root = board.cells, trail.first_rows[cell]
    child, record = root + 1, trail.records[root]
    for row in rows_of(trail, cell):
        host = cells[trail.handles[row]]
        host.slots, host.stamp = trail.records[row, _SLOTS], trail.records[row, _TIMER]
        children = count_bits(host.slots)
        for place in range(child + children - 1, child - 1, -1):
            cells[trail.handles[place]].next, host.first = host.first, trail.handles[place]
        child += children
    x, y = trail.points[cell, 0] + record[_PARENT_X], trail.points[cell, 1] + record[_PARENT_Y]
    if record[_PARENT]:
        for other in cells_of(trail, generation):
            row = trail.first_rows[other] + record[_PARENT] - 1
            if trail.points[other, 0] == x and trail.points[other, 1] == y and row < trail.first_rows[other + 1]:
                cells[trail.handles[root]].parent = row - first_row(trail, generation) + 1
    return VIOLET * (record[_TIMER] > 0) | MARKED * record[_MARKER]


@kernel
def _run(board: Board, rules: Array, trail: Trail, shares: Words, members: Bytes) -> tuple[int, int]:
    if len(shares):
        return 0, split(board, rules, trail, shares, members, advance, _describe, _link)
    return trace(board, rules, trail, advance, _describe, _link)


class PocketTracer(NestingTracer):
    _run = staticmethod(_run)

    def __init__(self, automaton: Automaton, settings: Settings) -> None:
        super().__init__(automaton, settings, stride=1, drawing=True)
