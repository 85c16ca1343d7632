"""Logic on words in which each bit belongs to a cell of its own. It serves vectors and plain words, on any device."""

from collections.abc import Callable
from typing import Any

from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import I32, Code, Operand, extending, native, processor
from pondlife.kernels.vectors import VECTOR, Word, as_vector

Logic = Callable[[Word, Word, Word], Word]

_INLINED = {"forceinline": True, "_nrt": False}


def _three_input(logic: Logic) -> Logic:
    """Let kernels call `logic`. With AVX-512 it is one instruction, which LLVM does not find by itself."""

    @native(VECTOR)
    def instruction(code: Code, *operands: Operand) -> Any:
        vectors = [as_vector(code, operand) for operand in operands]
        truth_table = I32(logic(0xF0, 0xCC, 0xAA) & 0xFF)
        return code.call("llvm.x86.avx512.pternlog.q.512", vectors[0].type, *vectors, truth_table)

    def pick(a: Any, b: Any, c: Any) -> Logic:
        if VECTOR in (a, b, c) and "+avx512f" in processor().features:
            return lambda a, b, c: instruction(a, b, c)
        return logic

    extending.overload(logic, target="generic", strict=False, jit_options=_INLINED)(pick)
    return logic


@_three_input
def choose(a: Word, b: Word, c: Word) -> Word:
    """`b` where `a` is clear, and `c` where it is set."""
    return (a & c) | (~a & b)


@_three_input
def majority(a: Word, b: Word, c: Word) -> Word:
    return (a & b) | (c & (a ^ b))  # an adder has `a ^ b` already


@_three_input
def flip(a: Word, b: Word, c: Word) -> Word:
    """`a`, inverted where both `b` and `c` are set."""
    return (b & c) ^ a


@inline_kernel
def add_bits(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """A full adder: the ones and the twos."""
    return a ^ b ^ c, majority(a, b, c)
