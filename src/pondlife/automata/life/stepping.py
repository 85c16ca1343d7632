"""Generations of a whole world: which tiles to step, whom their changes wake, and how threads share the work.

The leader lists the awake tiles and deals them out as one range per thread. A thread claims chunks of its own range,
then of the others'. The leader waits only for chunks that somebody has claimed, so a follower that is late or never
runs costs nothing.
"""

from pondlife.automata.life.sweep import Changes, sweep_flat, sweep_solid
from pondlife.automata.life.tiles import (
    ABSENT,
    ALL_PLANES,
    COUNT,
    EDITED,
    FIRST_TILE,
    JUST_EDITED,
    LAST_WORK,
    LINKS,
    ROWS,
    SEPARABLE,
    SHIFTS,
    STEPS,
    WANTING,
    Tiles,
    beside,
    present_rows,
    tile_for,
)
from pondlife.core.arrays import Ints
from pondlife.core.jit import inline_kernel, kernel
from pondlife.core.native import atomic_add, atomic_load, atomic_store, highest_bit, lowest_bit, peek, poke
from pondlife.core.vectors import LANES, load, nonzero_bytes, nonzero_lanes, splat, store

# A team is an int64 array [slot, 16], so that each slot has cache lines to itself. A thread's slot holds its range as
# end << 32 | next, so that one atomic addition claims a chunk and tells whether there was one.
DISMISSED, FINISHED, FIRST_RANGE = 0, 1, 2
SLOT_WORDS = 16
TILES_PER_THREAD = 48  # fewer are quicker to step than to hand over
_CHUNK = 16
_LOW_HALF = (1 << 32) - 1


@inline_kernel
def _wake_link(tiles: Tiles, tile: int, link: int, planes: int) -> None:
    other = peek(tiles.links, tile * LINKS + link)
    if other >= FIRST_TILE:
        poke(tiles.awake, other, peek(tiles.awake, other) | planes)
    elif other == ABSENT:
        poke(tiles.wanted, tile, peek(tiles.wanted, tile) | 1 << link)
        poke(tiles.state, WANTING, 1)


@inline_kernel
def _wake(tiles: Tiles, tile: int, changes: Changes, at_least: int) -> None:
    """Wake every plane that a changed cell touches. Threads pass ALL_PLANES, so that their ORs cannot conflict."""
    rows, columns = changes
    west = nonzero_lanes(columns & 1)
    east = nonzero_lanes(columns >> (peek(tiles.extents, 6 * tile) - 1))
    links = (west != 0) << 3 | 1 << 4 | (east != 0) << 5
    rows_per_layer = 1 << peek(tiles.state, SHIFTS + 1)
    if rows_per_layer > 1:
        lanes = west | nonzero_lanes(columns) << 8 | east << 16
        # Multiplying gathers bits 0, 8 and 16 into bits 16 to 18.
        links |= (lanes & 0x10101) * 0x10204 >> 16 & 7
        links |= ((lanes >> (peek(tiles.extents, 6 * tile + 1) - 1) & 0x10101) * 0x10204 >> 16 & 7) << 6
    low, high = lowest_bit(rows) - rows_per_layer, highest_bit(rows) + rows_per_layer
    planes = (2 << (min(high, ROWS - 1) >> 3)) - (1 << (max(low, 0) >> 3)) | at_least
    reaches_above = high >= peek(tiles.extents, 6 * tile + 2) * rows_per_layer
    while links:
        link = lowest_bit(links)
        links &= links - 1
        _wake_link(tiles, tile, 9 + link, planes)
        if low < 0:
            _wake_link(tiles, tile, link, 128 | at_least)
        if reaches_above:
            _wake_link(tiles, tile, 18 + link, 1 | at_least)


@kernel
def _step_tiles(tiles: Tiles, start: int, stop: int, at_least: int) -> None:
    parity, separable, layer_shift = tiles.state[STEPS] & 1, tiles.state[SEPARABLE], tiles.state[SHIFTS + 1]
    for index in range(start, stop):
        item = peek(tiles.work, index)
        tile, planes = item >> 8, item & ALL_PLANES
        top = ((peek(tiles.extents, 6 * tile + 2) << layer_shift) - 1) >> 3
        first, last = min(lowest_bit(planes), top), min(highest_bit(planes), top)
        # Each call is inlined with its own constant, so LLVM drops the other neighbourhoods' code from it.
        if layer_shift and separable:
            changes = sweep_solid(tiles, tile, parity, first, last, True)
        elif layer_shift:
            changes = sweep_solid(tiles, tile, parity, first, last, False)
        elif separable:
            changes = sweep_flat(tiles, tile, parity, first, last, True)
        else:
            changes = sweep_flat(tiles, tile, parity, first, last, False)
        if changes[0]:
            _wake(tiles, tile, changes, at_least)


