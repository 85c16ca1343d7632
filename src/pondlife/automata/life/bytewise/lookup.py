"""Steps byte tiles by a decision diagram, 64 cells at a time. A rim is the tile's four outermost lines of cells."""

from typing import NamedTuple

from pondlife.automata.life.bytewise.team import NO_ROOM, take_steps
from pondlife.automata.life.bytewise.tiles import (
    ABSENT,
    ACTIVE,
    AWAKE,
    CELLS,
    CHANGED_COLUMNS,
    CHANGED_ROWS,
    RIM_BYTES,
    SHIFT,
    SIDE,
    SIDES,
    SURFACE,
    Tiles,
    extent,
    first_bits,
    mark,
    marked,
    place,
    set_mark,
    stretch,
    tile_at,
    wake,
)
from pondlife.core.surfaces import across_seam
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.lanes import equal, load_lanes, look_up, store_lanes, where, widened
from pondlife.kernels.native import count_bits, highest_bit, lowest_bit, peek, poke
from pondlife.system.arrays import Array, Bytes, Ints

NORTH, SOUTH, WEST, EAST = range(0, 4 * SIDE, SIDE)  # where each line starts in a rim

# A part's `scratch` holds a tile inside a frame of its neighbours' cells, each cell's node, and two lines of the frame.
STRIDE = 2 * SIDE
FRAMED = STRIDE + SIDE
NODES = (SIDE + 3) * STRIDE
LINES = NODES + CELLS
SCRATCH_BYTES = LINES + 2 * SIDE

_ROWS_PER_TILE_VISIT = 8  # what finding a tile's neighbours costs

_across_seam = inline_kernel(across_seam)


class Lookup(NamedTuple):
    """A diagram as either shuffles or stages; see `programs`."""

    states: int
    sites: Ints  # each as an offset in the framed tile
    shuffles: Ints  # [site]: how many vectors its table has
    shuffle_tables: Bytes
    stages: Ints  # [stage]: how many sites it looks at
    stage_tables: Array  # int32
    scratch: Bytes  # [part, SCRATCH_BYTES]
    entries: Array  # int32 [part, CELLS]: each cell's place in the stage tables


@inline_kernel
def _site(state: Ints, x: int, y: int) -> tuple[int, int, bool]:
    """The cell that shows at a site at most one step outside the world, if any does."""
    if state[SURFACE] and _is_outside(state, x, y):
        x, y = _across_seam(
            x, y, state[SIDES], state[SIDES + 1], state[SURFACE], state[SURFACE + 1], state[SURFACE + 2]
        )
    across, down = stretch(state, 0, x), stretch(state, 1, y)
    return across[0], down[0], across[2] and down[2]


@inline_kernel
def _is_outside(state: Ints, x: int, y: int) -> bool:
    return not (0 <= x < state[SIDES] and 0 <= y < state[SIDES + 1])


@kernel
def _run_from(tiles: Tiles, x: int, y: int, upright: bool, along: int, length: int) -> tuple[int, int, int, int, int]:
    """Where a line of sites just outside a seam shows, from `along` sites after x, y.

    That is the first one's x and y, the step to each next, and how many of them share a tile.
    """
    x, y = x + along * (not upright), y + along * upright
    first, second = _site(tiles.state, x, y), _site(tiles.state, x + (not upright), y + upright)
    step_x, step_y = second[0] - first[0], second[1] - first[1]
    if abs(step_x) + abs(step_y) != 1 or along + 1 == length:
        return first[0], first[1], 0, 0, 1
    at = first[0] if step_x else first[1]
    room = stretch(tiles.state, step_y & 1, at)[1] if step_x + step_y > 0 else (at & SIDE - 1) + 1
    return first[0], first[1], step_x, step_y, min(room, length - along)


@inline_kernel
def _spread(rows: int) -> int:
    return rows | rows << 1 | (rows >> 1 & first_bits(SIDE - 1))


# The first phase


@kernel
def _wake_site(tiles: Tiles, x: int, y: int) -> bool:
    x, y, inside = _site(tiles.state, x, y)
    return not inside or wake(tiles, x >> SHIFT, y >> SHIFT, 1 << (y & SIDE - 1))


@kernel
def _wake_beyond(tiles: Tiles, x: int, y: int, upright: bool, changed: int, length: int) -> bool:
    """Wake the line of sites from x, y, which lies along a side of a tile, where they touch its `changed` cells."""
    state, near, has_room = tiles.state, _spread(changed) & first_bits(length), True
    if state[SURFACE] and _is_outside(state, x, y):
        while near:
            along = lowest_bit(near)
            to_x, to_y, _, step_y, run = _run_from(tiles, x, y, upright, along, length)
            reached = highest_bit(near >> along & first_bits(run)) * abs(step_y)
            rows = first_bits(reached + 1) << (to_y & SIDE - 1) - reached * (step_y < 0)
            has_room &= wake(tiles, to_x >> SHIFT, to_y >> SHIFT, rows)
            near &= ~(first_bits(run) << along)
        for corner in range(4):  # which see cells that do not see them
            has_room &= _wake_site(tiles, (corner & 1) * (state[SIDES] - 1), (corner >> 1) * (state[SIDES + 1] - 1))
        return has_room
    x, y, inside = _site(state, x, y)
    return not inside or wake(tiles, x >> SHIFT, y >> SHIFT, near if upright else 1 << (y & SIDE - 1))


