"""Turns a long-range neighbourhood, given by how far its columns reach up and down, into what the kernels read."""

from collections.abc import Sequence

import numpy as np

from pondlife.automata.life.bytewise.counting.circles import COLUMNS_AT_ONCE
from pondlife.automata.life.bytewise.tiles import SIDE
from pondlife.system.arrays import Ints


def outline_for(half_heights: Sequence[int], height: int) -> Ints:
    """For each column, its shift and the words with the cells that it gains and loses, in a bitmap of this height.

    It is filled up with columns that lose the very cell that they gain.
    """
    halves = enumerate(half_heights, -(len(half_heights) // 2))
    columns = [(x % SIDE, x // SIDE * height + half, x // SIDE * height - 1 - half) for x, half in halves]
    return np.array(columns + [(0, 0, 0)] * (-len(columns) % COLUMNS_AT_ONCE), np.int64)


def runs_for(half_widths: Sequence[int]) -> Ints:
    """The upright and diagonal runs down the east side: the y and x of each one's start, its slope and its length."""
    runs: list[list[int]] = []
    for y, x in enumerate(half_widths, -(len(half_widths) // 2)):
        _, start, slope, length = runs[-1] if runs else (0, -2, 0, 1)
        slope = x - start if length == 1 else slope
        if abs(slope) <= 1 and x == start + slope * length:
            runs[-1][2:] = slope, length + 1
        else:
            runs.append([y, x, 0, 1])
    return np.array(runs, np.int64)
