"""What an automaton implements: the state of one world, and how it steps."""

import copy
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np

from pondlife.core.cells.forms import CellGrid, CellList, Cells
from pondlife.core.explanation import Forecast, Phase
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe
from pondlife.core.space import COORDINATE_LIMIT, Box, Point, Space
from pondlife.core.traces import Event, Whereabouts
from pondlife.core.traits import Traits
from pondlife.system.arrays import Array, Bytes, Ints
from pondlife.system.errors import PondlifeError
from pondlife.system.threads import importing

#: All state that affects the future, as integer arrays. Replays store it, so its layout is part of their format.
Snapshot = Mapping[str, Array]
DigestPart = str | Array


class Engine(ABC):
    """Arguments arrive checked, except a snapshot. A method that refuses leaves the state as it was."""

    #: While this is set, it tries no other way of stepping, since moving its cells would keep someone waiting.
    steady = False

    def __init__(self, recipe: Recipe) -> None:
        """Lay out the recipe's opening."""
        self.automaton = recipe.automaton
        self.settings = recipe.settings
        self.space = recipe.space

    @property
    @abstractmethod
    def steps(self) -> int:
        """Steps taken since the opening. The kernel itself counts them, so Ctrl-C cannot part count from cells."""

    @property
    def most_steps(self) -> int:
        """How far it can count under its present settings. It is never asked to go further."""
        return COORDINATE_LIMIT

    @property
    def is_hashed(self) -> bool:
        """Whether it is a tree just now. It then leaps over steps, and a copy is small whatever it has in memory."""
        return False

    @abstractmethod
    def advance(self, limit: int) -> None:
        """Take up to `limit` steps, returning within some 20 ms unless a single step takes longer.

        An engine that leaps over many steps at once may take none, and keeps its work for the next call.
        """

    @abstractmethod
    def paint(self, points: Ints, states: Bytes) -> None:
        """Set each of `points` (rows of x, y[, z]) to its state, in order."""

    @abstractmethod
    def forecast(self, position: Point) -> Forecast:
        """What the next step does at `position`. Changes nothing."""

    @abstractmethod
    def snapshot(self) -> Snapshot: ...

    def digest_parts(self) -> Iterator[DigestPart]:
        """What a digest hashes. Equal worlds give equal parts, whatever their history or machine."""
        return array_parts(self.snapshot())

    @abstractmethod
    def restore(self, snapshot: Snapshot, steps: int) -> None:
        """Become the world that gave `snapshot`, under the present settings and space.

        It comes from a file, so refuse whatever is inconsistent: kernels do not check indexes.
        """

    @abstractmethod
    def pattern(self) -> Cells:
        """The visible cells' states, sharing no memory with the engine."""

    @abstractmethod
    def states(self, box: Box) -> Bytes:
        """The visible cells' states in `box` as a new array; 0 where it reaches beyond the world."""

    @abstractmethod
    def view(self, box: Box, shrink: int = 1) -> Bytes:
        """Legend indexes in `box`, as a new array; 0 where it reaches beyond the world.

        With `shrink` above 1, an element stands for a cube of that side, and shows a cell if the cube has any.
        """

    @property
    @abstractmethod
    def population(self) -> int: ...

    @abstractmethod
    def kind_counts(self) -> list[int]:
        """The number of visible cells for each legend entry after the first."""

    @property
    def bounds(self) -> Box | None:
        return self.pattern().bounds

    @property
    def rule_cycle(self) -> int:
        """After how many generations the rule acts alike again."""
        return 1

    def points(self) -> Ints:
        """The visible cells' coordinates, in row-major order."""
        return self.pattern().listed().points

    def clear(self) -> None:
        points = self.points()
        self.paint(points, np.zeros(len(points), np.uint8))

    def configure(self, settings: Settings, space: Space) -> None:
        """Go on with other settings, edges or, if it has unbounded space, size. The cells all lie in `space`."""
        self.automaton, self.settings, self.space = self.automaton.under(settings), settings, space

    def copy(self) -> Self:
        return copy.deepcopy(self, {id(self.automaton): self.automaton})

    def drawing(self) -> Cells:
        """The present cells as an opening, which may use the automaton's `opening_states`."""
        return self.pattern()

    def capture(self) -> Cells:
        """The cells with all that affects their future. Its `Shape` is a key of the state that ignores position."""
        return self.pattern()

    def as_in_empty_space(self) -> tuple[Settings, Cells]:
        """The settings and cells that go on in endless empty space as these would here, but for the edges."""
        return self.settings, self.capture()

    def place(self, cells: CellList) -> None:
        """Put in what `capture` gave, over whatever is there."""
        self.paint(cells.points, cells.states)

    @property
    def draws(self) -> int:
        """A count that rises whenever a step draws on a seed, so that what repeats may be doing so by luck."""
        return 0

    def extra_stats(self) -> dict[str, int]:
        return {}

    def event_counts(self) -> list[int]:
        """A figure for each of the automaton's `events` in the last step. Edits leave the counts as they were."""
        return []

    def restore_event_counts(self, counts: list[int]) -> None:  # noqa: B027
        """Take back what `event_counts` gave. They do not affect the future, so a snapshot lacks them."""

    def with_traits(self, points: Ints, states: Bytes, traits: Traits) -> Bytes:
        """The `opening_states` with which `paint` gives the cells at `points` some of the automaton's `traits`."""
        return states

    def pointers(self, box: Box) -> Bytes:
        """Which way the cells in `box` point: 0 for no way, or 1 to 8 from north clockwise.

        A cell that turns has 8 more if it does so clockwise, and 16 more if anticlockwise.
        """
        return np.zeros(box.size[::-1], np.uint8)

    def entities(self) -> Array:
        """Every cell, hidden ones too, as a structured array."""
        raise self._anonymous()

    def identity_at(self, position: Point) -> int | None:
        """That of the visible cell there, if there is one and cells have identities."""
        return None

    def whereabouts(self, cell_id: int) -> Whereabouts | None:
        """None unless the cell exists."""
        raise self._anonymous()

    def foresee(self, cell_id: int, generation: int) -> list[Event]:
        """What the next step, which leads to `generation`, does to a cell. Changes nothing."""
        raise self._anonymous()

    @property
    def last_id(self) -> int:
        """Identities count from 1, and none is used twice."""
        return 0

    def _anonymous(self) -> PondlifeError:
        return PondlifeError(f"Cells of {self.automaton.name} have no identities. Use cells() or to_numpy().")

    def phases(self) -> list[Phase]:
        """The next step, phase by phase; empty if a step is a single update."""
        return []


