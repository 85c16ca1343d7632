"""How the count over a circle changes from one row to the next.

A circle's outline has no long straight runs, so its cells are added one by one. That is done on bits, with full adders,
for 64 columns of eight rows at once. A sum is a few *planes*: a vector for each binary digit, with a word for each row.
"""

import numpy as np

from pondlife.automata.life.bytewise.counting.bitmap import Bitmap
from pondlife.automata.life.bytewise.tiles import SHIFT, SIDE
from pondlife.kernels.bitwise import add_bits
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.lanes import load_lanes, store_lanes, where
from pondlife.kernels.native import highest_bit, peek
from pondlife.kernels.running import bits_from
from pondlife.kernels.stack import stack_array
from pondlife.kernels.vectors import LANES, Word, load, splat, store
from pondlife.system.arrays import Array, Ints

COLUMNS_AT_ONCE = 4

_WAITING = 12 * LANES  # after a sum's planes, one for each digit that waits for a second to go into an adder with
_ZEROS = np.zeros(SIDE, np.int16)
_room_for_planes = stack_array(np.int64, 2 * _WAITING)


@inline_kernel
def _add_column(ones: Word, bitmap: Bitmap, at: int, outline: Ints, column: int) -> tuple[Word, Word]:
    """Add the cell that a column gains, and one more unless it loses a cell."""
    (words, height), shift = bitmap, splat(peek(outline, 3 * column))
    gained, lost = at + peek(outline, 3 * column + 1), at + peek(outline, 3 * column + 2)
    gains = bits_from(load(words, gained), load(words, gained + height), shift)
    return add_bits(ones, gains, ~bits_from(load(words, lost), load(words, lost + height), shift))


@inline_kernel
def _sum_outline(planes: Ints, digits: int, bitmap: Bitmap, at: int, outline: Ints) -> None:
    ones = twos = fours = splat(0)
    groups = len(outline) // COLUMNS_AT_ONCE
    for digit in range(3, digits):
        store(planes, digit * LANES, ones)
    for group in range(groups):
        column = group * COLUMNS_AT_ONCE
        ones, first = _add_column(ones, bitmap, at, outline, column)
        ones, second = _add_column(ones, bitmap, at, outline, column + 1)
        twos, early = add_bits(twos, first, second)
        ones, first = _add_column(ones, bitmap, at, outline, column + 2)
        ones, second = _add_column(ones, bitmap, at, outline, column + 3)
        twos, late = add_bits(twos, first, second)
        fours, carry = add_bits(fours, early, late)
        plane, waiting = 3 * LANES, group
        while waiting & 1:
            total, carry = add_bits(load(planes, plane), load(planes, _WAITING + plane), carry)
            store(planes, plane, total)
            plane, waiting = plane + LANES, waiting >> 1
        store(planes, _WAITING + plane, carry)
    carry = splat(0)
    for digit in range(3, digits):
        left_over = load(planes, _WAITING + digit * LANES) if groups >> (digit - 3) & 1 else splat(0)
        total, carry = add_bits(load(planes, digit * LANES), left_over, carry)
        store(planes, digit * LANES, total)
    store(planes, 0, ones)
    store(planes, LANES, twos)
    store(planes, 2 * LANES, fours)


@kernel
def circle_changes(changes: Array, bitmap: Bitmap, x: int, y: int, first: int, stop: int, outline: Ints) -> None:
    """For the rows from `first` up to `stop` of the tile at x, y."""
    planes, digits = _room_for_planes(), highest_bit(2 * len(outline)) + 1
    for row in range(first, stop):
        lane = row - first & LANES - 1
        if not lane:
            _sum_outline(planes, digits, bitmap, (x >> SHIFT) * bitmap[1] + y + row, outline)
        change, worth = load_lanes(_ZEROS, 0) - len(outline), load_lanes(_ZEROS, 0) + 1
        for digit in range(digits):
            change, worth = where(peek(planes, digit * LANES + lane), change + worth, change), worth + worth
        store_lanes(changes, row * SIDE, change)
