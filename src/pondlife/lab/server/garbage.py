"""Keeps Python's collector of cycles from stopping every world for a tenth of a second.

That is what one pass takes over the objects of Numba, the server and the kernels, and it would come whenever their
count happened to cross the collector's threshold.
"""

import gc
import threading
from collections.abc import Iterator, Sized
from contextlib import contextmanager

_TICK_SECONDS = 1.0
_MOST_EXAMINED = 20_000  # some 10 ms. So many new objects in a tick mean that modules or kernels have been loaded.


def tidy(thorough: bool) -> None:
    if thorough:
        gc.collect()
    elif gc.get_count()[0] <= _MOST_EXAMINED:
        gc.collect(1)
    else:  # into the oldest generation, unexamined
        gc.freeze()
        gc.unfreeze()


@contextmanager
def collecting_in_small_passes(worlds: Sized) -> Iterator[None]:
    """A whole pass is made only once one of the open `worlds` has left memory."""
    ended = threading.Event()

    def watch() -> None:
        earlier = former = 0
        while not ended.wait(_TICK_SECONDS):
            tidy(thorough=former < earlier)  # a tick late, for the world's thread to end
            earlier, former = former, len(worlds)

    threading.Thread(target=watch, name="pondlife-collector", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
