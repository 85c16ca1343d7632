"""Garbage collection that keeps useful results: after the cells themselves, the nodes that were last of use.

It works in chunks and, until its outcome is adopted, only makes nodes forget. So Ctrl-C may fall anywhere.
"""

from collections.abc import Iterator

import numpy as np

from pondlife.automata.life.hashed.jumps import NOW, Machine
from pondlife.automata.life.hashed.pools import COUNT, HEIGHT_MASK, NOTES, UNKNOWN, USE_SHIFT, Pool
from pondlife.automata.life.hashed.tables import CHUNK, LEAVES, NODES, capacity, chunks, new_table, used_rows
from pondlife.system.arrays import Array, Ints

_AGES = (0, 2, 4, 8, 16)  # in ticks; each is a pass over the nodes
_LEAST_CHUNKS = 32  # so that a pass can stop near where it should


def collected(machine: Machine, roots: Ints) -> Machine:
    """With all that `roots` reach, and with other nodes and their results until about half of a pool is in use."""
    marks = _Marks(machine)
    marks.keep(roots, roots[:0])
    needed = [kept.copy() for kept in marks.kept]
    for indexes in _by_recent_use(machine):
        if marks.fullness >= 1 / 2:
            break
        marks.keep_with_results(indexes)
    if marks.fullness > 3 / 4:
        marks.kept = needed
    for indexes in chunks(marks.kept[NODES]):
        marks.forget_lost(indexes)
    nodes, leaves = (_swept(machine, kind, marks.kept[kind]) for kind in (NODES, LEAVES))
    machine.headers[0, NOW] = 0
    return machine._replace(nodes=nodes, leaves=leaves)


def _by_recent_use(machine: Machine) -> Iterator[Ints]:
    nodes, now = machine.nodes, machine.headers[0, NOW]
    left, size = used_rows(nodes), min(CHUNK, capacity(nodes) // _LEAST_CHUNKS)
    for age in (*_AGES, now):
        for indexes in chunks(left, size):
            recent = indexes[nodes.rows[indexes, (1 << len(machine.axes)) + NOTES] >> USE_SHIFT >= now - age]
            left[recent] = False
            yield recent


def _swept(machine: Machine, kind: int, kept: Array) -> Pool:
    pool = machine[:2][kind]
    free = np.concatenate([pool.free[:0], *(indexes[::-1].astype(np.uint32) for indexes in chunks(~kept))])
    counters = np.array([len(kept), len(free), capacity(pool) - len(kept) + len(free)])
    return Pool(pool.rows, new_table(machine, kind, len(pool.table), kept), free, counters)


class _Marks:
    def __init__(self, machine: Machine) -> None:
        self._rows, self._fan = machine.nodes.rows, 1 << len(machine.axes)
        self._results = slice(self._fan, self._fan + NOTES)
        self._counts, self._capacities = np.zeros(2), [capacity(pool) for pool in machine[:2]]
        self.kept = [np.zeros(pool.counters[COUNT], bool) for pool in machine[:2]]
        self.kept[NODES][0] = self.kept[LEAVES][0] = True

    @property
    def fullness(self) -> float:
        return float(max(self._counts / self._capacities))

    def _are_lowest(self, indexes: Ints) -> Array:
        return np.asarray(self._rows[indexes, self._fan + NOTES] & HEIGHT_MASK == 1)

    def _below(self, indexes: Ints, named: Array) -> tuple[Array, Array]:
        """The nodes and the leaves among the children or results that these nodes name."""
        lowest = self._are_lowest(indexes)
        return named[~lowest].ravel(), named[lowest].ravel()

    def keep(self, nodes: Array, leaves: Array) -> None:
        """These and all below them."""
        waiting = [(nodes, leaves)]
        while waiting:
            fresh = [np.unique(some[~kept[some]]) for some, kept in zip(waiting.pop(), self.kept, strict=True)]
            for kind, indexes in enumerate(fresh):
                self.kept[kind][indexes] = True
                self._counts[kind] += len(indexes)
            for start in range(0, len(fresh[NODES]), CHUNK):
                indexes = fresh[NODES][start : start + CHUNK]
                waiting.append(self._below(indexes, self._rows.take(indexes, axis=0)[:, : self._fan]))

    def keep_with_results(self, indexes: Ints) -> None:
        results = self._rows[indexes, self._results]
        nodes, leaves = self._below(indexes, np.where(results == UNKNOWN, 0, results))
        self.keep(np.concatenate([indexes, nodes]), leaves)

    def forget_lost(self, indexes: Ints) -> None:
        """Have these nodes forget the results that are not kept, and when they were last of use."""
        lowest = self._are_lowest(indexes)
        for chosen, kept in zip((indexes[~lowest], indexes[lowest]), self.kept, strict=True):
            results = self._rows[chosen, self._results]
            self._rows[chosen, self._results] = np.where(kept.take(results, mode="clip"), results, UNKNOWN)
        self._rows[indexes, self._fan + NOTES] &= (1 << USE_SHIFT) - 1
