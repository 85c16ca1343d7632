"""What cells hold besides their states, such as headings and contents. Only their automaton can read it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pondlife.core.cells.symmetry import Matrix
from pondlife.system.arrays import Array, Ints


class DetailLayout(ABC):
    """What an automaton keeps in its cells' records. Replays and share codes store them, so it never changes."""

    @property
    @abstractmethod
    def fields(self) -> tuple[str, ...]: ...

    @abstractmethod
    def turned(self, records: Array, matrix: Matrix) -> Array:
        """The records of cells that have been turned or mirrored."""

    @abstractmethod
    def check(self, details: "Details") -> None:
        """Refuse records that make no sense. They may come from a file."""


@dataclass(frozen=True, eq=False)
class Details:
    """Each cell owns a run of one or more records, and the runs are in the order of the cells."""

    layout: DetailLayout
    counts: Ints  # of each cell's records
    records: Array  # int32 [record, field]

    @classmethod
    def joined(cls, parts: Sequence["Details"]) -> "Details":
        counts, records = [part.counts for part in parts], [part.records for part in parts]
        return cls(parts[0].layout, np.concatenate(counts), np.concatenate(records))

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @property
    def key(self) -> bytes:
        return self.counts.astype("<u4").tobytes() + self.records.astype("<i4").tobytes()

    def take(self, cells: Ints) -> "Details":
        counts = self.counts[cells]
        if len(self.records) > len(self.counts):
            cells = np.repeat(self.starts[cells] + counts - np.cumsum(counts), counts) + np.arange(counts.sum())
        return Details(self.layout, counts, self.records.take(cells, axis=0))

    def turned(self, matrix: Matrix) -> "Details":
        return Details(self.layout, self.counts, self.layout.turned(self.records, matrix))

    def match(self, cells: Ints, other: "Details", partners: Ints) -> Array:
        """Whether each of `cells` holds the same as its partner in `other`."""
        same: Array = self.counts[cells] == other.counts[partners]
        if same.any():
            own = self.take(cells[same])
            alike = (own.records == other.take(partners[same]).records).all(axis=1)
            same[same] = np.logical_and.reduceat(alike, own.starts)
        return same
