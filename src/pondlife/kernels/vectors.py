"""A Numba type for eight 64-bit words: one AVX-512 register, which LLVM splits on narrower machines.

It has `& | ^ ~ << >>`, lane by lane; an integer on the right stands for itself in every lane. Code that uses only
these operators runs on plain `uint64` words too. The functions here can only be called from kernels.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import types

from pondlife.kernels.native import I32, I64, Code, Operand, declare_types, extending, native

#: A vector or a plain word inside a kernel. Numba ignores annotations, so this only tells the reader.
Word = Any

LANES = 8

IR_VECTOR = ir.VectorType(I64, LANES)
_Base: Any = types.Type


class _VectorType(_Base):  # type: ignore[misc]
    pass


VECTOR = _VectorType(name="Vector")
extending.register_model(_VectorType)(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, IR_VECTOR))


def shuffle(code: Code, first: Any, second: Any, lanes: list[int]) -> Any:
    return code.builder.shuffle_vector(first, second, ir.VectorType(I32, LANES)(lanes))


def as_vector(code: Code, operand: Operand) -> Any:
    if operand[0] is VECTOR:
        return operand[1]
    single = code.builder.insert_element(IR_VECTOR(ir.Undefined), code.word(operand), I32(0))
    return shuffle(code, single, single, [0] * LANES)


def vector_address(code: Code, array: Operand, index: Operand) -> Any:
    pointer = code.address(array, index, 8 * 64 // array[0].dtype.bitwidth)
    return code.builder.bitcast(pointer, IR_VECTOR.as_pointer())


def lane_flags(code: Code, vector: Any) -> Any:
    return code.builder.bitcast(code.builder.icmp_unsigned("!=", vector, IR_VECTOR(None)), ir.IntType(LANES))


def _define_operator(function: Any, instruction: str) -> None:
    def type_call(template: Any, operands: Any, keywords: Any) -> Any:
        fits = operands[0] is VECTOR and all(kind is VECTOR or isinstance(kind, types.Integer) for kind in operands)
        return VECTOR(*operands) if fits else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = zip(signature.args, values, strict=True)
        return getattr(builder, instruction)(*(as_vector(Code(context, builder), operand) for operand in operands))

    declare_types(function, type_call)
    extending.lower_builtin(function, VECTOR, types.VarArg(types.Any))(lower)


for _functions, _instruction in [
    ((operator.and_, operator.iand), "and_"),
    ((operator.or_, operator.ior), "or_"),
    ((operator.xor, operator.ixor), "xor"),
    ((operator.lshift,), "shl"),
    ((operator.rshift,), "lshr"),
    ((operator.invert,), "not_"),
]:
    for _function in _functions:
        _define_operator(_function, _instruction)


@native(VECTOR)
def splat(code: Code, word: Operand) -> Any:
    """An integer in every lane."""
    return as_vector(code, word)


@native(VECTOR)
def load(code: Code, array: Operand, index: Operand) -> Any:
    """The 64 bytes from a flat index of a contiguous integer array."""
    return code.builder.load(vector_address(code, array, index), align=1)


@native(types.void)
def store(code: Code, array: Operand, index: Operand, vector: Operand) -> None:
    code.builder.store(vector[1], vector_address(code, array, index), align=1)


@native(types.uint64)
def load_word(code: Code, array: Operand, index: Operand) -> Any:
    """The element at a flat index of a uint64 array, without Numba's test for a negative index."""
    return code.builder.load(code.address(array, index))


@native(VECTOR)
def previous_lanes(code: Code, before: Operand, vector: Operand) -> Any:
    """Each lane's predecessor; the first lane gets the last of `before`."""
    return shuffle(code, before[1], vector[1], list(range(LANES - 1, 2 * LANES - 1)))


@native(VECTOR)
def next_lanes(code: Code, vector: Operand, after: Operand) -> Any:
    """Each lane's successor; the last lane gets the first of `after`."""
    return shuffle(code, vector[1], after[1], list(range(1, LANES + 1)))


@native(types.int64)
def nonzero_lanes(code: Code, vector: Operand) -> Any:
    """Eight bits, one for each lane that is not zero."""
    return code.builder.zext(lane_flags(code, vector[1]), I64)


@native(types.int64)
def nonzero_bytes(code: Code, vector: Operand) -> Any:
    """Sixty-four bits, one for each byte that is not zero."""
    as_bytes = ir.VectorType(ir.IntType(8), 8 * LANES)
    flags = code.builder.icmp_unsigned("!=", code.builder.bitcast(vector[1], as_bytes), as_bytes(None))
    return code.builder.bitcast(flags, I64)


@native(VECTOR)
def bits_as_bytes(code: Code, word: Operand) -> Any:
    """Sixty-four bytes of 0 or 1, one for each bit."""
    flags = code.builder.bitcast(code.word(word), ir.VectorType(ir.IntType(1), 8 * LANES))
    return code.builder.bitcast(code.builder.zext(flags, ir.VectorType(ir.IntType(8), 8 * LANES)), IR_VECTOR)


@native(types.int64)
def count_vector_bits(code: Code, vector: Operand) -> Any:
    return code.call("llvm.vector.reduce.add.v8i64", I64, code.call("llvm.ctpop.v8i64", IR_VECTOR, vector[1]))
