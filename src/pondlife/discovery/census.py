"""Sorts what is left of a soup into objects, and counts them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from pondlife.automata.life.field import solid_points
from pondlife.automata.rules import Rule
from pondlife.core.arrays import Ints
from pondlife.core.space import Point
from pondlife.discovery.identity import GLIDER, Identity, describe, identify_cells, separate
from pondlife.discovery.orbits import follow_alone, open_field
from pondlife.discovery.probe import cluster

LARGEST_OBJECT = 1000
LONGEST_PERIOD = 256
_WATCHED_GENERATIONS = 32


@dataclass
class Census:
    """How often each object occurs. It iterates over (identity, count), commonest first."""

    counts: Counter[str] = field(default_factory=Counter)  # by code
    objects: dict[str, Identity] = field(default_factory=dict)
    unsettled: int = 0  # cells that belong to no object

    def add(self, identity: Identity, count: int) -> None:
        self.objects.setdefault(identity.code, identity)
        self.counts[identity.code] += count

    def __iter__(self) -> Iterator[tuple[Identity, int]]:
        return ((self.objects[code], count) for code, count in self.counts.most_common())

    def __str__(self) -> str:
        lines = [f"{count:>7,} × {identity}" for identity, count in self]
        return "\n".join(lines + [f"{self.unsettled:>7,} cells in no object"] * (self.unsettled > 0 or not lines))


def take_census(cells: Ints, rule: Rule) -> Census:
    """The objects among row-major `cells` in empty space.

    Cells whose paths come within reach of each other over the next generations are examined together, since parts
    of one object may be far apart just now. If they are not periodic together, each of their clusters is tried alone.
    """
    census = Census()
    restless = _count_groups(census, cells, _path_groups(cells, rule), rule)
    census.unsettled = len(_count_groups(census, restless, _clusters(restless), rule))
    return census


def escaping_gliders(cells: Ints, rule: Rule) -> Census:
    """Only the gliders that stand clear of the rest at this moment: the census of an exploding soup."""
    everything, gliders = Census(), Census()
    _count_groups(everything, cells, _clusters(cells), rule)
    for identity, count in everything:
        if identity.kind == GLIDER:
            gliders.add(identity, count)
    return gliders


def object_at(cells: Ints, rule: Rule, position: Point) -> tuple[Identity, Ints]:
    """What the live cell nearest to `position` belongs to, and the cells that were examined with it."""
    distances = np.abs(cells - position).max(axis=1)
    cells, distances = cells[distances <= 48], distances[distances <= 48]
    members = cells
    if len(cells):
        groups = _path_groups(cells, rule)
        if len(_objects_in(cells[groups == groups[distances.argmin()]], rule)) != 1:
            groups = _clusters(cells)
        members = cells[groups == groups[distances.argmin()]]
    return identify_cells(members, rule, LONGEST_PERIOD), members


def _clusters(cells: Ints) -> Ints:
    points = solid_points(cells)
    if len(points) and np.ptp(points, axis=0).max() >= 1 << 20:
        for axis in points.T:  # close up wide gaps, which keeps the order and the clusters
            values, ranks = np.unique(axis, return_inverse=True)
            axis[:] = np.r_[0, np.diff(values).clip(max=3).cumsum()][ranks]
    groups = np.empty(len(points), np.int64)
    cluster(points - points[:1], groups)
    return groups


def _path_groups(cells: Ints, rule: Rule) -> Ints:
    running, paths = open_field(rule), open_field(rule)
    running.put_points(cells, np.ones(len(cells), np.uint8))
    first = blocks = running.blocks()
    while running.steps < _WATCHED_GENERATIONS:
        paths.put_blocks(*blocks)
        running.advance(1)
        blocks = running.blocks()
        if all(map(np.array_equal, first, blocks)):
            break
    covered = paths.points()
    return _clusters(covered)[_positions(cells, covered)]


def _positions(cells: Ints, among: Ints) -> Ints:
    """Where each of `cells` stands in `among`, which holds them all. Both are in row-major order."""
    order = np.lexsort(np.concatenate([among, cells]).T)
    return np.asarray(order[np.flatnonzero(order >= len(among)) - 1])


def _count_groups(census: Census, cells: Ints, groups: Ints, rule: Rule) -> Ints:
    """Add the groups that are periodic to `census`, and return the other groups' cells."""
    restless = np.ones(len(cells), bool)
    sizes = np.bincount(groups)
    order = np.flatnonzero(sizes[groups] <= LARGEST_OBJECT)
    order = order[np.lexsort([groups[order], sizes[groups[order]]])]
    # Groups of one size make one array, in which each shape need only be examined once.
    for members in np.split(order, np.flatnonzero(np.diff(sizes[groups[order]])) + 1) if len(order) else ():
        members = members.reshape(-1, sizes[groups[members[0]]])
        shapes = (cells[members] - cells[members[:, :1]]).reshape(len(members), -1)
        distinct, which, counts = np.unique(
            shapes.view(f"V{shapes[0].nbytes}").ravel(), return_inverse=True, return_counts=True
        )
        contents = [_objects_in_shape(shape, rule) for shape in distinct.tolist()]
        for objects, count in zip(contents, counts.tolist(), strict=True):
            for identity in objects:
                census.add(identity, count)
        restless[members[np.array([bool(objects) for objects in contents])[which]]] = False
    return cells[restless]


def _objects_in(cells: Ints, rule: Rule) -> tuple[Identity, ...]:
    return _objects_in_shape((cells - cells[0]).tobytes(), rule) if len(cells) <= LARGEST_OBJECT else ()


@lru_cache(maxsize=20_000)
def _objects_in_shape(shape: bytes, rule: Rule) -> tuple[Identity, ...]:
    cells = np.frombuffer(shape, np.int64).reshape(-1, rule.dimensions)
    fate = follow_alone(cells, rule, LONGEST_PERIOD, 4 * len(cells) + 100)
    if fate.orbit is None or fate.generation:
        return ()
    return tuple(map(describe, separate(fate.orbit, rule)))
