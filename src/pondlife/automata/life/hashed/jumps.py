"""Gosper's recursion, as a machine that works on many nodes at once and can stop anywhere.

A node's *result* is its middle, half as wide, some power of two steps later. The longest such jump is a quarter of the
node's side. To find it, lay the grandchildren out in a grid of four a side. Join each two by two (by two) of them, and
take those nodes' results, which makes a grid of three a side. Do so again for a grid of two, and join that. A shorter
jump takes plain centres the second time. Results are remembered in the nodes, so whatever recurs is computed once.

Done a node at a time, nearly all of that is waiting for memory. So each height has a *batch* of nodes that go through
those stages together, in loops that ask for memory long before they read it and that seldom branch. The unknown results
that one batch needs make the batch below it. The batch above the root's holds only the root, and asks for its result.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from pondlife.automata.life.hashed.leaves import Stepper, step_leaves
from pondlife.automata.life.hashed.pools import (
    CENTRE,
    EXTRA_COLUMNS,
    HEIGHT_MASK,
    JUMP_SHIFT,
    NOTES,
    PART,
    ROOM,
    UNKNOWN,
    USE_SHIFT,
    WHOLE,
    Axes,
    Pool,
    is_node,
    leaf_for,
    likely_index,
    line_for,
    node_for,
    node_hash,
)
from pondlife.kernels.halves import peek_pair, poke_pair
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import peek, poke, prefetch
from pondlife.system.arrays import Array, Ints, aligned_zeros

BATCH = 64

# A batch's header: its nodes; their grids' side; how many of those grids' places have been seen to, and how many of
# them wait for the batch below; and which result they want.
SIZE, SIDE, SEEN, WAITING, WANTED = range(5)
# Header 0 has instead: the height at work; the highest; the jump's power of two; whether it starts at an odd step; and
# the time, for a node's NOTES.
HEIGHT, TOP, EXPONENT, PARITY, NOW = range(5)
_HEADER = 8

# A batch's own memory has its nodes, their grids, and the places that wait.
GRIDS = BATCH

#: The most rows that the machine makes between two looks at its room.
NODE_MARGIN, LEAF_MARGIN = 64 * BATCH, 64

_QUEUED = UNKNOWN - 1  # a result, only until the batch below is full
_JUMP_MASK = (1 << USE_SHIFT) - 1 - HEIGHT_MASK
_BETWEEN = 0  # in `places`, those of a grid of three that are not its corners


class Machine(NamedTuple):
    nodes: Pool
    leaves: Pool
    headers: Ints  # [height]
    batches: Array  # uint32 [height]
    places: Array  # uint32 [side]: where the places of a grid of that side lie in a batch, node after node
    keys: Array  # uint32: the children of the nodes being joined
    codes: Array  # uint32: their hashes, the rows that they may be, and those of them that are not
    axes: Axes
    leaf_shift: int


def new_machine(nodes: Pool, leaves: Pool, dimensions: int, leaf_shift: int, heights: int) -> Machine:
    most = BATCH * 4**dimensions
    places = np.zeros((5, most), np.uint32)
    for side, row in enumerate(places):
        spots = np.array([spot[::-1] for spot in product(range(side or 3), repeat=dimensions) if side or 1 in spot])
        spread = GRIDS + np.add.outer(np.arange(0, most, 4**dimensions), spots @ 4 ** np.arange(dimensions))
        row[: spread.size] = spread.ravel()
    batches = aligned_zeros((heights, GRIDS + most + BATCH * 3**dimensions), np.uint32)
    keys, codes = np.zeros(most << dimensions, np.uint32), np.zeros((3, most), np.uint32)
    headers = np.zeros((heights, _HEADER), np.int64)
    return Machine(nodes, leaves, headers, batches, places, keys, codes, (0,) * dimensions, leaf_shift)


@inline_kernel
def _corner(child: int) -> int:
    """Where a child lies in a grid of four a side."""
    return (child & 1) + 2 * (child & 2) + 4 * (child & 4)


@inline_kernel
def _volume(axes: Axes, side: int) -> int:
    return side * side * (side if len(axes) == 3 else 1)


@inline_kernel
def _waiting_list(machine: Machine, height: int) -> int:
    return int(height * machine.batches.shape[1] + GRIDS + BATCH * _volume(machine.axes, 4))


@inline_kernel
def _results_of(axes: Axes, node: int) -> int:
    return node * ((1 << len(axes)) + EXTRA_COLUMNS) + (1 << len(axes))


@inline_kernel
def _seek_results(machine: Machine, height: int, stop: int, most: int, jump: int) -> int:
    """Put results in their nodes' places, up to the `stop`th. Queue up to `most` unknown ones below, and count them."""
    rows, batches, header = machine.nodes.rows, machine.batches, height * _HEADER
    batch, waiting_list = height * batches.shape[1], _waiting_list(machine, height)
    seen, wanted = peek(machine.headers, header + SEEN), peek(machine.headers, header + WANTED)
    now = peek(machine.headers, NOW)
    places = peek(machine.headers, header + SIDE) * machine.places.shape[1]
    kept, compared = HEIGHT_MASK | _JUMP_MASK * (wanted != PART), _JUMP_MASK * (wanted == PART)
    waiting = queued = 0
    while seen < stop and queued < most:
        at = batch + peek(machine.places, places + seen)
        node = peek(batches, at)
        results = _results_of(machine.axes, node)
        notes = peek(rows, results + NOTES)
        result = peek(rows, results + wanted) | UNKNOWN & -((notes ^ jump) & compared != 0)
        poke(rows, results + NOTES, notes & kept | jump & compared | now << USE_SHIFT)
        poke(rows, results + wanted, min(result, _QUEUED))
        poke(batches, at, result ^ (result ^ node) & -(result >= _QUEUED))
        poke(batches, waiting_list + waiting, at)
        poke(batches, batch - batches.shape[1] + queued, node)
        seen, waiting, queued = seen + 1, waiting + (result >= _QUEUED), queued + (result == UNKNOWN)
    poke(machine.headers, header + SEEN, seen)
    poke(machine.headers, header + WAITING, waiting)
    return queued


