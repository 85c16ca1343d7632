"""The vector code for one tile, which the compiler gets by running the rule on its own values.

A tile is 8 rows of 64 bits in each of 4 planes, one plane for each binary digit of the states. Tiles that lie above
one another follow each other in memory.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import Any

from llvmlite import ir
from numba.core import types

from pondlife.automata.amoeba.rule import BLUE_PLASM, RED_PLASM, STATES, VIRUS, WALL, Cell, next_state
from pondlife.automata.amoeba.sliced import DIGITS, Number, Truth, add_three
from pondlife.kernels.native import I32, I64, Code, Operand, native
from pondlife.kernels.vectors import LANES, VECTOR

PLANES = DIGITS
CHANGING_PLANES = 3  # the fourth holds the walls
TILE_WORDS = PLANES * LANES

_WORDS, _BYTES, _FLAGS = (ir.VectorType(ir.IntType(bits), count) for bits, count in ((64, LANES), (8, 64), (1, 64)))
_Tuple: Any = types.UniTuple


def _instruction(name: str) -> Callable[["_Bits", Truth], "_Bits"]:
    def emit(self: "_Bits", other: Truth) -> "_Bits":
        operand = other.value if isinstance(other, _Bits) else _WORDS([other] * LANES)
        return _Bits(self.builder, getattr(self.builder, name)(self.value, operand))

    return emit


@dataclass(frozen=True)
class _Bits:
    """One plane of a tile in the function being compiled. Each operator writes an instruction."""

    builder: Any
    value: Any

    __and__ = __rand__ = _instruction("and_")
    __or__ = __ror__ = _instruction("or_")
    __xor__ = __rxor__ = _instruction("xor")
    __lshift__ = _instruction("shl")
    __rshift__ = _instruction("lshr")

    def __invert__(self) -> "_Bits":
        return self ^ -1


def _rows(code: Code, cells: Operand, tile: Operand, offset: int) -> Number:
    """The states of a tile's cells, or of the cells one row above (-1) or below (1) them."""

    def plane_at(words: int) -> Any:
        address = code.address(cells, (types.int64, code.builder.add(code.word(tile), I64(words))), LANES)
        return code.builder.load(code.builder.bitcast(address, _WORDS.as_pointer()), align=8)

    lanes = ir.VectorType(I32, LANES)([(lane + offset) % (2 * LANES) for lane in range(LANES)])
    planes = (
        code.builder.shuffle_vector(plane_at(start), plane_at(start + offset * TILE_WORDS), lanes)
        for start in range(0, TILE_WORDS, LANES)
    )
    return Number.from_digits(*(_Bits(code.builder, plane) for plane in planes))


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


def _returning(code: Code, vectors: list[Truth]) -> Any:
    return code.context.make_tuple(code.builder, _Tuple(VECTOR, len(vectors)), [bits.value for bits in vectors])


def _lacks(code: Code, rows: list[Number], lowest: int, highest: int) -> Any:
    """Whether no cell of `rows` is in a range of states."""
    found = reduce(or_, ((row >= lowest) & ~(row > highest) for row in rows))
    lanes = code.builder.bitcast(code.builder.icmp_unsigned("!=", found.value, _WORDS(None)), ir.IntType(LANES))
    return code.builder.icmp_unsigned("==", lanes, lanes.type(0))


def _step_among(code: Code, rows: list[Number], states: Sequence[int]) -> Any:
    """The rule where only `states` and empty cells occur. The compiler drops all that concerns the others."""
    counts = [
        _count_around(*(_in_state(row, state) for row in rows)) if state in states else Number.of(0)
        for state in range(STATES)
    ]
    used = Number.of(reduce(or_, states))
    centre = Number.from_digits(*map(and_, rows[1].digits, used.digits))
    return _returning(code, list(next_state(Cell(centre, counts)).digits[:CHANGING_PLANES]))


@native(_Tuple(VECTOR, CHANGING_PLANES))
def next_planes(code: Code, cells: Operand, tile: Operand) -> Any:
    """The tile at a flat index, one step later. The lowest and highest bit of each row are meaningless.

    Most tiles see one colour and no virus or wall, which takes a fraction of the work.
    """
    builder, rows = code.builder, [_rows(code, cells, tile, offset) for offset in (-1, 0, 1)]
    blue, red = range(BLUE_PLASM, RED_PLASM), range(RED_PLASM, VIRUS)
    only_living = _lacks(code, rows, VIRUS, WALL)
    cases = [
        (_lacks(code, rows, RED_PLASM, WALL), blue),
        (builder.and_(only_living, _lacks(code, rows, blue[0], blue[-1])), red),
        (only_living, (*blue, *red)),
        (ir.IntType(1)(1), range(BLUE_PLASM, STATES)),
    ]
    done, results = builder.append_basic_block(), []
    for applies, states in cases:
        with builder.if_then(applies):
            results.append((_step_among(code, rows, states), builder.block))
            builder.branch(done)
    builder.unreachable()
    builder.position_at_end(done)
    planes = builder.phi(results[0][0].type)
    for result in results:
        planes.add_incoming(*result)
    return planes


@native(_Tuple(VECTOR, STATES - 1))
def kind_planes(code: Code, cells: Operand, tile: Operand) -> Any:
    """For each state but empty, the bits of a tile that are in it."""
    states = _rows(code, cells, tile, 0)
    return _returning(code, [_in_state(states, state) for state in range(1, STATES)])


@native(VECTOR)
def bits_as_bytes(code: Code, word: Operand) -> Any:
    """Sixty-four bytes of 0 or 1, one for each bit."""
    flags = code.builder.bitcast(code.word(word), _FLAGS)
    return code.builder.bitcast(code.builder.zext(flags, _BYTES), _WORDS)
