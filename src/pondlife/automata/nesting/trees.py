"""A cell and its contents outside any world, as a pattern holds them.

Each visible cell owns one record for itself and one for each descendant: its children in order, then theirs, and so on.
A record keeps what can affect the future under the world's settings, and no identity.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from pondlife.automata.nesting.compass import ANTICLOCKWISE, HEADING, OFFSETS
from pondlife.core.cells.details import DetailLayout, Details
from pondlife.core.cells.symmetry import Matrix, is_mirror, turn_point
from pondlife.system.arrays import Array, Bytes, Ints
from pondlife.system.errors import PondlifeError

COMPASS, CHILDREN = 0, 1  # the first two fields


def require(holds: object, problem: str) -> None:
    """Refuse stored cells unless `holds`, a condition or an array of them, is true throughout."""
    if not np.all(holds):  # type: ignore[call-overload]
        raise PondlifeError(f"The stored state is inconsistent: {problem}.")


@dataclass(frozen=True, eq=False)
class TreeLayout(DetailLayout):
    limits: Mapping[str, range]  # each field's values
    count_children: Callable[[Array], Array] = np.asarray  # from the second field
    offset: slice | None = None  # the fields that hold an x and a y

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(self.limits)

    def turned(self, records: Array, matrix: Matrix) -> Array:
        headings = [OFFSETS.index(turn_point(offset, matrix)) for offset in OFFSETS]
        compasses = self.limits["compass"]
        reversal = ANTICLOCKWISE * (is_mirror(matrix) and ANTICLOCKWISE in compasses)
        table = np.array([own & ANTICLOCKWISE ^ reversal | headings[own & HEADING] for own in compasses], np.int32)
        records = records.copy()
        records[:, COMPASS] = table[records[:, COMPASS]]
        if self.offset:
            records[:, self.offset] = records[:, self.offset] @ np.array(matrix, np.int32)
        return records

    def check(self, details: Details) -> None:
        for column, (name, values) in zip(details.records.T, self.limits.items(), strict=True):
            require((column >= values.start) & (column < values.stop), f"a cell's {name} is out of range")
        held = np.add.reduceat(self.children(details), details.starts) if len(details.counts) else 0
        require(held + 1 == details.counts, "the hidden cells are not those that the hosts hold")
        hosts = self.hosts(details)
        require(hosts < np.arange(len(hosts)), "some cells hold each other, with no visible host")

    def facts(self, states: Bytes, details: Details | None) -> dict[str, int | str]:
        """How many cells are hidden, and how deep they nest."""
        depths = ancestry(self.hosts(details))[1] if details else np.zeros(0, np.int64)
        return {"hidden": int(np.count_nonzero(depths)), "depth": int(depths.max(initial=0))}

    def children(self, details: Details) -> Ints:
        return self.count_children(details.records[:, CHILDREN]).astype(np.int64)

    def hosts(self, details: Details) -> Ints:
        """The record of each record's host; -1 for a visible cell."""
        rows = np.arange(len(details.records))
        hosts, hidden = np.full(len(rows), -1), np.ones(len(rows), bool)
        hidden[details.starts] = False
        hosts[hidden] = np.repeat(rows, self.children(details))
        return hosts


def ancestry(hosts: Ints) -> tuple[Ints, Ints]:
    """Each cell's outermost host, or else itself, and how deep it lies. Each round looks twice as far up."""
    roots, depths = np.where(hosts < 0, np.arange(len(hosts)), hosts), (hosts >= 0).astype(np.int64)
    while (further := depths[roots]).any():
        roots, depths = roots[roots], depths + further
    return roots, depths
