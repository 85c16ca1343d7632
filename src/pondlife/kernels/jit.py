"""The one JIT decorator: serial, GIL-free kernels with a disk cache that cannot go stale."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import ffi
from numba.core import event, registry
from numba.core.compiler_lock import global_compiler_lock
from numba.core.types import unliteral

from pondlife.kernels import compiling
from pondlife.kernels.cache import KernelCache, cache_for
from pondlife.kernels.compiler.interpreter import unhindered
from pondlife.kernels.compiler.linking import Executable
from pondlife.kernels.compiler.pipeline import Pipeline, SeparatePipeline
from pondlife.system.threads import delays_fork

Function = TypeVar("Function", bound=Callable[..., Any])

_config: Any = numba.config
_Dispatcher: Any = registry.CPUDispatcher

_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing. Without reference counts, passing arrays around is free."""
    return function if _config.DISABLE_JIT else cast(Function, Kernel(function))


def separate_kernel(function: Function) -> Function:
    """Compile a long phase of other kernels, which LLVM never inlines: it takes far longer over one huge function."""
    return function if _config.DISABLE_JIT else cast(Function, _Callee(function, False, SeparatePipeline))


def inline_kernel(function: Function) -> Function:
    """Compile a small helper of other kernels, which LLVM always inlines and Python never calls."""
    return function if _config.DISABLE_JIT else cast(Function, _Callee(function, inlined=True))


class _Callee(_Dispatcher):  # type: ignore[misc]
    """A function as compiled code calls it, which has IR but no machine code."""

    def __init__(self, function: Callable[..., Any], inlined: bool, pipeline: type[Pipeline] = Pipeline) -> None:
        super().__init__(function, {}, _OPTIONS | {"forceinline": inlined, "no_cpython_wrapper": True}, pipeline)

    def get_call_template(self, operands: Any, keywords: Any) -> Any:
        """Keeps Numba from compiling it again for each constant passed to it."""
        plain = {name: unliteral(kind) for name, kind in dict(keywords).items()}
        return super().get_call_template(tuple(map(unliteral, operands)), plain)

    def add_overload(self, compiled: Any) -> None:
        self.overloads[compiled.signature.args] = compiled

    def _compile_for_args(self, *operands: Any, **keywords: Any) -> Any:
        raise TypeError(f"{self.__name__} can only be called from a kernel")


class Kernel(_Dispatcher):  # type: ignore[misc]
    """A function as Python calls it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, {}, _OPTIONS | {"nogil": True})
        self._cache = cache_for(function)
        self._compiler.compile = lambda operands, result: unhindered(lambda: self._build(operands))

    @cached_property
    def _callee(self) -> _Callee:
        return _Callee(self.py_func, inlined=False)

    @property
    def _numba_type_(self) -> Any:
        return self._callee._type

    @property
    def has_cache(self) -> bool:
        return isinstance(self._cache, KernelCache)

    def is_ready(self, signature: Any) -> bool:
        return signature in self.overloads or (self.has_cache and self._cache.read(signature) is not None)

    def compile(self, signature: Any) -> Any:
        if compiling.is_postponing.get() and self.has_cache and not self.is_ready(signature):
            raise compiling.Postponed(self, signature)
        return super().compile(signature)

    def _build(self, operands: Any) -> Any:
        self._callee.compile(operands)
        return Executable.around(self._callee.overloads[tuple(operands)]).loaded()


class _CompileListener(event.Listener):
    """Numba sends this event only on a cache miss."""

    def on_start(self, event: Any) -> None:
        compiling.announce()

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
delays_fork(cast(Any, global_compiler_lock))
delays_fork(ffi.lib._lock)  # LLVM's own
