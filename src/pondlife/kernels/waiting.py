"""How a kernel waits for another thread: it spins for a moment, and then lets other threads have its core."""

import ctypes
import sys
from typing import Any

from llvmlite import binding
from numba.core import types

from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.native import I32, Code, atomic_load, native
from pondlife.system.arrays import Ints

YIELD_SYMBOL = "pondlife_yield"

_SPINS = 1 << 16  # some tens of microseconds, which is longer than a thread that has a core keeps others waiting

if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
binding.add_symbol(YIELD_SYMBOL, ctypes.cast(_system_yield, ctypes.c_void_p).value)  # by name, so it can be cached


@native(types.void)
def _yield_core(code: Code) -> Any:
    code.call(YIELD_SYMBOL, I32)


@inline_kernel
def await_change(array: Ints, index: int, seen: int) -> int:
    """Wait until another thread makes the element at a flat index differ from `seen`, and return it."""
    found: int = atomic_load(array, index)
    spins = 0
    while found == seen:
        spins += 1
        if spins > _SPINS:
            _yield_core()
        found = atomic_load(array, index)
    return found
