"""Lets a front end say that kernels are compiling, without importing Numba itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_listeners: list[Callable[[], None]] = []


@contextmanager
def on_compile(listener: Callable[[], None]) -> Iterator[None]:
    """Call `listener`, on the compiling thread, each time a kernel starts to compile inside this block."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def announce() -> None:
    for listener in tuple(_listeners):
        listener()