@inline_kernel
def _take_results(machine: Machine, height: int) -> None:
    """Serve the places that waited for the batch below."""
    wanted, waiting_list = peek(machine.headers, height * _HEADER + WANTED), _waiting_list(machine, height)
    for waiting in range(peek(machine.headers, height * _HEADER + WAITING)):
        at = peek(machine.batches, waiting_list + waiting)
        poke(
            machine.batches, at, peek(machine.nodes.rows, _results_of(machine.axes, peek(machine.batches, at)) + wanted)
        )


@inline_kernel
def _open_batch(machine: Machine, height: int, size: int, asked: int) -> None:
    rows, batches, fan = machine.nodes.rows, machine.batches, 1 << len(machine.axes)
    batch, width = height * batches.shape[1], fan + EXTRA_COLUMNS
    for member in range(size):
        row, grid = peek(batches, batch + member) * width, batch + GRIDS + member * _volume(machine.axes, 4)
        poke(rows, row + fan + asked, UNKNOWN)
        for child in range(fan):
            below = peek(rows, row + child) * width
            for pair in range(0, fan, 2):
                poke_pair(batches, grid + 2 * _corner(child) + _corner(pair), peek_pair(rows, below + pair))
        for child in range(fan if asked == CENTRE else 0):
            poke(batches, grid + _corner(child), peek(batches, grid + _corner(child) + _corner(fan - 1)))
    side = 2 if asked == CENTRE else 4
    poke(machine.headers, height * _HEADER + SIZE, size)
    poke(machine.headers, height * _HEADER + SIDE, side)
    poke(machine.headers, height * _HEADER + SEEN, size * _volume(machine.axes, side))


@inline_kernel
def _join(machine: Machine, height: int, size: int, side: int) -> None:
    """Make each grid of a batch one of `side`, from the larger one."""
    nodes, batches, keys, codes, axes = machine.nodes, machine.batches, machine.keys, machine.codes, machine.axes
    fan, batch, most = 1 << len(axes), height * batches.shape[1], machine.places.shape[1]
    places, count = side * most, size * _volume(axes, side)
    if side == 3:  # whose corners are the node's own children
        places, count = _BETWEEN, count - size * fan
    for turn in range(count):
        at = batch + peek(machine.places, places + turn)
        for pair in range(0, fan, 2):
            poke_pair(keys, turn * fan + pair, peek_pair(batches, at + _corner(pair)))
        code = node_hash(axes, keys, turn * fan, height - 1)
        poke(codes, turn, code)
        prefetch(nodes.table, line_for(nodes.table, code))
    for turn in range(count):
        index = likely_index(nodes.table, peek(codes, turn))
        poke(codes, most + turn, index)
        prefetch(nodes.rows, index * (fan + EXTRA_COLUMNS))
    doubts = 0
    for turn in range(count):
        index = peek(codes, most + turn)
        poke(batches, batch + peek(machine.places, places + turn), index)
        poke(codes, 2 * most + doubts, turn)
        doubts += not is_node(nodes.rows, index, axes, keys, turn * fan, height - 1)
    for doubt in range(doubts):
        turn = peek(codes, 2 * most + doubt)
        index = node_for(nodes, axes, keys, turn * fan, height - 1, peek(codes, turn))
        poke(batches, batch + peek(machine.places, places + turn), index)
    for member in range(size if side == 3 else 0):
        row, grid = peek(batches, batch + member) * (fan + EXTRA_COLUMNS), batch + GRIDS + member * _volume(axes, 4)
        for child in range(fan):
            poke(batches, grid + 2 * _corner(child), peek(nodes.rows, row + child))


