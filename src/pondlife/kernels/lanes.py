"""A Numba type for 64 small integers, one for each cell of a row. LLVM splits it among the registers that there are.

It has `+ - * >>`, lane by lane and wrapping round; an integer on the right stands for itself in every lane. A *mask* is
an int64 with a bit for each lane. The functions here can only be called from kernels.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from pondlife.kernels.byte_tables import in_sixty_four
from pondlife.kernels.native import I32, I64, Code, Operand, declare_types, extending, native

#: Lanes inside a kernel. Numba ignores annotations, so this only tells the reader.
Lanes = Any

WIDTH = 64

_Base: Any = types.Type
_FLAGS = ir.VectorType(ir.IntType(1), WIDTH)


class _LanesType(_Base):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


def _vector(kind: Any) -> Any:
    return ir.VectorType(ir.IntType(kind.dtype.bitwidth), WIDTH)


extending.register_model(_LanesType)(lambda models, kind: extending.models.PrimitiveModel(models, kind, _vector(kind)))


def _like(place: int) -> Callable[..., Any]:
    """The result has the element type of one of the operands."""
    return lambda *kinds: _LanesType(kinds[place].dtype)(*kinds)


def _spread(code: Code, operand: Operand, kind: Any) -> Any:
    """Lanes as they are, or an integer in every lane of `kind`."""
    if isinstance(operand[0], _LanesType):
        return operand[1]
    vector = _vector(kind)
    single = code.builder.insert_element(vector(None), code.builder.trunc(code.word(operand), vector.element), I32(0))
    return _pick(code, single, [0] * WIDTH)


def _pick(code: Code, vector: Any, lanes: list[int]) -> Any:
    return code.builder.shuffle_vector(vector, vector, ir.VectorType(I32, len(lanes))(lanes))


def _address(code: Code, array: Operand, index: Operand) -> Any:
    return code.builder.bitcast(code.address(array, index, WIDTH), _vector(array[0]).as_pointer())


def _define_operator(function: Any, instruction: str) -> None:
    def type_call(template: Any, operands: Any, keywords: Any) -> Any:
        fits = isinstance(operands[0], _LanesType) and isinstance(operands[-1], _LanesType | types.Integer)
        return operands[0](*operands) if fits else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        other = _spread(Code(context, builder), (signature.args[1], values[1]), signature.args[0])
        return getattr(builder, instruction)(values[0], other)

    declare_types(function, type_call)
    extending.lower_builtin(function, _LanesType, types.Any)(lower)


for _function, _instruction in {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.rshift: "lshr",
}.items():
    _define_operator(_function, _instruction)


@native(_like(0))
def load_lanes(code: Code, array: Operand, index: Operand) -> Any:
    """The 64 elements from a flat index of a contiguous array."""
    return code.builder.load(_address(code, array, index), align=1)


@native(types.void)
def store_lanes(code: Code, array: Operand, index: Operand, lanes: Operand) -> None:
    code.builder.store(_spread(code, lanes, array[0]), _address(code, array, index), align=1)


@native(_like(1))
def widened(code: Code, lanes: Operand, like: Operand) -> Any:
    """The same numbers, in the element type of an array, which is no narrower."""
    return (code.builder.sext if lanes[0].dtype.signed else code.builder.zext)(lanes[1], _vector(like[0]))


@native(types.int64)
def equal(code: Code, lanes: Operand, other: Operand) -> Any:
    """A mask of the lanes that equal `other`."""
    return code.builder.bitcast(code.builder.icmp_unsigned("==", lanes[1], _spread(code, other, lanes[0])), I64)


@native(types.int64)
def at_most(code: Code, lanes: Operand, limit: Operand) -> Any:
    """A mask of the lanes that, read without a sign, do not exceed `limit`."""
    return code.builder.bitcast(code.builder.icmp_unsigned("<=", lanes[1], _spread(code, limit, lanes[0])), I64)


@native(_like(2))
def where(code: Code, mask: Operand, chosen: Operand, others: Operand) -> Any:
    flags = code.builder.bitcast(code.word(mask), _FLAGS)
    return code.builder.select(flags, _spread(code, chosen, others[0]), others[1])


@native(_LanesType(types.uint8))
def running_bits(code: Code, mask: Operand) -> Any:
    """In each lane, how many bits of `mask` are set up to and including that lane's."""
    builder, eight, all_bytes = code.builder, ir.VectorType(ir.IntType(8), 8), ir.VectorType(ir.IntType(8), WIDTH)
    own_byte = [lane // 8 for lane in range(WIDTH)]
    octets = builder.bitcast(code.word(mask), eight)
    counts = builder.bitcast(code.call("llvm.ctpop.v8i8", eight, octets), I64)
    earlier = builder.bitcast(builder.mul(counts, I64(0x0101010101010100)), eight)
    up_to_lane = builder.and_(_pick(code, octets, own_byte), all_bytes([(2 << lane % 8) - 1 for lane in range(WIDTH)]))
    return builder.add(code.call("llvm.ctpop.v64i8", all_bytes, up_to_lane), _pick(code, earlier, own_byte))


@native(_like(0))
def look_up(code: Code, table: Operand, places: Operand) -> Any:
    """The byte of `table` at each of `places`, of which only the low six bits count."""
    return in_sixty_four(code, table[1], places[1])
