"""One generation of a box, under a rule of which some counts are still undecided.

A set of counts is one mask, with bit 2 × total + state for each. As in Life's own kernels, a total includes the cell.
"""

from typing import NamedTuple

import numpy as np

from pondlife.automata.life.logic import Planes, add_layers, add_rows, entry
from pondlife.discovery.strategies.deep.kernels.box import BOTH_ROWS, EVERYWHERE, PLANE, SIDE, Triple
from pondlife.kernels.bitwise import add_bits, choose
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.kernels.native import highest_bit, lowest_bit, peek
from pondlife.kernels.rows import ROWS, add_lane_bits, merge_rows, nonzero_rows, sum_lanes
from pondlife.kernels.vectors import LANES, Word, load, nonzero_lanes, splat, store
from pondlife.rules import Rule
from pondlife.rules.rule import counts_of, mask_of
from pondlife.system.arrays import Array, Words

DECIDED = -1  # what `step` returns in place of an undecided count

# The table: for each byte, its bits as words of all ones or all zeros. Then the neighbourhood, [z][y][x], likewise;
# a vector with only its first row set; and room for one more.
_NEIGHBOURHOOD = 256 * 8
_FIRST_ROW = _NEIGHBOURHOOD + 32
_SCRATCH = _FIRST_ROW + LANES


class Stepper(NamedTuple):
    table: Words
    counts_all: bool  # whether all 26 neighbours count, which is quicker


def new_stepper(rule: Rule) -> Stepper:
    """For the neighbourhood of `rule`."""
    table = np.zeros(_SCRATCH + LANES, np.int64)
    table[:_NEIGHBOURHOOD] = -(np.arange(256)[:, None] >> np.arange(8) & 1).ravel()
    table[[_NEIGHBOURHOOD + 13 + x + 3 * y + 9 * z for x, y, z in ((0, 0, 0), *rule.offsets)]] = -1
    table[_FIRST_ROW] = (1 << 32) - 1
    return Stepper(table.view(np.uint64), len(rule.offsets) == 26)


def pack_counts(birth: int, survival: int) -> int:
    return mask_of([2 * count for count in counts_of(birth)] + [2 * count + 3 for count in counts_of(survival)])


