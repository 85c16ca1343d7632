"""Life on the GPU. Cells stay there between steps, and come back only when somebody looks at them or edits them."""

from typing import TYPE_CHECKING

import numpy as np

from pondlife.automata.life.engine import LifeEngine
from pondlife.automata.life.tiled.field import Field
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe
from pondlife.core.space import BOUNDED, TORUS, Space
from pondlife.core.streams import soup_words
from pondlife.kernels.gpu import trust_gpu
from pondlife.rules import Rule, parse_rule
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.errors import PondlifeError

if TYPE_CHECKING:
    from pondlife.automata.life.gpu.grid import GpuGrid

_COMPARED = (
    ("B4,9,14/S4,5,13,17,20", Space((131, 7, 5), (TORUS, TORUS, TORUS))),
    ("B1,3/S0,2,4F", Space((70, 4, 5), (BOUNDED, TORUS, BOUNDED))),
)


class GpuLifeEngine(LifeEngine):
    _field: Field
    _grid: "GpuGrid | None" = None  # while there is one, the field may be behind it

    def __init__(self, recipe: Recipe) -> None:
        _check_space(recipe.space)
        trust_gpu(worlds_agree)
        super().__init__(recipe)

    @property
    def field(self) -> Field:
        if self._grid and self._grid.steps != self._field.steps:
            field = self._empty_field(self.settings, self.space, self._grid.steps)
            self._grid.copy_into(field)
            self._field = field
        return self._field

    @field.setter
    def field(self, field: Field) -> None:
        self._field, self._grid = field, None

    @property
    def steps(self) -> int:
        return (self._grid or self._field).steps

    @property
    def population(self) -> int:
        return (self._grid or self._field).population

    def advance(self, limit: int) -> None:
        if self._grid is None:
            self._grid = _upload(self._field, self._rule_at(0, self.settings, self.space))
        self._grid.advance(limit)

    def paint(self, points: Ints, states: Bytes) -> None:
        self._leave_gpu()
        super().paint(points, states)

    def configure(self, settings: Settings, space: Space) -> None:
        _check_space(space)
        self._leave_gpu()
        super().configure(settings, space)

    def _leave_gpu(self) -> None:
        self._field, self._grid = self.field, None


def _check_space(space: Space) -> None:
    if not space.finite:
        raise PondlifeError(
            "The cuda device cannot run a world that is, or began, unbounded. "
            "Open it with the topology torus or bounded and a size, or use the cpu device."
        )


def _upload(field: Field, rule: Rule) -> "GpuGrid":
    from pondlife.automata.life.gpu.grid import GpuGrid  # which needs the extra

    return GpuGrid(field, rule)


def worlds_agree() -> bool:
    """Whether the GPU and the CPU take small soups to the same cells."""
    for text, space in _COMPARED:
        rule, ours, theirs = parse_rule(text, 3), Field(space), Field(space)
        ours.set_rules(rule, rule)
        ours.put_rows(soup_words(space.size, 0.4, 1), space.frame)
        grid = _upload(ours, rule)
        for stepper in (ours, grid):
            while stepper.steps < 3:
                stepper.advance(3 - stepper.steps)
        grid.copy_into(theirs)
        if grid.population != ours.population or not np.array_equal(theirs.points(), ours.points()):
            return False
    return True
