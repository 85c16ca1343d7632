"""Kernels that copy cells from a small torus into a trail of generations, and lay them out on it again.

A *cell* of the trail is a visible one, and a *row* is the record of any, in the order of `trees`. The torus stands for
endless space: coordinates run on across its seam, and hold as long as the cells keep clear of their own far side.

Each automaton supplies two functions:
`describe(board, rules, trail, generation)` fills in the fields after the compass, and notes which compasses were read;
`link(board, rules, trail, generation, cell)` does the reverse for one tree, and returns the flags of its site.
"""

from typing import Any, NamedTuple

import numpy as np

from pondlife.automata.nesting.board import COMPASS_SHIFT, OCCUPIED, Board
from pondlife.automata.nesting.forest import free_contents, remove, show
from pondlife.automata.nesting.sites import list_having, turned
from pondlife.automata.nesting.trees import COMPASS
from pondlife.core.streams import mix
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import peek
from pondlife.system.arrays import Array, Bytes, Ints, Words

NOBODY = -1
EVERY_ISLAND = -1

#: `margin` is the empty sites that the cells need around them, and `drawing` says whether cells are ever born.
LIMITS = np.dtype([(name, "i8") for name in ("generations", "largest", "margin", "drawing")])


class Trail(NamedTuple):
    limits: Array  # one LIMITS record
    centre: Ints  # of the cells on the board
    # By generation
    first_cells: Ints
    shapes: Words
    # By cell
    points: Ints
    first_rows: Ints
    trees: Words  # a hash of all that it holds; without compasses, where cells are born
    islands: Ints  # its island's number within its generation
    # By row
    records: Array
    handles: Ints
    ids: Ints
    earlier: Ints  # the same cell's row a generation before; NOBODY if it is new
    read: Bytes  # whether the rule consults its compass
    matters: Bytes  # whether it ever does, from here on
    # By handle
    last_rows: Ints


def new_trail(generations: int, rows: int, fields: int, handles: int) -> Trail:
    return Trail(
        np.zeros(1, LIMITS),
        np.zeros(2, np.int64),
        np.zeros(generations + 3, np.int64),
        np.zeros(generations + 2, np.uint64),
        np.zeros((rows, 2), np.int64),
        np.zeros(rows + 1, np.int64),
        np.zeros(rows, np.uint64),
        np.zeros(rows, np.int64),
        np.zeros((rows, fields), np.int32),
        np.zeros(rows, np.int64),
        np.zeros(rows, np.int64),
        np.zeros(rows, np.int64),
        np.zeros(rows, np.uint8),
        np.zeros(rows, np.uint8),
        np.zeros(handles, np.int64),
    )


@inline_kernel
def cells_of(trail: Trail, generation: int) -> range:
    return range(trail.first_cells[generation], trail.first_cells[generation + 1])


@inline_kernel
def rows_of(trail: Trail, cell: int) -> range:
    return range(trail.first_rows[cell], trail.first_rows[cell + 1])


@inline_kernel
def first_row(trail: Trail, generation: int) -> Any:
    return trail.first_rows[trail.first_cells[generation]]


@inline_kernel
def site_of(board: Board, trail: Trail, cell: int) -> Any:
    side = board.state[0].width  # a power of two
    return ((trail.points[cell, 1] & side - 1) + 1) * (side + 2) + (trail.points[cell, 0] & side - 1) + 1


@inline_kernel
def lay_out(board: Board, rules: Any, trail: Trail, generation: int, islands: int, link: Any) -> None:
    """Leave only a generation's cells on the board, or those of the islands with these bits. Ids follow the rows."""
    state, sites, first = board.state[0], board.lists[0], first_row(trail, generation)
    spare = state.spare
    remove(board, sites, list_having(state, board.flags, OCCUPIED, sites))
    free_contents(board, spare)
    state.steps, state.turns, state.last_id = 0, 0, first_row(trail, generation + 1) - first
    for cell in cells_of(trail, generation):
        if islands == EVERY_ISLAND or islands >> trail.islands[cell] & 1:
            for row in rows_of(trail, cell):
                state.spare -= 1
                trail.handles[row] = handle = board.free[state.spare]
                board.cells[handle] = board.cells[0]
                board.cells[handle].id, board.cells[handle].compass = row - first + 1, trail.records[row, COMPASS]
            flags = link(board, rules, trail, generation, cell)
            show(board, trail.handles[trail.first_rows[cell]], site_of(board, trail, cell), flags)
    _centre_on(trail, generation)


