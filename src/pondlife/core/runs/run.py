"""One run of one automaton: an engine, the recipe that it opened from, and the log of edits since."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from pondlife.core.automaton import EVERY_RULE, Keywords
from pondlife.core.cells.forms import CellList, Cells
from pondlife.core.engine import open_engine, restore_state, saved_state
from pondlife.core.keywords import OPENING_KEYWORDS, read_keywords, read_rules
from pondlife.core.recipe import DRAWN, Recipe, revise_recipe, running_among
from pondlife.core.runs.arguments import read_painting, read_placing, read_step_count
from pondlife.core.runs.edits import Change, Clear, Edit, Paint, Record, carry_out, made_by
from pondlife.core.runs.randomising import random_keywords, scopes_of
from pondlife.core.runs.state import RunState
from pondlife.core.space import COORDINATE_LIMIT
from pondlife.core.traces import Event, Trace
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number

MOST_STEPS = COORDINATE_LIMIT  # that every engine can take; `steps_left` may be more
MOST_TRACED_STEPS = 1_000_000


class Run(RunState):
    """Not safe to use from two threads at once; separate runs are independent.

    A run that was saved while rewound has a future: the edits that its steps will meet, and the step that it had
    reached. Any new edit drops them.
    """

    __slots__ = ("edits", "end", "future")

    def __init__(self, recipe: Recipe) -> None:
        self._open(recipe)

    def _open(self, recipe: Recipe) -> None:
        engine = open_engine(recipe)
        self.engine, self.recipe = engine, recipe
        self.edits: list[Edit] = []
        self.future: deque[Edit] = deque()
        self.end = 0

    def _become(self, other: "Run") -> Self:
        self.engine, self.recipe, self.edits = other.engine, other.recipe, other.edits
        self.future, self.end = other.future, other.end
        return self

    # Changing it

    def step(self, steps: int = 1) -> Self:
        """Advance `steps` generations. Ctrl-C or a refusal for memory stops it between two of them."""
        return self._step_to(self.engine.steps + read_step_count(steps, self.steps_left))

    def _step_to(self, target: int) -> Self:
        while (left := target - self.engine.steps) > 0:
            self.advance(left)
        return self

    def advance(self, limit: int) -> None:
        """Take up to `limit` steps in some 20 ms, and carry out any of the future's edits that are then due.

        A hashed world may take none, since it is partway through a leap. It leaps further, the higher the limit.
        """
        if limit > (left := self.steps_left) and not (limit := left):
            raise PondlifeError(f"This world takes at most {self.engine.most_steps:,} steps.")
        if not self.future:
            return self.engine.advance(limit)
        if ahead := self.future[0].step - self.engine.steps:
            self.engine.advance(min(limit, ahead))
        return self.catch_up()

    def catch_up(self) -> None:
        """Carry out the future's edits of the present step."""
        while self.future and self.future[0].step == self.engine.steps:
            self.engine = carry_out(self.future[0], self.engine)
            self.edits.append(self.future.popleft())

    def apply(self, edit: Edit) -> Self:
        """Carry out and log an edit, whose `step` is the present one."""
        self.engine = carry_out(edit, self.engine)
        self.edits.append(edit)
        self.future.clear()
        self.end = 0
        return self

    def paint(self, *where: Any, state: Any = None, **keywords: Any) -> Self:
        """Set cells: `paint(x, y, state)` or `paint(x, y, z, state)`. Arrays paint many cells at once.

        `paint(points, state)` takes rows of coordinates, as `cells` gives them. The state may be a brush's name, and is
        the automaton's first brush if omitted. Where cells have them, `heading` and `sense` set those too; a cell that
        is there already keeps its identity and contents.
        """
        # Seeded by the run's own progress, so that the same script paints the same cells.
        seed = f"{self.recipe.opening.soup_seed} {self.engine.steps} {len(self.edits)}"
        given = [(trait, keywords.pop(trait.name, None)) for trait in self.automaton.traits]
        points, states = read_painting(self.automaton, self.space, where, state, keywords, seed)
        if traits := {trait.name: trait.read(value, len(points)) for trait, value in given if value is not None}:
            states = self.engine.with_traits(points, states, traits)
        return self.apply(Paint(self.engine.steps, points, states))

    def place(self, pattern: Cells) -> Self:
        """Put in a pattern's cells where they lie, as one edit. On a torus they wrap round."""
        cells = read_placing(self.automaton, self.space, pattern)
        return self.apply(Paint(self.engine.steps, cells.points, cells.states, cells.details))

    def clear(self) -> Self:
        """Erase every cell, keeping the generation and the settings."""
        return self.apply(Clear(self.engine.steps))

    def update(self, **keywords: Any) -> Self:
        """Change parameters, topology, device or method, keeping the cells. A new size, soup or preset opens anew.

        A grid that comes with a rule keeps the cells too. If they lie outside the new world, they move to its middle.
        """
        given = read_keywords(self.automaton, keywords)
        if reopening := given.keys() & set(OPENING_KEYWORDS) - ({"size"} if keywords.get("size") is None else set()):
            revised = self._revised_recipe(given)
            idle = {"size"} if revised.space.size == self.size else set()
            if reopening - idle - ({"soup_seed"} if revised.opening.layout == DRAWN else set()):
                self._open(revised)
                return self
        settings, space = read_rules(self.automaton, self.engine.settings, self.space, given)
        run: Run = self
        running = running_among(given)
        if not running.items() <= self.recipe.running.items():
            run = Run.from_record(replace(self.to_record(), recipe=replace(self.recipe, **running)))
        if not running or given.keys() != running.keys():
            run.apply(Change(self.engine.steps, settings, space))
        return self._become(run)

    @property
    def scopes(self) -> tuple[str, ...]:
        """What `randomise` accepts."""
        return scopes_of(self.automaton)

    def randomise(self, scope: str = EVERY_RULE, *, seed: int | None = None) -> dict[str, Any]:
        """Draw new values for all rules or one group, keeping the cells, or draw a new "opening". Returns them."""
        drawn = random_keywords(self, scope, seed)
        self.update(**drawn)
        return drawn

    # Its opening

    def reset(self) -> Self:
        """Go back to the opening, with what was painted at step 0, under the present parameters. Later edits go."""
        self._open(self.present_recipe())
        return self

    def make_opening(self) -> Self:
        """Start again from the visible cells, as step 0 of a new run."""
        self._open(self._drawn_recipe())
        return self

    def present_recipe(self) -> Recipe:
        """The opening, with what was painted at step 0, under the present parameters and topology."""
        return revise_recipe(self._painted_recipe(), self._present_keywords())

    def _revised_recipe(self, given: Keywords) -> Recipe:
        """A drawing keeps what was painted on it at step 0, while a soup is laid out anew."""
        if "preset" in given:
            return revise_recipe(self.recipe, given)
        recipe = self._painted_recipe() if self.recipe.opening.layout == DRAWN else self.recipe
        return revise_recipe(recipe, {**self._present_keywords(), **given})

    def _present_keywords(self) -> Keywords:
        resized = {} if self.size == self.recipe.space.size else {"size": self.size}
        return {**self.engine.settings, "topology": self.space.edges, **resized}

    def _painted_recipe(self) -> Recipe:
        if all(isinstance(edit, Change) for edit in self.edits[: made_by(self.edits, 0)]):
            return self.recipe
        first = Run(self.recipe).replay(self.edits, 0)
        drawn = first._drawn_recipe()
        opening = replace(drawn.opening, generation=self.recipe.opening.generation)
        if any(getattr(cells, "details", None) for cells in (self.recipe.opening.pattern, *first.edits)):
            opening = replace(opening, pattern=first.engine.capture())
        return replace(drawn, opening=opening, title=self.recipe.title, comments=self.recipe.comments)

    def _drawn_recipe(self) -> Recipe:
        phase = self.generation % self.engine.rule_cycle
        opening = replace(self.recipe.opening, layout=DRAWN, pattern=self.engine.drawing(), generation=phase)
        return Recipe(self.automaton, self.space, self.engine.settings, opening, **self.recipe.running)

    # Its future

    def trace(self, cell_id: int, steps: int) -> Trace:
        """One cell's life over the next `steps` steps, in which it may yet be born. The world is left untouched."""
        cell_id = whole_number("A cell's identity", cell_id, 1, COORDINATE_LIMIT)
        steps = whole_number("steps", steps, 0, min(MOST_TRACED_STEPS, self.steps_left))
        place = self.engine.whereabouts(cell_id)
        if not place and cell_id <= self.engine.last_id:
            raise PondlifeError(f"Cell {cell_id} is gone by generation {self.generation:,}. Rewind to trace its life.")
        twin, path = self.copy(), {self.generation: place} if place else {}
        events: list[Event] = []
        while twin.generation < self.generation + steps and (place or cell_id > twin.engine.last_id):
            foreseen = twin.engine.foresee(cell_id, twin.generation + 1)
            expected = foreseen[-1].kind not in ("died", "expired") if foreseen else bool(place)
            former, place = place, twin.step().engine.whereabouts(cell_id)
            events += foreseen
            if bool(place) != expected:  # by an edit in the future of a rewound run
                events.append(Event(twin.generation, "edited", (place or former or events[-1]).position))
            if place:
                path[twin.generation] = place
        return Trace(cell_id, range(self.generation, twin.generation + 1), events, path)

    # Its past

    def replay(self, edits: Sequence[Edit], steps: int) -> Self:
        """Carry on along a log that starts with this run's own edits, up to `steps` and the edits made there."""
        self.future = deque(edits[len(self.edits) : made_by(edits, steps)])
        self.catch_up()
        return self._step_to(steps)

    def rewind(self, generation: int | None = None) -> Self:
        """Go back to an earlier generation as it was, with the edits made up to then. The default is the first."""
        first = self.recipe.opening.generation
        wanted = first if generation is None else whole_number("generation", generation, first, self.generation)
        return self._become(Run(self.recipe).replay(self.edits, wanted - first))

    @classmethod
    def alias(cls, run: "Run") -> Self:
        """A run that shares another's engine and log, until either opens anew."""
        return object.__new__(cls)._become(run)

    def copy(self) -> Self:
        twin = self.alias(self)
        twin.engine, twin.edits, twin.future = self.engine.copy(), list(self.edits), deque(self.future)
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def to_record(self) -> Record:
        return Record(self.recipe, (*self.edits, *self.future), self.engine.steps, saved_state(self.engine), self.end)

    @classmethod
    def from_record(cls, record: Record) -> Self:
        recipe, past = record.recipe, record.edits[: made_by(record.edits, record.steps)]
        if record.snapshot is None:
            run = cls(recipe).replay(past, record.steps)
        else:
            # The snapshot replaces a drawing. A soup is still laid out, to refuse one that is too large to rewind to.
            nothing = recipe.opening.pattern and CellList.alive(np.empty((0, recipe.space.dimensions)))
            run = cls(replace(recipe, opening=replace(recipe.opening, pattern=nothing)))
            run.recipe = recipe
            if changes := [edit for edit in past if isinstance(edit, Change)]:
                run.clear().apply(changes[-1])
            if record.steps > run.engine.most_steps:
                raise PondlifeError(f"This world has taken {record.steps:,} steps, and only hashing counts past 2⁶⁰.")
            restore_state(run.engine, record.snapshot, record.steps)
        run.edits, run.future, run.end = list(past), deque(record.edits[len(past) :]), record.end
        return run
