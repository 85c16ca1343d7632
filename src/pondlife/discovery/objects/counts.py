"""What a census gives."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.space import Point, Space
from pondlife.discovery.objects.identity import Identity
from pondlife.discovery.objects.seams import wrapped
from pondlife.discovery.tabular.listing import Line, Listing
from pondlife.discovery.tabular.table import Table, Tabular
from pondlife.system.arrays import Array, Ints
from pondlife.system.words import counted


@dataclass(frozen=True, kw_only=True)
class Occurrence(Identity):
    """One object in a world. Its `displacement` is its own, and `cells` are its present ones, from `position` on."""

    position: Point  # the corner of the box around them; on a torus, the box may reach across a seam

    def line(self) -> Line:
        return super().line().between(dict(zip("xyz", self.position, strict=False)), {})

    def __str__(self) -> str:
        return f"{self.summary()} at {self.position}"


class Copies(NamedTuple):
    """Occurrences that differ only in where they lie."""

    identity: Identity
    cells: CellList  # as they are now, from the origin
    positions: Ints


class Grouping(NamedTuple):
    """Cells that were examined together have the same name."""

    rows: Ints
    names: Ints


@dataclass
class Census(Tabular):
    """How often each object occurs. It iterates over (identity, count), commonest first."""

    space: Space = field(repr=False, compare=False)
    counts: Counter[str] = field(default_factory=Counter)  # by code
    unsettled: int = 0  # cells that belong to no object
    copies: list[Copies] = field(default_factory=list, repr=False, compare=False)
    # For looking further into what is unsettled: a mask of it, and how the cells were grouped, furthest horizon first.
    restless: Array = field(default_factory=lambda: np.empty(0, bool), repr=False, compare=False)
    groupings: list[Grouping] = field(default_factory=list, repr=False, compare=False)

    def add(self, identity: Identity, cells: CellList, positions: Ints) -> None:
        self.copies.append(Copies(identity, cells, wrapped(positions, self.space)))
        self.counts[identity.code] += len(positions)

    @cached_property
    def objects(self) -> Table[Occurrence]:
        """Each occurrence, in reading order of their positions."""
        found = [
            Occurrence(**vars(identity) | _present(identity, cells, position), position=tuple(position))
            for identity, cells, positions in self.copies
            for position in positions.tolist()
        ]
        return Table(sorted(found, key=lambda occurrence: (occurrence.position[::-1], occurrence.code)))

    def to_dict(self) -> dict[str, Any]:
        places: dict[str, list[dict[str, Point]]] = {code: [] for code in self.counts}
        for each in self.objects:
            places[each.code].append({"position": each.position, "displacement": each.displacement})
        rows = [each.to_dict() | {"count": count, "occurrences": places[each.code]} for each, count in self]
        return {"objects": rows, "unsettled": self.unsettled}

    def listing(self, limit: int | None) -> Listing:
        lines = (identity.line().between({"count": count}, {}) for identity, count in islice(self, limit))
        rest = f", and {counted(self.unsettled, 'cell')} in no object" * bool(self.unsettled)
        return Listing(lines, len(self.counts), f"{counted(self.counts.total(), 'object')}{rest}.")

    def __iter__(self) -> Iterator[tuple[Identity, int]]:
        identities = {copies.identity.code: copies.identity for copies in reversed(self.copies)}
        return ((identities[code], count) for code, count in self.counts.most_common())

    def __str__(self) -> str:
        lines = [f"{count:>7,} × {identity.summary(direction=False)}" for identity, count in self]
        return "\n".join(lines + [f"{self.unsettled:>7,} cells in no object"] * (self.unsettled > 0 or not lines))


def _present(identity: Identity, cells: CellList, position: list[int]) -> dict[str, Any]:
    states = None if identity.states is None else cells.states
    return {"cells": cells.points + position, "states": states, "details": cells.details}
