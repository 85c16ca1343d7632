"""Runs soups of Life in one pool of tiles, without returning to Python until they seem to have settled."""

import numpy as np

from pondlife.automata.life.objects.probe import list_cells
from pondlife.automata.life.tiled.field import ALONE, Field, solid_points
from pondlife.automata.life.tiled.stepping import lead
from pondlife.automata.life.tiled.tiles import FIRST_TILE, STEPS, Tiles, empty_pool
from pondlife.automata.life.tiled.transfer import count_cells, put_points
from pondlife.core.cells.forms import CellList
from pondlife.core.objects.soups import STEADY_COUNTS, STRIDE, SoupRun
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Ints

_TILES_PER_CALL = 100_000
_STEADY, _POPULATION = range(2)


class FieldSoupRun(SoupRun):
    stride = STRIDE

    def __init__(self, field: Field, cells: CellList) -> None:
        """The field is in open space, and is emptied first."""
        self._field = field
        empty_pool(field.tiles)
        if cells.population < len(field.tiles.places) - FIRST_TILE:
            put_points(field.tiles, solid_points(cells.points), cells.states)
        else:
            field.put_points(cells.points, cells.states)

    @property
    def steps(self) -> int:
        return self._field.steps

    @property
    def population(self) -> int:
        return count_cells(self._field.tiles)[0]

    @property
    def cells(self) -> CellList:
        tiles = self._field.tiles
        points = np.empty((self.population, self._field.space.dimensions), np.int64)
        list_cells(tiles, np.empty(len(tiles.places), np.int64), points)
        return CellList.alive(points)

    def run_to(self, step: int) -> None:
        while (steps := self.steps) < step:
            if not lead(self._field.tiles, ALONE, step - steps, _TILES_PER_CALL):
                self._field.grow()

    def settle(self, last: int, largest: int) -> None:
        counts = np.zeros(2, np.int64)
        while not _settle(self._field.tiles, ALONE, counts, last, largest):
            self._field.grow()


@kernel
def _settle(tiles: Tiles, team: Ints, counts: Ints, last: int, largest: int) -> bool:
    """False if the pool ran out of room; then call it again."""
    state = tiles.state
    while state[STEPS] % STRIDE or (
        state[STEPS] < last and counts[_STEADY] < STEADY_COUNTS and counts[_POPULATION] <= largest
    ):
        if not lead(tiles, team, STRIDE - state[STEPS] % STRIDE, 1 << 62):
            return False
        population = count_cells(tiles)[0]
        counts[_STEADY] = counts[_STEADY] + 1 if population == counts[_POPULATION] else 0
        counts[_POPULATION] = population
    return True