def unpack_counts(counts: int) -> tuple[int, int]:
    """The masks of births and survivals."""
    bits = counts_of(counts)
    return mask_of(bit // 2 for bit in bits if bit % 2 == 0), mask_of(bit // 2 - 1 for bit in bits if bit % 2)


@inline_kernel
def _three_rows(rows: Array, at: int, folds: Triple, first_row: Word) -> Planes:
    """Sixteen rows with those before and after them, and with the mirror images that they need in x and y."""
    before = load(rows, at - 1) | load(rows, at - 1 + folds[1]) & first_row
    here, after, image = load(rows, at), load(rows, at + 1), splat(BOTH_ROWS if folds[0] else 0)
    return before | before >> folds[0] & image, here | here >> folds[0] & image, after | after >> folds[0] & image


@inline_kernel
def _layer(rows: Array, at: int, folds: Triple, first_row: Word) -> Planes:
    """The cells in each 3 × 3 square of a plane."""
    before, here, after = _three_rows(rows, at, folds, first_row)
    ones, twos = add_bits(before, here, after)
    return add_rows((ones << 1, twos << 1), (ones, twos), (ones >> 1, twos >> 1))


@inline_kernel
def _chosen_row(row: Word, table: Words, at: int) -> Planes:
    return add_bits(row << 1 & entry(table, at), row & entry(table, at + 1), row >> 1 & entry(table, at + 2))


@inline_kernel
def _chosen_layer(three: Planes, table: Words, layer: int) -> Planes:
    """Those cells in each 3 × 3 square that belong to one layer of the neighbourhood."""
    at = _NEIGHBOURHOOD + 9 * layer
    first, second = _chosen_row(three[0], table, at), _chosen_row(three[1], table, at + 3)
    return add_rows(first, second, _chosen_row(three[2], table, at + 6))


@inline_kernel
def _among_eight(alive: Word, total: Planes, table: Words, byte: int) -> Word:
    """The sites whose state and two low bits of the total pick a set bit of `byte`."""
    at = 8 * byte
    low = choose(
        total[0],
        choose(alive, entry(table, at), entry(table, at + 1)),
        choose(alive, entry(table, at + 2), entry(table, at + 3)),
    )
    high = choose(
        total[0],
        choose(alive, entry(table, at + 4), entry(table, at + 5)),
        choose(alive, entry(table, at + 6), entry(table, at + 7)),
    )
    return choose(total[1], low, high)


@inline_kernel
def _outcomes(alive: Word, total: Planes, table: Words, live: int, undecided: int) -> tuple[Word, Word]:
    """The sites that live, and those that wait for a decision."""
    lives = waits = splat(0)
    for group in range(lowest_bit(live | undecided) >> 3, (highest_bit(live | undecided) >> 3) + 1):
        at = 8 * (7 - group)
        chosen = (total[2] ^ entry(table, at)) & (total[3] ^ entry(table, at + 1)) & (total[4] ^ entry(table, at + 2))
        if group > 3 and not nonzero_lanes(total[4]):
            break
        byte = live >> 8 * group & 255
        if byte:
            lives |= chosen & _among_eight(alive, total, table, byte)
        byte = undecided >> 8 * group & 255
        if byte:
            waits |= chosen & _among_eight(alive, total, table, byte)
    return lives, waits


@inline_kernel
def _first_count(waits: Word, alive: Word, total: Planes, table: Words) -> int:
    lane = _SCRATCH + lowest_bit(nonzero_lanes(waits))
    store(table, _SCRATCH, waits)
    bit, count = lowest_bit(peek(table, lane)), 0
    for plane in (total[4], total[3], total[2], total[1], total[0], alive):
        store(table, _SCRATCH, plane)
        count = 2 * count + (peek(table, lane) >> bit & 1)
    return count


@kernel
def step(
    stepper: Stepper, rows: Array, boxes: tuple[int, int], shadow: Triple, folds: Triple, counts: tuple[int, int]
) -> tuple[int, int, Triple]:
    """Write the next generation of one box into another, empty one. `counts` are the live and the undecided ones.

    Returns DECIDED, the population and the shadow. Or it stops at the first undecided count that it meets, and returns
    that, with the shadow of what it wrote along z.
    """
    table, (source, target), inside = stepper.table, boxes, splat(EVERYWHERE * BOTH_ROWS)
    low, high = max(lowest_bit(shadow[2]) - 1, 1), min(highest_bit(shadow[2]) + 1, SIDE)
    population, along_x, along_y, along_z = splat(0), splat(0), 0, 0
    for y in range(max(lowest_bit(shadow[1]) - 1, 1), highest_bit(shadow[1]) + 2, ROWS):
        first_row, strip = load(table, _FIRST_ROW) & -(y == 1), splat(0)
        behind = source + (low - 1 if low > 1 else folds[2]) * PLANE + y
        before, here = _layer(rows, behind, folds, first_row), _layer(rows, source + low * PLANE + y, folds, first_row)
        for z in range(low, high + 1):
            at = source + z * PLANE + y
            if stepper.counts_all:
                after = _layer(rows, at + PLANE, folds, first_row)
                total = add_layers(before, here, after)
                before, here = here, after
            else:
                total = add_layers(
                    _chosen_layer(_three_rows(rows, behind, folds, first_row), table, 0),
                    _chosen_layer(_three_rows(rows, at, folds, first_row), table, 1),
                    _chosen_layer(_three_rows(rows, at + PLANE, folds, first_row), table, 2),
                )
                behind = at
            alive = load(rows, at)
            lives, waits = _outcomes(alive, total, table, counts[0], counts[1])
            if nonzero_lanes(waits & inside):
                return _first_count(waits & inside, alive, total, table), 0, (0, 0, along_z)
            lives &= inside
            store(rows, at - source + target, lives)
            population, strip = add_lane_bits(population, lives), strip | lives
            along_z |= (nonzero_lanes(lives) != 0) << z
        along_x, along_y = along_x | strip, along_y | nonzero_rows(strip) << y
    return DECIDED, sum_lanes(population), (merge_rows(along_x), along_y, along_z)
