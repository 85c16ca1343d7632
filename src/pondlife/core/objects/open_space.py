"""Endless empty space for any automaton. One that has only finite worlds gets walls that its cells never reach."""

from operator import neg, sub
from typing import Protocol

from pondlife.core.automaton import AUTO, TILED, Automaton
from pondlife.core.cells.forms import Cells
from pondlife.core.engine import open_engine
from pondlife.core.parameters import Settings
from pondlife.core.recipe import DRAWN, Opening, Recipe
from pondlife.core.space import BOUNDED, UNBOUNDED, Box, Point, Space, times
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError

_FIRST_MARGIN = 16


def open_space(dimensions: int) -> Space:
    return Space((1,) * dimensions, (UNBOUNDED,) * dimensions)


def stepwise_method(automaton: Automaton) -> str:
    """For runs that are short or looked at often, in which a trial of hashing could only lose time."""
    return TILED if TILED in automaton.methods else AUTO


class Running(Protocol):
    """What is needed to watch cells for long. See `LoneRun`."""

    @property
    def cells(self) -> Cells: ...

    @property
    def draws(self) -> int: ...

    def populations(self, steps: int, largest: int) -> list[int]: ...


class LoneRun:
    """Cells that run by themselves, in `space` if one is given. `phase` is their generation in the rule's cycle.

    Every generation is computed, unless they `may_leap`.
    """

    def __init__(
        self,
        automaton: Automaton,
        settings: Settings,
        cells: Cells,
        phase: int = 0,
        space: Space | None = None,
        may_leap: bool = False,
    ) -> None:
        self._automaton, self._settings, self._margin = automaton, settings, _FIRST_MARGIN
        self._space = space or (open_space(cells.dimensions) if UNBOUNDED in automaton.topologies else None)
        self._reach = automaton.reach(settings)
        self._method = AUTO if may_leap else stepwise_method(automaton)
        self._known_bounds: Box | None = None
        self._open(cells, phase, 0)

    @property
    def cells(self) -> Cells:
        return self.engine.capture().moved(self._origin)

    @property
    def points(self) -> Ints:
        """The visible cells' coordinates, which cost less than `cells`."""
        return self.engine.points() + self._origin

    @property
    def size(self) -> Point | None:
        """Of the box around the cells."""
        return self._bounds and self._bounds.size

    @property
    def phase(self) -> int:
        return (self._first_phase + self.engine.steps) % self.engine.rule_cycle

    @property
    def draws(self) -> int:
        """How often its steps have drawn on the seed."""
        return self._draws_before + self.engine.draws

    def step(self, steps: int) -> None:
        while steps:
            before = self.engine.steps
            if self._space:
                self._advance(steps)
            elif (room := self._room()) is None:
                return
            elif 2 * room < self._margin:
                self._open(self.cells, self.phase, self.draws)
                continue
            elif self._reach:
                self._advance(min(steps, room // self._reach))
            else:
                self._advance(1)
                if self._room() == 0:  # the wall may have had a say
                    self._go_back_to(before)
                    continue
            steps -= self.engine.steps - before

    def populations(self, steps: int, largest: int) -> list[int]:
        """Take `steps` steps, or fewer if the cells die out or pass `largest`. How many there are after each."""
        counts = [self.engine.population]
        while len(counts) <= steps and 0 < counts[-1] <= largest:
            self.step(1)
            counts.append(self.engine.population)
        return counts[1:]

    def _advance(self, limit: int) -> None:
        self.engine.advance(limit)
        self._known_bounds = None

    @property
    def _bounds(self) -> Box | None:
        self._known_bounds = self._known_bounds or self.engine.bounds
        return self._known_bounds

    def _room(self) -> int | None:
        """The empty sites between the cells and the nearest wall; None if there are no cells."""
        bounds = self._bounds
        return bounds and min(*bounds.start, *map(sub, self.engine.space.size, bounds.stop))

    def _go_back_to(self, steps: int) -> None:
        self.engine = open_engine(self._recipe)
        while self.engine.steps < steps:
            self._advance(steps - self.engine.steps)
        self._margin *= 2
        self._open(self.cells, self.phase, self.draws)

    def _open(self, cells: Cells, phase: int, draws: int) -> None:
        space, bounds, self._origin = self._space, cells.bounds, (0,) * cells.dimensions
        if space is None:
            size = bounds.size if bounds else self._origin
            self._margin = max(self._margin, 8 * (self._reach or 0), max(size) // 8)
            space = Space(tuple(side + 2 * self._margin for side in size), (BOUNDED,) * len(size))
            if max(space.size) > self._automaton.largest_side:
                raise PondlifeError(f"Cells that span {times(size)} are more than {self._automaton.name} can run.")
            self._origin = tuple(at - self._margin for at in bounds.start) if bounds else self._origin
            cells = cells.moved(tuple(map(neg, self._origin)))
        opening = Opening(DRAWN, pattern=cells, generation=phase)
        self._recipe = Recipe(self._automaton, space, self._settings, opening, method=self._method)
        self._known_bounds = None
        self.engine, self._first_phase = open_engine(self._recipe), phase
        self._draws_before = draws - self.engine.draws
