"""Counts the objects in a world: first those that repeat, and then, among what is left, those that grow."""

from dataclasses import replace

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.clusters import islands
from pondlife.core.objects.open_space import open_space
from pondlife.core.objects.tracer import Tracer
from pondlife.core.space import Space
from pondlife.discovery.objects.counts import Census
from pondlife.discovery.objects.growth.frames import Frame
from pondlife.discovery.objects.growth.growers import Grower, growers_in
from pondlife.discovery.objects.growth.watch import Watch
from pondlife.discovery.objects.identity import largest_phase
from pondlife.discovery.objects.seams import joined
from pondlife.discovery.objects.sorting import LONGEST_PERIOD, NEAR_HORIZON, SMALL_GROUP, Sorter, sort_objects
from pondlife.system.arrays import Array, Ints

_MOST_CELLS_WITH_A_GROWER = 5000
_GENERATIONS_TO_SHOW_GROWTH = 4 * LONGEST_PERIOD


def take_census(cells: CellList, tracer: Tracer, space: Space) -> Census:
    """The objects among row-major `cells`, in a space that has no edges but a torus's."""
    census = sort_objects(cells, tracer, space)
    if not census.unsettled:
        return census
    found, free, watched = [], np.ones(cells.population, bool), set[bytes]()
    for groups in census.groupings:
        points, sizes = joined(cells.points[groups.rows], groups.names, space), np.bincount(groups.names)
        restless = census.restless[groups.rows] & free[groups.rows]
        for name in np.unique(groups.names[restless & (sizes[groups.names] <= _MOST_CELLS_WITH_A_GROWER)]):
            members = np.flatnonzero((groups.names == name) & free[groups.rows])
            members = members[np.lexsort(points[members].T)]
            rows, anchor = groups.rows[members], points[members[0]]
            if rows.tobytes() in watched:  # at a further horizon
                continue
            watched.add(rows.tobytes())
            group = Frame(replace(cells.take(rows), points=points[members] - anchor))
            for grower in _running_growers(group, tracer):
                own = _own_cells(grower, group, census.restless[rows]) & free[rows]
                free[rows[own]] = False
                found.append((grower.identity, group.only(own).moved(anchor)))
    if found:
        census = sort_objects(cells.take(np.flatnonzero(free)), tracer, space)
    for identity, present in found:
        corner = present.points.min(axis=0)
        census.add(identity, present.moved(tuple(-corner)), corner[None])
    return census


def _running_growers(group: Frame, tracer: Tracer) -> list[Grower]:
    """Those that are at work already. What only becomes one later is unsettled."""
    watch = Watch(group.cells, tracer, _GENERATIONS_TO_SHOW_GROWTH, largest_phase(len(group)))
    regime = watch.find_regime(only_growing=True)
    growers = growers_in(regime, tracer, LONGEST_PERIOD) if regime else []
    return [grower for grower in growers if grower.is_at_work_in(group)]


def _own_cells(grower: Grower, group: Frame, restless: Array) -> Array:
    """A mask of the core, with all that touches it and what of its streams is not yet an object."""
    touching = islands(group.cells.points)
    core, near = (Frame(grower.core.near(0, *depth)).has(group.keys) for depth in ((0,), ()))
    return np.isin(touching, touching[core | (near & restless)])


def quick_census(points: Ints, tracer: Tracer, only_gliders: bool = False) -> Census:
    """The small objects among live, row-major `points` in open space, for a search that takes thousands."""
    space = open_space(points.shape[1])
    return Sorter(CellList.alive(points), tracer, space, SMALL_GROUP, only_gliders).sort(NEAR_HORIZON)


def clear_gliders(points: Ints, tracer: Tracer) -> Census:
    """Only the gliders that stand clear of the other points at this moment."""
    return Sorter(CellList.alive(points), tracer, open_space(points.shape[1]), SMALL_GROUP, True).sort()
