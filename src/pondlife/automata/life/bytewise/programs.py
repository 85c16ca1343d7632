"""Lays out a decision diagram as the tables that `lookup` follows. There are two layouts.

*Shuffles* take a site at a time, looking up 64 cells in each instruction; they suit small diagrams on processors that
can shuffle 64 bytes. *Stages* take several sites at a time, as the digits of one index, and look up a cell at a time.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pondlife.automata.life.bytewise.lookup import STRIDE
from pondlife.kernels.lanes import WIDTH
from pondlife.rules.tables.diagram import Diagram
from pondlife.system.arrays import Array, Bytes, Ints

_MOST_STAGE_ENTRIES = 1 << 16  # unless a single site needs more
_VECTORS_PER_STAGE = 40  # that take as long


class Program(NamedTuple):
    """The first fields of a Lookup."""

    states: int
    sites: Ints
    shuffles: Ints
    shuffle_tables: Bytes
    stages: Ints
    stage_tables: Array

    @property
    def cost(self) -> int:
        """Roughly the nanoseconds that a row takes."""
        return 10 + (3 * len(self.shuffles) + int(self.shuffles.sum()) + _VECTORS_PER_STAGE * len(self.stages)) // 2


@lru_cache(maxsize=16)
def program_for(diagram: Diagram, may_shuffle: bool) -> Program:
    states, sites = diagram.levels[0].shape[1], np.array([x + y * STRIDE for x, y in diagram.sites])
    stages, stage_tables = _stages(diagram)
    if may_shuffle and states <= WIDTH and max(map(len, diagram.levels)) <= 256:
        tables = [_shuffle_table(level) for level in diagram.levels]
        vectors = np.array([len(table) // WIDTH - 2 for table in tables])
        if vectors.sum() < _VECTORS_PER_STAGE * len(stages) and vectors.max() < 256:
            return Program(states, sites, vectors, np.concatenate(tables), stages[:0], stage_tables[:0].copy())
    return Program(states, sites, stages[:0], np.zeros(0, np.uint8), stages, stage_tables)


def _shuffle_table(level: Ints) -> Bytes:
    """For each state the lane and the vector at which its entries start, and then the entries, one for each node.

    States that the level cannot tell apart share theirs. Up to 64 of them never straddle two vectors.
    """
    distinct, kind_of = np.unique(level.T, axis=0, return_inverse=True)
    nodes = len(level)
    each = 1 << (nodes - 1).bit_length() if nodes < WIDTH else -(-nodes // WIDTH) * WIDTH
    starts = np.pad(kind_of.ravel() * each, (0, WIDTH - kind_of.size))
    entries = np.pad(distinct, ((0, 0), (0, each - nodes))).ravel()
    return np.concatenate([starts % WIDTH, starts // WIDTH, np.pad(entries, (0, -len(entries) % WIDTH))]).astype("u1")


def _stages(diagram: Diagram) -> tuple[Ints, Array]:
    """How many sites each stage takes, and the tables. An entry is where the next stage's start for its node."""
    counts: list[int] = []
    tables: list[Ints] = []
    for level in diagram.levels:
        if tables and tables[-1].size * level.shape[1] <= _MOST_STAGE_ENTRIES:
            tables[-1] = level[tables[-1]].reshape(len(tables[-1]), -1)
            counts[-1] += 1
        else:
            tables.append(level)
            counts.append(1)
    start = 0
    for stage, following in enumerate(tables[1:]):
        start += tables[stage].size
        tables[stage] = start + tables[stage] * following.shape[1]
    return np.array(counts), np.concatenate([table.ravel() for table in tables]).astype(np.int32)
