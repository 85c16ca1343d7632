"""Keeps Python itself from slowing the compiler, which is written in it."""

import gc
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def _in_large_frame(work: Callable[[], Result]) -> Result:
    return work()


# CPython keeps frames in chunks of 16 kB, and maps and unmaps one whenever a call crosses into it. A compiler's inner
# loops cross tens of thousands of times. A frame that just overflows 1 MB gets a chunk of 2 MB, which the rest share.
_in_large_frame.__code__ = _in_large_frame.__code__.replace(co_stacksize=1 << 17)


def unhindered(work: Callable[[], Result]) -> Result:
    """Do `work` with room for its frames, and with the garbage collector paused. Only one thread may at a time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _in_large_frame(work)
    finally:
        if collecting:
            gc.enable()
