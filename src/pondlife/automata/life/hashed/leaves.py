"""The foot of the recursion: the middle of four leaves, or of eight, up to half a leaf's side of steps later.

Every step puts a cell's next state where its lowest neighbour was. After the most steps the middle has so moved to the
place of the first leaf, and what is left of the cells beyond it is never read. For fewer, the cells are only moved.

Leaves of 32 × 32 or 8 × 8 × 8 make eight vectors for each bit plane: bands of eight rows, or the leaves themselves.
A rule table looks up each cell, which is dear, so its leaves are 8 × 8 and the recursion does more of the work.
"""

from typing import NamedTuple

from pondlife.automata.life.logic import (
    NEIGHBOURHOOD_AT,
    TABLE_WORDS,
    Planes,
    add_chosen,
    add_layers,
    add_rows,
    apply_rule,
)
from pondlife.automata.life.tiled.lookup import _next_cells as next_by_lookup
from pondlife.kernels.bitwise import add_bits, choose
from pondlife.kernels.halves import load_halves, store_halves
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.lanes import load_lanes, store_lanes, widened
from pondlife.kernels.native import peek, poke
from pondlife.kernels.vectors import (
    LANES,
    Word,
    bits_as_bytes,
    load,
    next_lanes,
    nonzero_bytes,
    nonzero_lanes,
    splat,
    store,
)
from pondlife.system.arrays import Array, Bytes, Ints, Words

# The stepper's words: a leaf to return; the live cells and the walls of a rule with more states; then the bit planes.
PLANE = 8 * LANES
LIVE, WALLS, PLANES = 2 * PLANE, 3 * PLANE, 4 * PLANE
SCRATCH_WORDS = PLANES + 9 * PLANE

# Its tables, each of RULE_WORDS: the two-state rule for even steps and for odd, and "any neighbour", to find the walls.
COUNTS, OUTCOMES = TABLE_WORDS, TABLE_WORDS + 1  # whether it goes by Moore counts in 2D, or else by these
RULE_WORDS = OUTCOMES + LANES

# A row for each state: where it shows, LIVE or WALLS, if it does; then its next state, by 2 * walled + lives.
SHOWS, BECOMES, STATE_COLUMNS = 0, 1, 5

TABLE_SIDE = 16
TABLE_CELLS = TABLE_SIDE * TABLE_SIDE
_EACH_ROW = 0x0101010101010101


class Bits(NamedTuple):
    rules: Words
    states: Ints  # no rows with two states
    layers: int  # 2 if the rule has walls, or else 1


class Lookups(NamedTuple):
    """A decision diagram in stages, as the bytewise backend has it."""

    states: int
    sites: Ints  # each as an offset in `cells`
    stages: Ints
    tables: Array
    cells: Bytes
    entries: Array


class Stepper(NamedTuple):
    """One of the three is given, and Numba compiles that one alone."""

    bands: Bits | None
    bricks: Bits | None
    lookups: Lookups | None
    words: Words
    planes: int
    cost: int  # of a call, in frames of the recursion


# Two states


@inline_kernel
def _band_rows(words: Words, at: int) -> tuple[Planes, Planes, Planes]:
    north, following = load(words, at), load(words, at + LANES)
    level = next_lanes(north, following)
    south = next_lanes(level, next_lanes(following, following))
    return (north, north >> 1, north >> 2), (level, level >> 1, level >> 2), (south, south >> 1, south >> 2)


@inline_kernel
def _brick_row(words: Words, at: int, down: int) -> Planes:
    west = load(words, at) >> 8 * down | load(words, at | 2 * LANES) << 63 - 8 * down << 1
    east = load(words, at | LANES) >> 8 * down | load(words, at | 3 * LANES) << 63 - 8 * down << 1
    return (
        west,
        choose(splat(~0x7F7F7F7F7F7F7F7F), west >> 1, east << 7),
        choose(splat(0x3F * _EACH_ROW), east << 6, west >> 2),
    )


@inline_kernel
def _deeper(near: Planes, far: Planes) -> Planes:
    return next_lanes(near[0], far[0]), next_lanes(near[1], far[1]), next_lanes(near[2], far[2])


@inline_kernel
def _next_band(words: Words, at: int, rules: Words, rule: int) -> Word:
    north, level, south = rows = _band_rows(words, at)
    if not peek(rules, rule + COUNTS):
        return next_by_lookup(load(rules, rule + OUTCOMES), rows)
    beside = level[0] ^ level[2], level[0] & level[2]
    count = add_rows(add_bits(north[0], north[1], north[2]), beside, add_bits(south[0], south[1], south[2]))
    return apply_rule(level[1], (count[0], count[1], count[2], count[3], splat(0)), rules, rule)


