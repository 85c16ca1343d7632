"""A Wireworld world, as one byte per cell."""

from itertools import product

import numpy as np

from pondlife.extend import (
    TORUS,
    Bytes,
    Forecast,
    GridEngine,
    Ints,
    Mark,
    Point,
    PondlifeError,
    Recipe,
    Snapshot,
    kernel,
    opening_pattern,
    reserving,
    stored_array,
)

from . import EMPTY, HEAD, TAIL, WIRE, composition


@kernel
def next_state(state: int, heads: int, most_heads: int) -> int:
    """The rule, for both stepping and explaining."""
    if state == WIRE:
        return HEAD if 1 <= heads <= most_heads else WIRE
    return TAIL if state == HEAD else WIRE if state == TAIL else EMPTY


@kernel
def step(grids: Bytes, steps: Ints, wraps: bool, most_heads: int) -> None:
    """`grids` holds even and odd steps. Counting the step here means that Ctrl-C cannot part count from cells."""
    present, following = grids[steps[0] % 2], grids[1 - steps[0] % 2]
    height, width = present.shape
    for y in range(height):
        for x in range(width):
            heads = 0  # counting the cell itself is harmless, since only wire heeds the count
            for row in range(y - 1, y + 2):
                for column in range(x - 1, x + 2):
                    if wraps or (0 <= row < height and 0 <= column < width):
                        heads += present[row % height, column % width] == HEAD
            following[y, x] = next_state(present[y, x], heads, most_heads)
    steps[0] += 1


class WireworldEngine(GridEngine):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        frame = self.space.frame
        with reserving(3 * frame.volume, f"A {self.space} world"):
            self._grids = np.zeros((2, *frame.size[::-1]), np.uint8)
        self._grids[0] = opening_pattern(recipe).to_grid(frame)  # a soup's cells are heads
        self._steps = np.zeros(1, np.int64)

    @property
    def steps(self) -> int:
        return int(self._steps[0])

    def state_grid(self) -> Bytes:
        return self._grids[self.steps % 2, :, :]

    def advance(self, limit: int) -> None:
        step(self._grids, self._steps, self.space.topology == TORUS, self.settings["most_heads"])

    def paint(self, points: Ints, states: Bytes) -> None:
        self.state_grid()[points[:, 1], points[:, 0]] = states

    def forecast(self, position: Point) -> Forecast:
        grid = self.state_grid()
        around = (self.space.neighbour(position, offset) for offset in product((-1, 0, 1), repeat=2) if any(offset))
        heads = [site for site in around if site and grid[site[::-1]] == HEAD]
        state = int(grid[position[::-1]])
        return Forecast(
            next_state(state, len(heads), self.settings["most_heads"]),
            (f"Neighbouring heads: {len(heads)}.", composition(self.settings, self.space)[state]),
            marks=tuple(Mark(site, "counted") for site in heads),
        )

    def snapshot(self) -> Snapshot:
        return {"states": self.state_grid().copy()}

    def restore(self, snapshot: Snapshot, steps: int) -> None:
        grid = stored_array(snapshot, "states", np.uint8, self.space.size[::-1])
        if grid.max() > WIRE:
            raise PondlifeError(f"The stored state is inconsistent: Wireworld has no state {grid.max()}.")
        self._grids[steps % 2], self._steps[0] = grid, steps