@inline_kernel
def _step_lowest(machine: Machine, stepper: Stepper, size: int, asked: int) -> None:
    """Find the results of a batch of height 1."""
    rows, leaves, fan = machine.nodes.rows, machine.leaves, 1 << len(machine.axes)
    steps = 0 if asked == CENTRE else 1 << min(peek(machine.headers, EXPONENT), machine.leaf_shift - 1)
    for member in range(size):
        row = peek(machine.batches, machine.batches.shape[1] + member) * (fan + EXTRA_COLUMNS)
        for child in range(fan):
            prefetch(leaves.rows, peek(rows, row + child) * leaves.rows.shape[1])
            prefetch(leaves.rows, (peek(rows, row + child) + 1) * leaves.rows.shape[1] - 1)
    for member in range(size):
        row = peek(machine.batches, machine.batches.shape[1] + member) * (fan + EXTRA_COLUMNS)
        step_leaves(stepper, leaves.rows, rows, row, steps, peek(machine.headers, PARITY))
        poke(rows, row + fan + asked, leaf_for(leaves, stepper.words, 0))


@kernel
def work(machine: Machine, stepper: Stepper, budget: int) -> bool:
    """Go on with the jump for about `budget` nodes, or until a pool is short of room. True if it is done.

    It stops only above height 2, so the batches that are then in use hold nodes and no leaves.
    """
    headers, batches, axes = machine.headers, machine.batches, machine.axes
    height, exponent = peek(headers, HEIGHT), peek(headers, EXPONENT)
    jump = 2 * exponent + peek(headers, PARITY) << JUMP_SHIFT
    poke(machine.nodes.rows, _results_of(axes, 0) + NOTES, jump)  # empty space stays empty
    while True:
        header, leaf_room = height * _HEADER, peek(machine.leaves.counters, ROOM)
        if height > 2 and (budget <= 0 or peek(machine.nodes.counters, ROOM) < NODE_MARGIN or leaf_room < LEAF_MARGIN):
            poke(headers, HEIGHT, height)
            return False
        size, side, wanted = peek(headers, header + SIZE), peek(headers, header + SIDE), peek(headers, header + WANTED)
        if peek(headers, header + SEEN) < size * _volume(axes, side):
            most = min(BATCH, leaf_room // (_volume(axes, 3) + _volume(axes, 2))) if height == 3 else BATCH
            queued = _seek_results(machine, height, size * _volume(axes, side), most, jump)
            if height == 2:
                _step_lowest(machine, stepper, queued, wanted)
                _take_results(machine, height)
                budget -= queued * stepper.cost
            elif queued:
                height, budget = height - 1, budget - queued
                _open_batch(machine, height, queued, wanted)
            continue
        if height == peek(headers, TOP):
            return True
        asked = peek(headers, header + _HEADER + WANTED)
        _join(machine, height, size, side - 1)
        if side > 2:
            is_whole = asked == WHOLE or exponent == machine.leaf_shift + height - 3
            poke(headers, header + SIDE, side - 1)
            poke(headers, header + SEEN, 0)
            poke(headers, header + WANTED, CENTRE if asked == PART and side == 3 else WHOLE if is_whole else PART)
            continue
        for member in range(size):
            node = peek(batches, height * batches.shape[1] + member)
            result = peek(batches, height * batches.shape[1] + GRIDS + member * _volume(axes, 4))
            poke(machine.nodes.rows, _results_of(axes, node) + asked, result)
        height += 1
        _take_results(machine, height)


def begin(machine: Machine, root: int, height: int, exponent: int, parity: int) -> None:
    """Ask for a root's result after 2 ** `exponent` steps, which is less than its longest jump."""
    machine.headers[0, HEIGHT:NOW] = height + 1, height + 1, exponent, parity
    machine.headers[height + 1, SIZE : WANTED + 1] = 1, 1, 0, 0, PART
    machine.batches[height + 1, [0, GRIDS]] = root


def outcome(machine: Machine) -> int:
    return int(machine.batches[machine.headers[0, TOP], GRIDS])


def steps_covered(machine: Machine) -> int:
    """The first half of the highest batch that is in its second half."""
    heights = range(machine.headers[0, HEIGHT], machine.headers[0, TOP])
    highest = max((height for height in heights if machine.headers[height, SIDE] == 2), default=2)
    return 1 << min(machine.leaf_shift + highest - 3, int(machine.headers[0, EXPONENT]))


def nodes_at_work(machine: Machine) -> list[int]:
    nodes: list[int] = []
    for height in range(machine.headers[0, HEIGHT], machine.headers[0, TOP] + 1):
        batch, (size, side) = machine.batches[height], machine.headers[height, [SIZE, SIDE]]
        nodes += batch[:size].tolist() + batch[machine.places[side, : size * side ** len(machine.axes)]].tolist()
    return nodes
