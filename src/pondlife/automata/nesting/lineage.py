"""Kernels that search the trees, level by level. Only questions about a world call them, never a step."""

from pondlife.automata.nesting.board import CARRYING, OCCUPIED, Board
from pondlife.automata.nesting.sites import list_having
from pondlife.kernels.jit import kernel
from pondlife.kernels.native import peek
from pondlife.system.arrays import Array


@kernel
def deepest(board: Board, queue: Array) -> int:
    """How many hosts the most deeply hidden cell has. `queue` has room for every cell."""
    sites = board.lists[0]
    count = list_having(board.state[0], board.flags, CARRYING, sites)
    for place in range(count):
        queue[place] = board.handles[sites[place]]
    start = depth = 0
    while start < count:
        level = count
        for place in range(start, level):
            child = board.cells[queue[place]].first
            while child:
                queue[count] = child
                count += board.cells[child].first != 0
                child = board.cells[child].next
        start, depth = level, depth + 1
    return depth


@kernel
def find(board: Board, cell_id: int, queue: Array) -> tuple[int, int, int]:
    """The site whose tree has this cell, its host's identity and its depth; or else a site of 0."""
    sites = board.lists[0]
    for root in range(list_having(board.state[0], board.flags, OCCUPIED, sites)):
        site = peek(sites, root)
        queue[0] = board.handles[site]
        if board.cells[queue[0]].id == cell_id:
            return site, 0, 0
        start, count, depth = 0, 1, 1
        while start < count:
            level = count
            for place in range(start, level):
                child = board.cells[queue[place]].first
                while child:
                    if board.cells[child].id == cell_id:
                        return site, board.cells[queue[place]].id, depth
                    queue[count] = child
                    count += 1
                    child = board.cells[child].next
            start, depth = level, depth + 1
    return 0, 0, 0
