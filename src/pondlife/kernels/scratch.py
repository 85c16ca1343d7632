"""Working memory on the stack, so that threads which share their arguments each have their own."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from pondlife.kernels.native import I64, Code, native

_Array: Any = types.Array


def scratch_words(count: int) -> Callable[..., Any]:
    """A function that gives a kernel `count` uninitialised uint64 words, aligned for vectors, until it returns."""
    kind = _Array(types.uint64, 1, "C")

    def scratch(code: Code) -> Any:
        with code.builder.goto_entry_block():
            memory = code.builder.alloca(ir.ArrayType(I64, count))
        memory.align = 64
        array = code.context.make_array(kind)(code.context, code.builder)
        data = code.builder.bitcast(memory, I64.as_pointer())
        code.context.populate_array(array, data=data, shape=[I64(count)], strides=[I64(8)], itemsize=8, meminfo=None)
        return array._getvalue()

    return native(kind)(scratch)
