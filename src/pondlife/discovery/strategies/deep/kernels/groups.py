"""The 98 groups of rotations and reflections of the cube. A group is its members' places in `TURNS`, in order."""

from functools import cache

import numpy as np

from pondlife.core.cells.symmetry import grid_symmetries
from pondlife.core.space import Point

Group = tuple[int, ...]

TURNS = np.array(grid_symmetries(3))

_PLACES = {turn.tobytes(): place for place, turn in enumerate(TURNS)}
_MIRRORS = [_PLACES[np.diag(signs).tobytes()] for signs in 1 - 2 * np.eye(3, dtype=np.int64)]


@cache
def _products() -> list[list[int]]:
    return [[_PLACES[product.tobytes()] for product in turn @ TURNS] for turn in TURNS]


@cache
def all_groups() -> list[Group]:
    """From the smallest."""
    generators: dict[Group, list[int]] = {(0,): [0]}
    products, waiting = _products(), list(generators)
    for group in waiting:
        for extra in set(range(len(TURNS))).difference(group):
            members, chosen = [0], [*generators[group], extra]
            for member in members:
                members += {products[member][other] for other in chosen}.difference(members)
            if (larger := tuple(sorted(members))) not in generators:
                generators[larger] = chosen
                waiting.append(larger)
    return sorted(generators, key=lambda group: (len(group), group))


@cache
def groups_fixing(direction: Point) -> list[Group]:
    """Those that something going in `direction` can have."""
    fixing = set(np.flatnonzero((direction @ TURNS == direction).all(axis=1)).tolist())
    return [group for group in all_groups() if fixing.issuperset(group)]


def mirrors_of(group: Group) -> tuple[bool, ...]:
    """Whether it has the mirror across x, y and z."""
    return tuple(mirror in group for mirror in _MIRRORS)


def distinct(groups: list[Group]) -> list[Group]:
    """One of each set that are only turned copies of each other: that with a mirror across z, if any has one."""
    products, kinds = _products(), {}
    for group in sorted(groups, key=lambda group: mirrors_of(group)[::-1]):
        copies = (sorted(products[row[member]][row.index(0)] for member in group) for row in products)
        kinds[tuple(min(copies))] = group
    return sorted(kinds.values(), key=len)
