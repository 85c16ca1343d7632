"""Generations of a whole world: which tiles to step, whom their changes wake, and how threads share the work.

The pool is cut into parts with equal work. Each thread steps the same parts in every generation, so their tiles stay in
its cache, and then any that nobody has claimed. The leader waits only for claimed parts, so a follower that is late or
never runs costs nothing.
"""

import numpy as np

from pondlife.automata.life.tiled.layers import sweep_with_layers
from pondlife.automata.life.tiled.planes import Changes
from pondlife.automata.life.tiled.sweep import sweep
from pondlife.automata.life.tiled.tiles import (
    ABSENT,
    ALL_PLANES,
    COUNT,
    EDITED,
    EXTENTS,
    FIRST_TILE,
    JUST_EDITED,
    LAST_WORK,
    LINKS,
    ROWS,
    SELF,
    SHIFTS,
    STEPS,
    WANTING,
    Tiles,
    beside,
    flags_at,
    present_rows,
    tile_for,
)
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import (
    atomic_load,
    atomic_max,
    atomic_store,
    count_bits,
    highest_bit,
    lowest_bit,
    peek,
    poke,
)
from pondlife.kernels.rows import nonzero_rows
from pondlife.kernels.stack import stack_array
from pondlife.kernels.vectors import LANES, Word, load, nonzero_bytes, nonzero_lanes, splat, store
from pondlife.kernels.waiting import await_change
from pondlife.system.arrays import Ints, Words

# A team is an int64 array [slot, 16], so that each slot has cache lines to itself. The first slot holds the number of
# the round that is open, or DISMISSED. Each of the others is a part.
SLOT_WORDS = 16
DISMISSED = -1
_CLAIMED, _FINISHED, _STEPPED, _START, _STOP = range(5)  # the first two hold a round's number
TILES_PER_THREAD = 192  # fewer are quicker to step than to hand over
_ROUNDS_PER_SHARING = 16
_PAST_STAND_INS = ~0x100000001  # the bits that tell two links from ABSENT and BEYOND_EDGE

_room_for_changes = stack_array(np.int64, 2 * 64)


def new_team(parts: int) -> Ints:
    return np.zeros((1 + parts, SLOT_WORDS), np.int64)


@inline_kernel
def _wake_link(tiles: Tiles, flags: int, tile: int, link: int, planes: int) -> None:
    other = peek(tiles.links, tile * LINKS + link)
    if other >= FIRST_TILE:
        poke(tiles.awake, flags + other, peek(tiles.awake, flags + other) | planes)
    elif other == ABSENT:
        poke(tiles.wanted, tile, peek(tiles.wanted, tile) | 1 << link)
        poke(tiles.state, WANTING, 1)


@inline_kernel
def _has_all_links(tiles: Tiles, tile: int) -> bool:
    first, last = load(tiles.links, tile * LINKS), load(tiles.links, tile * LINKS + LINKS - 16)
    return bool(nonzero_rows(first & _PAST_STAND_INS) & nonzero_rows(last & _PAST_STAND_INS) == 0xFFFF)


