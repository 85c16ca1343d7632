"""Life and 3D Life as an Engine, over any backend."""

import copy
from dataclasses import replace
from typing import Self

import numpy as np

from pondlife.automata.life.backend import Backend, block_box
from pondlife.automata.life.background import shown_rule
from pondlife.automata.life.forecast import forecast
from pondlife.automata.life.gpu.backend import GpuBackend
from pondlife.automata.life.tiled.field import Field
from pondlife.core.engine import Engine, Snapshot, stored_array
from pondlife.core.explanation import Forecast
from pondlife.core.parameters import Settings
from pondlife.core.patterns import GridPattern, Pattern, PointPattern, bounding_box
from pondlife.core.recipe import Recipe
from pondlife.core.space import Box, Point, Space
from pondlife.core.streams import soup_words
from pondlife.kernels.gpu import CPU, CUDA
from pondlife.rules import Rule, parse_rule
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.errors import PondlifeError

_BACKENDS: dict[str, type[Backend]] = {CPU: Field, CUDA: GpuBackend}
_BYTES_PER_POINT = 25


class LifeEngine(Engine):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        opening, box = recipe.opening, recipe.soup_box
        self._first_generation, self._backend_type = opening.generation, _BACKENDS[recipe.device]
        self.backend = self._empty(self.settings, self.space, 0)
        if opening.pattern is not None:
            self.backend.put_pattern(opening.pattern)
        elif opening.density:
            self.backend.reserve(box)
            self.backend.put_rows(soup_words(box.size, opening.density, opening.soup_seed), box)

    def _rule_at(self, steps: int, settings: Settings, space: Space) -> Rule:
        return shown_rule(parse_rule(settings["rule"], space.dimensions), space, self._first_generation + steps)

    def _set_rules(self, backend: Backend, settings: Settings) -> None:
        backend.set_rules(self._rule_at(0, settings, backend.space), self._rule_at(1, settings, backend.space))

    def _empty(self, settings: Settings, space: Space, steps: int) -> Backend:
        backend = self._backend_type(space, steps)
        self._set_rules(backend, settings)
        return backend

    @property
    def field(self) -> Field:
        """The cells in tiles, for kernels that read those. Under another backend this is a copy."""
        if isinstance(self.backend, Field):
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
        if space == self.space:
            self._set_rules(self.backend, settings)
        else:
            backend = self._empty(settings, space, self.steps)
            backend.put_blocks(*self.backend.blocks())
            self.backend = backend
        super().configure(settings, space)

    def forecast(self, position: Point) -> Forecast:
        written = parse_rule(self.settings["rule"], self.space.dimensions)
        rule = self._rule_at(self.steps, self.settings, self.space)
        cell = (1,) * len(position)
        return forecast(rule, written, self.space, position, lambda site: bool(self.states(Box.at(site, cell)).item()))

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.backend = self.backend.copy()
        return twin

    def snapshot(self) -> Snapshot:
        places, words = self.backend.blocks()
        return {"places": places, "words": words}

    def restore(self, snapshot: Snapshot, steps: int) -> None:
        places = stored_array(snapshot, "places", np.int64, (None, self.space.dimensions))
        words = stored_array(snapshot, "words", np.uint64, (len(places), 64))
        backend = self._empty(self.settings, self.space, steps)
        span = bounding_box(places)
        placed = span is None or span.overlap(block_box(self.space.reach)) == span
        if placed:
            backend.put_blocks(places, words)
        if not placed or not np.array_equal(backend.blocks()[0], places):
            raise PondlifeError("The stored state is inconsistent: blocks of cells are misplaced, empty or repeated.")
        if (bounds := backend.bounds) and self.space.reach.overlap(bounds) != bounds:
            raise PondlifeError("The stored state is inconsistent: there are cells outside the world.")
        self.backend = backend

    def as_in_empty_space(self) -> tuple[Settings, Pattern]:
        """Under B0 a finite world may hold the true cells, while endless space shows its background as dead."""
        rule, cells = parse_rule(self.settings["rule"], self.space.dimensions), self.pattern()
        if self.space.finite and not rule.swapped and rule.swaps_at(self._first_generation + self.steps):
            cells = GridPattern(self.states(self.space.frame) ^ np.uint8(1), self.space.frame.start)
        return {**self.settings, "rule": str(replace(rule, swapped=False))}, cells

    def points(self) -> Ints:
        return self.backend.points()

    def pattern(self) -> Pattern:
        bounds = self.bounds
        if bounds and bounds.volume < _BYTES_PER_POINT * self.population:
            return GridPattern(self.states(bounds), bounds.start)
        return PointPattern.alive(self.points())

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
        return [self.population]
