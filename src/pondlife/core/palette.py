"""What the states of a cell are called, how they look, and how they are painted."""

from dataclasses import dataclass

import numpy as np

from pondlife.system.arrays import Bytes

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Kind:
    """One entry of the legend. Its place in the legend is its value in `Engine.view`; the first is empty space."""

    name: str  # its key in statistics, where kinds of one name are counted together
    label: str
    colour: Colour


@dataclass(frozen=True)
class Brush:
    name: str
    label: str
    states: tuple[int, ...]  # each painted cell takes one of these, with equal chances
    kind: int  # the legend entry whose colour stands for it


@dataclass(frozen=True)
class Palette:
    """The states that one rule gives its cells. Each has its own entry in the legend."""

    legend: tuple[Kind, ...]
    brushes: tuple[Brush, ...]
    live: tuple[int, ...] = (1,)  # the states that a rule with other states takes for live cells

    def carried_into(self, other: "Palette") -> Bytes:
        """What each state becomes under another rule: itself if it has the same name there, else live or empty."""
        names = [kind.name for kind in other.legend]
        kept = [names[state : state + 1] == [kind.name] for state, kind in enumerate(self.legend)]
        return np.array([state if keep else state in self.live for state, keep in enumerate(kept)], np.uint8)
