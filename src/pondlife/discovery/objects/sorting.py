"""Sorts what is left of a soup into objects.

Parts of one object may be far apart just now, and what it leaves behind it may clear away later. So cells whose paths
come near each other within some generations, the *horizon*, are examined together. If they do not repeat together,
they are grouped again with a nearer horizon, and at last as they stand.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.cells.shapes import Shape
from pondlife.core.objects.clusters import clusters
from pondlife.core.objects.open_space import open_space
from pondlife.core.objects.orbits import TangledError
from pondlife.core.objects.tracer import Examination, Tracer
from pondlife.core.space import UNBOUNDED, Space
from pondlife.discovery.objects.counts import Census, Grouping
from pondlife.discovery.objects.identity import (
    DEFAULT_GENERATIONS,
    MOST_CELLS,
    Identity,
    describe,
    largest_phase,
    separate,
)
from pondlife.discovery.objects.seams import joined, layouts, wrapped
from pondlife.system.arrays import Ints

LONGEST_PERIOD = 256
NEAR_HORIZON = 32
_FAR_HORIZON = 1024
_MOST_CELLS_FOR_FAR_HORIZON = 5000
SMALL_GROUP = 1000
_MOST_REMEMBERED = 20_000


class _Part(NamedTuple):
    identity: Identity
    cells: CellList  # from their own corner
    corner: Ints  # from the group's first cell


class _Contents(NamedTuple):
    parts: tuple[_Part, ...] = ()
    #: Sites where the group would repeat if it had cells. A spark that is about to die may lie far from the rest.
    sparks: Sequence[Ints] = ()


_remembered: dict[tuple[object, ...], _Contents] = {}
_described: dict[tuple[Tracer, Shape], Identity] = {}


def sort_objects(cells: CellList, tracer: Tracer, space: Space) -> Census:
    """The objects that repeat among row-major `cells`, in a space that has no edges but a torus's."""
    sorter = Sorter(cells, tracer, space)
    census = sorter.sort(LONGEST_PERIOD, NEAR_HORIZON)
    if cells.population > MOST_CELLS or not (census.unsettled or _may_meet_again(census)):
        return census
    # All of it may be one object, as `identify` would find, with a period or a length beyond the horizon.
    for layout in layouts(cells.points, space):
        whole = CellList(layout, cells.states, cells.details)
        if period := sorter.period_of(whole, DEFAULT_GENERATIONS):
            return Sorter(whole, tracer, space).sort_as_one(period)
    if census.unsettled and cells.population <= _MOST_CELLS_FOR_FAR_HORIZON:
        patient = sorter.sort(_FAR_HORIZON, LONGEST_PERIOD, NEAR_HORIZON)
        return min(census, patient, key=lambda each: each.unsettled)
    return census


def _may_meet_again(census: Census) -> bool:
    """Whether objects have different velocities, and yet none is ahead of all the others and drawing away."""
    velocities = np.array([np.divide(each.identity.displacement, each.identity.period) for each in census.copies])
    if not len(velocities) or (velocities == velocities[0]).all():
        return False
    for axis in (axis for axis, edge in enumerate(census.space.edges) if edge == UNBOUNDED):
        for sign in (1, -1):
            speeds = sign * velocities[:, axis]
            fronts = np.array([(sign * each.positions[:, axis]).max() for each in census.copies])
            slower = speeds < speeds.max()
            if speeds.max() > 0 and slower.any() and fronts[~slower].max() > fronts[slower].max() + NEAR_HORIZON:
                return False
    return True


