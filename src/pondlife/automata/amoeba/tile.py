"""The vector code for one tile, which the compiler gets by running the rule on its own values.

A tile is 8 rows of 64 bits in each of 4 planes, one plane for each binary digit of the states. Tiles that lie above
one another follow each other in memory.
"""

from collections.abc import Sequence
from functools import partial, reduce
from operator import and_, or_

from pondlife.automata.amoeba.rule import BLUE_PLASM, RED_PLASM, STATES, VIRUS, WALL, Cell, next_state
from pondlife.automata.amoeba.sliced import DIGITS, Number, Truth, add_three
from pondlife.kernels.tracing import Loader, Traced, first_case, traced
from pondlife.kernels.vectors import LANES

PLANES = DIGITS
CHANGING_PLANES = 3  # the fourth holds the walls
TILE_WORDS = PLANES * LANES


def _rows(load: Loader, offset: int) -> Number:
    """The states of a tile's cells, or of the cells one row above (-1) or below (1) them."""
    starts = range(0, TILE_WORDS, LANES)
    return Number.from_digits(*(load(at).shifted_lanes(load(at + offset * TILE_WORDS), offset) for at in starts))


def _in_state(states: Number, state: int) -> Truth:
    """`states == state` for any but empty, in one instruction: walls have the fourth digit and no other."""
    if state == WALL:
        return states.digits[CHANGING_PLANES]
    return Number.from_digits(*states.digits[:CHANGING_PLANES]) == state


def _count_around(above: Truth, level: Truth, below: Truth) -> Number:
    """How many of each bit's eight neighbours are set."""
    ones, twos = add_three(above, below, level)
    first, carry = add_three(ones << 1, ones >> 1, above ^ below)
    pairs, fours = add_three(twos << 1, twos >> 1, above & below)
    column = above | level | below
    digits = (first, pairs ^ carry, fours ^ (pairs & carry), fours & pairs & carry)
    return Number(digits, (column << 1) | (column >> 1) | above | below)


def _lacks(rows: list[Number], lowest: int, highest: int) -> Traced:
    """Whether no cell of `rows` is in a range of states."""
    found: Traced = reduce(or_, ((row >= lowest) & ~(row > highest) for row in rows))
    return found.is_zero()


def _step_among(rows: list[Number], states: Sequence[int]) -> Sequence[Traced]:
    """The rule where only `states` and empty cells occur. The compiler drops all that concerns the others."""
    counts = [
        _count_around(*(_in_state(row, state) for row in rows)) if state in states else Number.of(0)
        for state in range(STATES)
    ]
    used = Number.of(reduce(or_, states))
    centre = Number.from_digits(*map(and_, rows[1].digits, used.digits))
    return next_state(Cell(centre, counts)).digits[:CHANGING_PLANES]


@traced(CHANGING_PLANES)
def next_planes(load: Loader) -> Sequence[Traced]:
    """The tile at a flat index, one step later. The lowest and highest bit of each row are meaningless.

    Most tiles see one colour and no virus or wall, which takes a fraction of the work.
    """
    rows = [_rows(load, offset) for offset in (-1, 0, 1)]
    blue, red = range(BLUE_PLASM, RED_PLASM), range(RED_PLASM, VIRUS)
    only_living = _lacks(rows, VIRUS, WALL)
    cases = [
        (_lacks(rows, RED_PLASM, WALL), partial(_step_among, rows, blue)),
        (only_living & _lacks(rows, blue[0], blue[-1]), partial(_step_among, rows, red)),
        (only_living, partial(_step_among, rows, (*blue, *red))),
    ]
    return first_case(cases, partial(_step_among, rows, range(BLUE_PLASM, STATES)))


@traced(1)
def beside_viruses(load: Loader) -> Sequence[Traced]:
    """The bits of a tile that have a virus for a neighbour."""
    return [_count_around(*(_in_state(_rows(load, offset), VIRUS) for offset in (-1, 0, 1))).some]


@traced(STATES - 1)
def kind_planes(load: Loader) -> Sequence[Traced]:
    """For each state but empty, the bits of a tile that are in it."""
    states = _rows(load, 0)
    return [_in_state(states, state) for state in range(1, STATES)]
