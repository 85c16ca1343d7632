"""What a result tells of itself in order to be shown as a table."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from pondlife.core.cells.forms import CellList
from pondlife.core.palette import Colour

Row = dict[str, Any]


class Sketch(NamedTuple):
    """The cells that a thumbnail shows."""

    cells: CellList
    colours: Sequence[Colour] = ()  # by state; empty if cells are merely alive


class Line(NamedTuple):
    row: Row  # of numbers, text, booleans and None
    sketches: Callable[[], Iterable[Sketch]] = tuple  # called only for the lines that are shown
    unshown: tuple[str, ...] = ()  # the columns that only programs want

    def between(self, before: Row, after: Row, unshown: Iterable[str] = ()) -> "Line":
        """The same line with more columns."""
        return Line(before | self.row | after, self.sketches, (*self.unshown, *unshown))


class Listing(NamedTuple):
    lines: Iterable[Line]  # the first so many
    total: int
    caption: str = ""
