"""Working space on a kernel's own stack, which no other thread shares and nothing else can alias."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from pondlife.kernels.native import I64, Code, native

_cgutils: Any = cgutils


def stack_array(dtype: type[np.integer[Any]], count: int) -> Callable[..., Any]:
    """A function that gives a kernel an array of `count` unset integers, which lasts until that kernel returns."""
    size, kind = np.dtype(dtype).itemsize, types.Array(getattr(types, np.dtype(dtype).name), 1, "C")

    def on_stack(code: Code) -> Any:
        data = _cgutils.alloca_once(code.builder, ir.IntType(8 * size), size=count)
        data.align = 64
        array = code.context.make_array(kind)(code.context, code.builder)
        shape, strides = [I64(count)], [I64(size)]
        code.context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
        return array._getvalue()

    return native(kind)(on_stack)
