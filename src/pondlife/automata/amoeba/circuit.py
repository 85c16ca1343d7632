"""A circuit of walls: a blue clock and a red one feed an exclusive-or gate, whose output fans out through a tree.

A wire is a channel three cells wide, along which a pulse moves one cell every two steps. A pulse turns a corner,
dies at a dead end, and splits when it meets a crossing wire head on. A notch opposite the stem of such a T makes it a
gate: a pulse from either arm goes down the stem alone, and two that arrive together destroy each other.
"""

from collections.abc import Iterator

import numpy as np

from pondlife.automata.amoeba.rule import BLUE_PLASM, EMPTY, RED_PLASM, WALL
from pondlife.core.cells.forms import CellGrid

_Wire = tuple[int, int, int, int]  # left, top, right and bottom of its centre line

_SIDE, _MIDDLE, _TOP, _ROOT = 125, 62, 3, 80
_LEFT, _RIGHT = 2, _SIDE - 3
_FALLING_PULSE = CellGrid.drawn("ccc pcp .p.", ".pc").grid


def _clock(left: int, right: int, height: int) -> list[_Wire]:
    """A ring, closed by the top wire. A lap takes 4 × (width + height − 1) steps."""
    bottom = _TOP + height
    return [(left, _TOP, left, bottom), (left, bottom, right, bottom), (right, _TOP, right, bottom)]


def _tree(x: int, y: int, reaches: tuple[int, ...], level: bool = True) -> Iterator[_Wire]:
    """A wire through x, y with a smaller tree across each of its ends."""
    if reaches:
        dx, dy = (reaches[0], 0) if level else (0, reaches[0])
        yield x - dx, y - dy, x + dx, y + dy
        for sign in (-1, 1):
            yield from _tree(x + sign * dx, y + sign * dy, reaches[1:], not level)


def circuit() -> CellGrid:
    """Blue ticks every 96 steps and red every 144, so every third blue pulse meets every second red one."""
    wires = [
        (_LEFT, _TOP, _RIGHT, _TOP),
        *_clock(_LEFT, _LEFT + 12, 13),
        *_clock(_RIGHT - 12, _RIGHT, 25),
        (_MIDDLE, _TOP, _MIDDLE, _ROOT),
        *_tree(_MIDDLE, _ROOT, (32, 24, 16, 12, 8, 6)),
    ]
    grid = np.zeros((_SIDE, _SIDE), np.uint8)
    for reach, state in ((2, WALL), (1, EMPTY)):
        for left, top, right, bottom in wires:
            grid[top - reach : bottom + reach + 1, left - reach : right + reach + 1] = state
    grid[_TOP - 3, _MIDDLE - 1 : _MIDDLE + 2], grid[_TOP - 2, _MIDDLE] = WALL, EMPTY  # the gate's notch
    # One pulse in each clock, and two on their way to the tree so that it lights up at once.
    for x, y, plasm in (
        (_LEFT, 7, BLUE_PLASM),
        (_RIGHT, 7, RED_PLASM),
        (_MIDDLE, 72, BLUE_PLASM),
        (_MIDDLE, 36, RED_PLASM),
    ):
        grid[y : y + 3, x - 1 : x + 2] = np.where(_FALLING_PULSE, _FALLING_PULSE + plasm - 1, EMPTY)
    return CellGrid(grid, (0, 0))
