"""Whether a kernel can run without compiling first, and having another process compile it meanwhile.

Only the types of the operands matter, so empty arrays will do.
"""

from pkgutil import resolve_name
from typing import Any

from pondlife.kernels.jit import Kernel
from pondlife.system.background import Background

#: Exiting waits for a kernel that was not yet needed, or else every short job would begin it and none would get it.
_GRACE_SECONDS = 10

_begun: dict[tuple[Any, Any], Background] = {}


def _signature(kernel: Kernel, operands: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(kernel.typeof_pyval, operands))


def is_ready(kernel: Any, *operands: Any) -> bool:
    """Whether `kernel(*operands)` would compile nothing, because it is in memory or whole in the cache."""
    return not isinstance(kernel, Kernel) or kernel.is_ready(_signature(kernel, operands))


def compile_in_background(kernel: Any, *operands: Any) -> bool:
    """Have another process fill the cache with `kernel(*operands)`, unless it is ready or one has been asked.

    False if waiting is of no use: there is no cache to fill, or the process has ended without filling it.
    """
    if is_ready(kernel, *operands):
        return True
    if not kernel.has_cache:
        return False
    return not compiler_of(kernel, _signature(kernel, operands)).succeeded.done() or is_ready(kernel, *operands)


def compiler_of(kernel: Any, signature: tuple[Any, ...], awaited: bool = False) -> Background:
    """The one process that is asked to compile a kernel for these types."""
    if (kernel, signature) not in _begun:
        name = f"{kernel.__module__}:{kernel.__qualname__}"
        grace = 0 if awaited else _GRACE_SECONDS
        _begun[kernel, signature] = Background(_compile, name, signature, awaited=awaited, grace=grace)
    return _begun[kernel, signature]


def _compile(name: str, signature: tuple[Any, ...]) -> None:
    resolve_name(name).compile(signature)
