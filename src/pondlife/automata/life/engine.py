"""Life and 3D Life as an Engine."""

import copy
from typing import Self

import numpy as np

from pondlife.automata.life.background import shown_rule
from pondlife.automata.life.forecast import forecast
from pondlife.automata.life.tiled.field import Field
from pondlife.core.engine import Engine, Snapshot, stored_array
from pondlife.core.explanation import Forecast
from pondlife.core.parameters import Settings
from pondlife.core.patterns import GridPattern, Pattern, PointPattern, bounding_box
from pondlife.core.recipe import Recipe
from pondlife.core.space import Box, Point, Space, times
from pondlife.core.streams import soup_words
from pondlife.rules import Rule, parse_rule
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.errors import PondlifeError

_BYTES_PER_POINT = 25


class LifeEngine(Engine):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        opening, box = recipe.opening, recipe.soup_box
        self._first_generation = opening.generation
        self.field = self._empty_field(self.settings, self.space, 0)
        if opening.pattern is not None:
            self.field.put_pattern(opening.pattern)
        elif opening.density:
            self.field.reserve(box)
            self.field.put_rows(soup_words(box.size, opening.density, opening.soup_seed), box)

    def _rule_at(self, steps: int, settings: Settings, space: Space) -> Rule:
        return shown_rule(parse_rule(settings["rule"], space.dimensions), space, self._first_generation + steps)

    def _empty_field(self, settings: Settings, space: Space, steps: int) -> Field:
        field = Field(space, steps)
        field.set_rules(self._rule_at(0, settings, space), self._rule_at(1, settings, space))
        return field

    @property
    def steps(self) -> int:
        return self.field.steps

    @property
    def rule_cycle(self) -> int:
        return len({self._rule_at(steps, self.settings, self.space) for steps in (0, 1)})

    def advance(self, limit: int) -> None:
        self.field.advance(limit)

    def paint(self, points: Ints, states: Bytes) -> None:
        self.field.put_points(points, states)

    def clear(self) -> None:
        self.field = self._empty_field(self.settings, self.space, self.steps)

    def configure(self, settings: Settings, space: Space) -> None:
        if space == self.space:
            self.field.set_rules(self._rule_at(0, settings, space), self._rule_at(1, settings, space))
        else:
            if (bounds := self.bounds) and not space.holds(bounds):
                raise PondlifeError(
                    f"The cells ({times(bounds.size)}, from {bounds.start}) do not all lie in a {space} world. "
                    "Make them the opening, then choose a size that holds them."
                )
            field = self._empty_field(settings, space, self.steps)
            field.put_blocks(*self.field.blocks())
            self.field = field
        super().configure(settings, space)

    def forecast(self, position: Point) -> Forecast:
        written = parse_rule(self.settings["rule"], self.space.dimensions)
        rule = self._rule_at(self.steps, self.settings, self.space)
        cell = (1,) * len(position)
        return forecast(rule, written, self.space, position, lambda site: bool(self.states(Box.at(site, cell)).item()))

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.field = self.field.copy()
        return twin

    def snapshot(self) -> Snapshot:
        places, words = self.field.blocks()
        return {"places": places, "words": words}

    def restore(self, snapshot: Snapshot, steps: int) -> None:
        places = stored_array(snapshot, "places", np.int64, (None, self.space.dimensions))
        words = stored_array(snapshot, "words", np.uint64, (len(places), 64))
        field = self._empty_field(self.settings, self.space, steps)
        span = bounding_box(places)
        placed = span is None or span.overlap(field.block_extent) == span
        if placed:
            field.put_blocks(places, words)
        if not placed or not np.array_equal(field.blocks()[0], places):
            raise PondlifeError("The stored state is inconsistent: blocks of cells are misplaced, empty or repeated.")
        if (bounds := field.bounds) and self.space.reach.overlap(bounds) != bounds:
            raise PondlifeError("The stored state is inconsistent: there are cells outside the world.")
        self.field = field

    def points(self) -> Ints:
        return self.field.points()

    def pattern(self) -> Pattern:
        bounds = self.bounds
        if bounds and bounds.volume < _BYTES_PER_POINT * self.population:
            return GridPattern(self.states(bounds), bounds.start)
        return PointPattern.alive(self.points())

    def states(self, box: Box) -> Bytes:
        return self.field.grid(box)

    def view(self, box: Box, shrink: int = 1) -> Bytes:
        return self.field.grid(box, shrink)

    @property
    def population(self) -> int:
        return self.field.population

    @property
    def bounds(self) -> Box | None:
        return self.field.bounds

    def kind_counts(self) -> list[int]:
        return [self.population]
