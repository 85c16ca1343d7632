"""Lets a front end say that kernels are compiling, or put that off, without importing Numba itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listeners: list[Callable[[], None]] = []

is_postponing = ContextVar("is_postponing", default=False)


class Postponed(BaseException):
    """A kernel was not called, because it would have had to compile. Like Ctrl-C, this is not an error to handle."""

    def __init__(self, kernel: object, signature: tuple[object, ...]) -> None:
        self.kernel, self.signature = kernel, signature


@contextmanager
def postponing() -> Iterator[None]:
    """On this thread, raise `Postponed` rather than compile a kernel that another process could put in the cache."""
    token = is_postponing.set(True)
    try:
        yield
    finally:
        is_postponing.reset(token)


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
