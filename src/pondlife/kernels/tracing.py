"""Compiles plain Python logic into vector code, by running it once on values whose operators write instructions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from numba.core import types

from pondlife.kernels.native import I64, Code, Operand, native
from pondlife.kernels.vectors import IR_VECTOR, LANES, VECTOR, lane_flags, shuffle, vector_address

_Tuple: Any = types.UniTuple


def _instruction(name: str) -> Callable[["Traced", Any], "Traced"]:
    def emit(self: "Traced", other: Any) -> "Traced":
        operand = other.value if isinstance(other, Traced) else IR_VECTOR([other] * LANES)
        return Traced(self.code, getattr(self.code.builder, name)(self.value, operand))

    return emit


@dataclass(frozen=True)
class Traced:
    """A vector, or a condition, in the function being compiled."""

    code: Code
    value: Any

    __and__ = __rand__ = _instruction("and_")
    __or__ = __ror__ = _instruction("or_")
    __xor__ = __rxor__ = _instruction("xor")
    __lshift__ = _instruction("shl")
    __rshift__ = _instruction("lshr")

    def __invert__(self) -> "Traced":
        return self ^ -1

    def shifted_lanes(self, beyond: "Traced", offset: int) -> "Traced":
        """Each lane takes the one `offset` further on, or back if that is negative. Past the end lies `beyond`."""
        lanes = [(lane + offset) % (2 * LANES) for lane in range(LANES)]
        return Traced(self.code, shuffle(self.code, self.value, beyond.value, lanes))

    def is_zero(self) -> "Traced":
        """A condition, for `first_case`."""
        flags = lane_flags(self.code, self.value)
        return Traced(self.code, self.code.builder.icmp_unsigned("==", flags, flags.type(0)))


#: Gives the vector that lies so many words from the place in an array at which the function was called.
Loader = Callable[[int], Traced]


def traced(count: int) -> Callable[[Callable[[Loader], Sequence[Traced]]], Callable[..., Any]]:
    """Turn `logic(load)` into a function that kernels call with an array and a flat index, for `count` vectors."""
    result = _Tuple(VECTOR, count)

    def declare(logic: Callable[[Loader], Sequence[Traced]]) -> Callable[..., Any]:
        @wraps(logic)
        def emit(code: Code, array: Operand, index: Operand) -> Any:
            def load(words: int) -> Traced:
                at = types.int64, code.builder.add(code.word(index), I64(words))
                return Traced(code, code.builder.load(vector_address(code, array, at), align=8))

            return code.context.make_tuple(code.builder, result, [vector.value for vector in logic(load)])

        return native(result)(emit)

    return declare


def first_case(
    cases: Sequence[tuple[Traced, Callable[[], Sequence[Traced]]]], otherwise: Callable[[], Sequence[Traced]]
) -> list[Traced]:
    """What the first case whose condition holds gives. At run time, only that case's instructions are carried out."""
    code = cases[0][0].code
    builder, outcomes = code.builder, []
    done = builder.append_basic_block()

    def write(logic: Callable[[], Sequence[Traced]]) -> None:
        outcomes.append((logic(), builder.block))
        builder.branch(done)

    for condition, logic in cases:
        with builder.if_then(condition.value):
            write(logic)
    write(otherwise)
    builder.position_at_end(done)
    merged = [builder.phi(IR_VECTOR) for _ in outcomes[0][0]]
    for vectors, block in outcomes:
        for phi, vector in zip(merged, vectors, strict=True):
            phi.add_incoming(vector.value, block)
    return [Traced(code, phi) for phi in merged]
