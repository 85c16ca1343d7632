"""A pool as Python sees it: which rows are in use, and a new table for them."""

from collections.abc import Iterator

import numpy as np

from pondlife.automata.life.hashed.jumps import Machine
from pondlife.automata.life.hashed.pools import COUNT, FREE, ROOM, Pool, enter_all, hash_leaves, hash_nodes
from pondlife.system.arrays import Array, Ints, aligned_zeros

NODES, LEAVES = range(2)  # a machine's first fields
CHUNK = 1 << 15  # rows, between which Ctrl-C is heeded


def in_use(pool: Pool) -> int:
    return int(pool.counters[COUNT] - pool.counters[FREE])


def capacity(pool: Pool) -> int:
    return in_use(pool) + int(pool.counters[ROOM])


def used_rows(pool: Pool) -> Array:
    used = np.ones(pool.counters[COUNT], bool)
    used[pool.free[: pool.counters[FREE]]] = False
    return used


def chunks(chosen: Array, size: int = CHUNK) -> Iterator[Ints]:
    """The indexes of the `chosen` rows but row 0, from the last chunk to the first."""
    for start in reversed(range(1, len(chosen), size)):
        yield start + np.flatnonzero(chosen[start : start + size])


def new_table(machine: Machine, kind: int, slots: int, chosen: Array) -> Array:
    table = aligned_zeros((slots,), np.uint32)
    for indexes in chunks(chosen):
        codes = np.empty(len(indexes), np.int64)
        if kind == NODES:
            hash_nodes(machine.nodes.rows, machine.axes, indexes, codes)
        else:
            hash_leaves(machine.leaves.rows, indexes, codes)
        enter_all(table, indexes, codes)
    return table
