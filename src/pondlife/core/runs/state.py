"""What can be asked of a run without changing it."""

import hashlib
import json
from itertools import product
from typing import Any

import numpy as np

from pondlife.core.automaton import Automaton
from pondlife.core.engine import Engine
from pondlife.core.explanation import Explanation, Phase
from pondlife.core.recipe import Recipe
from pondlife.core.runs.arguments import read_site
from pondlife.core.runs.windows import offering, points_in, read_box, states_in
from pondlife.core.space import UNBOUNDED, Box, Point, Space
from pondlife.system.arrays import Array, Bytes, Ints


class RunState:
    """An engine and the recipe that it opened from. `Run` adds the ways to change them."""

    __slots__ = ("__weakref__", "engine", "recipe")  # so that `world.rule = ...` fails instead of idling

    engine: Engine
    recipe: Recipe

    # What it is

    @property
    def automaton(self) -> Automaton:
        """Its declaration, with the states, legend and brushes of the present settings."""
        return self.engine.automaton

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.engine.settings)

    @property
    def space(self) -> Space:
        return self.engine.space

    @property
    def size(self) -> Point:
        return self.space.size

    @property
    def topology(self) -> str | tuple[str, ...]:
        return self.space.topology

    @property
    def device(self) -> str:
        return self.recipe.device

    @property
    def method(self) -> str:
        """How it is stepped: "tiled", "hashed", or "auto" for whichever proves quicker."""
        return self.recipe.method

    @property
    def generation(self) -> int:
        return self.recipe.opening.generation + self.engine.steps

    @property
    def steps_left(self) -> int:
        """How many more steps it can count: up to 10¹⁰⁰ in all where hashing can step it, and otherwise 2⁶⁰."""
        return self.engine.most_steps - self.engine.steps

    @property
    def remarks(self) -> list[str]:
        """Conventions that apply to the present settings and that a user should be told about."""
        return self.automaton.review(self.engine.settings, self.space)

    def composition(self) -> list[str]:
        """The present settings as plain sentences, in update order."""
        return self.automaton.composition(self.engine.settings, self.space)

    def __repr__(self) -> str:
        return f"<{self.automaton.title}, {self.space}, generation {self.generation:,}, population {self.population:,}>"

    # What it holds

    @property
    def population(self) -> int:
        """The number of visible, non-empty cells."""
        return self.engine.population

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the visible cells; None if there are none."""
        return self.engine.bounds

    @property
    def window(self) -> Box:
        """The box that `to_numpy` covers: all of a finite axis, the occupied part of an unbounded one."""
        frame = self.space.frame
        if self.space.finite:
            return frame
        occupied = self.bounds or Box(frame.start, frame.start)
        boxes = [occupied if edge == UNBOUNDED else frame for edge in self.space.edges]
        return Box(*(tuple(box[end][axis] for axis, box in enumerate(boxes)) for end in (0, 1)))

    def to_numpy(self, box: Any = None, *, shrink: int = 1) -> Bytes:
        """The states in `box`, or else in `window`, as a new uint8 array, [y, x] or [z, y, x], 0 where empty.

        A box is two corners, from the first up to but not including the second. With `shrink`, an element stands for
        a square or cube of that side, and has the legend index (in Life, the state) of one of its cells, if it has any.
        """
        if box is None and shrink == 1:
            with offering():
                return self.engine.states(self.window)
        return states_in(self.engine, self.window if box is None else read_box(self.space, box), shrink)

    def cells(self, box: Any = None) -> Ints:
        """The coordinates of the visible cells, or of those in `box`: a row of x, y[, z] each, in row-major order."""
        if box is not None:
            return points_in(self.engine, read_box(self.space, box))
        with offering():
            return self.engine.points()

    def entities(self) -> Array:
        """Every cell of a nesting automaton, hidden ones too, as a structured array in order of identity."""
        return self.engine.entities()

    def stats(self) -> dict[str, int]:
        """Generation, population, the automaton's own figures, counts of its kinds, and the last step's events."""
        counts = self.engine.kind_counts()
        kinds: dict[str, int] = {}
        for kind, count in zip(self.automaton.legend[1:], counts, strict=True):
            kinds[kind.name] = kinds.get(kind.name, 0) + count
        stats = {"generation": self.generation, "population": sum(counts), **self.engine.extra_stats()}
        events = zip(self.automaton.events, self.engine.event_counts(), strict=True)
        return stats | (kinds if len(kinds) > 1 else {}) | {event.name: count for event, count in events}

    def digest(self) -> str:
        """A hash of all state that affects the future, and of the generation. It is the same on every machine."""
        sides = [0 if edge == UNBOUNDED else side for side, edge in zip(self.size, self.space.edges, strict=True)]
        heading = [self.automaton.name, self.parameters, sides, self.space.edges, hex(self.generation)]
        digest = hashlib.sha256(json.dumps(heading, sort_keys=True).encode())
        for part in self.engine.digest_parts():
            digest.update(
                part.encode()
                if isinstance(part, str)
                else np.ascontiguousarray(part, part.dtype.newbyteorder("<")).data
            )
        return digest.hexdigest()

    def _explainable(self) -> Box:
        """Where a cell may be put, and around any that have gone further."""
        extent, bounds = self.space.extent, self.bounds
        if self.space.topology != UNBOUNDED or not bounds or self.space.holds(bounds):
            return extent
        start, stop = map(min, extent.start, bounds.start), map(max, extent.stop, bounds.stop)
        return Box(tuple(at - 1 for at in start), tuple(at + 1 for at in stop))

    def explain(self, *position: int, **axes: int) -> Explanation:
        """What the next step does at x, y[, z], and why. The world is left untouched."""
        site = read_site(self.automaton, self.space, self._explainable, position, axes)
        cell = (1,) * len(site)
        around = [self.space.neighbour(site, offset[::-1]) for offset in product((-1, 0, 1), repeat=len(site))]
        kinds = [-1 if at is None else self.engine.view(Box.at(at, cell)).item() for at in around]
        return Explanation(
            **vars(self.engine.forecast(site)),
            automaton=self.automaton.name,
            generation=self.generation,
            position=site,
            state=self.engine.states(Box.at(site, cell)).item(),
            kind=self.automaton.legend[kinds[len(kinds) // 2]].label,
            neighbourhood=np.reshape(kinds, (3,) * len(site)).tolist(),
        )

    def phases(self) -> list[Phase]:
        """The next step, phase by phase and wave by wave; empty where a step is a single update."""
        return self.engine.phases()
