"""Life and 3D Life as an Engine, over any backend."""

import copy
from dataclasses import replace
from typing import Self

import numpy as np

from pondlife.automata.life.backend import Backend, block_box
from pondlife.automata.life.backends import backend_for
from pondlife.automata.life.blocks import PLANE_WORDS, carried_blocks, planes_for
from pondlife.automata.life.forecast import forecast
from pondlife.automata.life.tiled.field import Field
from pondlife.core.cells.forms import CellGrid, Cells, bounding_box
from pondlife.core.engine import Engine, Snapshot, stored_array
from pondlife.core.explanation import Forecast
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe
from pondlife.core.space import Box, Point, Space
from pondlife.core.streams import soup_words
from pondlife.rules import AnyRule, read_rule
from pondlife.rules.rule import TwoStateRule
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.errors import PondlifeError

_BYTES_PER_POINT = 25


class LifeEngine(Engine):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        opening, box = recipe.opening, recipe.soup_box
        self._first_generation, self._device = opening.generation, recipe.device
        self.backend = self._empty(self.settings, self.space, 0)
        if opening.pattern is not None:
            self.backend.put_pattern(opening.pattern)
        elif opening.density:
            self.backend.reserve(box)
            self.backend.put_rows(soup_words(box.size, opening.density, opening.soup_seed), box)

    def _rule(self, settings: Settings) -> AnyRule:
        return read_rule(settings["rule"], self.space.dimensions)

    def _rule_at(self, steps: int, settings: Settings, space: Space) -> AnyRule:
        return self._rule(settings).shown(space, self._first_generation + steps)

    def _set_rules(self, backend: Backend, settings: Settings) -> None:
        backend.set_rules(self._rule_at(0, settings, backend.space), self._rule_at(1, settings, backend.space))

    def _empty(self, settings: Settings, space: Space, steps: int) -> Backend:
        backend = backend_for(self._rule(settings), space, self._device)(space, steps)
        self._set_rules(backend, settings)
        return backend

    @property
    def field(self) -> Field:
        """The cells of a birth/survival rule in tiles, for kernels that read those. It may be a copy."""
        if type(self.backend) is Field:
            return self.backend
        field = Field(self.space, self.steps)
        self._set_rules(field, self.settings)
        field.put_blocks(*self.backend.blocks())
        return field

    @property
    def steps(self) -> int:
        return self.backend.steps

    @property
    def rule_cycle(self) -> int:
        return len({self._rule_at(steps, self.settings, self.space) for steps in (0, 1)})

    def advance(self, limit: int) -> None:
        self.backend.advance(limit)

    def paint(self, points: Ints, states: Bytes) -> None:
        self.backend.put_points(points, states)

    def clear(self) -> None:
        self.backend = self._empty(self.settings, self.space, self.steps)

    def configure(self, settings: Settings, space: Space) -> None:
        old, new = self._rule(self.settings), self._rule(settings)
        if (space, new.family, new.palette) == (self.space, old.family, old.palette):
            self._set_rules(self.backend, settings)
        else:
            backend = self._empty(settings, space, self.steps)
            becomes = old.palette.carried_into(new.palette).tolist()
            backend.put_blocks(*carried_blocks(*self.backend.blocks(), becomes, new.states))
            self.backend = backend
        super().configure(settings, space)

    def forecast(self, position: Point) -> Forecast:
        shown = self._rule_at(self.steps, self.settings, self.space)
        return forecast(shown, self._rule(self.settings), self.space, position, self.states)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.backend = self.backend.copy()
        return twin

    def snapshot(self) -> Snapshot:
        places, words = self.backend.blocks()
        return {"places": places, "words": words}

    def restore(self, snapshot: Snapshot, steps: int) -> None:
        places = stored_array(snapshot, "places", np.int64, (None, self.space.dimensions))
        words = stored_array(
            snapshot, "words", np.uint64, (len(places), PLANE_WORDS * planes_for(self.automaton.states))
        )
        backend = self._empty(self.settings, self.space, steps)
        span = bounding_box(places)
        placed = span is None or span.overlap(block_box(self.space.reach)) == span
        if placed:
            backend.put_blocks(places, words)
        if not placed or not all(map(np.array_equal, backend.blocks(), (places, words))):
            raise PondlifeError("The stored state is inconsistent: blocks of cells are misplaced, empty or repeated.")
        if (bounds := backend.bounds) and self.space.reach.overlap(bounds) != bounds:
            raise PondlifeError("The stored state is inconsistent: there are cells outside the world.")
        self.backend = backend

    def as_in_empty_space(self) -> tuple[Settings, Cells]:
        """Under B0 a finite world may hold the true cells, while endless space shows its background as dead."""
        cells = self.pattern()
        rule = self._rule(self.settings).underlying(cells.highest_state)
        settings = {**self.settings, "rule": str(rule)}
        cells = cells.carried(self.automaton, self.automaton.under(settings))
        if not isinstance(rule, TwoStateRule):
            return settings, cells
        if self.space.finite and not rule.swapped and rule.swaps_at(self._first_generation + self.steps):
            cells = CellGrid(cells.to_grid(self.space.frame) ^ np.uint8(1), self.space.frame.start)
        return {**self.settings, "rule": str(replace(rule, swapped=False))}, cells

    def points(self) -> Ints:
        return self.backend.points()

    def pattern(self) -> Cells:
        bounds = self.bounds
        if bounds and bounds.volume < _BYTES_PER_POINT * self.population:
            return CellGrid(self.states(bounds), bounds.start)
        return self.backend.listed()

    def states(self, box: Box) -> Bytes:
        return self.backend.grid(box)

    def view(self, box: Box, shrink: int = 1) -> Bytes:
        return self.backend.grid(box, shrink)

    @property
    def population(self) -> int:
        return self.backend.population

    @property
    def bounds(self) -> Box | None:
        return self.backend.bounds

    def kind_counts(self) -> list[int]:
        return self.backend.state_counts()