@kernel
def _prepare(tiles: Tiles) -> bool:
    """Take in any edit, and create the tiles that were woken. False if the pool is full; then call it again."""
    state = tiles.state
    if state[EDITED] == JUST_EDITED:
        # The older generation did not lead to this one, so forget it: every live cell then counts as a change.
        for tile in range(FIRST_TILE, state[COUNT]):
            at, rows, columns = present_rows(tiles, tile), 0, splat(0)
            for row in range(0, ROWS, LANES):
                cells = load(tiles.words, at + row)
                store(tiles.words, (at + row) ^ ROWS, splat(0))
                rows, columns = rows | nonzero_lanes(cells) << row, columns | cells
            if rows:
                _wake(tiles, tile, (rows, columns), ALL_PLANES)
    if state[EDITED]:
        tiles.awake[FIRST_TILE : state[COUNT]] = ALL_PLANES
    for block in range(0, state[COUNT] if state[WANTING] else 0, LANES):
        wanting = nonzero_lanes(load(tiles.wanted, block))
        while wanting:
            tile = block + lowest_bit(wanting)
            while tiles.wanted[tile]:
                link = lowest_bit(tiles.wanted[tile])
                x = beside(state, 0, tiles.places[tile, 0], link % 3 - 1)[0]
                y = beside(state, 1, tiles.places[tile, 1], link // 3 % 3 - 1)[0]
                z = beside(state, 2, tiles.places[tile, 2], link // 9 - 1)[0]
                if tile_for(tiles, x, y, z) == ABSENT:
                    return False
                tiles.wanted[tile] &= ~(1 << link)
            wanting &= wanting - 1
    state[WANTING], state[EDITED] = 0, max(0, state[EDITED] - 1)
    return True


@inline_kernel
def _list_work(tiles: Tiles) -> int:
    """Move the awake tiles to the work list, in the pool's order, and count them."""
    count = 0
    for block in range(0, tiles.state[COUNT], 64):
        awake = nonzero_bytes(load(tiles.awake, block))
        if awake:
            while awake:
                tile = block + lowest_bit(awake)
                poke(tiles.work, count, tile << 8 | peek(tiles.awake, tile))
                count += 1
                awake &= awake - 1
            store(tiles.awake, block, splat(0))
    return count


@kernel
def _take_share(tiles: Tiles, team: Ints, member: int) -> None:
    size = len(team) - FIRST_RANGE
    finished = 0
    for turn in range(size):
        slot = (FIRST_RANGE + (member + turn) % size) * SLOT_WORDS
        claim = atomic_load(team, slot)
        while claim & _LOW_HALF < claim >> 32:
            claim = atomic_add(team, slot, _CHUNK)
            start = claim & _LOW_HALF
            stop = max(start, min(start + _CHUNK, claim >> 32))
            if start < stop:
                _step_tiles(tiles, start, stop, ALL_PLANES)
                finished += stop - start
    if finished:
        atomic_add(team, FINISHED * SLOT_WORDS, finished)


@kernel
def follow(tiles: Tiles, team: Ints, member: int) -> None:
    """Help the leader until the team is dismissed."""
    while not atomic_load(team, DISMISSED * SLOT_WORDS):
        _take_share(tiles, team, member)


@kernel
def lead(tiles: Tiles, team: Ints, limit: int, budget: int) -> bool:
    """Take up to `limit` steps, stopping once `budget` tiles are stepped. False if the pool ran out of room."""
    state = tiles.state
    size = len(team) - FIRST_RANGE
    target = state[STEPS] + limit
    has_room = True
    while state[STEPS] < target and budget > 0:
        if state[EDITED] | state[WANTING] and not _prepare(tiles):
            has_room = False
            break
        count = state[LAST_WORK] = _list_work(tiles)
        if size > 1 and count >= 2 * TILES_PER_THREAD:
            atomic_store(team, FINISHED * SLOT_WORDS, 0)
            for member in range(size - 1, -1, -1):
                share = (count * (member + 1) // size) << 32 | count * member // size
                atomic_store(team, (FIRST_RANGE + member) * SLOT_WORDS, share)
            _take_share(tiles, team, 0)
            while atomic_load(team, FINISHED * SLOT_WORDS) < count:
                pass
        else:
            _step_tiles(tiles, 0, count, 0)
        state[STEPS] = state[STEPS] + 1 if count else target
        budget -= count + state[COUNT] // 1024
    if size > 1:
        atomic_store(team, DISMISSED * SLOT_WORDS, 1)
    return has_room
