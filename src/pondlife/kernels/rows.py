"""Arithmetic on vectors, and a view of one as sixteen rows of 32 bits. These can only be called from kernels."""

from typing import Any

from llvmlite import ir
from numba.core import types

from pondlife.kernels.native import I32, I64, Code, Operand, native
from pondlife.kernels.vectors import VECTOR

ROWS = 16

_IR_ROWS = ir.VectorType(I32, ROWS)


@native(types.int64)
def nonzero_rows(code: Code, vector: Operand) -> Any:
    """Sixteen bits, one for each row that is not zero."""
    flags = code.builder.icmp_unsigned("!=", code.builder.bitcast(vector[1], _IR_ROWS), _IR_ROWS(None))
    return code.builder.zext(code.builder.bitcast(flags, ir.IntType(ROWS)), I64)


@native(types.int64)
def merge_rows(code: Code, vector: Operand) -> Any:
    """The bits that are set in any row."""
    merged = code.call("llvm.vector.reduce.or.v16i32", I32, code.builder.bitcast(vector[1], _IR_ROWS))
    return code.builder.zext(merged, I64)


@native(VECTOR)
def add_lane_bits(code: Code, counts: Operand, vector: Operand) -> Any:
    """`counts`, with each lane raised by the number of bits in that lane of `vector`."""
    return code.builder.add(counts[1], code.call("llvm.ctpop.v8i64", vector[1].type, vector[1]))


@native(VECTOR)
def multiply_lanes(code: Code, first: Operand, second: Operand) -> Any:
    return code.builder.mul(first[1], second[1])


@native(types.int64)
def sum_lanes(code: Code, vector: Operand) -> Any:
    return code.call("llvm.vector.reduce.add.v8i64", I64, vector[1])
