"""Counting neighbours and applying a rule, one bit per cell.

A count is a tuple of bit planes, lowest first. The same functions serve the CPU's vectors and the GPU's plain words.
In 3D, counts are totals: they include the cell itself, which makes the sums separable. In 2D leaving it out costs
nothing, and puts all of B3/S23 in one group of the table.
"""

from functools import lru_cache

import numpy as np

from pondlife.kernels.bitwise import add_bits, flip
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.vectors import Word
from pondlife.system.arrays import Words

Planes = tuple[Word, ...]

# A rule's table: the number of groups, then each group of four totals that the rule mentions at all. A group is three
# words that select it by the total's high bits, then the eight coefficients of the outcome as a polynomial, modulo 2,
# in the cell's state and the total's two low bits. That takes a third fewer operations than choosing among outcomes.
GROUP_WORDS = 11
NEIGHBOURHOOD_AT = 1 + 7 * GROUP_WORDS  # 27 words, [z][y][x]: which sites of the 3 × 3 × 3 block count
# In a *narrow* rule only the totals 4 to 7 give life in 3D, and only the counts 2 and 3 in 2D, as in the best-known
# rules of each. Higher totals then need not be told apart.
IS_NARROW = NEIGHBOURHOOD_AT + 27
TABLE_WORDS = IS_NARROW + 1


@lru_cache(maxsize=256)
def rule_table(birth: int, survival: int, offsets: tuple[tuple[int, ...], ...]) -> Words:
    """A rule as data: words that are all ones or all zeros. `offsets` are the neighbours' x, y[, z]."""
    itself = len(offsets[0]) == 3
    by_total = (birth, survival << itself)
    groups = [group for group in range(7) if (by_total[0] | by_total[1]) >> 4 * group & 15]
    bits = []
    for group in groups:
        bits += [~group >> bit & 1 for bit in range(3)]
        outcomes = [mask >> total & 1 for total in range(4 * group, 4 * group + 4) for mask in by_total]
        bits += [sum(outcomes[part] for part in range(8) if part & term == part) % 2 for term in range(8)]
    table = np.zeros(TABLE_WORDS, np.int64)
    table[: 1 + len(bits)] = [len(groups), *(-bit for bit in bits)]
    table[[NEIGHBOURHOOD_AT + 13 + x + 3 * y + 9 * sum(z) for x, y, *z in ((0, 0),) * itself + offsets]] = -1
    table[IS_NARROW] = not (by_total[0] | by_total[1]) & ~(0b11110000 if itself else 0b1100)
    return table.view(np.uint64)


@inline_kernel
def add_rows(a: Planes, b: Planes, c: Planes) -> Planes:
    """Three counts of up to 3 make one of up to 9."""
    ones, carry = add_bits(a[0], b[0], c[0])
    twos, fours = add_bits(a[1], b[1], c[1])
    more_fours = twos & carry
    return ones, twos ^ carry, fours ^ more_fours, fours & more_fours


@inline_kernel
def add_layers(a: Planes, b: Planes, c: Planes) -> Planes:
    """Three counts of up to 9 make one of up to 27."""
    ones, to_twos = add_bits(a[0], b[0], c[0])
    twos, to_fours = add_bits(a[1], b[1], c[1])
    fours, to_eights = add_bits(a[2], b[2], c[2])
    eights, sixteens = add_bits(a[3], b[3], c[3])
    fours, carry = add_bits(fours, to_fours, twos & to_twos)
    eights, carry = add_bits(eights, to_eights, carry)
    return ones, twos ^ to_twos, fours, eights, sixteens | carry


@inline_kernel
def entry(table: Words, at: int) -> Word:
    """An unsigned index spares Numba's test for a negative one."""
    return table[np.uint64(at)]


@inline_kernel
def add_chosen(row: Planes, table: Words, at: int) -> Planes:
    """How many of a row's three sites are alive and in the neighbourhood, whose three words start at `at`."""
    return add_bits(row[0] & entry(table, at), row[1] & entry(table, at + 1), row[2] & entry(table, at + 2))


@inline_kernel
def _four_terms(alive: Word, odd: Word, table: Words, at: int) -> Word:
    without_odd = flip(entry(table, at), alive, entry(table, at + 1))
    return flip(without_odd, odd, flip(entry(table, at + 2), alive, entry(table, at + 3)))


@inline_kernel
def apply_rule(alive: Word, total: Planes, table: Words, start: int) -> Word:
    """The next states, from five planes of totals and the rule's table at `start`."""
    result = alive ^ alive
    at = start + 1
    end = at + GROUP_WORDS * np.int64(entry(table, start))
    while at < end:
        selected = (total[2] ^ entry(table, at)) & (total[3] ^ entry(table, at + 1)) & (total[4] ^ entry(table, at + 2))
        low, high = _four_terms(alive, total[0], table, at + 3), _four_terms(alive, total[0], table, at + 7)
        result = result | (selected & flip(low, total[1], high))
        at += GROUP_WORDS
    return result


@inline_kernel
def apply_narrow_to_rows(alive: Word, a: Planes, b: Planes, c: Planes, table: Words, start: int) -> Word:
    """The next states under a narrow 2D rule, from three counts of up to 3."""
    ones, carry = add_bits(a[0], b[0], c[0])
    twos, fours = add_bits(a[1], b[1], c[1])
    return (twos ^ carry) & ~fours & _four_terms(alive, ones, table, start + 8)


@inline_kernel
def apply_narrow_to_layers(alive: Word, a: Planes, b: Planes, c: Planes, table: Words, start: int) -> Word:
    """The next states under a narrow 3D rule, from three counts of up to 9."""
    ones, to_twos = add_bits(a[0], b[0], c[0])
    twos, to_fours = add_bits(a[1], b[1], c[1])
    fours, to_eights = add_bits(a[2], b[2], c[2])
    fours, carry = add_bits(fours, to_fours, twos & to_twos)
    low, high = _four_terms(alive, ones, table, start + 4), _four_terms(alive, ones, table, start + 8)
    return flip(low, twos ^ to_twos, high) & fours & ~(a[3] | b[3] | c[3] | to_eights | carry)
