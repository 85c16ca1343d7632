"""The memory of a hashed world: its two pools, which grow within the allowance and are then collected.

Rows never move. A pool grows in one assignment, so Ctrl-C may fall anywhere.
"""

import math
from collections.abc import Sequence

import numpy as np

from pondlife.automata.life.hashed import jumps, pools
from pondlife.automata.life.hashed.collection import collected
from pondlife.automata.life.hashed.jumps import LEAF_MARGIN, NODE_MARGIN
from pondlife.automata.life.hashed.pools import COUNT, EXTRA_COLUMNS, FREE, ROOM, USE_SHIFT, Pool
from pondlife.automata.life.hashed.tables import CHUNK, LEAVES, NODES, capacity, in_use, new_table, used_rows
from pondlife.core.cells.trees import CellTree
from pondlife.system.arrays import Array, Words, aligned_zeros
from pondlife.system.memory import memory_allowance, too_large

MOST_HEIGHT = 360

_LOAD = 0.7  # of a table
_MOST_ROWS = int(_LOAD * (1 << 32)) - 1
_LARGE_TABLE = 1 << 23  # slots; a smaller one grows fourfold
_TICKS = 32  # of the clock, while as many rows are made as are in use
_LAST_TICK = (1 << 32 - USE_SHIFT) - 1


def _slots_for(rows: int) -> int:
    return 1 << math.ceil(rows / _LOAD).bit_length()


def _empty_pool(width: int, kind: type[np.generic], rows: int) -> Pool:
    table, counters = aligned_zeros((_slots_for(rows),), np.uint32), np.array([1, 0, rows - 1])
    return Pool(aligned_zeros((rows, width), kind), table, np.zeros(0, np.uint32), counters)


def _row_bytes(pool: Pool) -> int:
    return int(pool.rows[0].nbytes) + 16  # with its share of the table and of a collection's own arrays


class Store:
    def __init__(self, dimensions: int, leaf_shift: int, planes: int) -> None:
        self.fan = 1 << dimensions
        nodes = _empty_pool(self.fan + EXTRA_COLUMNS, np.uint32, NODE_MARGIN + 512)
        leaves = _empty_pool(planes << dimensions * leaf_shift - 6, np.uint64, 8 * LEAF_MARGIN)
        self.machine = jumps.new_machine(nodes, leaves, dimensions, leaf_shift, MOST_HEIGHT)
        self._is_full, self._ticked_at = False, 0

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

    def tick(self) -> int:
        """Move on the clock by which results age. Returns how many nodes may be worked before the next call."""
        headers, rows = self.machine.headers, sum(map(in_use, self.machine[:2]))
        if rows - self._ticked_at > rows // _TICKS:
            headers[0, jumps.NOW], self._ticked_at = min(headers[0, jumps.NOW] + 1, _LAST_TICK), rows
        return max(rows // _TICKS, jumps.BATCH if self._is_full else CHUNK)

    # Making room

    def has_room(self, nodes: int, leaves: int) -> bool:
        return bool(self.machine.nodes.counters[ROOM] >= nodes and self.machine.leaves.counters[ROOM] >= leaves)

    def make_room(self, nodes: int, leaves: int, roots: Sequence[int]) -> None:
        """Make room for so many more, or refuse. Only what `roots` reach is sure to stay."""
        if self._grow(NODES, nodes) and self._grow(LEAVES, leaves):
            return
        self._collect(roots)
        # With less to spare than this, it would do little else but collect.
        nodes, leaves = max(nodes, in_use(self.machine.nodes) // 4), max(leaves, in_use(self.machine.leaves) // 4)
        wanted = (self.machine.nodes, nodes), (self.machine.leaves, leaves)
        if not self.has_room(nodes, leaves):
            for pool, more in wanted:
                pool.counters[ROOM] = min(pool.counters[ROOM], 2 * more)  # which leaves the more for the other pool
        if not (self._grow(NODES, nodes) and self._grow(LEAVES, leaves)):
            size = sum((in_use(pool) + more) * _row_bytes(pool) for pool, more in wanted)
            raise too_large(size, memory_allowance(), "This world's tree of cells")

    def _collect(self, roots: Sequence[int]) -> None:
        self.machine = collected(self.machine, np.array(roots, np.int64))
        self._is_full, self._ticked_at = True, 0

    def _grow(self, kind: int, more: int) -> bool:
        pool, other = self.machine[:2][kind], self.machine[:2][1 - kind]
        if pool.counters[ROOM] >= more:
            return True
        most = min(_MOST_ROWS, (memory_allowance() - capacity(other) * _row_bytes(other)) // _row_bytes(pool))
        least = max(in_use(pool) + more, capacity(pool) * 9 // 8)
        if most < least:
            return False
        slots = _slots_for(min(most, max(least, capacity(pool) * (3 if len(pool.table) < _LARGE_TABLE else 1))))
        grown, (rows, table, free, counters) = min(most, int(_LOAD * slots)), pool
        try:
            if grown > len(rows):  # pages cost nothing until they are used, and a copy would cost them twice
                rows, used = aligned_zeros((min(most, 512 * grown), rows.shape[1]), rows.dtype.type), counters[COUNT]
                for start in range(0, used, CHUNK):
                    rows[:used][start : start + CHUNK] = pool.rows[:used][start : start + CHUNK]
            if slots > len(table):
                table = new_table(self.machine, kind, slots, used_rows(pool))
        except MemoryError:
            return False
        pool = Pool(rows, table, free, np.array([counters[COUNT], counters[FREE], grown - in_use(pool)]))
        self.machine = self.machine._replace(nodes=pool) if kind == NODES else self.machine._replace(leaves=pool)
        return True