class GridEngine(Engine):
    """An engine for a finite world that is small enough to hold as one byte per site."""

    @abstractmethod
    def state_grid(self) -> Bytes:
        """Every site's state, [y, x]. It may be a view of the engine's own memory."""

    def kind_grid(self) -> Bytes:
        """Every site's legend index, likewise."""
        return self.state_grid()

    def pattern(self) -> Cells:
        return CellGrid(self.state_grid().copy(), self.space.frame.start)

    def states(self, box: Box) -> Bytes:
        return CellGrid(self.state_grid(), self.space.frame.start).to_grid(box)

    def view(self, box: Box, shrink: int = 1) -> Bytes:
        kinds = CellGrid(self.kind_grid(), self.space.frame.start)
        if shrink == 1:
            return kinds.to_grid(box)
        coarse = Box.at(self.space.frame.start, tuple(-(-side // shrink) for side in box.size))
        if (shared := box.overlap(kinds.box)) is None:
            return kinds.moved(coarse.stop).to_grid(coarse)
        offsets = [inner - outer for inner, outer in zip(shared.start, box.start, strict=True)]
        grid = kinds.grid[shared.slices(kinds.origin)]
        for axis, offset in enumerate(reversed(offsets)):
            grid = _pooled(grid.swapaxes(0, axis), offset % shrink, shrink).swapaxes(0, axis)
        return CellGrid(grid, tuple(offset // shrink for offset in offsets)).to_grid(coarse)

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.state_grid()))

    def kind_counts(self) -> list[int]:
        kinds = self.kind_grid()
        return [int(np.count_nonzero(kinds == kind)) for kind in range(1, len(self.automaton.legend))]


def _pooled(grid: Bytes, lead_in: int, shrink: int) -> Bytes:
    """The maximum of each `shrink` rows, where the first of them lacks `lead_in` rows."""
    pooled = np.zeros_like(grid[: -(-(lead_in + len(grid)) // shrink)])
    for first in range(min(shrink, len(grid))):
        rows = grid[first::shrink]
        target = pooled[(lead_in + first) // shrink :][: len(rows)]
        np.maximum(target, rows, out=target)
    return pooled


def open_engine(recipe: Recipe) -> Engine:
    """The recipe's opening, in its automaton's engine."""
    with importing:
        engine_type: type[Engine] = pkgutil.resolve_name(recipe.automaton.engine)
    return engine_type(recipe)


def array_parts(arrays: Snapshot) -> Iterator[DigestPart]:
    for name, array in sorted(arrays.items()):
        yield f"{name}{array.shape}"
        yield array


def saved_state(engine: Engine) -> Snapshot:
    """What a file keeps of an engine: its snapshot, and the last step's events if there were any."""
    counts = engine.event_counts()
    return {**engine.snapshot(), **({"events": np.array(counts, np.int64)} if any(counts) else {})}


def restore_state(engine: Engine, state: Snapshot, steps: int) -> None:
    engine.restore(state, steps)
    if "events" in state:
        engine.restore_event_counts(stored_array(state, "events", np.int64, (len(engine.automaton.events),)).tolist())


def stored_array(snapshot: Snapshot, name: str, dtype: type[np.generic], shape: tuple[int | None, ...]) -> Array:
    """A writable copy of one of a snapshot's arrays, refused unless it has this type and shape (None: any length)."""
    array = snapshot.get(name)
    if (
        array is None
        or array.dtype != dtype
        or array.ndim != len(shape)
        or any(wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True))
    ):
        raise PondlifeError(f"The stored state is inconsistent: {name!r} is missing or has the wrong type or shape.")
    return np.array(array, order="C")