class Sorter:
    """Takes censuses of one set of cells. They are named by their rows in `cells`."""

    def __init__(
        self, cells: CellList, tracer: Tracer, space: Space, largest: int = MOST_CELLS, only_gliders: bool = False
    ) -> None:
        self.cells, self.tracer, self.space = cells, tracer, space
        self.largest, self.only_gliders, self.longest = largest, only_gliders, LONGEST_PERIOD
        self._groups: dict[tuple[bytes, int], Ints] = {}  # by rows and horizon
        self._not_back_within: dict[Shape, int] = {}

    def _begin(self, space: Space) -> None:
        self.census, self.restless = Census(space), np.ones(self.cells.population, bool)

    def period_of(self, group: CellList, generations: int) -> int:
        """In a busy world, one mass is asked about at every horizon."""
        shape = Shape.of(group)[0]
        if self._not_back_within.get(shape, 0) >= generations:
            return 0
        if not (period := self.tracer.period_of(group, generations, largest_phase(group.population))):
            self._not_back_within[shape] = generations
        return period

    def sort(self, *horizons: int) -> Census:
        self._begin(self.space)
        present = clusters(self.cells.points, self.tracer.reach, self.space)
        small = np.bincount(present)[present] <= SMALL_GROUP  # a larger mass is nearly always chaos
        for horizon in horizons:
            # A long period is looked for only in groups that are left alone for long.
            self.longest = max(horizons) if horizon >= LONGEST_PERIOD else LONGEST_PERIOD
            if len(rows := np.flatnonzero(self.restless & small)):
                self.census.groupings.append(Grouping(rows, groups := self._path_groups(rows, horizon)))
                self._count(rows, groups)
        if len(rows := np.flatnonzero(self.restless & (small | (self.largest > SMALL_GROUP)))):
            self._count(rows, present[rows])
        return self._finished()

    def sort_as_one(self, period: int) -> Census:
        """The census of cells that are laid out in open space, and repeat there as a whole."""
        self._begin(self.space)
        everyone, self.longest = np.arange(self.cells.population), max(period, LONGEST_PERIOD)
        self.cells = self.cells.take(np.lexsort(self.cells.points.T))
        self.space = open_space(self.cells.dimensions)
        self._count(everyone, self._path_groups(everyone, self.longest))
        if self.restless.any():  # a long ship, whose rear has yet to reach what its front left
            self._begin(self.census.space)
            self._count(everyone, np.zeros_like(everyone))
        return self._finished()

    def _finished(self) -> Census:
        self.census.unsettled, self.census.restless = int(self.restless.sum()), self.restless
        return self.census

    def _path_groups(self, rows: Ints, horizon: int) -> Ints:
        chosen = rows.tobytes()
        for (same_rows, nearer), groups in self._groups.items():
            if same_rows == chosen and (nearer == horizon or (nearer < horizon and not np.ptp(groups))):
                return groups  # longer paths cannot part what is one group already
        cells = self.cells.take(rows)
        covered = self.tracer.paths(cells, self.space, horizon, 8 * len(rows) + 2000)
        order = np.lexsort(np.concatenate([covered, cells.points]).T)
        groups = clusters(covered, self.tracer.reach, self.space)[order[np.flatnonzero(order >= len(covered)) - 1]]
        self._groups[chosen, horizon] = groups
        return groups

    def _count(self, rows: Ints, groups: Ints) -> None:
        """Add the groups that repeat to the census."""
        points, sizes = joined(self.cells.points[rows], groups, self.space), np.bincount(groups)
        order = np.flatnonzero(sizes[groups] <= self.largest)
        order = order[np.lexsort([groups[order], sizes[groups[order]]])]
        incomplete = []
        # Groups of one size make one array, in which each shape need only be examined once.
        for members in np.split(order, np.flatnonzero(np.diff(sizes[groups[order]])) + 1) if len(order) else ():
            members = members.reshape(-1, sizes[groups[members[0]]])
            offsets = points[members] - points[members[:, :1]]
            for alike in self._alike(rows[members], offsets):
                contents = self._contents(rows[members[alike[0]]], offsets[alike[0]])
                anchors = points[members[alike, 0]]
                self._add(contents, rows[members[alike]], anchors)
                if len(contents.sparks):
                    incomplete += [
                        (rows[members[one]], offsets[one], points[members[one, 0]], contents) for one in alike
                    ]
        for own, offsets, anchor, contents in incomplete:
            everyone = np.r_[own, [self._row_of(spark) for spark in wrapped(contents.sparks + anchor, self.space)]]
            if everyone.min() >= 0 and self.restless[everyone].all():
                self._add(self._contents(everyone, np.concatenate([offsets, contents.sparks])), everyone, anchor[None])

    def _alike(self, rows: Ints, offsets: Ints) -> list[Ints]:
        """Which groups, given as a row each, are copies of each other."""
        if len(rows) == 1 or self.cells.details:
            return list(np.arange(len(rows))[:, None])
        shapes = np.concatenate([offsets.reshape(len(rows), -1), self.cells.states[rows]], axis=1)
        _, which, counts = np.unique(shapes.view(f"V{shapes[0].nbytes}").ravel(), False, True, True)
        return np.split(np.argsort(which, kind="stable"), np.cumsum(counts)[:-1])

    def _add(self, contents: _Contents, rows: Ints, anchors: Ints) -> None:
        for identity, cells, corner in contents.parts:
            self.census.add(identity, cells, anchors + corner)
        self.restless[rows] &= not contents.parts

    def _row_of(self, site: Ints) -> int:
        """-1 if there is no cell."""
        points, wanted = self.cells.points, site[::-1].tolist()
        row = bisect_left(range(len(points)), wanted, key=lambda at: points[at, ::-1].tolist())
        return row if row < len(points) and points[row, ::-1].tolist() == wanted else -1

    def _contents(self, rows: Ints, offsets: Ints) -> _Contents:
        details = self.cells.details and self.cells.details.take(rows)
        group = CellList(offsets, self.cells.states[rows], details)
        if len(rows) > SMALL_GROUP:
            return self._examine(group) if self.period_of(group, self.longest) else _Contents()
        shape = offsets.tobytes(), group.states.tobytes(), details and details.key
        key = self.tracer, self.longest, self.only_gliders, shape
        if (contents := _remembered.get(key)) is None:
            if len(_remembered) >= _MOST_REMEMBERED:
                _remembered.clear()
            contents = _remembered[key] = self._examine(group)
        return contents

    def _examine(self, group: CellList) -> _Contents:
        largest = 8 * group.population + 200 if self.longest == LONGEST_PERIOD else largest_phase(group.population)
        fate = self.tracer.follow(group, self.longest, largest)
        if fate.orbit is None or (self.only_gliders and not any(fate.orbit.displacement)):
            return _Contents()
        if fate.generation:
            own, needed = (set(map(tuple, each.points.tolist())) for each in (group, fate.orbit.at(-fate.generation)))
            return _Contents(sparks=list(np.array(sorted(needed - own))) if own < needed else ())
        try:
            return _Contents(tuple(map(_part, separate(fate.orbit, self.tracer))))
        except TangledError:
            return _Contents()


def _part(examination: Examination) -> _Part:
    """Groups that differ are mostly made of the same few objects."""
    shape, corner = Shape.of(examination.orbit.at(0))
    if (identity := _described.get(key := (examination.tracer, shape))) is None:
        if len(_described) >= _MOST_REMEMBERED:
            _described.clear()
        identity = _described[key] = describe(examination)
    return _Part(identity, shape.at((0,) * len(corner)), np.array(corner))
