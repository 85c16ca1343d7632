"""Cells as a value, outside any world."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pondlife import formats
from pondlife.api.world import World, warn
from pondlife.automata import find_automaton
from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.cells.details import DetailLayout, Details
from pondlife.core.cells.forms import CellList, Cells
from pondlife.core.cells.shapes import Placed, Shape
from pondlife.core.cells.symmetry import Matrix, mirror, quarter_turns, turn_point
from pondlife.core.keywords import read_settings
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe, make_recipe
from pondlife.core.runs.run import MOST_STEPS, Run
from pondlife.core.runs.windows import offering
from pondlife.core.space import COORDINATE_LIMIT, MOST_HASHED_STEPS, UNBOUNDED, Box, Point, Space, times
from pondlife.formats.media.figures import Pictured, Pose
from pondlife.system.arrays import Array, Bytes, Ints
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import whole_number
from pondlife.system.words import counted

_AXES = {"x": 0, "y": 1, "z": 2}
_FURTHEST = 2 * COORDINATE_LIMIT
_NOTEBOOK_SIDE = 240


class Laws(NamedTuple):
    """What a pattern runs under."""

    automaton: Automaton
    settings: Settings
    phase: int = 0  # its generation, where the rule acts differently on odd and even ones


class Pattern(Cells, Pictured):
    """Cells at fixed places, with the rule that they came with. Make one with `pondlife.pattern`.

    It never changes: each operation gives a new one. Two are equal if they have the same states at the same places.
    """

    __slots__ = ("_corner", "_laws", "_shape")

    def __init__(self, laws: Laws, shape: Shape, corner: Point) -> None:
        if not len(shape):
            corner = shape.size
        elif min(corner) < -_FURTHEST or max(corner) + max(shape.size) > _FURTHEST:
            raise PondlifeError(f"A pattern lies at most {_FURTHEST:,} cells from the origin.")
        self._laws, self._shape, self._corner = laws, shape, corner

    @classmethod
    def of(cls, run: Run) -> "Pattern":
        laws = Laws(run.automaton, run.engine.settings, run.generation % run.engine.rule_cycle)
        with offering():
            return cls(laws, *Shape.of(run.engine.capture()))

    def _with(self, placed: Placed) -> "Pattern":
        """Other cells under the same laws, whose corner is given from this one's."""
        return Pattern(self._laws, placed[0], tuple(map(operator.add, self._corner, placed[1])))

    # What it is

    @property
    def automaton(self) -> Automaton:
        return self._laws.automaton

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self._laws.settings)

    @property
    def dimensions(self) -> int:
        return len(self._corner)

    @property
    def population(self) -> int:
        """The number of visible, non-empty cells."""
        return len(self._shape)

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells; None if there are none."""
        return Box.at(self._corner, self._shape.size) if self else None

    @property
    def highest_state(self) -> int:
        return self._shape.highest_state

    @property
    def details(self) -> Details | None:  # type: ignore[override]
        return self._shape.details

    def listed(self) -> CellList:
        return self._shape.at(self._corner)

    def suited_to(self, automaton: Automaton) -> Cells:
        return self.carried(self.automaton, automaton) if automaton == self.automaton else self

    def readable_by(self, layout: DetailLayout | None) -> Cells:
        return self.listed().readable_by(layout)

    def cells(self) -> Ints:
        """The cells' coordinates, one row of x, y[, z] each, in row-major order."""
        return self.listed().points

    def to_grid(self, box: Box) -> Bytes:
        return self._shape.to_grid(self._corner, box)

    def to_numpy(self) -> Bytes:
        """The states in `bounds` as a new uint8 array, [y, x] or [z, y, x], 0 where empty."""
        return self.to_grid(Box.at(self._corner, self._shape.size))

    def text(self, format: str = "rle") -> str:
        """It as "rle", "plaintext" or "macrocell", which `pondlife.pattern` and Golly read. 3D "rle" is RLE3."""
        if self.details:
            warn([f"Text drops {self.automaton.hidden_state}. The share code of a world keeps them."])
        drawing = formats.Drawing.under(self.automaton, self._laws.settings, self.listed())
        return formats.to_text(replace(drawing, generation=self._laws.phase), format)

    def _pose(self) -> Pose:
        return Pose(World(self.recipe({})), close_up=True, corner=self._corner)

    def _period(self) -> int:
        return World(self.recipe({}))._period()

    def _repr_png_(self) -> bytes | None:
        """The picture that a notebook shows."""
        return self.picture(side=_NOTEBOOK_SIDE)._repr_png_()

    def __repr__(self) -> str:
        where = f" in {times(self._shape.size)} at {self._corner}" if self else ""
        return f"<Pattern of {self.automaton.title}, {counted(self.population, 'cell')}{where}>"

    def recipe(self, keywords: Keywords) -> Recipe:
        """A world of it alone, unbounded or else with room to spare, unless `create`'s keywords say otherwise."""
        given = dict(keywords)
        automaton = find_automaton(given.pop("automaton")) if "automaton" in given else self.automaton
        settings = {name: value for name, value in self._laws.settings.items() if name in automaton.defaults}
        roomy = {"size": automaton.room_for(self._shape.size)} if self.dimensions == automaton.dimensions else {}
        chosen = {**settings, "cells": self, **automaton.expand(given)}
        endless = {"topology": UNBOUNDED} if "size" not in chosen and _runs_endless(automaton, chosen) else {}
        recipe = make_recipe(automaton, {**roomy, **endless, **chosen})
        return replace(recipe, opening=replace(recipe.opening, generation=self._laws.phase))

    # Moving and turning

    def moved(self, *offset: Any) -> "Pattern":
        """Shifted by x, y[, z], which may also be given as one sequence, such as a `displacement`."""
        try:
            steps = tuple(map(operator.index, offset[0] if len(offset) == 1 else offset))
        except TypeError:
            steps = ()
        if len(steps) != self.dimensions:
            names = ", ".join(list(_AXES)[: self.dimensions])
            raise PondlifeError(f"moved takes the whole numbers {names}, not {quote(offset)}.")
        return self._with((self._shape, steps))

    def turned(self, quarters: int = 1, axis: str = "z") -> "Pattern":
        """Turned about the origin. A quarter turn about z takes x to y, which is clockwise in a picture."""
        if (index := self._axis(axis, 3)) != 2 and self.dimensions == 2:
            raise PondlifeError(f"A 2D pattern turns about z alone. To turn it over, use flipped({axis!r}).")
        count = whole_number("quarters", quarters, -_FURTHEST, _FURTHEST) % 4
        return self._transformed(quarter_turns(self.dimensions, index, count))

    def flipped(self, axis: str = "x") -> "Pattern":
        """Mirrored in the origin, so that each cell's x, or y or z, changes sign."""
        return self._transformed(mirror(self.dimensions, self._axis(axis, self.dimensions)))

    def orientations(self) -> list["Pattern"]:
        """Its distinct images under the symmetries of its rule, itself first, each with its corner where this has."""
        shapes = (self._shape.turned(matrix)[0] for matrix in self.automaton.symmetries(self._laws.settings))
        return [Pattern(self._laws, shape, self._corner) for shape in dict.fromkeys(shapes)]

    def _transformed(self, matrix: Matrix) -> "Pattern":
        shape, corner = self._shape.turned(matrix)
        return Pattern(self._laws, shape, tuple(map(operator.add, turn_point(self._corner, matrix), corner)))

    @staticmethod
    def _axis(name: str, count: int) -> int:
        if (index := _AXES.get(str(name).lower(), count)) >= count:
            raise PondlifeError(f"The axis is one of {', '.join(list(_AXES)[:count])}, not {quote(name)}.")
        return index

    def after(self, steps: int) -> "Pattern":
        """What it is that many generations later, alone in empty space, under its rule."""
        from pondlife.core.objects.tracer import tracer_for

        automaton, settings, phase = self._laws
        tracer, steps = tracer_for(automaton, settings), whole_number("steps", steps, 0, MOST_HASHED_STEPS)
        if steps > MOST_STEPS:
            return Pattern.of(Run(self.recipe({"topology": UNBOUNDED})).step(steps))
        laws = Laws(automaton, settings, (phase + steps) % tracer.cycle)
        shape, corner = Shape.of(tracer.after(self._shape.at((0,) * self.dimensions), steps, phase, may_leap=True))
        return Pattern(laws, shape, tuple(map(operator.add, self._corner, corner)))

    # Combining and comparing

    def _offset_to(self, other: "Pattern") -> Point:
        if other.automaton.name != self.automaton.name:
            raise PondlifeError(
                f"A pattern of {other.automaton.name} cannot be combined with one of {self.automaton.name}. "
                f"Convert it first, with pondlife.pattern(it, automaton={self.automaton.name!r})."
            )
        return tuple(map(operator.sub, other._corner, self._corner))

    def _shared_with(self, other: "Pattern") -> Array:
        return self._shape.shared_with(other._shape, self._offset_to(other))

    def __or__(self, other: "Pattern") -> "Pattern":
        """The cells of both, under the first's rule. Where both have a cell, the second's is kept."""
        if not isinstance(other, Pattern):
            return NotImplemented
        if (suited := other.suited_to(self.automaton)) is not other:
            other = Pattern(self._laws, *Shape.of(suited))
        offset = self._offset_to(other)
        if self and other:
            return self._with(self._shape.under(other._shape, offset))
        return self._with((other._shape, offset)) if other else self

    def __and__(self, other: "Pattern") -> "Pattern":
        """The cells that are the same in both."""
        return self._with(self._shape.only(self._shared_with(other))) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: "Pattern") -> "Pattern":
        """Its cells, but for those that are the same in the other."""
        return self._with(self._shape.only(~self._shared_with(other))) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: "Pattern") -> "Pattern":
        return (self - other) | (other - self) if isinstance(other, Pattern) else NotImplemented

    def inside(self, start: Point, stop: Point) -> "Pattern":
        """The cells from `start` up to but not including `stop`. `inside(*box)` takes any pattern's `bounds`."""
        if np.shape(start) != (self.dimensions,) or np.shape(stop) != (self.dimensions,):
            raise PondlifeError(f"inside takes two corners, each of {self.dimensions} coordinates.")
        return self._with(self._shape.only(self._shape.within(self._corner, Box(start, stop))))

    def find(self, part: "Pattern", *, isolated: bool = True) -> list[Point]:
        """Each offset by which `part.moved` gives a copy in this one. If `isolated`, no other cell may touch it."""
        if not isinstance(part, Pattern):
            raise PondlifeError(f"find takes a pattern, not {quote(part)}. Make one with pondlife.pattern.")
        offsets = self._shape.copies_of(part._shape, isolated) - self._offset_to(part)
        return list(zip(*offsets.T.tolist(), strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pattern) and self._corner == other._corner and self._shape == other._shape

    def __hash__(self) -> int:
        return hash((self._corner, self._shape))

    def __len__(self) -> int:
        return len(self._shape.keys)

    def __iter__(self) -> Iterator[Point]:
        return zip(*self.cells().T.tolist(), strict=True)

    def __reduce__(self) -> tuple[Any, ...]:
        cells, (automaton, settings, phase) = self.listed(), self._laws
        held = self.details and (self.details.counts, self.details.records)
        return _unpickled, (automaton.name, dict(settings), phase, cells.points, cells.states, held)


def _runs_endless(automaton: Automaton, keywords: Keywords) -> bool:
    """A rule under which empty space changes may refuse unbounded space."""
    settings = read_settings(automaton, automaton.defaults, keywords)
    try:
        automaton.review(settings, Space(automaton.default_size, (UNBOUNDED,) * automaton.dimensions))
    except PondlifeError:
        return False
    return UNBOUNDED in automaton.topologies


def _unpickled(name: str, settings: Settings, phase: int, points: Ints, states: Bytes, held: Any) -> Pattern:
    automaton = find_automaton(name)
    details = Details(automaton.details, *held) if held and automaton.details else None
    return Pattern(Laws(automaton.under(settings), settings, phase), *Shape.of(CellList(points, states, details)))