@inline_kernel
def _centre_on(trail: Trail, generation: int) -> None:
    for axis in range(2):
        low = high = trail.points[trail.first_cells[generation], axis]
        for cell in cells_of(trail, generation):
            low, high = min(low, trail.points[cell, axis]), max(high, trail.points[cell, axis])
        trail.centre[axis] = (low + high) >> 1


@inline_kernel
def _list_points(board: Board, trail: Trail, generation: int) -> bool:
    """List the visible cells in row-major order, unless they have come too near their own far side."""
    state, sites, cell = board.state[0], board.lists[0], trail.first_cells[generation]
    side, margin = state.width, trail.limits[0].margin
    count = list_having(state, board.flags, OCCUPIED, sites)
    left, top = trail.centre[0] - side // 2, trail.centre[1] - side // 2
    start = 0  # the torus is cut open at `left` and `top`, so the list is read from the middle, as is each row
    while start < count and peek(sites, start) < ((top & side - 1) + 1) * (side + 2):
        start += 1
    trail.first_cells[generation + 1] = cell + count
    for place in range(count):
        row, column = divmod(peek(sites, start + place - count * (start + place >= count)), side + 2)
        x, y = (column - 1 - left) & side - 1, (row - 1 - top) & side - 1
        if min(x, y) < margin or max(x, y) >= side - margin:
            return False
        at = cell + place
        while at > cell and trail.points[at - 1, 1] == top + y and trail.points[at - 1, 0] > left + x:
            trail.points[at, 0], trail.points[at, 1] = trail.points[at - 1, 0], top + y
            at -= 1
        trail.points[at, 0], trail.points[at, 1] = left + x, top + y
    return True


@inline_kernel
def _list_rows(board: Board, trail: Trail, generation: int) -> None:
    state, cells = board.state[0], board.cells
    first = row = first_row(trail, generation)
    for cell in cells_of(trail, generation):
        site, end = site_of(board, trail, cell), row + 1
        trail.handles[row] = board.handles[site]
        while row < end:
            handle = trail.handles[row]
            child, before = cells[handle].first, trail.last_rows[handle]
            while child:
                trail.handles[end], child = child, cells[child].next
                end += 1
            is_visible = row == trail.first_rows[cell]
            stored = peek(board.flags, site) >> COMPASS_SHIFT if is_visible else np.int64(cells[handle].compass)
            trail.records[row, COMPASS] = turned(stored & state.compass_bits, state.turns)
            trail.earlier[row] = before if before < first and trail.ids[before] == cells[handle].id else NOBODY
            trail.ids[row], trail.last_rows[handle], trail.read[row] = cells[handle].id, row, 0
            row += 1
        trail.first_rows[cell + 1] = row


@inline_kernel
def record(board: Board, rules: Any, trail: Trail, generation: int, describe: Any) -> bool:
    """Enter the board's cells as `generation`. False if they have outgrown the board or the trail."""
    rows = len(board.cells) - 1 - board.state[0].spare
    if first_row(trail, generation) + rows > len(trail.ids) or not _list_points(board, trail, generation):
        return False
    _list_rows(board, trail, generation)
    describe(board, rules, trail, generation)
    shape, first, first_field = np.uint64(0), trail.first_cells[generation], trail.limits[0].drawing
    for cell in cells_of(trail, generation):
        tree = np.uint64(0)
        for row in rows_of(trail, cell):
            for field in range(first_field, trail.records.shape[1]):
                tree = mix(tree ^ np.uint64(trail.records[row, field]))
        x, y = trail.points[cell, 0] - trail.points[first, 0], trail.points[cell, 1] - trail.points[first, 1]
        trail.trees[cell], shape = tree, shape + mix(tree ^ np.uint64((y << 32) + x))
    trail.shapes[generation] = shape
    if rows:
        _centre_on(trail, generation)
    return True
