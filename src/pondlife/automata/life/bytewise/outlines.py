"""Turns a long-range neighbourhood, given by how far its columns reach up and down, into what `sums` reads."""

from collections.abc import Iterator, Sequence

import numpy as np

from pondlife.automata.life.bytewise.circles import COLUMNS_AT_ONCE
from pondlife.automata.life.bytewise.sums import ALONG_ROW, FROM_NORTH_EAST, FROM_NORTH_WEST
from pondlife.system.arrays import Ints

Tap = tuple[int, int, int]  # table, x, y


def taps_for(half_heights: Sequence[int]) -> Ints:
    reach = len(half_heights) // 2
    gained = [tap for run in _runs(half_heights) for tap in run]
    lost = [tap for run in _runs([-1 - half for half in half_heights]) for tap in run[::-1]]
    return np.array([(table, x + 1, reach - y) for table, x, y in gained + lost], np.int64)


def outline_for(half_heights: Sequence[int]) -> Ints:
    """It is filled up with columns that lose the very cell that they gain."""
    reach = len(half_heights) // 2
    columns = [(x + 1, reach - half, reach + 1 + half) for x, half in enumerate(half_heights)]
    return np.array(columns + [(0, 0, 0)] * (-len(columns) % COLUMNS_AT_ONCE), np.int64)


def _runs(outline: Sequence[int]) -> Iterator[tuple[Tap, Tap]]:
    """The longest straight runs along an outline, which has a y for each x: each as one tap less another."""
    first = 0
    while first < len(outline):
        slope = outline[first + 1] - outline[first] if first + 1 < len(outline) else 0
        last = first
        while last + 1 < len(outline) and outline[last + 1] - outline[last] == slope:
            last += 1
        if slope == 1:
            yield (FROM_NORTH_WEST, last, outline[last]), (FROM_NORTH_WEST, first - 1, outline[first] - 1)
        elif slope == -1:
            yield (FROM_NORTH_EAST, first, outline[first]), (FROM_NORTH_EAST, last + 1, outline[last] - 1)
        else:
            yield (ALONG_ROW, last, outline[last]), (ALONG_ROW, first - 1, outline[first])
        first = last + 1
