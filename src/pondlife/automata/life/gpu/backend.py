"""Life on the GPU. Cells stay there between steps, and come back only when somebody looks at them or edits them."""

from typing import TYPE_CHECKING, Self

import numpy as np

from pondlife.automata.life.tiled.field import Field
from pondlife.core.cells.forms import CellList, Cells
from pondlife.core.space import BOUNDED, TORUS, Box, Space
from pondlife.core.streams import soup_words
from pondlife.kernels.gpu import trust_gpu
from pondlife.rules import AnyRule, Rule, parse_rule
from pondlife.system.arrays import Bytes, Ints, Words
from pondlife.system.errors import PondlifeError

if TYPE_CHECKING:
    from pondlife.automata.life.gpu.grid import GpuGrid

_COMPARED = (
    ("B4,9,14/S4,5,13,17,20", Space((131, 7, 5), (TORUS, TORUS, TORUS))),
    ("B1,3/S0,2,4F", Space((70, 4, 5), (BOUNDED, TORUS, BOUNDED))),
)


class GpuBackend:
    """A grid on the device for stepping and counting, and a field on the host for all else."""

    def __init__(self, space: Space, steps: int = 0) -> None:
        if not space.finite:
            raise PondlifeError(
                "The cuda device cannot run a world that is, or began, unbounded. "
                "Open it with the topology torus or bounded and a size, or use the cpu device."
            )
        trust_gpu(worlds_agree)
        self.space = space
        self._field = Field(space, steps)
        self._grid: GpuGrid | None = None  # while there is one, the field may be behind it

    def _fetched(self) -> Field:
        """The field, brought up to date to be read."""
        if self._grid and self._grid.steps != self._field.steps:
            field = Field(self.space, self._grid.steps)
            field.set_rules(*self._rules)
            self._grid.copy_into(field)
            self._field = field
        return self._field

    def _edited(self) -> Field:
        """The field, to be changed. The next step uploads it again."""
        self._field, self._grid = self._fetched(), None
        return self._field

    def set_rules(self, even: AnyRule, odd: AnyRule) -> None:
        assert isinstance(even, Rule)
        assert isinstance(odd, Rule)
        self._edited().set_rules(even, odd)
        self._rules = even, odd

    @property
    def steps(self) -> int:
        return (self._grid or self._field).steps

    def advance(self, limit: int) -> None:
        if self._grid is None:
            self._grid = _upload(self._field, *self._rules)
        self._grid.advance(limit)

    def copy(self) -> Self:
        twin = type(self)(self.space)
        twin._field, twin._rules = self._fetched().copy(), self._rules
        return twin

    def reserve(self, box: Box) -> None:
        self._edited().reserve(box)

    def put_rows(self, rows: Words, box: Box) -> None:
        self._edited().put_rows(rows, box)

    def put_pattern(self, pattern: Cells) -> None:
        self._edited().put_pattern(pattern)

    def put_points(self, points: Ints, states: Bytes) -> None:
        self._edited().put_points(points, states)

    def put_blocks(self, places: Ints, words: Words) -> None:
        self._edited().put_blocks(places, words)

    def blocks(self) -> tuple[Ints, Words]:
        return self._fetched().blocks()

    def points(self) -> Ints:
        return self._fetched().points()

    def listed(self) -> CellList:
        return self._fetched().listed()

    def state_counts(self) -> list[int]:
        return [self.population]

    def grid(self, box: Box, shrink: int = 1) -> Bytes:
        return self._fetched().grid(box, shrink)

    @property
    def population(self) -> int:
        return (self._grid or self._field).population

    @property
    def bounds(self) -> Box | None:
        return self._fetched().bounds


def _upload(field: Field, even: Rule, odd: Rule) -> "GpuGrid":
    from pondlife.automata.life.gpu.grid import GpuGrid  # which needs the extra

    return GpuGrid(field, even, odd)


def worlds_agree() -> bool:
    """Whether the GPU and the CPU take small soups to the same cells."""
    for text, space in _COMPARED:
        rule, ours, theirs = parse_rule(text, 3), Field(space), Field(space)
        ours.set_rules(rule, rule)
        ours.put_rows(soup_words(space.size, 0.4, 1), space.frame)
        grid = _upload(ours, rule, rule)
        for stepper in (ours, grid):
            while stepper.steps < 3:
                stepper.advance(3 - stepper.steps)
        grid.copy_into(theirs)
        if grid.population != ours.population or not np.array_equal(theirs.points(), ours.points()):
            return False
    return True
