"""Turns the evidence about one site into a forecast. Each automaton tells its own story with these parts."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pondlife.automata.nesting import evidence
from pondlife.automata.nesting.board import COMPASS_SHIFT, OCCUPIED
from pondlife.automata.nesting.compass import DIRECTIONS, OFFSETS
from pondlife.automata.nesting.engine import NestingEngine
from pondlife.core.explanation import Arrow, Forecast, Mark, Role, Tree
from pondlife.core.space import Point
from pondlife.system.arrays import Array

_NOBODY = -1


class Event(NamedTuple):
    kind: int
    wave: int
    site: int
    id: int
    other_site: int
    other_id: int
    value: int


def arrow(engine: NestingEngine, site: int, neighbour: int, role: Role, label: str = "") -> Arrow:
    """An arrow between neighbouring sites. Across a seam it points out of the world."""
    (x, y), (to_x, to_y) = engine.position_of(site), engine.position_of(neighbour)
    dx, dy = (step if abs(step) <= 1 else -step // abs(step) for step in (to_x - x, to_y - y))
    return Arrow((x, y), (x + dx, y + dy), role, label)


class Story(ABC):
    def __init__(self, engine: NestingEngine, position: Point) -> None:
        self.engine, self.settings, self.position = engine, engine.settings, position
        self.site: int = engine.site_at(position)
        self.flags = int(engine.board.flags[self.site])
        self.handle = int(engine.board.handles[self.site]) if self.flags & OCCUPIED else 0
        self.cell = engine.board.cells[self.handle]
        self.id = int(self.cell["id"])  # 0 if the site is empty
        self.compass = int(engine.compasses(self.flags >> COMPASS_SHIFT))
        self.after = self.watch(self.site, self.id)
        self.sentences: list[str] = []
        self.marks: list[Mark] = []
        self.arrows: list[Arrow] = []
        self.trees: list[Tree] = []
        self.facts: dict[str, Any] = {}

    @abstractmethod
    def tell(self) -> None:
        """Fill in the sentences, marks, arrows, trees and facts."""

    def forecast(self) -> Forecast:
        self.tell()
        return Forecast(
            next_state=int(self.after.board.flags[self.site] & OCCUPIED),
            sentences=tuple(self.sentences),
            marks=tuple(dict.fromkeys(self.marks)),
            arrows=tuple(dict.fromkeys(self.arrows)),
            trees=tuple(self.trees),
            facts=self.facts,
        )

    # Evidence

    def watch(self, site: int, cell_id: int = 0) -> NestingEngine:
        return self.engine.rehearse(recording=evidence.WATCHING, watched_site=site, watched_id=cell_id or _NOBODY)

    def log(self, *kinds: int, source: NestingEngine | None = None, **fields: int) -> Array:
        """The events of these kinds whose fields have these values, in the order in which they happen."""
        log = (source or self.after).board.events
        log = log[np.isin(log["kind"], kinds)]
        for name, value in fields.items():
            log = log[log[name] == value]
        return log

    def events(self, *kinds: int, source: NestingEngine | None = None, **fields: int) -> list[Event]:
        return [Event(*row) for row in self.log(*kinds, source=source, **fields).tolist()]

    def children(self, handle: int) -> Iterator[int]:
        cells = self.engine.board.cells
        child = int(cells[handle]["first"])
        while child:
            yield child
            child = int(cells[child]["next"])

    # Words and drawings

    def at(self, site: int) -> Point:
        x, y = self.engine.position_of(site)
        return int(x), int(y)

    def is_wall(self, site: int) -> bool:
        return not self.engine.board.edges[site]

    def direction(self, site: int, neighbour: int) -> str:
        line = arrow(self.engine, site, neighbour, "move")
        return DIRECTIONS[OFFSETS.index((line.end[0] - line.start[0], line.end[1] - line.start[1]))]

    def say(self, sentence: str) -> None:
        self.sentences.append(sentence)

    def mark(self, site: int, role: Role, label: str = "") -> None:
        if not self.is_wall(site):
            self.marks.append(Mark(self.at(site), role, label))

    def draw(self, site: int, neighbour: int, role: Role, label: str = "") -> None:
        self.arrows.append(arrow(self.engine, site, neighbour, role, label))

    def neighbours(self) -> dict[int, int]:
        """The occupied sites around this one, by direction."""
        board = self.engine.board
        edge = int(board.edges[self.site])
        sites = (self.site + stride for stride in board.strides[edge : edge + 8].tolist())
        return {direction: site for direction, site in enumerate(sites) if board.flags[site] & OCCUPIED}