@kernel
def _publish(tiles: Tiles, tile: int) -> bool:
    """Renew a changed tile's rim, and wake every row that touches a change. False if the pool is full."""
    rows, columns = marked(tiles, tile, CHANGED_ROWS), marked(tiles, tile, CHANGED_COLUMNS)
    width, height = extent(tiles, tile, 0), extent(tiles, tile, 1)
    left, top = place(tiles, tile, 0) * SIDE, place(tiles, tile, 1) * SIDE
    cells, rim, has_room = tile * CELLS, tile * RIM_BYTES, True
    mark(tiles, tile, _spread(rows), 0, 0)
    for far in range(2):
        column, row = far * (width - 1), far * (height - 1)
        x, y = left + column + 2 * far - 1, top + row + 2 * far - 1
        if rows >> row & 1:
            store_lanes(tiles.rims, rim + NORTH + far * SIDE, load_lanes(tiles.cells, cells + row * SIDE))
            has_room &= _wake_beyond(tiles, left, y, False, columns, width)
            if columns & 1:
                has_room &= _wake_site(tiles, left - 1, y)
            if columns >> (width - 1) & 1:
                has_room &= _wake_site(tiles, left + width, y)
        if columns >> column & 1:
            for along in range(SIDE):
                poke(tiles.rims, rim + WEST + far * SIDE + along, peek(tiles.cells, cells + along * SIDE + column))
            has_room &= _wake_beyond(tiles, x, top, True, rows, height)
    if has_room:
        set_mark(tiles, tile, CHANGED_ROWS, 0)
        set_mark(tiles, tile, CHANGED_COLUMNS, 0)
    return has_room


# The second phase


@inline_kernel
def _rim_index(tiles: Tiles, tile: int, column: int, row: int) -> int:
    """Where a tile's rim has one of its outermost cells. A corner is taken from the north or south line."""
    if 0 < row < extent(tiles, tile, 1) - 1:
        return (EAST if column else WEST) + row
    return (SOUTH if row else NORTH) + column


@kernel
def _rim_cell(tiles: Tiles, x: int, y: int) -> int:
    """The state at a site just outside some tile."""
    x, y, inside = _site(tiles.state, x, y)
    tile, column, row = tile_at(tiles, x >> SHIFT, y >> SHIFT) if inside else ABSENT, x & SIDE - 1, y & SIDE - 1
    return int(peek(tiles.rims, tile * RIM_BYTES + _rim_index(tiles, tile, column, row)))


@kernel
def _fetch_line(tiles: Tiles, x: int, y: int, line: int, length: int, scratch: Bytes, at: int) -> None:
    """Copy the sites from x, y along a side of a tile. Unless a seam is between, they are a `line` of another's rim."""
    if tiles.state[SURFACE] and _is_outside(tiles.state, x, y):
        along = 0
        while along < length:
            to_x, to_y, step_x, step_y, run = _run_from(tiles, x, y, line >= WEST, along, length)
            other, column, row = tile_at(tiles, to_x >> SHIFT, to_y >> SHIFT), to_x & SIDE - 1, to_y & SIDE - 1
            source = (EAST if column else WEST) + row if step_y else _rim_index(tiles, other, column, row)
            for _ in range(run):
                poke(scratch, at + along, peek(tiles.rims, other * RIM_BYTES + source))
                along, source = along + 1, source + step_x + step_y
    else:
        x, y, inside = _site(tiles.state, x, y)
        other = tile_at(tiles, x >> SHIFT, y >> SHIFT) if inside else ABSENT
        store_lanes(scratch, at, load_lanes(tiles.rims, other * RIM_BYTES + line))


@inline_kernel
def _frame(tiles: Tiles, tile: int, rows: int, scratch: Bytes) -> None:
    """Lay out all that the awake `rows` can see."""
    width, height = extent(tiles, tile, 0), extent(tiles, tile, 1)
    left, top = place(tiles, tile, 0) * SIDE, place(tiles, tile, 1) * SIDE
    _fetch_line(tiles, left - 1, top, EAST, height, scratch, LINES)
    _fetch_line(tiles, left + width, top, WEST, height, scratch, LINES + SIDE)
    for row, line, edge in ((-1, SOUTH, 0), (height, NORTH, height - 1)):
        if rows >> edge & 1:
            at = FRAMED + row * STRIDE
            _fetch_line(tiles, left, top + row, line, width, scratch, at)
            scratch[at - 1] = _rim_cell(tiles, left - 1, top + row)
            scratch[at + width] = _rim_cell(tiles, left + width, top + row)
    seen = _spread(rows) & first_bits(height)
    while seen:
        row, seen = lowest_bit(seen), seen & (seen - 1)
        at = FRAMED + row * STRIDE
        store_lanes(scratch, at, load_lanes(tiles.cells, tile * CELLS + row * SIDE))
        poke(scratch, at - 1, peek(scratch, LINES + row))
        poke(scratch, at + width, peek(scratch, LINES + SIDE + row))


