"""Sorts what is left of a soup into objects, and counts them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pondlife.automata.life.tiled.field import Field, solid_points
from pondlife.core.space import Point
from pondlife.discovery.objects.identity import Identity, describe, identify_cells, separate
from pondlife.discovery.objects.influence import TangledError
from pondlife.discovery.objects.orbits import follow_alone, open_field
from pondlife.discovery.objects.probe import BLOCK, cluster, keep_marked
from pondlife.rules import Rule
from pondlife.system.arrays import Ints

LARGEST_OBJECT = 1000
LONGEST_PERIOD = 256
_WATCHED_GENERATIONS = 32
_MOST_BLOCKS = 200


class _Contents(NamedTuple):
    objects: tuple[Identity, ...]
    #: Cells of those objects that the group lacks. A spark that is about to die may lie far from the rest.
    sparks: Ints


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


def take_census(cells: Ints, rule: Rule, only_gliders: bool = False) -> Census:
    """The objects among row-major `cells` in empty space.

    Cells whose paths come within reach of each other over the next generations are examined together, since parts
    of one object may be far apart just now. If they are not periodic together, each of their clusters is tried alone.
    """
    census = Census()
    clusters = _clusters(cells)
    small = cells[np.bincount(clusters)[clusters] <= LARGEST_OBJECT]
    restless = _count_groups(census, small, _path_groups(small, rule), rule, only_gliders)
    restless = _count_groups(census, restless, _clusters(restless), rule, only_gliders)
    census.unsettled = len(cells) - len(small) + len(restless)
    return census


def escaping_gliders(field: Field, rule: Rule) -> Census:
    """Only the gliders that stand clear of the rest at this moment: the census of an exploding 3D soup.

    The explosion itself is set aside in blocks of 4³ sites, far sooner than it could be cell by cell.
    """
    census = Census()
    if box := field.bounds:
        marks = field.grid(box, BLOCK)
        occupied = np.flatnonzero(marks.view(bool))
        groups = _clusters(2 * np.stack(np.unravel_index(occupied, marks.shape)[::-1], axis=1))
        marks.flat[occupied[np.bincount(groups)[groups] > _MOST_BLOCKS]] = 0
        cells = field.points()
        cells = cells[: keep_marked(cells, box.start, marks)]
        _count_groups(census, cells, _clusters(cells), rule, only_gliders=True)
    return census


def object_at(cells: Ints, rule: Rule, position: Point) -> tuple[Identity, Ints]:
    """What the live cell nearest to `position` belongs to, and the cells that were examined with it."""
    distances = np.abs(cells - position).max(axis=1)
    cells, distances = cells[distances <= 48], distances[distances <= 48]
    members = cells
    for grouping in (_path_groups, lambda cells, _: _clusters(cells)) if len(cells) else ():
        groups = grouping(cells, rule)
        members = cells[groups == groups[distances.argmin()]]
        found = _objects_in_shape((members - members[0]).tobytes(), rule) if len(members) <= LARGEST_OBJECT else None
        if found and len(found.objects) == 1:
            sparks = [spark for spark in found.sparks + members[0] if _index_of(spark, cells) >= 0]
            members = np.array([*members, *sparks])
            break
    return identify_cells(members, rule, LONGEST_PERIOD), members


def _clusters(cells: Ints) -> Ints:
    points = solid_points(cells)
    if len(points) and np.ptp(points - points[0]) >= 1 << 20:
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


def _count_groups(census: Census, cells: Ints, groups: Ints, rule: Rule, only_gliders: bool = False) -> Ints:
    """Add the groups that are periodic to `census`, and return the other groups' cells."""
    restless = np.ones(len(cells), bool)
    incomplete = []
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
        contents = [_objects_in_shape(shape, rule, only_gliders) for shape in distinct.tolist()]
        whole = np.array([bool(found.objects) and not len(found.sparks) for found in contents])
        for shape in np.flatnonzero(whole):
            for identity in contents[shape].objects:
                census.add(identity, int(counts[shape]))
        restless[members[whole[which]]] = False
        lacking = np.array([len(found.sparks) > 0 for found in contents])
        incomplete += [(members[group], contents[which[group]]) for group in np.flatnonzero(lacking[which])]
    for own, found in incomplete:
        everyone = np.r_[own, [_index_of(spark, cells) for spark in found.sparks + cells[own[0]]]]
        if everyone.min() >= 0 and restless[everyone].all():
            restless[everyone] = False
            for identity in found.objects:
                census.add(identity, 1)
    return cells[restless]


def _index_of(cell: Ints, cells: Ints) -> int:
    """Where `cell` stands among row-major `cells`; -1 if it is not there."""
    wanted = cell[::-1].tolist()
    index = bisect_left(range(len(cells)), wanted, key=lambda at: cells[at, ::-1].tolist())
    return index if index < len(cells) and cells[index, ::-1].tolist() == wanted else -1


@lru_cache(maxsize=20_000)
def _objects_in_shape(shape: bytes, rule: Rule, only_gliders: bool = False) -> _Contents:
    cells = np.frombuffer(shape, np.int64).reshape(-1, rule.dimensions)
    fate = follow_alone(cells, rule, LONGEST_PERIOD, 8 * len(cells) + 200)
    if fate.orbit is None or (only_gliders and not any(fate.orbit.displacement)):
        return _Contents((), cells[:0])
    sparks = cells[:0]
    if fate.generation:
        own, needed = (set(map(tuple, each.tolist())) for each in (cells, fate.as_if_from_the_start()))
        if not own < needed:
            return _Contents((), sparks)
        sparks = np.array(sorted(needed - own))
    try:
        return _Contents(tuple(map(describe, separate(fate.orbit, rule))), sparks)
    except TangledError:
        return _Contents((), cells[:0])
