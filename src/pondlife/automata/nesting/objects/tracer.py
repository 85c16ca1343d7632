"""The tracer that both automata extend."""

import sys
import threading
from abc import ABC, abstractmethod
from typing import cast

import numpy as np

from pondlife.automata.nesting.board import Board
from pondlife.automata.nesting.engine import NestingEngine
from pondlife.automata.nesting.objects.cycles import BY_LUCK, DIED, GREW, MOST_LAPS, OUT_OF_ROOM, SPLIT, UNDECIDED
from pondlife.automata.nesting.objects.trail import Trail, new_trail
from pondlife.automata.nesting.trees import COMPASS
from pondlife.core.automaton import Automaton
from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList
from pondlife.core.engine import open_engine
from pondlife.core.objects.clusters import islands
from pondlife.core.objects.orbits import Fate, Orbit, TangledError
from pondlife.core.objects.tracer import Examination, Tracer
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Opening, Recipe
from pondlife.core.space import TORUS, Space
from pondlife.system.arrays import Array, Bytes, Words
from pondlife.system.memory import reserving

_SMALLEST_SIDE = 32
_LARGEST_KEPT_SIDE = 128
# Cells that spread over more than twice their first board, and over this many margins, are taken to be flying apart.
_MARGINS, _MARGINS_AT_A_GLANCE = 128, 16
_FIRST_ROWS = 1 << 16
_MOST_ROWS = 1 << 22
_ROWS_PER_CELL = 64  # of the pool
_BYTES_PER_ROW = 100
_NO_SPLIT = np.empty(0, np.uint64), np.empty(0, np.uint8)
_scratch = threading.local()


class NestingTracer(Tracer, ABC):
    cycle = 1

    def __init__(self, automaton: Automaton, settings: Settings, *, stride: int, drawing: bool) -> None:
        """`stride` is the furthest that a cell goes in a step without a trace. `drawing` is whether any are born."""
        super().__init__(automaton, settings)
        self._margin, self._drawing = stride + 2, drawing

    @abstractmethod
    def _run(self, board: Board, rules: Array, trail: Trail, shares: Words, members: Bytes) -> tuple[int, int]:
        """Call the kernel, which is `trace`, or `split` if there are `shares`."""

    def follow(self, cells: CellList, generations: int, largest: int) -> Fate:
        return self._follow(cells, generations, largest, _MARGINS)[0]

    def glance(self, cells: CellList, generations: int, largest: int) -> Fate:
        return self._follow(cells, generations, largest, _MARGINS_AT_A_GLANCE)[0]

    def examine(self, orbit: Orbit) -> Examination:
        return _Parts(orbit, self)

    def independent_part(self, orbit: Orbit) -> Array | None:
        groups = islands(np.column_stack([orbit.cells, 2 * orbit.times]))
        _, ranks = np.unique(groups, return_inverse=True)
        if ranks.max() < orbit.period:
            return None
        first = orbit.at(0)
        _, engine, trail = self._follow(first, orbit.period, len(orbit.cells), sys.maxsize)
        trail.islands[: len(ranks)] = ranks - np.minimum.reduceat(ranks, orbit.starts[:-1])[orbit.times]
        shares, members = np.empty(MOST_LAPS * orbit.period + 1, np.uint64), np.zeros(first.population, np.uint8)
        _, verdict = self._run(engine.board, engine.rules, trail, shares, members)
        if verdict == UNDECIDED:
            raise TangledError("This pattern repeats, but has too many tangled parts to prove that it is one object.")
        return members > 0 if verdict == SPLIT else None

    def _follow(
        self, cells: CellList, generations: int, largest: int, margins: int
    ) -> tuple[Fate, NestingEngine, Trail]:
        """The trail holds an orbit from its first generation, with room for one more."""
        details = cells.details or self.after(cells := cells.take(np.lexsort(cells.points.T)), 0).details
        assert details
        span = int(np.ptp(cells.points, axis=0).max()) + 2 * self._margin + 4
        side = max(_SMALLEST_SIDE, 1 << span.bit_length())
        widest = max(2 * side, min(margins * self._margin, self.automaton.largest_side // 4))
        rows = max(_FIRST_ROWS, _ROWS_PER_CELL << len(details.records).bit_length())
        while True:
            engine, trail = self._workspace(side, rows, generations)
            trail.limits[0] = generations, largest, self._margin, self._drawing
            trail.first_cells[1], trail.points[: cells.population] = cells.population, cells.points
            np.cumsum(details.counts, out=trail.first_rows[1 : cells.population + 1])
            trail.records[: len(details.records)] = details.records
            if self._drawing:
                engine.board.created[:] = 0
            generation, period = self._run(engine.board, engine.rules, trail, *_NO_SPLIT)
            used = trail.first_rows[trail.first_cells[generation + max(0, period)]]
            is_full = 2 * used > rows or 4 * (engine.population + engine.stored) > rows // _ROWS_PER_CELL
            if is_full and rows < _MOST_ROWS and (period == OUT_OF_ROOM or period > 0):
                rows *= 4
            elif period == OUT_OF_ROOM and side < widest and not is_full:
                side *= 2
            elif period > 0:
                return Fate(generation, _orbit(trail, details, generation, period)), engine, trail
            elif period == GREW:
                return Fate.grew(generation, largest), engine, trail
            else:
                fates = {DIED: Fate.died, BY_LUCK: Fate.left_to_luck}
                return fates.get(period, Fate.unfinished)(generation), engine, trail

    def _workspace(self, side: int, rows: int, generations: int) -> tuple[NestingEngine, Trail]:
        """A search makes millions of small traces, so each thread keeps its small workspaces for the last tracer."""
        if getattr(_scratch, "tracer", None) is not self:
            _scratch.tracer, _scratch.kept = self, {}
        kept: tuple[NestingEngine, Trail] | None = _scratch.kept.get((side, rows))
        if kept and len(kept[1].shapes) >= generations + 2:
            return kept
        empty = Recipe(self.automaton, Space((side, side), (TORUS, TORUS)), self.settings, Opening(density=0))
        engine = cast(NestingEngine, open_engine(empty))
        engine._reserve(rows // _ROWS_PER_CELL)
        with reserving(rows * _BYTES_PER_ROW, "Following this pattern"):
            trail = new_trail(generations, rows, len(engine.TREES.fields), len(engine.board.cells))
        if rows == _FIRST_ROWS and side <= _LARGEST_KEPT_SIDE:
            _scratch.kept[side, rows] = engine, trail
        return engine, trail


class _Parts(Examination):
    tracer: NestingTracer

    def independent_part(self) -> Array | None:
        return self.tracer.independent_part(self.orbit)


def _orbit(trail: Trail, given: Details, first: int, period: int) -> Orbit:
    starts = trail.first_cells[first : first + period + 1]
    rows = trail.first_rows[starts[0] : starts[-1] + 1]
    details = Details(given.layout, np.diff(rows), trail.records[rows[0] : rows[-1]].copy())
    cells = CellList(trail.points[starts[0] : starts[-1]].copy(), np.ones(len(rows) - 1, np.uint8), details)
    unread = np.zeros(details.records.shape, bool)
    unread[:, COMPASS] = trail.matters[rows[0] : rows[-1]] == 0
    displacement = tuple((trail.points[starts[-1]] - trail.points[starts[0]]).tolist())
    return Orbit(cells, np.repeat(np.arange(period), np.diff(starts)), displacement, unread)
