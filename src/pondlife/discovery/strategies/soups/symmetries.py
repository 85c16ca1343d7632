"""Symmetric soups, under the names that apgsearch (Adam P. Goucher) gives them.

After the group, 1 puts its centre on a cell, 2 on an edge and 4 on a corner. Mirrors are upright (+) or not (x).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList
from pondlife.core.cells.symmetry import Group, grid_rotations, grid_symmetries, mirror, quarter_turns
from pondlife.core.space import Box, Point
from pondlife.system.arrays import Ints
from pondlife.system.errors import unknown

ASYMMETRIC = "C1"

_C2 = (quarter_turns(2, 2, 0), quarter_turns(2, 2, 2))
_D4_UPRIGHT, _D4_DIAGONAL = (*_C2, mirror(2, 0), mirror(2, 1)), (*_C2, ((0, 1), (1, 0)), ((0, -1), (-1, 0)))
_ODD, _EVEN = 1, 0


@dataclass(frozen=True)
class Symmetry:
    group: Group
    copies: Point  # of the random part along each axis
    parities: tuple[int | None, ...]  # of the sides; None where any will do

    @property
    def is_square(self) -> bool:
        return any(matrix[0][1] for matrix in self.group)

    def size_for(self, part: Point) -> Point:
        """The size of a soup that has about as many random sites as a box of the size `part`."""
        sides = (side * copies for side, copies in zip(part, self.copies, strict=True))
        pairs = zip(sides, self.parities, strict=True)
        return tuple(side if odd is None else max(side - (side + odd) % 2, 2 - odd) for side, odd in pairs)


SYMMETRIES = {
    "C2_1": Symmetry(_C2, (1, 2), (_ODD, _ODD)),
    "C2_2": Symmetry(_C2, (1, 2), (_EVEN, _ODD)),
    "C2_4": Symmetry(_C2, (1, 2), (_EVEN, _EVEN)),
    "C4_1": Symmetry(grid_rotations(2), (2, 2), (_ODD, _ODD)),
    "C4_4": Symmetry(grid_rotations(2), (2, 2), (_EVEN, _EVEN)),
    "D2_+1": Symmetry((_C2[0], mirror(2, 1)), (1, 2), (None, _ODD)),
    "D2_+2": Symmetry((_C2[0], mirror(2, 1)), (1, 2), (None, _EVEN)),
    "D2_x": Symmetry((_C2[0], _D4_DIAGONAL[2]), (1, 1), (None, None)),
    "D4_+1": Symmetry(_D4_UPRIGHT, (2, 2), (_ODD, _ODD)),
    "D4_+2": Symmetry(_D4_UPRIGHT, (2, 2), (_EVEN, _ODD)),
    "D4_+4": Symmetry(_D4_UPRIGHT, (2, 2), (_EVEN, _EVEN)),
    "D4_x1": Symmetry(_D4_DIAGONAL, (2, 2), (_ODD, _ODD)),
    "D4_x4": Symmetry(_D4_DIAGONAL, (2, 2), (_EVEN, _EVEN)),
    "D8_1": Symmetry(grid_symmetries(2), (2, 2), (_ODD, _ODD)),
    "D8_4": Symmetry(grid_symmetries(2), (2, 2), (_EVEN, _EVEN)),
}


def read_symmetry(name: object) -> str:
    names = {each.lower(): each for each in (ASYMMETRIC, *SYMMETRIES)}
    if (spelled := str(name).strip().lower()) not in names:
        raise unknown("symmetry", name, names.values())
    return names[spelled]


@dataclass(frozen=True)
class Mirrors:
    """Makes the soups in one box symmetric. Each site copies the first of the sites that the group takes it to."""

    group: Group
    box: Box

    @cached_property
    def _copying(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Every site, the number of the one that it copies, the turn from there, and how many turns fix it."""
        size = np.array(self.box.size)
        sites = np.argwhere(np.ones(size[::-1]))[:, ::-1]
        undone = np.array(self.group).transpose(0, 2, 1)
        images = ((2 * sites - size + 1) @ undone + size - 1) // 2 @ [1, size[0]]
        return sites + self.box.start, images.min(axis=0), images.argmin(axis=0), (images == images[0]).sum(axis=0)

    def symmetric(self, cells: CellList) -> CellList:
        sites, sources, turns, fixers = self._copying
        rows = np.full(len(sites), -1)
        rows[(cells.points - self.box.start) @ [1, self.box.size[0]]] = np.arange(cells.population)
        rows = rows[sources]
        if not cells.details:
            return CellList(sites[rows >= 0], cells.states[rows[rows >= 0]])
        kept = (rows >= 0) & (fixers == 1)  # what a cell holds is seldom its own image
        turned = Details.joined([cells.details.turned(matrix) for matrix in self.group])
        return CellList(sites[kept], cells.states[rows[kept]], turned.take((turns * cells.population + rows)[kept]))