@inline_kernel
def _shuffle(scratch: Bytes, rows: int, site: int, tables: Bytes, start: int, vectors: int) -> None:
    """Move each cell of `rows` one level down the diagram."""
    lane_of, vector_of = load_lanes(tables, start), load_lanes(tables, start + SIDE)
    first = load_lanes(tables, start + 2 * SIDE)
    while rows:
        row, rows = lowest_bit(rows), rows & (rows - 1)
        states, nodes = load_lanes(scratch, site + row * STRIDE), load_lanes(scratch, NODES + row * SIDE)
        lanes = nodes + look_up(lane_of, states)
        found = look_up(first, lanes)
        if vectors > 1:
            wanted = (nodes >> SHIFT) + look_up(vector_of, states)
            for vector in range(1, vectors):
                other = look_up(load_lanes(tables, start + (2 + vector) * SIDE), lanes)
                found = where(equal(wanted, vector), other, found)
        store_lanes(scratch, NODES + row * SIDE, found)


@inline_kernel
def _follow_shuffles(lookup: Lookup, scratch: Bytes, rows: int) -> None:
    left, start = rows, 0
    while left:
        store_lanes(scratch, NODES + lowest_bit(left) * SIDE, 0)
        left &= left - 1
    for level in range(len(lookup.shuffles)):
        vectors, site = lookup.shuffles[level], FRAMED + lookup.sites[level]
        if vectors == 1:  # the usual case gets a loop of its own
            _shuffle(scratch, rows, site, lookup.shuffle_tables, start, 1)
        else:
            _shuffle(scratch, rows, site, lookup.shuffle_tables, start, vectors)
        start += (2 + vectors) * SIDE


@inline_kernel
def _follow_stages(lookup: Lookup, scratch: Bytes, entries: Array, rows: int) -> None:
    first = 0
    for stage in range(len(lookup.stages)):
        stop, left = first + lookup.stages[stage], rows
        while left:
            row, left = lowest_bit(left), left & (left - 1)
            at = FRAMED + row * STRIDE
            digits = widened(load_lanes(scratch, at + lookup.sites[first]), entries)
            for site in range(first + 1, stop):
                digits = digits * lookup.states + widened(load_lanes(scratch, at + lookup.sites[site]), entries)
            store_lanes(entries, row * SIDE, digits + load_lanes(entries, row * SIDE) if stage else digits)
        left = rows
        while left:
            at, left = lowest_bit(left) * SIDE, left & (left - 1)
            if stop == len(lookup.sites):
                for cell in range(at, at + SIDE):
                    poke(scratch, NODES + cell, peek(lookup.stage_tables, peek(entries, cell)))
            else:
                for cell in range(at, at + SIDE):
                    poke(entries, cell, peek(lookup.stage_tables, peek(entries, cell)))
        first = stop


@inline_kernel
def _step_tile(tiles: Tiles, tile: int, lookup: Lookup, scratch: Bytes, entries: Array) -> None:
    rows, inside = marked(tiles, tile, AWAKE) & first_bits(extent(tiles, tile, 1)), first_bits(extent(tiles, tile, 0))
    _frame(tiles, tile, rows, scratch)
    if len(lookup.shuffles):
        _follow_shuffles(lookup, scratch, rows)
    else:
        _follow_stages(lookup, scratch, entries, rows)
    changed_rows = changed_columns = 0
    while rows:
        row, rows = lowest_bit(rows), rows & (rows - 1)
        at = tile * CELLS + row * SIDE
        new = where(~inside, 0, load_lanes(scratch, NODES + row * SIDE))
        changed = ~equal(load_lanes(tiles.cells, at), new)
        store_lanes(tiles.cells, at, new)
        changed_rows, changed_columns = changed_rows | (changed != 0) << row, changed_columns | changed
    set_mark(tiles, tile, CHANGED_ROWS, changed_rows)
    set_mark(tiles, tile, CHANGED_COLUMNS, changed_columns)


@inline_kernel
def _prepare(tiles: Tiles, lookup: Lookup, is_first: bool) -> int:
    rows = 0
    for index in range(tiles.state[ACTIVE]):
        if marked(tiles, peek(tiles.active, index), CHANGED_ROWS) and not _publish(tiles, peek(tiles.active, index)):
            return NO_ROOM
    for index in range(tiles.state[ACTIVE]):
        rows += count_bits(marked(tiles, peek(tiles.active, index), AWAKE)) + _ROWS_PER_TILE_VISIT
    return rows


@inline_kernel
def _step_part(tiles: Tiles, lookup: Lookup, part: int, parts: int) -> None:
    count = tiles.state[ACTIVE]
    for index in range(count * part // parts, count * (part + 1) // parts):
        _step_tile(tiles, peek(tiles.active, index), lookup, lookup.scratch[part], lookup.entries[part])


@kernel
def run(tiles: Tiles, lookup: Lookup, team: Ints, member: int, limit: int, budget: int) -> bool:
    return take_steps(_prepare, _step_part, tiles, lookup, team, member, limit, budget)
