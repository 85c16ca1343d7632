"""A hint to the processor's cache. It can only be called from kernels."""

from llvmlite import ir
from numba.core import types

from pondlife.kernels.native import I32, Code, Operand, native


@native(types.void)
def read_ahead(code: Code, array: Operand, index: Operand) -> None:
    """Start to fetch the element at a flat index, for reading. It does no harm if that is a guess past the end."""
    element = code.builder.gep(code.address(array, (types.int64, index[1].type(0))), [code.word(index)])
    address = code.builder.bitcast(element, ir.IntType(8).as_pointer())
    code.call("llvm.prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))  # to read, in every cache, as data
