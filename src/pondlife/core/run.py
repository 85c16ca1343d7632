"""One run of one automaton: an engine, the recipe that it opened from, and the log of edits since."""

import hashlib
import json
import pkgutil
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import Any, Self

import numpy as np

from pondlife.core.automaton import EVERY_RULE, Automaton
from pondlife.core.edits import Change, Clear, Edit, Paint, Record
from pondlife.core.engine import Engine
from pondlife.core.explanation import Explanation, Phase
from pondlife.core.parameters import LARGEST_SEED
from pondlife.core.patterns import bounding_box
from pondlife.core.recipe import (
    DRAWN,
    OPENING_KEYWORDS,
    SOUP,
    Recipe,
    read_keywords,
    read_rules,
    revise_recipe,
)
from pondlife.core.space import COORDINATE_LIMIT, UNBOUNDED, Box, Point, Space
from pondlife.kernels.gpu import CUDA
from pondlife.system.arrays import Array, Bytes, Ints
from pondlife.system.errors import PondlifeError, unknown
from pondlife.system.numbers import whole_number

MOST_STEPS = COORDINATE_LIMIT
NEW_OPENING = "opening"

_importing = threading.Lock()  # two threads that first import Numba at once break it


class Run:
    """Not safe to use from two threads at once; separate runs are independent."""

    __slots__ = ("__weakref__", "edits", "engine", "recipe")  # so that `world.rule = ...` fails instead of idling

    def __init__(self, recipe: Recipe) -> None:
        self._open(recipe)

    def _open(self, recipe: Recipe) -> None:
        name = recipe.automaton.cuda_engine if recipe.device == CUDA else recipe.automaton.engine
        with _importing:
            engine_type = pkgutil.resolve_name(name)
        engine: Engine = engine_type(recipe)
        self.engine, self.recipe = engine, recipe
        self.edits: list[Edit] = []

    # What it is

    @property
    def automaton(self) -> Automaton:
        return self.recipe.automaton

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
    def generation(self) -> int:
        return self.recipe.opening.generation + self.engine.steps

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

    def to_numpy(self) -> Bytes:
        """The states in `window` as a new uint8 array, [y, x] or [z, y, x], 0 where empty."""
        return self.engine.states(self.window)

    def cells(self) -> Ints:
        """The visible cells' coordinates, one row of x, y[, z] each, in row-major order."""
        return self.engine.points()

    def entities(self) -> Array:
        """Every cell of a nesting automaton, hidden ones too, as a structured array in order of identity."""
        return self.engine.entities()

    def stats(self) -> dict[str, int]:
        """Generation, population, the automaton's own figures, and a count per kind where there are several."""
        counts = self.engine.kind_counts()
        kinds = {kind.name: count for kind, count in zip(self.automaton.legend[1:], counts, strict=True)}
        stats = {"generation": self.generation, "population": sum(counts), **self.engine.extra_stats()}
        return stats | kinds if len(kinds) > 1 else stats

    def digest(self) -> str:
        """A hash of all state that affects the future, and of the generation. It is the same on every machine."""
        sides = [0 if edge == UNBOUNDED else side for side, edge in zip(self.size, self.space.edges, strict=True)]
        heading = [self.automaton.name, self.parameters, sides, self.space.edges, hex(self.generation)]
        digest = hashlib.sha256(json.dumps(heading, sort_keys=True).encode())
        for name, array in sorted(self.engine.snapshot().items()):
            digest.update(f"{name}{array.shape}".encode())
            digest.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).data)
        return digest.hexdigest()

    def explain(self, *position: int, **axes: int) -> Explanation:
        """What the next step does at x, y[, z], and why. The world is left untouched."""
        points = self._read_points(position, axes)
        if len(points) != 1:
            raise PondlifeError("explain takes the coordinates of one cell.")
        site = tuple(points[0].tolist())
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

    # Changing it

    def step(self, steps: int = 1) -> Self:
        """Advance `steps` generations. Ctrl-C or a refusal for memory stops it between two of them."""
        engine = self.engine
        done = engine.steps
        target = done + whole_number("steps", steps, 0, MOST_STEPS - done)
        while done < target:
            engine.advance(target - done)
            done = engine.steps
        return self

    def paint(self, *where: Any, state: Any = None, **axes: Any) -> Self:
        """Set cells: `paint(x, y, state)` or `paint(x, y, z, state)`. Arrays paint many cells at once.

        `paint(points, state)` takes rows of coordinates, as `cells` gives them. The state may be a brush's name, and is
        the automaton's first brush if omitted.
        """
        count = self.space.dimensions
        if len(where) == 1 or (len(where) == 2 and state is None and np.ndim(where[1]) < np.ndim(where[0])):
            where = (*self._columns(where[0], len(where) == count), *where[1:])
        if state is None and len(where) == count + 1:
            where, state = where[:-1], where[-1]
        points = self._read_points(where, axes)
        states = self._read_states(self.automaton.brushes[0].name if state is None else state, len(points))
        return self.apply(Paint(self.engine.steps, points, states))

    def clear(self) -> Self:
        """Erase every cell, keeping the generation and the settings."""
        return self.apply(Clear(self.engine.steps))

    def update(self, **keywords: Any) -> Self:
        """Change parameters, topology or device and keep the cells. A new size, soup or preset starts a new opening."""
        given = read_keywords(self.automaton, keywords)
        if reopening := given.keys() & set(OPENING_KEYWORDS):
            revised = revise_recipe(self.present_recipe(), given)
            idle = {"size"} if revised.space.size == self.size else set()
            if reopening - idle - ({"soup_seed"} if revised.opening.layout == DRAWN else set()):
                self._open(revised)
                return self
        settings, space = read_rules(self.automaton, self.engine.settings, self.space, given)
        run: Run = self
        if given.get("device", self.device) != self.device:
            run = Run.from_record(replace(self.to_record(), recipe=replace(self.recipe, device=given["device"])))
        if given.keys() != {"device"}:
            run.apply(Change(self.engine.steps, settings, space.edges))
        self.engine, self.recipe, self.edits = run.engine, run.recipe, run.edits
        return self

    @property
    def scopes(self) -> tuple[str, ...]:
        """What `randomise` accepts."""
        return (*(self.automaton.scopes or (EVERY_RULE,)), NEW_OPENING)

    def randomise(self, scope: str = EVERY_RULE, *, seed: int | None = None) -> dict[str, Any]:
        """Draw new values for all rules or one group, keeping the cells, or draw a new "opening". Returns them."""
        random = Random(None if seed is None else whole_number("seed", seed, 0, LARGEST_SEED))
        if (wanted := str(scope).lower()) not in self.scopes:
            raise unknown(f"{self.automaton.name} randomiser", scope, self.scopes)
        drawn: dict[str, Any] = self.automaton.randomised(self.engine.settings, wanted, random)
        if not drawn:
            drawn = {"soup_seed": random.getrandbits(64)}
            if self.recipe.opening.layout == DRAWN:
                drawn |= {"layout": SOUP, "soup_size": tuple(map(min, self.size, self.automaton.default_size))}
        self.update(**drawn)
        return drawn

    def reset(self) -> Self:
        """Go back to the opening, under the present parameters. The log of edits is dropped."""
        self._open(self.present_recipe())
        return self

    def make_opening(self) -> Self:
        """Start again from the visible cells, as step 0 of a new run."""
        self._open(self._drawn_recipe())
        return self

    def _drawn_recipe(self) -> Recipe:
        phase = self.generation % self.engine.rule_cycle
        opening = replace(self.recipe.opening, layout=DRAWN, pattern=self.engine.drawing(), generation=phase)
        return Recipe(self.automaton, self.space, self.engine.settings, opening, device=self.device)

    def present_recipe(self) -> Recipe:
        """The opening under the present parameters and topology."""
        return revise_recipe(self.recipe, {**self.engine.settings, "topology": self.space.edges})

    def shared_recipe(self) -> Recipe:
        """Like `present_recipe`, but with whatever was drawn before the first step."""
        if all(edit.step or isinstance(edit, Change) for edit in self.edits):
            return self.present_recipe()
        drawn = Run(self.recipe).replay(self.edits, 0)._drawn_recipe()
        return revise_recipe(drawn, {**self.engine.settings, "topology": self.space.edges})

    # Its past

    def apply(self, edit: Edit) -> Self:
        """Carry out and log an edit, whose `step` is the present one."""
        match edit:
            case Paint():
                self.engine.paint(edit.points, edit.states)
            case Clear():
                self.engine.clear()
            case Change():
                self.engine.configure(edit.settings, Space(self.size, edit.edges))
        self.edits.append(edit)
        return self

    def replay(self, edits: Sequence[Edit], steps: int) -> Self:
        """Carry on along a log that starts with this run's own edits, up to `steps` and the edits made there."""
        for edit in edits[len(self.edits) :]:
            if edit.step > steps:
                break
            self.step(edit.step - self.engine.steps).apply(edit)
        return self.step(steps - self.engine.steps)

    def rewind(self, generation: int | None = None) -> Self:
        """Go back to an earlier generation as it was, with the edits made up to then. The default is the first."""
        first = self.recipe.opening.generation
        wanted = first if generation is None else whole_number("generation", generation, first, self.generation)
        earlier = Run(self.recipe).replay(self.edits, wanted - first)
        self.engine, self.edits = earlier.engine, earlier.edits
        return self

    def copy(self) -> Self:
        twin = self.alias()
        twin.engine, twin.edits = self.engine.copy(), list(self.edits)
        return twin

    def alias(self) -> Self:
        """A run that shares this one's engine and log, until either opens anew."""
        twin = object.__new__(type(self))
        twin.engine, twin.recipe, twin.edits = self.engine, self.recipe, self.edits
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def to_record(self) -> Record:
        return Record(self.recipe, tuple(self.edits), self.engine.steps, self.engine.snapshot())

    @classmethod
    def from_record(cls, record: Record) -> Self:
        run = cls(record.recipe)
        if record.snapshot is None:
            return run.replay(record.edits, record.steps)
        if changes := [edit for edit in record.edits if isinstance(edit, Change)]:
            run.clear().apply(changes[-1])
        run.engine.restore(record.snapshot, record.steps)
        run.edits = list(record.edits)
        return run

    # Reading arguments

    def _columns(self, first: Any, may_be_x: bool) -> list[Any]:
        """An argument that stands alone before the state: rows of coordinates, one point, or else x."""
        if np.shape(first)[-1:] != (self.space.dimensions,):
            return [first]
        if may_be_x and np.ndim(first) == 1:
            raise PondlifeError("That could be one point or two. Give paint(x, y, state), or paint([[x, y]], state).")
        return list(np.reshape(first, (-1, self.space.dimensions)).T)

    def _read_points(self, axes: Sequence[Any], named: Mapping[str, Any]) -> Ints:
        names = "x, y, z"[: 3 * self.space.dimensions - 2]
        if named:
            wanted = names.split(", ")[len(axes) :]
            axes = (*axes, *map(named.get, wanted)) if named.keys() == set(wanted) else ()
        try:
            columns = [column.ravel() for column in np.broadcast_arrays(*axes)]
        except ValueError:
            raise PondlifeError(f"The arrays for {names} must have the same length.") from None
        if len(axes) != self.space.dimensions or any(c.size and c.dtype.kind not in "iu" for c in columns):
            raise PondlifeError(f"A cell of {self.automaton.name} is given by the whole numbers {names}.")
        extent = self.space.extent
        for name, column, low, high in zip("xyz", columns, *extent, strict=False):
            if span := bounding_box(column[:, None]):
                for value in (span.start[0], span.stop[0] - 1):
                    whole_number(name, value, low, high - 1)
        return np.stack([column.astype(np.int64) for column in columns], axis=1)

    def _read_states(self, state: Any, count: int) -> Bytes:
        if isinstance(state, str):
            brushes = {brush.name: brush for brush in self.automaton.brushes}
            if state not in brushes:
                raise unknown(f"{self.automaton.name} brush", state, brushes)
            # Seeded by the run's own progress, so that the same script paints the same cells.
            random = Random(f"{self.recipe.opening.soup_seed} {self.engine.steps} {len(self.edits)}")
            return np.array(random.choices(brushes[state].states, k=count), np.uint8)
        states = np.ravel(state)
        if len(states) not in (1, count) or not np.isin(states, range(self.automaton.states)).all():
            raise PondlifeError(
                f"Paint takes one state, or one per cell, from 0 to {self.automaton.states - 1}; or a brush: "
                f"{', '.join(brush.name for brush in self.automaton.brushes)}."
            )
        return np.broadcast_to(states, count).astype(np.uint8)
