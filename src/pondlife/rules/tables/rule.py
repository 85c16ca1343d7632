"""A rule file as a rule. It is spelt as its own text, so a stored world carries its rule with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from pondlife.core.cells.symmetry import Group, Matrix, symmetries_of, turn_point
from pondlife.core.palette import Palette
from pondlife.core.space import Point, Space
from pondlife.rules.family import AnyRule, Verdict
from pondlife.rules.tables.diagram import CENTRE, Diagram
from pondlife.rules.tables.folders import NAME
from pondlife.rules.tables.sections import (
    COLOURS,
    NAMES,
    RULE,
    TABLE,
    TREE,
    join_sections,
    read_palette,
    split_sections,
)
from pondlife.rules.tables.table import NEIGHBOURHOODS, PERMUTE, Table, read_table
from pondlife.rules.tables.tree import read_tree
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.words import counted, listed

_COMPASS = dict(zip(NEIGHBOURHOODS["Moore"], ("N", "NE", "E", "SE", "S", "SW", "W", "NW"), strict=True))
_MOST_CASES_COMPARED = 1 << 21


@dataclass(frozen=True)
class TableRule(AnyRule):
    family: ClassVar[str] = "Rule table"
    dimensions = 2

    text: str = field(repr=False)
    title: str = field(compare=False)
    table: Table | None = field(compare=False, repr=False)  # None for a tree
    diagram: Diagram = field(compare=False, repr=False)
    colouring: Palette = field(compare=False, repr=False)

    @classmethod
    def parse(cls, text: str, dimensions: int) -> "TableRule":
        sections = split_sections(text)
        title = "".join(sections[RULE][0][1].split()[:1])
        if not NAME.fullmatch(title):
            raise PondlifeError(
                f"{RULE} must be followed by a name of letters, digits and hyphens, not {quote(title)}."
            )
        if dimensions != 2:
            raise PondlifeError(f"The rule table {title} is 2D, but the world is {dimensions}D.")
        if not (keyword := next((keyword for keyword in sections if keyword in (TABLE, TREE)), None)):
            raise PondlifeError(f"The rule file {title} has no {TABLE} or {TREE} section, so it defines no rule.")
        try:
            table = read_table(sections[TABLE][1:]) if keyword == TABLE else None
            diagram = table.diagram() if table else read_tree(sections[TREE][1:])
        except PondlifeError as error:
            raise PondlifeError(f"Cannot use the rule file {title}. {error}") from None
        kept = {name: sections[name] for name in (RULE, keyword, NAMES, COLOURS) if name in sections}
        return cls(join_sections(kept), title, table, diagram, read_palette(sections, diagram.levels[0].shape[1]))

    def __str__(self) -> str:
        return self.text

    @property
    def name(self) -> str:
        return self.title

    @property
    def exported(self) -> str:
        return self.title

    @property
    def palette(self) -> Palette:
        return self.colouring

    @cached_property
    def offsets(self) -> tuple[Point, ...]:
        return self.table.offsets if self.table else tuple(site for site in _COMPASS if site in self.diagram.sites)

    def next_state(self, own: int, around: Sequence[int]) -> int:
        states = dict(zip(self.offsets, around, strict=True)) | {CENTRE: own}
        return self.diagram.follow([states[site] for site in self.diagram.sites])

    @cached_property
    def symmetries(self) -> Group:
        return tuple(filter(self._commutes_with, symmetries_of(tuple(_COMPASS)) + self._shears))

    @property
    def _shears(self) -> Group:
        """The symmetries that a hexagonal grid has beyond the square's."""
        square = symmetries_of(tuple(_COMPASS))
        hexagonal = self.offsets == NEIGHBOURHOODS["hexagonal"]
        return tuple(matrix for matrix in symmetries_of(self.offsets) if matrix not in square) if hexagonal else ()

    @cached_property
    def _every_case(self) -> np.ndarray:
        """The next state, with an axis for each of the diagram's sites."""
        cases = np.zeros((), np.int64)
        for level in self.diagram.levels:
            cases = level[cases]
        return cases.astype(np.uint8)

    def _commutes_with(self, matrix: Matrix) -> bool:
        """Found by trying every case where there are few enough, and otherwise from what the table declares."""
        sites = self.diagram.sites
        turned = [turn_point(site, matrix) for site in sites]
        if set(turned) != set(sites):
            return False
        order = tuple(map(sites.index, turned))
        if self.states ** len(sites) <= _MOST_CASES_COMPARED:
            return np.array_equal(self._every_case, self._every_case.transpose(order))
        if self.table:
            return self.table.symmetries == PERMUTE or order[1:] in self.table.arrangements(tuple(range(1, len(sites))))
        return tuple(turned) == sites

    def review(self, space: Space) -> list[str]:
        if not space.finite and self.fills_empty_space:
            raise PondlifeError(
                f"In {self.title}, empty space does not stay empty, so it would fill an unbounded world "
                "at once. Use a torus or bounded world."
            )
        return []

    def _called(self, state: int) -> str:
        label = self.palette.legend[state].label
        return f"state {state}" + ("" if label == f"State {state}" else f" ({label[:1].lower()}{label[1:]})")

    def verdict(self, own: int, around: Sequence[int]) -> Verdict:
        state = self.next_state(own, around)
        outcome = f"it {'stays in' if state == own else 'goes to'} {self._called(state)}"
        seen = ", ".join(f"{_COMPASS[site]} {other}" for site, other in zip(self.offsets, around, strict=True))
        sentences = [f"This cell is in {self._called(own)}. Its neighbours' states are {seen}."]
        index = self.table.deciding(own, around) if self.table else None
        if self.table is None:
            sentences.append(f"The tree of {self.title} branches on each of these states, and {outcome}.")
        elif index is None:
            sentences.append(f"No transition of {self.title} matches, so {outcome}.")
        else:
            transition = self.table.transitions[index]
            sentences.append(f"The first transition of {self.title} to match is number {index + 1}: {transition.text}")
            if transition.comment:
                sentences.append(f"The file says of it: {transition.comment}")
            sentences.append(f"So {outcome}.")
        facts = {"around": list(around), "transition": None if index is None else index + 1}
        return Verdict(sentences, [at for at, other in enumerate(around) if other], facts)

    def composition(self) -> list[str]:
        seen = listed([_COMPASS[site] for site in self.offsets], "and")
        sentences = [f"{self.title} has {self.states} states. Every cell looks at its own, and at those to its {seen}."]
        if self.table is None:
            return [*sentences, "A decision tree leads from those states to the next."]
        applies = {"none": "only as written", PERMUTE: "to the neighbours in any order"}
        return [
            *sentences,
            f"The first of {counted(len(self.table.transitions), 'transition')} to match gives its next state. "
            f"Each applies {applies.get(self.table.symmetries, f'with the symmetries {self.table.symmetries}')}.",
            "If none matches, the cell stays as it is.",
        ]