@inline_kernel
def _brick_counts(words: Words, at: int, down: int, rules: Words, chosen: int) -> tuple[Planes, Planes, Planes]:
    """For one row of each of the three layers, how many of its neighbours are alive."""
    near, far = _brick_row(words, at, down), _brick_row(words, at | 4 * LANES, down)
    middle, chosen = _deeper(near, far), chosen + 3 * down
    last = _deeper(middle, _deeper(far, far))
    return add_chosen(near, rules, chosen), add_chosen(middle, rules, chosen + 9), add_chosen(last, rules, chosen + 18)


@inline_kernel
def _moved_brick(words: Words, at: int) -> Word:
    return next_lanes(_brick_row(words, at, 1)[1], _brick_row(words, at | 4 * LANES, 1)[1])


@inline_kernel
def _next_brick(words: Words, at: int, rules: Words, rule: int) -> Word:
    chosen = rule + NEIGHBOURHOOD_AT
    a, b = _brick_counts(words, at, 0, rules, chosen), _brick_counts(words, at, 1, rules, chosen)
    c = _brick_counts(words, at, 2, rules, chosen)
    total = add_layers(add_rows(a[0], b[0], c[0]), add_rows(a[1], b[1], c[1]), add_rows(a[2], b[2], c[2]))
    return apply_rule(_moved_brick(words, at), total, rules, rule)


@inline_kernel
def _next(bricks: Bits | None, words: Words, at: int, rules: Words, rule: int) -> Word:
    if bricks is None:
        return _next_band(words, at, rules, rule)
    return _next_brick(words, at, rules, rule)


@inline_kernel
def _moved(bricks: Bits | None, words: Words, at: int) -> Word:
    if bricks is None:
        return _band_rows(words, at)[1][1]
    return _moved_brick(words, at)


# More states


@inline_kernel
def _in_state(words: Words, at: int, planes: int, state: int) -> Word:
    cells = splat(-1)
    for plane in range(planes):
        cells &= load(words, PLANES + plane * PLANE + at) ^ ((state >> plane & 1) - 1)
    return cells


@inline_kernel
def _classify(words: Words, planes: int, states: Ints) -> None:
    for at in range(0, PLANE, LANES):
        store(words, LIVE + at, splat(0))
        store(words, WALLS + at, splat(0))
        for state in range(len(states)):
            shows = peek(states, state * STATE_COLUMNS + SHOWS)
            if shows:
                store(words, shows + at, load(words, shows + at) | _in_state(words, at, planes, state))


@inline_kernel
def _amend(words: Words, at: int, planes: int, states: Ints) -> None:
    """Give each cell its next state, gathering the planes in the first words."""
    lives, walled = load(words, LIVE + at), load(words, WALLS + at)
    for plane in range(planes):
        store(words, plane * LANES, splat(0))
    for state in range(len(states)):
        cells = _in_state(words, at, planes, state)
        for case in range(4 if nonzero_lanes(cells) else 0):
            chosen = cells & (lives ^ ((case & 1) - 1)) & (walled ^ ((case >> 1) - 1))
            following = peek(states, state * STATE_COLUMNS + BECOMES + case)
            for plane in range(planes):
                store(words, plane * LANES, load(words, plane * LANES) | chosen & -(following >> plane & 1))
    for plane in range(planes):
        store(words, PLANES + plane * PLANE + at, load(words, plane * LANES))


@inline_kernel
def _step_bits(bits: Bits, bricks: Bits | None, words: Words, planes: int, steps: int, parity: int) -> None:
    for step in range(16 if bricks is None else 4):
        rows = 62 - 2 * step if bricks is None else PLANE if step < 3 else LANES  # that later steps will read
        if step < steps:
            if planes > 1:
                _classify(words, planes, bits.states)
            for layer in range(bits.layers):
                first, rule = LIVE + layer * PLANE if planes > 1 else PLANES, 2 if layer else parity ^ step & 1
                for at in range(first, first + rows, LANES):
                    store(words, at, _next(bricks, words, at, bits.rules, rule * RULE_WORDS))
        if planes > 1 or step >= steps:
            for at in range(PLANES, PLANES + planes * PLANE, LANES):
                store(words, at, _moved(bricks, words, at))
            for at in range(0, rows if step < steps else 0, LANES):
                _amend(words, at, planes, bits.states)


# The three kinds of leaf


