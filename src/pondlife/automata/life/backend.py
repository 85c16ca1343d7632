"""What holds and steps a Life world's cells. The engine above it knows settings, openings, explanations and files."""

from typing import Protocol, Self

from pondlife.core.cells.forms import BLOCK_SHIFTS, CellList, Cells
from pondlife.core.space import Box, Space
from pondlife.rules import AnyRule
from pondlife.system.arrays import Bytes, Ints, Words


class Backend(Protocol):
    """Arguments arrive checked. A method that refuses, say for want of memory, leaves the cells as they were.

    Digests, replays and moves between backends all go through `blocks`, so nothing else can tell backends apart.
    """

    space: Space

    def __init__(self, space: Space, steps: int = 0) -> None:
        """Empty space at step `steps`, or a refusal of a space that it cannot hold."""

    def set_rules(self, even: AnyRule, odd: AnyRule) -> None:
        """The rules for even and odd steps. They are set before any cell is put in.

        At any step they may change to others of the same family and states.
        """

    @property
    def steps(self) -> int:
        """Counted together with the cells, so that Ctrl-C cannot part the two."""

    def advance(self, limit: int) -> None:
        """Take from 1 to `limit` steps, returning within some 20 ms unless a single step takes longer.

        A backend that jumps may take none yet, unless `limit` is 1.
        """

    def copy(self) -> Self: ...

    def reserve(self, box: Box) -> None:
        """Make room for cells all over `box`, or refuse, before the time is spent to draw a soup."""

    def put_rows(self, rows: Words, box: Box) -> None:
        """Add packed cells of state 1, [z, column, y], that fill `box`."""

    def put_pattern(self, pattern: Cells) -> None:
        """Lay out a drawing in empty space."""

    def put_points(self, points: Ints, states: Bytes) -> None:
        """Set cells, in order."""

    def put_blocks(self, places: Ints, words: Words) -> None:
        """Add what any backend's `blocks` gave."""

    def blocks(self) -> tuple[Ints, Words]:
        """The blocks that hold cells, in row-major order: their places, and a plane of 64 words for each bit that
        the rule's states need, lowest first.

        A block has the sides that BLOCK_SHIFTS gives. A word is a row along x, lowest bit first, and the words go by y
        and then z. This layout is part of the replay format.
        """

    def points(self) -> Ints:
        """The coordinates of the cells in any state but 0, in row-major order."""

    def listed(self) -> CellList:
        """Those cells with their states."""

    def state_counts(self) -> list[int]:
        """How many cells have each state from 1 up."""

    def grid(self, box: Box, shrink: int = 1) -> Bytes:
        """The states in `box` as a new array. With `shrink`, an element has the lowest in a cube of that side."""

    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Box | None: ...


def block_box(box: Box) -> Box:
    """The places of the blocks that `box` touches."""
    shifts = BLOCK_SHIFTS[len(box.start)]
    start = (low >> shift for low, shift in zip(box.start, shifts, strict=True))
    stop = (((high - 1) >> shift) + 1 for high, shift in zip(box.stop, shifts, strict=True))
    return Box(tuple(start), tuple(stop))
