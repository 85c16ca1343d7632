"""The log of what was done to a world between steps. With the recipe, it replays the run exactly."""

from collections.abc import Mapping
from dataclasses import dataclass

from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe
from pondlife.system.arrays import Array, Bytes, Ints


@dataclass(frozen=True, eq=False)
class Paint:
    step: int  # steps taken since the opening
    points: Ints  # rows of x, y[, z]
    states: Bytes


@dataclass(frozen=True, eq=False)
class Clear:
    step: int


@dataclass(frozen=True, eq=False)
class Change:
    step: int
    settings: Settings  # all of them, as they are afterwards
    edges: tuple[str, ...]


Edit = Paint | Clear | Change


@dataclass(frozen=True, eq=False)
class Record:
    """A run at rest: what a file holds. A pattern file or share code gives only the recipe."""

    recipe: Recipe
    edits: tuple[Edit, ...] = ()
    steps: int = 0
    snapshot: Mapping[str, Array] | None = None  # the state after `steps`; without it, the run is replayed
