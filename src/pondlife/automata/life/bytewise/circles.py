"""How the count over a circle changes from one row to the next.

A circle's outline has no long straight runs, so its cells are added one by one. That is done on bits, with full adders,
for 64 columns of eight rows at once. A sum is a few *planes*: a vector for each binary digit, with a word for each row.
"""

from pondlife.kernels.bitwise import add_bits
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.lanes import Lanes, load_lanes, where
from pondlife.kernels.native import peek
from pondlife.kernels.vectors import LANES, Word, load, splat, store
from pondlife.system.arrays import Array, Ints

COLUMNS_AT_ONCE = 4
MOST_PLANES = 11
PLANE_WORDS = MOST_PLANES * LANES  # for 64 columns


@inline_kernel
def _cells(bitmap: Ints, at: int, height: int, shift: int) -> Word:
    return load(bitmap, at) >> shift | load(bitmap, at + height) << 1 << (63 - shift)


@inline_kernel
def _add_column(ones: Word, bitmap: Ints, at: int, height: int, outline: Ints, column: int) -> tuple[Word, Word]:
    """Add the cell that a column gains, and one more unless it loses a cell."""
    x, gained, lost = peek(outline, 3 * column), peek(outline, 3 * column + 1), peek(outline, 3 * column + 2)
    at, shift = at + (x >> 6) * height, x & 63
    return add_bits(ones, _cells(bitmap, at - gained, height, shift), ~_cells(bitmap, at - lost, height, shift))


@kernel
def sum_outline(bitmap: Ints, height: int, row: int, across: int, outline: Ints, digits: int, planes: Ints) -> None:
    """Sum the outline for eight rows from `row` on. Each column has its x, and how far back its two cells are."""
    for word in range(across):
        at, sum_at = word * height + row, word * PLANE_WORDS
        ones = twos = fours = splat(0)
        for digit in range(3, digits):
            store(planes, sum_at + digit * LANES, ones)
        for column in range(0, len(outline), COLUMNS_AT_ONCE):
            ones, first = _add_column(ones, bitmap, at, height, outline, column)
            ones, second = _add_column(ones, bitmap, at, height, outline, column + 1)
            twos, early = add_bits(twos, first, second)
            ones, first = _add_column(ones, bitmap, at, height, outline, column + 2)
            ones, second = _add_column(ones, bitmap, at, height, outline, column + 3)
            twos, late = add_bits(twos, first, second)
            fours, carry = add_bits(fours, early, late)
            for digit in range(3, digits):
                plane = load(planes, sum_at + digit * LANES)
                store(planes, sum_at + digit * LANES, plane ^ carry)
                carry = carry & plane
        store(planes, sum_at, ones)
        store(planes, sum_at + LANES, twos)
        store(planes, sum_at + 2 * LANES, fours)


@inline_kernel
def outline_change(planes: Ints, word: int, row: int, digits: int, columns: int, zeros: Array) -> Lanes:
    """One of the eight rows of a sum as numbers, less the one that each column added."""
    change = load_lanes(zeros, 0) - columns
    for digit in range(digits):
        change = where(peek(planes, word * PLANE_WORDS + digit * LANES + row), change + (1 << digit), change)
    return change
