"""Macrocell (.mc): Golly's quadtree, in which a few lines can stand for any number of cells."""

import re
from dataclasses import dataclass, field

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.formats.limits import check_population
from pondlife.formats.patterns.coding.text import (
    fault_at,
    first_after,
    line_pattern,
    lines_after,
    read_generation,
    without_trailing_prose,
)
from pondlife.formats.patterns.drawing import Drawing
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

_NODE = r"[.*$]++|\d{1,9}+(?:[ \t]++\d{1,9}+){4}"
_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,8}|(?:[.*]{0,8}\$){0,7}[.*]{0,8}")
_STATES = bytes.maketrans(b".*", b"\0\1")
_QUARTERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
_HIGHEST_LEVEL = 61
_MOST_NODES = 2_000_000


@dataclass
class _Tree:
    """Lists by node, from the empty node 0. A branch has children; a leaf has its states, row by row."""

    leaf_level: int
    levels: list[int] = field(default_factory=lambda: [0])
    populations: list[int] = field(default_factory=lambda: [0])
    children: list[tuple[int, ...]] = field(default_factory=lambda: [(0, 0, 0, 0)])
    leaves: dict[int, bytes] = field(default_factory=dict)

    def add(self, line: str) -> bool:
        """Take the next node; False if it is not one that can come here."""
        leaf, quarters = None, [0, 0, 0, 0]
        if line[0] in ".*$":
            if not _LEAF.fullmatch(line):
                return False
            level = 3
            leaf = "".join(row.ljust(8, ".") for row in line.split("$")).ljust(64, ".")[:64].encode().translate(_STATES)
        else:
            level, *numbers = map(int, line.split())
            if level == 1 and max(numbers) < 256:
                leaf = bytes(numbers)
            else:
                quarters = numbers
        if leaf is not None:
            if level != self.leaf_level:
                return False
            self.leaves[len(self.levels)] = leaf
            population = len(leaf) - leaf.count(0)
        elif level <= self.leaf_level or any(
            node and (node >= len(self.levels) or self.levels[node] != level - 1) for node in quarters
        ):
            return False
        else:
            population = sum(self.populations[node] for node in quarters)
        check_population(population)
        self.levels.append(level)
        self.populations.append(population)
        self.children.append(tuple(quarters))
        return True

    def cells(self) -> CellList:
        """The last node's cells, expanded a level at a time and only where there are any."""
        level, population, side = self.levels[-1], self.populations[-1], 1 << self.leaf_level
        children, occupied = np.array(self.children), np.array(self.populations) > 0
        states = np.zeros((len(children), side, side), np.uint8)
        states[list(self.leaves)] = np.frombuffer(b"".join(self.leaves.values()), np.uint8).reshape(-1, side, side)
        half = 1 << level >> 1
        nodes, corners = np.array([len(children) - 1]), np.array([[-half, 1 - half]])
        with reserving(150 * population, f"A pattern of {population:,} cells"):
            for below in reversed(range(self.leaf_level, level)):
                parent, quarter = np.nonzero(occupied[children[nodes]])
                nodes, corners = children[nodes[parent], quarter], corners[parent] + (_QUARTERS[quarter] << below)
            leaf, y, x = np.nonzero(states[nodes])
            return CellList(corners[leaf] + np.stack([x, y], axis=1), states[nodes[leaf], y, x])


def read(text: str) -> Drawing:
    text = without_trailing_prose(text, _NODE, r"#|\[M2\]", "a macrocell node")
    if text.count("\n") > _MOST_NODES:
        raise PondlifeError(f"The pattern has more than {_MOST_NODES:,} lines, the limit for macrocell.")
    tree = _Tree(leaf_level=1 if line_pattern(r"1[ \t]").search(text) else 3)
    for line in line_pattern(f"({_NODE})").finditer(text):
        if not tree.add(line[1]):
            raise fault_at(text, line.start(1), "is neither a leaf nor a square of four earlier nodes of half its side")
        if tree.levels[-1] > _HIGHEST_LEVEL:
            raise fault_at(text, line.start(1), f"is a square wider than 2^{_HIGHEST_LEVEL} cells")
    if len(tree.children) == 1:
        raise PondlifeError("The macrocell text has no nodes: it is empty or cut short.")
    if len({node for quarters in tree.children for node in quarters}) < len(tree.children) - 1:
        raise PondlifeError("The macrocell text is cut short: its last node does not hold all the others.")
    return Drawing(
        tree.cells(),
        rule=first_after("#R", text),
        generation=read_generation(first_after("#G", text)),
        title=first_after("#N ", text),
        comments="\n".join(lines_after("#[CDO]", text)),
        many_states=tree.leaf_level == 1,
    )
