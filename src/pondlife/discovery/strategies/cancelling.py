"""Lets a long task learn that nobody waits for it any more."""

import threading
from concurrent.futures import CancelledError

import numpy as np

from pondlife.system.arrays import Ints

_this_thread = threading.local()


def cancel_flag() -> Ints:
    """One number, which becomes 1 once this thread's task is cancelled. A long kernel watches it."""
    return getattr(_this_thread, "flag", np.zeros(1, np.int64))


def check_cancelled() -> None:
    """For a long task in plain Python."""
    if hasattr(_this_thread, "flag") and _this_thread.flag[0]:
        raise CancelledError


def set_cancel_flag(flag: Ints) -> None:
    _this_thread.flag = flag
