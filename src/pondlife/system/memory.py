"""Refuses an allocation before the operating system would kill the process for it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from pondlife.system.cgroups import memory_left
from pondlife.system.errors import PondlifeError

_MEGABYTE = 1 << 20
_NOT_WORTH_CHECKING = 16 * _MEGABYTE
_LIMIT_VARIABLE = "PONDLIFE_MEMORY_MB"


def memory_allowance() -> int:
    """The most bytes that one world, array or file may ask for: half of what is free, unless the user says."""
    if setting := os.environ.get(_LIMIT_VARIABLE):
        if not setting.isdecimal():
            raise PondlifeError(f"{_LIMIT_VARIABLE} must be a whole number of megabytes, not {setting!r}.")
        return int(setting) * _MEGABYTE
    import psutil

    free = psutil.virtual_memory().available
    if (left := memory_left()) is not None:
        free = min(free, left)
    if hasattr(psutil, "RLIMIT_AS") and (ceiling := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free = min(free, max(0, ceiling - psutil.Process().memory_info().vms))
    return free // 2


@contextmanager
def reserving(size: int, what: str) -> Iterator[None]:
    """Guard a block that allocates about `size` bytes for `what`, such as "A 9000 × 9000 world"."""
    if size > _NOT_WORTH_CHECKING and size > (allowance := memory_allowance()):
        raise too_large(size, allowance, what)
    try:
        yield
    except MemoryError:
        raise PondlifeError(f"{what} needs {_megabytes(size)} of memory, which the system refused.") from None


def too_large(size: int, allowance: int, what: str) -> PondlifeError:
    """An estimated `size` may fall short of the allowance, which the refusal must not seem to meet."""
    size = max(size, allowance + _MEGABYTE)
    return PondlifeError(
        f"{what} needs {_megabytes(size)} of memory, and the limit is {_megabytes(allowance)} "
        f"(half of what is free, or {_LIMIT_VARIABLE})."
    )


def _megabytes(size: int) -> str:
    return f"{-(-size // _MEGABYTE):,} MB"
