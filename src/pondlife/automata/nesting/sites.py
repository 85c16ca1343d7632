"""Kernel helpers for the grid: neighbours, compasses, passes over 64 sites at a time, and rival claims.

Lists of sites are filled without branches: write the entry, then add 0 or 1 to the count.
"""

from typing import Any

from pondlife.automata.nesting.board import COMPASS_SHIFT, LANE, NOWHERE, OCCUPIED, VIOLET, WALL, Board
from pondlife.automata.nesting.compass import ANTICLOCKWISE, HEADING
from pondlife.kernels.bitwise import add_bits
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import count_bits, highest_bit, lowest_bit, peek, poke
from pondlife.kernels.vectors import Word, load, nonzero_bytes, store
from pondlife.system.arrays import Array, Bytes

_EVERY_BYTE = 0x0101010101010101
_VIOLET_SHIFT = VIOLET.bit_length() - 1


@inline_kernel
def beside(board: Board, site: int, direction: int) -> Any:
    return site + peek(board.strides, peek(board.edges, site) + direction)


@inline_kernel
def around(board: Board, site: int, flag: int) -> int:
    """A bit for each direction in which the neighbouring site has `flag`."""
    edge, found = peek(board.edges, site), 0
    for direction in range(8):
        found |= (peek(board.flags, site + peek(board.strides, edge + direction)) & flag != 0) << direction
    return found


@inline_kernel
def sense_of(compass: int) -> int:
    return 1 - ((compass & ANTICLOCKWISE) >> 2)


@inline_kernel
def turned(compass: int, turns: int) -> int:
    """`compass` after some eighths of a turn in its own sense."""
    return (compass & ANTICLOCKWISE) | ((compass + turns * sense_of(compass)) & HEADING)


@inline_kernel
def compass_at(flags: Bytes, site: int, turns: int) -> int:
    return turned(peek(flags, site) >> COMPASS_SHIFT, turns)


@inline_kernel
def first_direction(directions: int, compass: int) -> Any:
    """The first of a set of directions that a compass meets, starting at its heading and turning in its sense."""
    twice, heading = directions * 0x101, compass & HEADING
    clockwise, anticlockwise = heading + lowest_bit(twice >> heading), highest_bit(twice & ((0x200 << heading) - 1))
    return (anticlockwise if compass & ANTICLOCKWISE else clockwise) & HEADING


@inline_kernel
def span(state: Any) -> tuple[int, int, int]:
    """The first site of the world, the one after its last, and the distance between rows."""
    pitch = state.width + 2
    return pitch + 1, pitch * (state.height + 1) - 1, pitch


@inline_kernel
def having(vector: Word, flag: int) -> Any:
    """A bit for each of a vector's 64 sites that has `flag`."""
    return nonzero_bytes(vector & (flag * _EVERY_BYTE))


@inline_kernel
def list_bits(bits: int, start: int, sites: Array, count: int) -> Any:
    """Append `start` plus the position of each set bit. Eight at a time, since a loop's end is hard to predict."""
    total = count + count_bits(bits)
    while count < total:
        for place in range(8):
            poke(sites, count + place, start + lowest_bit(bits))
            bits &= bits - 1
        count += 8
    return total


@inline_kernel
def list_having(state: Any, plane: Bytes, flag: int, sites: Array) -> int:
    """List the sites that have `flag`, in row-major order."""
    count = 0
    for start in range(0, span(state)[1], LANE):
        count = list_bits(having(load(plane, start), flag), start, sites, count)
    return count


@inline_kernel
def clear_everywhere(flags: Bytes, flag: int) -> None:
    for start in range(0, len(flags), LANE):
        store(flags, start, load(flags, start) & ~(flag * _EVERY_BYTE))


@inline_kernel
def set_margin(state: Any, flags: Bytes, mirrored: bool) -> None:
    """On a torus, make the margin mirror the far side, as `neighbour_counts` needs, or make it a wall again."""
    if not state.wraps:
        return
    first, end, pitch = span(state)
    for left in range(first, end, pitch):
        right = left + pitch - 3
        poke(flags, left - 1, peek(flags, right) if mirrored else WALL)
        poke(flags, right + 1, peek(flags, left) if mirrored else WALL)
    last_row = end + 1 - pitch
    for column in range(pitch):
        poke(flags, column, peek(flags, last_row + column) if mirrored else WALL)
        poke(flags, end + 1 + column, peek(flags, pitch + column) if mirrored else WALL)


@inline_kernel
def _seen(flags: Bytes, start: int, skipping: int) -> Word:
    vector = load(flags, start)
    return vector & ~((vector >> _VIOLET_SHIFT) & (skipping * _EVERY_BYTE))


@inline_kernel
def neighbour_counts(flags: Bytes, start: int, pitch: int, skipping: int) -> tuple[Word, Word, Word, Word]:
    """For 64 sites and each flag, the binary digits of how many neighbours have it: ones, twos, fours and eights.

    If `skipping` is OCCUPIED instead of 0, violet cells do not count as occupants.
    """
    above, below = start - pitch, start + pitch
    top, top_carry = add_bits(
        _seen(flags, above - 1, skipping), _seen(flags, above, skipping), _seen(flags, above + 1, skipping)
    )
    low, low_carry = add_bits(
        _seen(flags, below - 1, skipping), _seen(flags, below, skipping), _seen(flags, below + 1, skipping)
    )
    left, right = _seen(flags, start - 1, skipping), _seen(flags, start + 1, skipping)
    ones, carry = add_bits(top, low, left ^ right)
    twos, fours = add_bits(top_carry, low_carry, left & right)
    return ones, twos ^ carry, fours ^ (twos & carry), fours & twos & carry


@inline_kernel
def list_leaves(board: Board, sites: Array) -> int:
    """List the cells that have exactly one neighbour."""
    state, flags, count = board.state[0], board.flags, 0
    first, end, pitch = span(state)
    set_margin(state, flags, mirrored=True)
    for start in range(first, end, LANE):
        ones, twos, fours, _ = neighbour_counts(flags, start, pitch, 0)
        leaves = having(load(flags, start) & ones & ~(twos | fours), OCCUPIED)
        count = list_bits(leaves & nonzero_bytes(load(board.edges, start)), start, sites, count)
    set_margin(state, flags, mirrored=False)
    return count


@inline_kernel
def contest(claims: Bytes, targets: Array, count: int) -> None:
    """Replace with NOWHERE each of `targets` that is listed more than once (and at most eight times)."""
    for place in range(count):
        target = peek(targets, place)
        poke(claims, target, peek(claims, target) + 0x11)  # claims made, and claims still to be answered
    for place in range(count):
        target = peek(targets, place)
        left = peek(claims, target) - 1
        poke(claims, target, left * (left & 0xF != 0))
        poke(targets, place, target if left == 0x10 else NOWHERE)
