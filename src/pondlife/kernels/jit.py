"""The one JIT decorator: serial, GIL-free kernels with a disk cache that cannot go stale."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import ffi
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.types import unliteral

from pondlife.kernels import compiling
from pondlife.kernels.cache import cache_for
from pondlife.system.threads import delays_fork

Function = TypeVar("Function", bound=Callable[..., Any])

_config: Any = numba.config


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing. Without reference counts, passing arrays around is free."""
    dispatcher = _compile(function, nogil=True)
    if not _config.DISABLE_JIT:
        dispatcher._cache = cache_for(function)
    return cast(Function, dispatcher)


def inline_kernel(function: Function) -> Function:
    """Compile a small helper of other kernels, which LLVM always inlines and Python never calls."""
    return cast(Function, _compile(function, forceinline=True, no_cpython_wrapper=True))


def _compile(function: Function, **options: Any) -> Any:
    options |= {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher: Any = numba.njit(**options)(function)
    if not _config.DISABLE_JIT:  # keep Numba from compiling a callee again for each constant passed to it
        resolve = dispatcher.get_call_template
        dispatcher.get_call_template = lambda operands, keywords: resolve(tuple(map(unliteral, operands)), keywords)
    return dispatcher


class _CompileListener(event.Listener):
    """Numba sends this event only on a cache miss."""

    def on_start(self, event: Any) -> None:
        compiling.announce()

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
delays_fork(cast(Any, global_compiler_lock))
delays_fork(ffi.lib._lock)  # LLVM's own
