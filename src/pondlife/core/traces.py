"""One cell's life, for automata whose cells have identities."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple

from pondlife.core.space import Point
from pondlife.system.words import counted

Happening = Literal["born", "swallowed", "carried", "released", "moved", "gave birth", "died", "expired", "edited"]

_JOURNEYS = ("moved", "carried")
_SENTENCES: dict[tuple[Happening, bool], str] = {  # by whether another cell has a part in it
    ("born", False): "Born at {at}.",
    ("born", True): "Born to cell {other} at {at}.",
    ("swallowed", True): "Swallowed by cell {other} at {at}.",
    ("carried", True): "Carried inside cell {other} to {at}.",
    ("released", True): "Released by cell {other} at {at}.",
    ("moved", False): "Moves to {at}.",
    ("gave birth", True): "Gives birth to cell {other} at {at}.",
    ("died", False): "Dies at {at}.",
    ("expired", True): "Expires inside cell {other} at {at}.",
    ("edited", False): "Painted or erased at {at}.",
}


class Whereabouts(NamedTuple):
    position: Point  # its own, or else its carrier's
    host: int | None  # the cell that holds it
    carrier: int | None  # the visible cell that it lies in, however deep
    depth: int  # 0 if it is visible

    def __str__(self) -> str:
        if not self.depth:
            return f"at {self.position}"
        outermost = f", {self.depth:,} deep in cell {self.carrier}," if self.depth > 1 else ""
        return f"hidden in cell {self.host}{outermost} at {self.position}"


class Event(NamedTuple):
    generation: int  # the one that its step led to
    kind: Happening
    position: Point  # where it left the cell, or where the cell's child was born
    other: int | None = None  # the parent, host or child

    def __str__(self) -> str:
        return _SENTENCES[self.kind, self.other is not None].format(at=self.position, other=self.other)


@dataclass(frozen=True, repr=False)
class Trace:
    """What happens to one cell over some steps."""

    cell_id: int
    generations: range  # those that were looked at, which end early if the cell does
    events: list[Event]
    path: dict[int, Whereabouts]  # for each generation at which it exists

    def rows(self) -> list[dict[str, Any]]:
        """Its path as a table, for `pandas.DataFrame`."""
        return [
            {"generation": generation, **dict(zip("xyz", at, strict=False)), "host": host}
            | {"carrier": carrier, "depth": depth}
            for generation, (at, host, carrier, depth) in self.path.items()
        ]

    def sentences(self) -> list[str]:
        """Its life in words. Each unbroken journey is one sentence."""
        first, last = self.generations[0], self.generations[-1]
        lines = [f"Step {first:,}: Cell {self.cell_id} is {self.path[first]}."] if first in self.path else []
        for (kind, _), alike in groupby(self.events, lambda event: (event.kind, event.other)):
            events = list(alike)
            for start, end in [(events[0], events[-1])] if kind in _JOURNEYS else zip(events, events, strict=True):
                span = f"s {start.generation:,} to" * (start.generation != end.generation)
                lines.append(f"Step{span} {end.generation:,}: {end}")
        if last in self.path and last != first:
            lines.append(f"Step {last:,}: It is {self.path[last]}.")
        return lines or [f"Cell {self.cell_id} is not born in the next {counted(last - first, 'step')}."]

    def __repr__(self) -> str:
        """The text form, since a trace exists to be read."""
        return "\n".join(self.sentences())
