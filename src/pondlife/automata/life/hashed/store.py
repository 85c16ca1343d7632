"""The memory of a hashed world: its two pools, how they grow, and what is kept when they can grow no more.

Rows never move. Long jobs go in chunks and take effect in one assignment, so Ctrl-C may fall anywhere.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from pondlife.automata.life.hashed import jumps, pools
from pondlife.automata.life.hashed.jumps import LEAF_MARGIN, NODE_MARGIN
from pondlife.automata.life.hashed.pools import COUNT, EXTRA_COLUMNS, FREE, NOTES, ROOM, UNKNOWN, USE_SHIFT, Pool
from pondlife.core.cells.trees import CellTree
from pondlife.system.arrays import Array, Ints, Words, aligned_zeros
from pondlife.system.memory import memory_allowance, too_large

MOST_HEIGHT = 360

_LOAD = 0.7  # of a table
_MOST_ROWS = int(_LOAD * (1 << 32))
_CHUNK = 1 << 15
_TICKS = 32  # of the clock, while as many rows are made as are in use
_LAST_TICK = (1 << 32 - USE_SHIFT) - 1

_NODES, _LEAVES = range(2)


def _empty_pool(width: int, kind: type[np.generic], rows: int) -> Pool:
    counters = np.array([1, 0, rows - 1])
    return Pool(aligned_zeros((rows, width), kind), _table_for(rows), np.zeros(0, np.uint32), counters)


def _table_for(rows: int) -> Array:
    return aligned_zeros((1 << int(rows / _LOAD - 1).bit_length(),), np.uint32)


def _in_use(pool: Pool) -> int:
    return int(pool.counters[COUNT] - pool.counters[FREE])


def _capacity(pool: Pool) -> int:
    return _in_use(pool) + int(pool.counters[ROOM])


def _row_bytes(pool: Pool) -> int:
    return int(pool.rows[0].nbytes) + 16  # with its share of the table and of a collection's own arrays


def _used_rows(pool: Pool) -> Array:
    used = np.ones(pool.counters[COUNT], bool)
    used[pool.free[: pool.counters[FREE]]] = False
    return used


def _chunks(chosen: Array, size: int = _CHUNK) -> Iterator[Ints]:
    """The indexes of the `chosen` rows but row 0, from the last chunk to the first."""
    for start in reversed(range(1, len(chosen), size)):
        yield start + np.flatnonzero(chosen[start : start + size])


class Store:
    def __init__(self, dimensions: int, leaf_shift: int, planes: int) -> None:
        self.fan = 1 << dimensions
        nodes = _empty_pool(self.fan + EXTRA_COLUMNS, np.uint32, NODE_MARGIN + 512)
        leaves = _empty_pool(planes << dimensions * leaf_shift - 6, np.uint64, 8 * LEAF_MARGIN)
        self.machine = jumps.new_machine(nodes, leaves, dimensions, leaf_shift, MOST_HEIGHT)
        self.collections = 0
        self._ticked_at = 0

    def tree(self, root: int, height: int, origin: tuple[int, ...]) -> CellTree:
        """A view, which lasts until room is made without its root."""
        machine = self.machine
        return CellTree(machine.nodes.rows, machine.leaves.rows, machine.leaf_shift, root, height, origin)

    # Adding to it, once there is room

    def nodes_for(self, children: Array, height: int) -> Array:
        found, machine = np.empty(len(children), np.uint32), self.machine
        pools.find_nodes(machine.nodes, machine.axes, np.array(children, np.uint32, order="C"), height, found)
        return found

    def leaves_for(self, words: Words) -> Array:
        found = np.empty(len(words), np.uint32)
        pools.find_leaves(self.machine.leaves, np.array(words, order="C"), found)
        return found

    def forget_results(self) -> None:
        nodes = self.machine.nodes
        nodes.rows[1 : nodes.counters[COUNT], self.fan : self.fan + NOTES] = UNKNOWN

    def tick(self) -> int:
        """Move on the clock by which results age. Returns how many nodes may be worked before the next call."""
        headers, rows = self.machine.headers, sum(map(_in_use, self.machine[:2]))
        if rows - self._ticked_at > rows // _TICKS:
            headers[0, jumps.NOW], self._ticked_at = min(headers[0, jumps.NOW] + 1, _LAST_TICK), rows
        return max(rows // _TICKS, jumps.BATCH if self.collections else _CHUNK)

    # Making room

    def has_room(self, nodes: int, leaves: int) -> bool:
        return bool(self.machine.nodes.counters[ROOM] >= nodes and self.machine.leaves.counters[ROOM] >= leaves)

    def make_room(self, nodes: int, leaves: int, roots: Sequence[int], what: str) -> None:
        """Make room for so many more, or refuse. Only what `roots` reach is sure to stay."""
        wanted = nodes, leaves
        if all(self._grow(kind, wanted[kind], memory_allowance()) for kind in (_NODES, _LEAVES)):
            return
        self._collect(np.array(roots, np.int64))
        # With less to spare than this, it would do little else but collect.
        spare = [max(more, _in_use(pool) // 4) for more, pool in zip(wanted, self.machine[:2], strict=True)]
        if not self.has_room(*spare):
            for pool, more in zip(self.machine[:2], spare, strict=True):
                pool.counters[ROOM] = min(pool.counters[ROOM], 2 * more)  # which leaves the more for the other pool
        if not all(self._grow(kind, spare[kind], memory_allowance()) for kind in (_NODES, _LEAVES)):
            sizes = (
                (_in_use(pool) + more) * _row_bytes(pool) for more, pool in zip(spare, self.machine[:2], strict=True)
            )
            raise too_large(sum(sizes), memory_allowance(), what)

    def _grow(self, kind: int, more: int, allowance: int) -> bool:
        pool, other = self.machine[:2][kind], self.machine[:2][1 - kind]
        if pool.counters[ROOM] >= more:
            return True
        most = min(_MOST_ROWS, (allowance - _capacity(other) * _row_bytes(other)) // _row_bytes(pool))
        least = max(_in_use(pool) + more, _capacity(pool) * 9 // 8)
        if most < least:
            return False
        table = _table_for(min(most, max(least, _capacity(pool) * (3 if len(pool.table) < 1 << 23 else 1))))
        capacity, rows, count = min(most, int(_LOAD * len(table))), pool.rows, pool.counters[COUNT]
        try:
            if capacity > len(rows):  # pages cost nothing until they are used, and a copy would cost them twice
                rows = aligned_zeros((min(most, 512 * capacity), rows.shape[1]), rows.dtype.type)
                for start in range(0, count, _CHUNK):
                    rows[start : min(count, start + _CHUNK)] = pool.rows[start : min(count, start + _CHUNK)]
            if len(table) > len(pool.table):
                self._fill(table, kind, _used_rows(pool))
            else:
                table = pool.table
        except MemoryError:
            return False
        grown = Pool(rows, table, pool.free, np.array([count, pool.counters[FREE], capacity - _in_use(pool)]))
        self.machine = self.machine._replace(nodes=grown) if kind == _NODES else self.machine._replace(leaves=grown)
        return True

    def _fill(self, table: Array, kind: int, chosen: Array) -> None:
        machine = self.machine
        for indexes in _chunks(chosen):
            codes = np.empty(len(indexes), np.int64)
            if kind == _NODES:
                pools.hash_nodes(machine.nodes.rows, machine.axes, indexes, codes)
            else:
                pools.hash_leaves(machine.leaves.rows, indexes, codes)
            pools.enter_all(table, indexes, codes)

    # Collecting

    def _collect(self, roots: Ints) -> None:
        """Keep what `roots` reach. Then, until half is full, the nodes that were last of use, and their results."""
        machine, rows = self.machine, self.machine.nodes.rows
        kept = [np.zeros(pool.counters[COUNT], bool) for pool in machine[:2]]
        spare = [_capacity(pool) // 2 for pool in machine[:2]]
        kept[_NODES][0] = kept[_LEAVES][0] = True
        self._keep(roots, roots[:0], kept, spare)
        needed = [marks.copy() for marks in kept]
        for indexes in self._by_recent_use():
            if min(spare) <= 0:
                break
            results = rows[indexes, self.fan : self.fan + NOTES]
            nodes, leaves = self._below(indexes, np.where(results == UNKNOWN, 0, results))
            self._keep(np.concatenate([indexes, nodes]), leaves, kept, spare)
        if any(-left > _capacity(pool) // 4 for left, pool in zip(spare, machine[:2], strict=True)):
            kept = needed
        for indexes in _chunks(kept[_NODES]):
            self._forget_lost(indexes, kept)
        swept = []
        for kind, pool in enumerate(machine[:2]):
            table = aligned_zeros(pool.table.shape, np.uint32)
            self._fill(table, kind, kept[kind])
            free = np.concatenate(
                [indexes[::-1].astype(np.uint32) for indexes in _chunks(~kept[kind])] or [pool.free[:0]]
            )
            count = len(kept[kind])
            swept.append(
                Pool(pool.rows, table, free, np.array([count, len(free), _capacity(pool) - count + len(free)]))
            )
        self.machine = machine._replace(nodes=swept[_NODES], leaves=swept[_LEAVES])
        self.collections, self._ticked_at, machine.headers[0, jumps.NOW] = self.collections + 1, 0, 0

    def _by_recent_use(self) -> Iterator[Ints]:
        nodes, now = self.machine.nodes, self.machine.headers[0, jumps.NOW]
        left, size = _used_rows(nodes), min(_CHUNK, _capacity(nodes) // _TICKS)
        for age in (0, 2, 4, 8, 16, now):
            for indexes in _chunks(left, size):
                recent = indexes[nodes.rows[indexes, self.fan + NOTES] >> USE_SHIFT >= now - age]
                left[recent] = False
                yield recent

    def _are_lowest(self, indexes: Ints) -> Array:
        return np.asarray(self.machine.nodes.rows[indexes, self.fan + NOTES] & pools.HEIGHT_MASK == 1)

    def _below(self, indexes: Ints, named: Array) -> tuple[Array, Array]:
        """The nodes and the leaves among the children or results that these nodes name."""
        lowest = self._are_lowest(indexes)
        return named[~lowest].ravel(), named[lowest].ravel()

    def _keep(self, nodes: Array, leaves: Array, kept: list[Array], spare: list[int]) -> None:
        """Mark these and all below them, and take them from what there is to `spare`."""
        waiting = [(nodes, leaves)]
        while waiting:
            fresh = [np.unique(some[~marks[some]]) for some, marks in zip(waiting.pop(), kept, strict=True)]
            for kind, indexes in enumerate(fresh):
                kept[kind][indexes] = True
                spare[kind] -= len(indexes)
            for start in range(0, len(fresh[_NODES]), _CHUNK):
                indexes = fresh[_NODES][start : start + _CHUNK]
                waiting.append(self._below(indexes, self.machine.nodes.rows.take(indexes, axis=0)[:, : self.fan]))

    def _forget_lost(self, indexes: Ints, kept: list[Array]) -> None:
        """Have these nodes forget the results that are not kept, and when they were last of use."""
        rows, lowest = self.machine.nodes.rows, self._are_lowest(indexes)
        for chosen, marks in zip((indexes[~lowest], indexes[lowest]), kept, strict=True):
            results = rows[chosen, self.fan : self.fan + NOTES]
            rows[chosen, self.fan : self.fan + NOTES] = np.where(marks.take(results, mode="clip"), results, UNKNOWN)
        rows[indexes, self.fan + NOTES] &= (1 << USE_SHIFT) - 1
