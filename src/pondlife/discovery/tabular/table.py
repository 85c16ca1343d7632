"""The one way in which results become tables."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, Self, SupportsIndex, TypeVar, overload

from pondlife.discovery.tabular.listing import Line, Listing, Row
from pondlife.system.errors import PondlifeError, quote

LINES_SHOWN = 20

Item = TypeVar("Item")


class Tabular(ABC):
    """A result that has rows."""

    __slots__ = ()

    @abstractmethod
    def listing(self, limit: int | None) -> Listing:
        """Its first `limit` lines, or all. The cost of a few must not grow with the total."""

    def rows(self) -> list[Row]:
        """A dict of plain values for each row, as `pandas.DataFrame` takes them."""
        return [line.row for line in self.listing(None).lines]

    def _repr_html_(self) -> str:
        from pondlife.discovery.tabular.markup import as_html  # with Pillow

        return as_html(self.listing(LINES_SHOWN))


class Table(Tabular, list[Item]):
    """A list of results, or of dicts, that a notebook shows as a table. A slice of it is one too."""

    def listing(self, limit: int | None) -> Listing:
        return Listing(map(line_of, self[:limit]), len(self))

    @overload
    def __getitem__(self, index: SupportsIndex) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Item | Self:
        return type(self)(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython stores this text beside the table, and would otherwise spell out a thousand items."""
        printer.pretty(list(self[:LINES_SHOWN]))
        if len(self) > LINES_SHOWN:
            printer.text(f" and {len(self) - LINES_SHOWN:,} more")


def line_of(item: Any) -> Line:
    """An item's own `line`, or else its plain fields."""
    if hasattr(item, "line"):
        line: Line = item.line()
        return line
    if isinstance(item, Mapping):
        return Line(dict(item))
    if not is_dataclass(item):
        raise PondlifeError(f"A table lists dicts, or results such as identities and outcomes, not {quote(item)}.")
    values = {each.name: getattr(item, each.name) for each in fields(item)}
    return Line({name: value for name, value in values.items() if isinstance(value, str | int | float | None)})
