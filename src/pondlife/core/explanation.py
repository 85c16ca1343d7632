"""The one schema in which every automaton says what its next step does to a cell."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from pondlife.core.space import Point
from pondlife.system.arrays import Bytes

#: Front ends style marks and arrows by role alone.
Role = Literal["counted", "skipped", "member", "blocked", "ingest", "move", "release", "birth", "death"]


@dataclass(frozen=True)
class Mark:
    position: Point
    role: Role
    label: str = ""


@dataclass(frozen=True)
class Arrow:
    """`end` is `start` plus the distance travelled, so it lies outside the world when the arrow crosses an edge."""

    start: Point
    end: Point
    role: Role
    label: str = ""


@dataclass(frozen=True)
class Tree:
    """A labelled tree, which its maker cuts to a depth and width that a person can read."""

    label: str
    children: tuple["Tree", ...] = ()

    def lines(self) -> list[str]:
        lines = [self.label]
        for index, child in enumerate(self.children, 1):
            first, rest = ("└─ ", "   ") if index == len(self.children) else ("├─ ", "│  ")
            lines += [(rest if number else first) + line for number, line in enumerate(child.lines())]
        return lines


@dataclass(frozen=True)
class Forecast:
    """An engine's evidence for one site."""

    next_state: int  # what `to_numpy` will hold there after one step
    sentences: tuple[str, ...]  # in update order
    marks: tuple[Mark, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    trees: tuple[Tree, ...] = ()
    facts: dict[str, Any] = field(default_factory=dict)  # the figures behind the sentences, as JSON values


@dataclass(frozen=True, kw_only=True, repr=False)
class Explanation(Forecast):
    """What the next step does at one site, and why."""

    automaton: str
    generation: int
    position: Point
    state: int
    kind: str  # the legend's label for the cell as it is now
    neighbourhood: list[Any]  # legend indexes of the 3 × 3 (× 3) sites around it, [z][y][x]; -1 beyond an edge

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        """The text form, since an explanation exists to be read."""
        layers = self.neighbourhood if len(self.position) == 3 else [self.neighbourhood]
        glyphs = {-1: " ", 0: "·", 1: "O"}
        width = max(len(glyphs.get(kind, str(kind))) for layer in layers for row in layer for kind in row)
        diagram = [
            "  "
            + "    ".join(" ".join(glyphs.get(kind, str(kind)).rjust(width) for kind in layer[row]) for layer in layers)
            for row in range(3)
        ]
        heading = f"{self.kind} at {self.position}, step {self.generation} → {self.generation + 1}"
        trees = [line for tree in self.trees for line in ("", *tree.lines())]
        return "\n".join([heading, "", *diagram, "", *self.sentences, *trees])


@dataclass(frozen=True, eq=False)
class Phase:
    """The whole world part-way through the next step, for automata whose steps have an inside."""

    title: str
    sentence: str
    kinds: Bytes  # legend indexes once this phase is done, [y, x]
    arrows: tuple[Arrow, ...] = ()  # what happened in it