@inline_kernel
def _step_bands(
    bands: Bits | None, stepper: Stepper, leaves: Words, nodes: Array, row: int, steps: int, parity: int
) -> None:
    if bands is None:
        return
    words, planes = stepper.words, stepper.planes
    for plane in range(planes):
        for band in range(8):
            west, east = peek(nodes, row + (band >> 2) * 2), peek(nodes, row + (band >> 2) * 2 + 1)
            at = 16 * plane + 4 * (band & 3)
            cells = load_halves(leaves, 16 * planes * west + at) | load_halves(leaves, 16 * planes * east + at) << 32
            store(words, PLANES + plane * PLANE + band * LANES, cells)
    _step_bits(bands, stepper.bricks, words, planes, steps, parity)
    for part in range(4 * planes):
        store_halves(words, 4 * part, load(words, PLANES + (part >> 2) * PLANE + (part & 3) * LANES))


@inline_kernel
def _step_bricks(
    bricks: Bits | None, stepper: Stepper, leaves: Words, nodes: Array, row: int, steps: int, parity: int
) -> None:
    if bricks is None:
        return
    words, planes = stepper.words, stepper.planes
    for part in range(8 * planes):
        store(
            words, PLANES + part * LANES, load(leaves, (peek(nodes, row + (part & 7)) * planes + (part >> 3)) * LANES)
        )
    _step_bits(bricks, bricks, words, planes, steps, parity)
    for plane in range(planes):
        store(words, plane * LANES, load(words, PLANES + plane * PLANE))


@inline_kernel
def _look_up(lookups: Lookups, stop: int) -> None:
    """One step of the cells up to `stop`."""
    cells, entries, first = lookups.cells, lookups.entries, 0
    for stage in range(len(lookups.stages)):
        last = first + peek(lookups.stages, stage)
        for at in range(0, stop, 64):
            digits = widened(load_lanes(cells, at + peek(lookups.sites, first)), entries)
            for site in range(first + 1, last):
                digits = digits * lookups.states + widened(load_lanes(cells, at + peek(lookups.sites, site)), entries)
            store_lanes(entries, at, digits + load_lanes(entries, at) if stage else digits)
        for at in range(stop):
            poke(entries, at, peek(lookups.tables, peek(entries, at)))
        first = last
    for at in range(stop):
        poke(cells, at, peek(entries, at))


@inline_kernel
def _step_by_lookup(
    lookups: Lookups | None, stepper: Stepper, leaves: Words, nodes: Array, row: int, steps: int
) -> None:
    if lookups is None:
        return
    planes, cells = stepper.planes, lookups.cells
    for at in range(0, TABLE_CELLS, 64):
        west, east = planes * peek(nodes, row + (at >> 7) * 2), planes * peek(nodes, row + (at >> 7) * 2 + 1)
        states, lower = splat(0), at >> 1 & 32
        for plane in range(planes):
            bits = _spaced(peek(leaves, west + plane) >> lower) | _spaced(peek(leaves, east + plane) >> lower) << 8
            states |= bits_as_bytes(bits) << plane
        store(cells, at, states)
    for step in range(steps):
        _look_up(lookups, TABLE_SIDE * (TABLE_SIDE - 2 - 2 * step))
    for plane in range(planes):
        bits, at = 0, (4 - steps) * (TABLE_SIDE + 1)
        for half in range(2):
            bits |= _closed_up(nonzero_bytes(load(cells, at + 64 * half) & _EACH_ROW << plane)) << 32 * half
        poke(stepper.words, plane, bits)


@inline_kernel
def _spaced(rows: int) -> int:
    """The four low bytes, each in a row of sixteen bits."""
    pairs = rows & 0xFFFF | (rows & 0xFFFF0000) << 16
    return (pairs | pairs << 8) & 0x00FF00FF00FF00FF


@inline_kernel
def _closed_up(rows: int) -> int:
    pairs = rows & 0x000000FF000000FF | rows >> 8 & 0x0000FF000000FF00
    return (pairs | pairs >> 16) & 0xFFFFFFFF


@inline_kernel
def step_leaves(stepper: Stepper, leaves: Words, nodes: Array, row: int, steps: int, parity: int) -> None:
    """Leave in the stepper's first words the middle of the node at `row`, after `steps` from one of this `parity`."""
    _step_bands(stepper.bands, stepper, leaves, nodes, row, steps, parity)
    _step_bricks(stepper.bricks, stepper, leaves, nodes, row, steps, parity)
    _step_by_lookup(stepper.lookups, stepper, leaves, nodes, row, steps)
