"""Whether a kernel can run without compiling first, and having another process compile it meanwhile.

Only the types of the operands matter, so empty arrays will do.
"""

from pkgutil import resolve_name
from typing import Any

from numba.core.dispatcher import Dispatcher

from pondlife.kernels.cache import KernelCache
from pondlife.system.background import Background

_begun: dict[tuple[Any, Any], Background] = {}


def _signature(kernel: Any, operands: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(kernel.typeof_pyval, operands))


def is_ready(kernel: Any, *operands: Any) -> bool:
    """Whether `kernel(*operands)` would compile nothing, because it is in memory or whole in the cache."""
    if not isinstance(kernel, Dispatcher):  # NUMBA_DISABLE_JIT
        return True
    signature, cache = _signature(kernel, operands), vars(kernel)["_cache"]
    return signature in kernel.overloads or (isinstance(cache, KernelCache) and cache.read(signature) is not None)


def compile_in_background(kernel: Any, *operands: Any) -> bool:
    """Have another process fill the cache with `kernel(*operands)`, unless it is ready or one has been asked.

    False if waiting is of no use: there is no cache to fill, or the process has ended without filling it.
    """
    key = kernel, isinstance(kernel, Dispatcher) and _signature(kernel, operands)
    ended = key in _begun and _begun[key].succeeded.done()
    if is_ready(kernel, *operands):
        return True
    if ended or not isinstance(kernel._cache, KernelCache):
        return False
    if key not in _begun:
        _begun[key] = Background(_compile, f"{kernel.__module__}:{kernel.__qualname__}", key[1])
    return True


def _compile(name: str, signature: tuple[Any, ...]) -> None:
    resolve_name(name).compile(signature)
