"""Gosper's recursion, as a machine that can stop anywhere and go on later.

A node's *result* is its middle, half as wide, some power of two steps later. The longest such jump is a quarter of the
node's side. To find it, lay the grandchildren out in a grid of four a side. Join each two by two (by two) of them, and
take those nodes' results, which makes a grid of three a side. Do so again for a grid of two, and join that. A shorter
jump takes plain centres the second time. Results are remembered in the nodes, so whatever recurs is computed once.

There is one frame for each height, and the frame above the root's asks for the root's result.
"""

from typing import NamedTuple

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
    corner,
    leaf_for,
    node_for,
    node_hash,
)
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import lowest_bit, peek, poke, prefetch
from pondlife.system.arrays import Array, Ints

# A frame: its grid; the grid's side; a bit for each place that awaits a result; which result; and the frame's own node.
GRID_PLACES = 64
SIDE, PENDING, WANTED, NODE = range(GRID_PLACES, GRID_PLACES + 4)
FRAME_WORDS = GRID_PLACES + 8

# Frame 0 holds hashes in its grid, and then: the frame at work; the highest; the jump's power of two; whether it starts
# at an odd step; and the time, for a node's NOTES.
HEIGHT, TOP, EXPONENT, PARITY, NOW = range(GRID_PLACES, GRID_PLACES + 5)

#: The most rows of either pool that the machine makes between two looks at its room.
MARGIN = 128

_JUMP_MASK = (1 << USE_SHIFT) - 1 - HEIGHT_MASK


class Machine(NamedTuple):
    nodes: Pool
    leaves: Pool
    frames: Ints  # [height, FRAME_WORDS]
    axes: Axes
    leaf_shift: int


@inline_kernel
def _places(axes: Axes, side: int) -> int:
    """A bit for each place in a grid of this side."""
    row = (1 << side) - 1
    square = row * 0x111 & (1 << 4 * side) - 1
    return square if len(axes) == 2 else square * 0x100010001 & (1 << 16 * side) - 1


@inline_kernel
def _open_frame(machine: Machine, frame: int, node: int, wanted: int) -> None:
    frames, rows, fan = machine.frames, machine.nodes.rows, 1 << len(machine.axes)
    for child in range(fan):
        row = peek(rows, node * (fan + EXTRA_COLUMNS) + child) * (fan + EXTRA_COLUMNS)
        if wanted == CENTRE:
            poke(frames, frame + corner(child), peek(rows, row + fan - 1 - child))
        else:
            for grandchild in range(fan):
                poke(frames, frame + 2 * corner(child) + corner(grandchild), peek(rows, row + grandchild))
    poke(frames, frame + SIDE, 2 if wanted == CENTRE else 4)
    poke(frames, frame + PENDING, 0)
    poke(frames, frame + NODE, node)


@inline_kernel
def _join(machine: Machine, frame: int, side: int, height: int) -> None:
    """Make a grid of `side` from the larger one, in place. The table's slots are all asked for before any is read."""
    frames, axes, fan = machine.frames, machine.axes, 1 << len(machine.axes)
    children = 0 if side < 3 else 0x505 if len(axes) == 2 else 0x50500000505  # which need no search
    places = _places(axes, side) & ~children
    while places:
        place, places = lowest_bit(places), places & places - 1
        code = node_hash(axes, frames, frame + place, height)
        poke(frames, place, code)
        prefetch(machine.nodes.table, code & len(machine.nodes.table) - 1)
    places = _places(axes, side) & ~children
    while places:
        place, places = lowest_bit(places), places & places - 1
        poke(frames, frame + place, node_for(machine.nodes, axes, frames, frame + place, height, peek(frames, place)))
    if children:
        row = peek(frames, frame + NODE) * (fan + EXTRA_COLUMNS)
        for child in range(fan):
            poke(frames, frame + 2 * corner(child), peek(machine.nodes.rows, row + child))


@inline_kernel
def _recall(rows: Array, results: int, wanted: int, jump: int, now: int) -> int:
    """A node's result, or UNKNOWN."""
    notes = peek(rows, results + NOTES)
    poke(rows, results + NOTES, notes & (1 << USE_SHIFT) - 1 | now)
    return UNKNOWN if wanted == PART and notes & _JUMP_MASK != jump else int(peek(rows, results + wanted))


@inline_kernel
def _remember(rows: Array, results: int, wanted: int, jump: int, result: int) -> None:
    poke(rows, results + wanted, result)
    if wanted == PART:
        poke(rows, results + NOTES, peek(rows, results + NOTES) & ~_JUMP_MASK | jump)


@kernel
def work(machine: Machine, stepper: Stepper, budget: int) -> bool:
    """Go on with the jump for about `budget` frames, or until a pool is short of room. True if it is done.

    It stops only above height 2, so the frames that are in use then hold nodes and no leaves.
    """
    frames, rows, fan = machine.frames, machine.nodes.rows, 1 << len(machine.axes)
    height, top = peek(frames, HEIGHT), peek(frames, TOP)
    exponent, parity = peek(frames, EXPONENT), peek(frames, PARITY)
    jump, now = 2 * exponent + parity << JUMP_SHIFT, peek(frames, NOW) << USE_SHIFT
    poke(rows, fan + NOTES, jump)  # empty space stays empty
    while True:
        frame = height * FRAME_WORDS
        room = min(peek(machine.nodes.counters, ROOM), peek(machine.leaves.counters, ROOM))
        if height > 2 and (budget <= 0 or room < MARGIN):
            poke(frames, HEIGHT, height)
            return False
        pending, wanted, node = peek(frames, frame + PENDING), peek(frames, frame + WANTED), 0
        while pending:
            node = peek(frames, frame + lowest_bit(pending))
            results = node * (fan + EXTRA_COLUMNS) + fan
            result = _recall(rows, results, wanted, jump, now)
            if result == UNKNOWN:
                if height > 2:
                    break
                steps = 0 if wanted == CENTRE else 1 << min(exponent, machine.leaf_shift - 1)
                step_leaves(stepper, machine.leaves.rows, rows, results - fan, steps, parity)
                result, budget = leaf_for(machine.leaves, stepper.words, 0), budget - stepper.cost
                _remember(rows, results, wanted, jump, result)
            poke(frames, frame + lowest_bit(pending), result)
            pending &= pending - 1
        if pending:
            poke(frames, frame + PENDING, pending)
            height, budget = height - 1, budget - 1
            _open_frame(machine, frame - FRAME_WORDS, node, wanted)
            continue
        if height == top:
            return True
        side, asked = peek(frames, frame + SIDE) - 1, peek(frames, frame + FRAME_WORDS + WANTED)
        _join(machine, frame, side, height - 1)
        if side > 1:
            is_whole = asked == WHOLE or exponent == machine.leaf_shift + height - 3
            wanted = CENTRE if asked == PART and side == 2 else WHOLE if is_whole else PART
            poke(frames, frame + SIDE, side)
            poke(frames, frame + PENDING, _places(machine.axes, side))
            poke(frames, frame + WANTED, wanted)
            continue
        result, height = peek(frames, frame), height + 1
        _remember(rows, peek(frames, frame + NODE) * (fan + EXTRA_COLUMNS) + fan, asked, jump, result)
        pending = peek(frames, frame + FRAME_WORDS + PENDING)
        poke(frames, frame + FRAME_WORDS + lowest_bit(pending), result)
        poke(frames, frame + FRAME_WORDS + PENDING, pending & pending - 1)
