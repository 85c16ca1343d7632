"""What cells hold besides their states, such as headings and contents. Only their automaton can read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pondlife.system.arrays import Array, Ints


@dataclass(frozen=True, eq=False)
class Details:
    """Each cell owns a run of one or more records, and the runs are in the order of the cells."""

    counts: Ints  # of each cell's records
    records: Array  # int32 [record, field]

    @classmethod
    def joined(cls, parts: Sequence["Details"]) -> "Details":
        return cls(np.concatenate([part.counts for part in parts]), np.concatenate([part.records for part in parts]))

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
        return Details(counts, self.records.take(cells, axis=0))

    def match(self, cells: Ints, other: "Details", partners: Ints) -> Array:
        """Whether each of `cells` holds the same as its partner in `other`."""
        same: Array = self.counts[cells] == other.counts[partners]
        if same.any():
            own = self.take(cells[same])
            alike = (own.records == other.take(partners[same]).records).all(axis=1)
            same[same] = np.logical_and.reduceat(alike, own.starts)
        return same
