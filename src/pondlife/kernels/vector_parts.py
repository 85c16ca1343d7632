"""Parts of vectors. These can only be called from kernels.

A *half* is a vector whose last four lanes are zero. LLVM drops all work on those, so with AVX2 it takes one register.
"""

from typing import Any

from llvmlite import ir
from numba.core import types

from pondlife.kernels.native import I32, I64, Code, Operand, native, processor
from pondlife.kernels.vectors import IR_VECTOR, LANES, VECTOR, as_vector, shuffle

HALF = LANES // 2

_IR_HALF = ir.VectorType(I64, HALF)
_THREE_INPUTS, _SECOND_CHOOSES = "llvm.x86.avx512.pternlog.q.512", I32(0xB8)


def _half_address(code: Code, array: Operand, index: Operand) -> Any:
    return code.builder.bitcast(code.address(array, index, HALF), _IR_HALF.as_pointer())


def _narrowed(code: Code, vector: Operand) -> Any:
    return code.builder.shuffle_vector(vector[1], vector[1], ir.VectorType(I32, HALF)(list(range(HALF))))


@native(VECTOR)
def alternating(code: Code, even: Operand, odd: Operand) -> Any:
    """Two integers in turn. Both halves are alike, so a machine that splits vectors works on only one."""
    evens, odds = as_vector(code, even), as_vector(code, odd)
    if "+avx512f" in processor().features:  # logic takes one word straight from memory, which a shuffle cannot
        return code.call(_THREE_INPUTS, IR_VECTOR, evens, IR_VECTOR([0, -1] * HALF), odds, _SECOND_CHOOSES)
    return shuffle(code, evens, odds, [lane + LANES * (lane % 2) for lane in range(LANES)])


@native(VECTOR)
def first_lane(code: Code, vector: Operand) -> Any:
    """The first lane in every lane."""
    return shuffle(code, vector[1], vector[1], [0] * LANES)


@native(VECTOR)
def first_half(code: Code, vector: Operand) -> Any:
    return shuffle(code, vector[1], IR_VECTOR(None), [*range(HALF), *range(LANES, LANES + HALF)])


@native(VECTOR)
def load_half(code: Code, array: Operand, index: Operand) -> Any:
    """The four words from a flat index of a contiguous array."""
    half = code.builder.load(_half_address(code, array, index), align=8)
    return shuffle(code, half, _IR_HALF(None), list(range(LANES)))


@native(types.void)
def store_half(code: Code, array: Operand, index: Operand, vector: Operand) -> None:
    code.builder.store(_narrowed(code, vector), _half_address(code, array, index), align=8)


@native(types.int64)
def nonzero_in_half(code: Code, vector: Operand) -> Any:
    """Four bits, one for each lane that is not zero."""
    flags = code.builder.icmp_unsigned("!=", _narrowed(code, vector), _IR_HALF(None))
    return code.builder.zext(code.builder.bitcast(flags, ir.IntType(HALF)), I64)