@inline_kernel
def _wake_all(tiles: Tiles, flags: int, tile: int, busy: int) -> None:
    """If the `busy` tile, which was the last to do this, lies to the west, it has woken all but the eastern third."""
    at = tile * LINKS
    if peek(tiles.links, at + SELF - 1) != busy:
        for link in range(LINKS):
            poke(tiles.awake, flags + peek(tiles.links, at + link), ALL_PLANES)
    else:
        for line in range(LINKS // 3):
            poke(tiles.awake, flags + peek(tiles.links, at + 3 * line + 2), ALL_PLANES)


@inline_kernel
def _changed_lanes(tiles: Tiles, tile: int, columns: Word) -> int:
    """Three bytes, with a bit for each lane that changed at its west end, anywhere, and at its east end."""
    east = nonzero_lanes(columns >> (peek(tiles.extents, EXTENTS * tile) - 1))
    return int(nonzero_lanes(columns & 1) | nonzero_lanes(columns) << 8 | east << 16)


@inline_kernel
def _wake(tiles: Tiles, flags: int, tile: int, rows: int, lanes: int, at_least: int, busy: int) -> int:
    """Wake every plane that a changed cell touches. Threads pass ALL_PLANES, so that their ORs cannot conflict.

    In the thick of things, waking every neighbour is quicker than finding out which. Returns the last tile to do so.
    """
    links = (lanes & 0xFF != 0) << 3 | 1 << 4 | (lanes >> 16 != 0) << 5
    rows_per_layer = 1 << peek(tiles.state, SHIFTS + 1)
    low, high = lowest_bit(rows) - rows_per_layer, highest_bit(rows) + rows_per_layer
    reaches_above = high >= peek(tiles.extents, EXTENTS * tile + 2) * rows_per_layer
    if rows_per_layer > 1:
        last_lane = peek(tiles.extents, EXTENTS * tile + 1) - 1
        is_thick = low < 0 and reaches_above and links != 1 << 4 and lanes & lanes >> last_lane & 1 << 8
        if is_thick and _has_all_links(tiles, tile):
            _wake_all(tiles, flags, tile, busy)
            return tile
        # Multiplying gathers bits 0, 8 and 16 into bits 16 to 18.
        links |= (lanes & 0x10101) * 0x10204 >> 16 & 7 | ((lanes >> last_lane & 0x10101) * 0x10204 >> 16 & 7) << 6
    planes = (2 << (min(high, ROWS - 1) >> 3)) - (1 << (max(low, 0) >> 3)) | at_least
    while links:
        link = lowest_bit(links)
        links &= links - 1
        _wake_link(tiles, flags, tile, 9 + link, planes)
        if low < 0:
            _wake_link(tiles, flags, tile, link, 128 | at_least)
        if reaches_above:
            _wake_link(tiles, flags, tile, 18 + link, 1 | at_least)
    return busy


@inline_kernel
def _sweep(tiles: Tiles, layers: Words | None, tile: int, parity: int, planes: int) -> Changes:
    top = ((peek(tiles.extents, EXTENTS * tile + 2) << peek(tiles.state, SHIFTS + 1)) - 1) >> 3
    first, last = min(lowest_bit(planes), top), min(highest_bit(planes), top)
    if layers is None:  # Numba settles this from the argument's type, and compiles one branch
        return sweep(tiles, tile, parity, first, last)
    return sweep_with_layers(tiles, layers, tile, parity, first, last)


@inline_kernel
def _awake_in(tiles: Tiles, flags: int, block: int, start: int, stop: int) -> int:
    """A bit for each of the 64 tiles from `block` that is awake, and from `start` up to `stop`."""
    awake = nonzero_bytes(load(tiles.awake, flags + block)) & -1 << max(start - block, 0)
    return int(awake if stop - block >= 64 else awake & ~(-1 << (stop - block)))


@kernel
def _step_tiles(tiles: Tiles, start: int, stop: int, at_least: int) -> int:
    """Step the awake tiles from `start` up to `stop`, and count them."""
    steps, count, busy = tiles.state[STEPS], 0, ABSENT
    flags, next_flags, changes = flags_at(tiles, steps), flags_at(tiles, steps + 1), _room_for_changes()
    for block in range(start & -64, stop, 64):
        awake = _awake_in(tiles, flags, block, start, stop)
        count, changed = count + count_bits(awake), 0
        while awake:
            index, awake = lowest_bit(awake), awake & (awake - 1)
            tile = block + index
            rows, columns = _sweep(tiles, tiles.layers, tile, steps & 1, peek(tiles.awake, flags + tile))
            poke(tiles.awake, flags + tile, 0)
            poke(changes, 2 * index, rows)
            poke(changes, 2 * index + 1, _changed_lanes(tiles, tile, columns))
            changed |= (rows != 0) << index
        # Waking comes after all of a block's sweeps, which can then overlap: no branch waits for their results.
        while changed:
            index, changed = lowest_bit(changed), changed & (changed - 1)
            rows, lanes = peek(changes, 2 * index), peek(changes, 2 * index + 1)
            busy = _wake(tiles, next_flags, block + index, rows, lanes, at_least, busy)
    return count


@inline_kernel
def _forget_older(tiles: Tiles, flags: int, tile: int) -> None:
    """After an edit, the older generation did not lead to this one. Without it, every live cell counts as a change."""
    at, rows, columns = present_rows(tiles, tile), 0, splat(0)
    for row in range(0, ROWS, LANES):
        cells = load(tiles.words, at + row)
        store(tiles.words, (at + row) ^ ROWS, splat(0))
        rows, columns = rows | nonzero_lanes(cells) << row, columns | cells
    if rows:
        _wake(tiles, flags, tile, rows, _changed_lanes(tiles, tile, columns), ALL_PLANES, ABSENT)


@kernel
def _prepare(tiles: Tiles) -> bool:
    """Take in any edit, and create the tiles that were woken. False if the pool is full; then call it again."""
    state, flags = tiles.state, flags_at(tiles, tiles.state[STEPS])
    for tile in range(FIRST_TILE, state[COUNT] if state[EDITED] else 0):
        if state[EDITED] == JUST_EDITED:
            _forget_older(tiles, flags, tile)
        poke(tiles.awake, flags + tile, ALL_PLANES)
    for block in range(0, state[COUNT] if state[WANTING] else 0, LANES):
        wanting = nonzero_lanes(load(tiles.wanted, block))
        while wanting:
            tile = block + lowest_bit(wanting)
            while peek(tiles.wanted, tile):
                link = lowest_bit(peek(tiles.wanted, tile))
                x = beside(state, 0, peek(tiles.places, 3 * tile), link % 3 - 1)[0]
                y = beside(state, 1, peek(tiles.places, 3 * tile + 1), link // 3 % 3 - 1)[0]
                z = beside(state, 2, peek(tiles.places, 3 * tile + 2), link // 9 - 1)[0]
                if tile_for(tiles, x, y, z) == ABSENT:
                    return False
                poke(tiles.wanted, tile, peek(tiles.wanted, tile) & ~(1 << link))
            wanting &= wanting - 1
    state[WANTING], state[EDITED] = 0, max(0, state[EDITED] - 1)
    return True


@inline_kernel
def _share_out(tiles: Tiles, team: Ints) -> None:
    """Cut the pool into parts with equal numbers of awake tiles."""
    flags, end, parts = flags_at(tiles, tiles.state[STEPS]), tiles.state[COUNT], len(team) - 1
    total = passed = part = 0
    for block in range(0, end, 64):
        total += count_bits(_awake_in(tiles, flags, block, 0, end))
    for slot in range(1, len(team)):
        team[slot, _START], team[slot, _STOP] = end * (slot > 1), end
    for block in range(0, end, 64):
        awake = _awake_in(tiles, flags, block, 0, end)
        while part + 1 < parts and (passed + count_bits(awake)) * parts > total * (part + 1):
            while passed * parts < total * (part + 1) - parts:
                awake, passed = awake & (awake - 1), passed + 1
            part += 1
            team[part, _STOP] = team[part + 1, _START] = block + lowest_bit(awake)
        passed += count_bits(awake)


@kernel
def _take_parts(tiles: Tiles, team: Ints, first: int, number: int) -> None:
    """Step each part, from the `first` on, that nobody has claimed in round `number`."""
    parts = len(team) - 1
    for turn in range(parts):
        slot = (1 + (first + turn) % parts) * SLOT_WORDS
        if atomic_load(team, slot + _CLAIMED) < number and atomic_max(team, slot + _CLAIMED, number) < number:
            stepped = _step_tiles(tiles, peek(team, slot + _START), peek(team, slot + _STOP), ALL_PLANES)
            poke(team, slot + _STEPPED, stepped)
            atomic_store(team, slot + _FINISHED, number)


@kernel
def follow(tiles: Tiles, team: Ints, first: int) -> None:
    """Help the leader, starting each round at one's `first` part, until the team is dismissed."""
    number = await_change(team, 0, 0)
    while number != DISMISSED:
        _take_parts(tiles, team, first, number)
        number = await_change(team, 0, number)


@inline_kernel
def _step_as_team(tiles: Tiles, team: Ints) -> int:
    number, count = team[0, 0] + 1, 0
    if number % _ROUNDS_PER_SHARING == 1:
        _share_out(tiles, team)
    team[-1, _STOP] = tiles.state[COUNT]
    atomic_store(team, 0, number)
    _take_parts(tiles, team, 0, number)
    for part in range(1, len(team)):
        await_change(team, part * SLOT_WORDS + _FINISHED, number - 1)  # every part was finished in the last round
        count += team[part, _STEPPED]
    return count


@kernel
def lead(tiles: Tiles, team: Ints, limit: int, budget: int) -> bool:
    """Take up to `limit` steps, stopping once `budget` tiles are stepped. False if the pool ran out of room."""
    state, in_team = tiles.state, len(team) > 2
    target = state[STEPS] + limit
    has_room = True
    while state[STEPS] < target and budget > 0:
        if state[EDITED] | state[WANTING] and not _prepare(tiles):
            has_room = False
            break
        if in_team and (state[EDITED] or state[LAST_WORK] >= 2 * TILES_PER_THREAD):
            count = _step_as_team(tiles, team)
        else:
            count = _step_tiles(tiles, 0, state[COUNT], 0)
        state[STEPS], state[LAST_WORK] = state[STEPS] + 1 if count else target, count
        budget -= count + state[COUNT] // 1024
    if in_team:
        atomic_store(team, 0, DISMISSED)
    return has_room
