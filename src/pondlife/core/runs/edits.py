"""The log of what was done to a world between steps. With the recipe, it replays the run exactly."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList
from pondlife.core.engine import Engine
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe, centre
from pondlife.core.space import Point, Space, times
from pondlife.system.arrays import Array, Bytes, Ints
from pondlife.system.errors import PondlifeError


@dataclass(frozen=True, eq=False)
class Paint:
    step: int  # steps taken since the opening
    points: Ints  # rows of x, y[, z]
    states: Bytes
    details: Details | None = None  # of a placed pattern, whose cells then replace those that were there


@dataclass(frozen=True, eq=False)
class Clear:
    step: int


@dataclass(frozen=True, eq=False)
class Change:
    step: int
    settings: Settings  # all of them, as they are afterwards
    space: Space


Edit = Paint | Clear | Change


@dataclass(frozen=True, eq=False)
class Record:
    """A run at rest: what a file holds. A pattern file or share code gives only the recipe."""

    recipe: Recipe
    edits: tuple[Edit, ...] = ()  # those after `steps` are the future of a rewound run
    steps: int = 0
    snapshot: Mapping[str, Array] | None = None  # the state after `steps`; without it, the run is replayed
    end: int = 0  # the step that a rewound run had reached
    drawn_at: Point | None = None  # where a pattern file's cells started, if they were centred to open; never stored


def made_by(edits: Sequence[Edit], step: int) -> int:
    """How many edits of a log were made up to and at `step`."""
    return bisect_right(edits, step, key=lambda edit: edit.step)


def carry_out(edit: Edit, engine: Engine) -> Engine:
    """The engine that goes on after the edit, which is usually the same one. A refusal changes nothing."""
    match edit:
        case Paint() if edit.details:
            engine.place(CellList(edit.points, edit.states, edit.details))
        case Paint():
            engine.paint(edit.points, edit.states)
        case Clear():
            engine.clear()
        case Change() if edit.space != engine.space and (bounds := engine.bounds) and not edit.space.holds(bounds):
            if not edit.space.holds(edit.space.centred(bounds.size)):
                raise PondlifeError(
                    f"The cells span {times(bounds.size)}, which is more than a {edit.space} world holds. "
                    "Make them the opening, then choose a size that holds them."
                )
            old = engine.automaton
            cells = centre(engine.pattern(), edit.space).carried(old, old.under(edit.settings)).listed()
            engine = engine.copy()
            engine.clear()
            engine.configure(edit.settings, edit.space)
            engine.paint(cells.points, cells.states)
        case Change():
            engine.configure(edit.settings, edit.space)
    return engine
