"""Nested Drift's tracer."""

from typing import Any

from pondlife.automata.drift.family import adopt, include
from pondlife.automata.drift.step import advance
from pondlife.automata.nesting.board import Board
from pondlife.automata.nesting.objects.cycles import split, trace
from pondlife.automata.nesting.objects.tracer import NestingTracer
from pondlife.automata.nesting.objects.trail import NOBODY, Trail, cells_of, rows_of
from pondlife.automata.nesting.trees import CHILDREN
from pondlife.core.automaton import Automaton
from pondlife.core.parameters import Settings
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.system.arrays import Array, Bytes, Words

_AGE = 2


@inline_kernel
def _describe(board: Board, rules: Any, trail: Trail, generation: int) -> None:
    """A compass is read if its cell ends the step visible, or has children. One that is swallowed at once is not."""
    for cell in cells_of(trail, generation):
        for row in rows_of(trail, cell):
            own, is_visible = board.cells[trail.handles[row]], row == trail.first_rows[cell]
            clock = rules.birth_delay if is_visible else max(rules.birth_delay, rules.trapped_timeout)
            trail.records[row, CHILDREN] = own.children
            trail.records[row, _AGE] = min(board.state[0].steps - own.stamp, clock * rules.aging)
            if trail.earlier[row] != NOBODY and (is_visible or own.children):
                trail.read[trail.earlier[row]] = True
            trail.read[row] = not rules.trapped_timeout  # it may then be a host and be gone within one step


@inline_kernel
def _link(board: Board, rules: Any, trail: Trail, generation: int, cell: int) -> int:
    cells, root = board.cells, trail.first_rows[cell]
    child = root + 1
    for row in rows_of(trail, cell):
        cells[trail.handles[row]].stamp = -trail.records[row, _AGE]
        for _ in range(trail.records[row, CHILDREN]):
            adopt(cells, trail.handles[row], trail.handles[child])
            child += 1
    for row in range(child - 1, root, -1):
        include(cells, cells[trail.handles[row]].host, trail.handles[row])
    return 0


@kernel
def _run(board: Board, rules: Array, trail: Trail, shares: Words, members: Bytes) -> tuple[int, int]:
    if len(shares):
        return 0, split(board, rules, trail, shares, members, advance, _describe, _link)
    return trace(board, rules, trail, advance, _describe, _link)


class DriftTracer(NestingTracer):
    _run = staticmethod(_run)

    def __init__(self, automaton: Automaton, settings: Settings) -> None:
        super().__init__(automaton, settings, stride=settings["distance"], drawing=settings["aging"])
        # A chain of cells carries an effect any distance, but none crosses a gap. Between two generations, cells are
        # only seen to leave out the sites that they move over, which lie within half the distance of those they hold.
        self.reach = 1 + settings["distance"] // 2
