"""The cycle of phases that a pattern goes through alone in empty space."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList
from pondlife.core.space import Point
from pondlife.system.arrays import Array, Ints
from pondlife.system.errors import PondlifeError


class TangledError(PondlifeError):
    """An orbit could be proved neither one object nor several."""


@dataclass(frozen=True, eq=False)
class Orbit:
    """One period of a pattern, where it really lies. The phase after the last is the first, moved by `displacement`."""

    trail: CellList  # the cells of all phases, each phase in row-major order
    times: Ints  # the phase of each cell, ascending
    displacement: Point
    #: A mask over the records of the trail's details: what the rule never reads, and so is no part of the object.
    unread: Array | None = None

    @classmethod
    def through(cls, phases: Sequence[CellList], displacement: Point) -> "Orbit":
        details = [phase.details for phase in phases if phase.details]
        trail = CellList(
            np.concatenate([phase.points for phase in phases]),
            np.concatenate([phase.states for phase in phases]),
            Details.joined(details) if details else None,
        )
        return cls(trail, np.repeat(np.arange(len(phases)), [phase.population for phase in phases]), displacement)

    @property
    def cells(self) -> Ints:
        return self.trail.points

    @property
    def period(self) -> int:
        return int(self.times[-1]) + 1

    @cached_property
    def starts(self) -> list[int]:
        """Where each phase starts in the trail, and where the last ends."""
        return list(np.searchsorted(self.times, np.arange(self.period + 1)).tolist())

    @cached_property
    def phases(self) -> list[Ints]:
        return np.split(self.cells, self.starts[1:-1])

    def at(self, generation: int) -> CellList:
        """The cells of any generation, counted from the first phase."""
        laps, phase = divmod(generation, self.period)
        cells = self.trail.take(np.arange(*self.starts[phase : phase + 2]))
        return cells.moved(tuple(laps * step for step in self.displacement)) if laps else cells


@dataclass(frozen=True)
class Fate:
    generation: int  # when the orbit was entered, or when the trace ended
    orbit: Orbit | None
    reason: str = ""  # why there is none, to follow "it"
    by_luck: bool = False  # whether the seed decides what happens

    @classmethod
    def left_to_luck(cls, generation: int) -> "Fate":
        return cls(generation, None, "depends on what its new cells draw from the seed", by_luck=True)

    @classmethod
    def died(cls, generation: int) -> "Fate":
        return cls(generation, None, f"dies out at generation {generation:,}")

    @classmethod
    def grew(cls, generation: int, largest: int) -> "Fate":
        return cls(generation, None, f"has grown past {largest:,} cells by generation {generation:,}")

    @classmethod
    def unfinished(cls, generation: int) -> "Fate":
        return cls(generation, None, f"has not repeated by generation {generation:,}")
