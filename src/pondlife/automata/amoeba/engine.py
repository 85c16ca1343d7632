"""An Amoeba world, held as bit planes."""

import copy
from typing import Self

import numpy as np

from pondlife.automata.amoeba import kernels
from pondlife.automata.amoeba.forecast import forecast
from pondlife.automata.amoeba.openings import opening_grid
from pondlife.automata.amoeba.rule import STATES
from pondlife.core.cells.forms import CellGrid, Cells
from pondlife.core.engine import GridEngine, Snapshot, stored_array
from pondlife.core.explanation import Forecast
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe
from pondlife.core.space import TORUS, Box, Point, Space, times
from pondlife.system.arrays import Bytes, Ints, aligned_zeros
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving


class AmoebaEngine(GridEngine):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        with reserving(self._bytes_held + 3 * self.space.frame.volume, f"A {times(self.space.size)} world"):
            self._load(opening_grid(recipe), 0, self.space)
        self.restore_event_counts([0] * len(self.automaton.events))

    @property
    def _bytes_held(self) -> int:
        return 8 * sum(kernels.array_lengths(*self.space.size))

    def _load(self, grid: Bytes, steps: int, space: Space) -> None:
        width, height = space.size
        wraps = space.topology == TORUS
        cell_words, awake_words = kernels.array_lengths(width, height)
        framed_bytes = (height + 2) * (width + 2)
        with reserving(self._bytes_held + framed_bytes, f"A {times(space.size)} world"):
            flat, cells = np.zeros(framed_bytes + kernels.SLACK, np.uint8), aligned_zeros((cell_words,), np.int64)
        framed = flat[:framed_bytes].reshape(height + 2, width + 2)
        framed[1:-1, 1:-1] = grid
        if wraps:
            framed[[0, -1]] = framed[[-2, 1]]
            framed[:, [0, -1]] = framed[:, [-2, 1]]
        header = np.array([steps, width, height, wraps], np.int64)
        kernels.pack(cells, header, flat)
        self._cells, self._awake, self._header, self.space = cells, np.full(awake_words, -1, np.int64), header, space

    @property
    def steps(self) -> int:
        return self._header.item(kernels.STEPS)

    def advance(self, limit: int) -> None:
        kernels.advance(self._cells, self._awake, self._header, limit)

    def paint(self, points: Ints, states: Bytes) -> None:
        points, states = np.array(points, np.int64, order="C"), np.array(states, np.uint8)
        self.event_counts()
        kernels.paint(self._cells, self._awake, self._header, points, states)

    def clear(self) -> None:
        self.event_counts()
        self._cells.fill(0)

    def forecast(self, position: Point) -> Forecast:
        return forecast(self, position)

    def configure(self, settings: Settings, space: Space) -> None:
        if space != self.space:
            self.event_counts()
            self._load(self.state_grid(), self.steps, space)

    def copy(self) -> Self:
        twin = copy.copy(self)
        with reserving(self._bytes_held, f"A copy of a {times(self.space.size)} world"):
            twin._cells = aligned_zeros(self._cells.shape, np.int64)
        twin._cells[:] = self._cells
        twin._awake, twin._header = self._awake.copy(), self._header.copy()
        return twin

    def snapshot(self) -> Snapshot:
        return {"states": self.state_grid()}

    def restore(self, snapshot: Snapshot, steps: int) -> None:
        grid = stored_array(snapshot, "states", np.uint8, self.space.size[::-1])
        if grid.max() >= STATES:
            raise PondlifeError(f"The stored state is inconsistent: Amoeba has no state {grid.max()}.")
        self._load(grid, steps, self.space)
        self.restore_event_counts([0] * len(self.automaton.events))

    def event_counts(self) -> list[int]:
        """Counted when first asked for. An edit asks too, because it overwrites the world before the present."""
        if self._counted_step != self.steps:
            counts = np.zeros(len(self.automaton.events), np.int64)
            kernels.count_events(self._cells, self._header, counts)
            self.restore_event_counts(counts.tolist())
        return list(self._event_counts)

    def restore_event_counts(self, counts: list[int]) -> None:
        self._counted_step, self._event_counts = self.steps, counts

    def state_grid(self) -> Bytes:
        return self._unpack(self.space.frame)

    def pattern(self) -> Cells:
        return CellGrid(self.state_grid(), self.space.frame.start)

    def states(self, box: Box) -> Bytes:
        inside = box.overlap(self.space.frame) or Box((0, 0), (0, 0))
        grid = self._unpack(inside)
        return grid if inside == box else CellGrid(grid, inside.start).to_grid(box)

    def view(self, box: Box, shrink: int = 1) -> Bytes:
        return self.states(box) if shrink == 1 else super().view(box, shrink)

    def _unpack(self, box: Box) -> Bytes:
        with reserving(box.volume, f"An array of {times(box.size)} cells"):
            flat = np.empty(box.volume + kernels.SLACK, np.uint8)
        kernels.unpack(self._cells, self._header, flat, *box.start, *box.stop)
        return flat[: box.volume].reshape(box.size[::-1])

    @property
    def population(self) -> int:
        return sum(self.kind_counts())

    def kind_counts(self) -> list[int]:
        counts = np.zeros(STATES - 1, np.int64)
        kernels.count_kinds(self._cells, self._header, counts)
        return [int(count) for count in counts]
