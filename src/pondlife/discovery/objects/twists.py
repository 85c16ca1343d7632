"""Puts together again what lies across a twisted or shifted edge, by laying beyond it a copy of what shows there."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.space import TORUS, UNBOUNDED, Point, Space
from pondlife.core.surfaces import KLEIN, SHIFTED
from pondlife.discovery.objects.counts import Census
from pondlife.discovery.objects.seams import wrapped
from pondlife.system.arrays import Ints

_DEPTH = 128  # of the copies, and so how far an object may reach across an edge
_OUTWARD = ((-1, 0), (1, 0), (0, -1), (0, 1))


class Unfolded(NamedTuple):
    cells: CellList  # the world's and the copies, in row-major order
    space: Space  # with no edges but a torus's
    rows: Ints  # each one's row among the world's cells; complemented for a copy


def unfold(cells: CellList, space: Space) -> Unfolded:
    surface = space.surface
    plain_axis = int(surface.on_sides) if surface and surface.shape in (SHIFTED, KLEIN) else None
    points, rows = [cells.points], [np.arange(cells.population)]
    for outward in _OUTWARD:
        if (axis := int(outward[0] == 0)) == plain_axis:
            continue
        side = space.size[axis]
        depths = cells.points[:, axis] if outward[axis] < 0 else side - 1 - cells.points[:, axis]
        if len(near := np.flatnonzero(depths < min(_DEPTH, side))):
            at_edge = cells.points[near] + depths[near, None] * outward
            crossing = cache(lambda site, outward=outward: _crossing(site, outward, space))
            arrivals, ways = np.array([crossing(tuple(site)) for site in at_edge.tolist()]).swapaxes(0, 1)
            points.append(arrivals + (depths[near, None] + 1) * ways)
            rows.append(~near)
    sites, named = np.concatenate(points), np.concatenate(rows)
    order = np.lexsort(sites.T)
    everything = CellList(sites[order], cells.states[np.maximum(named, ~named)[order]])
    edges = tuple(TORUS if axis == plain_axis else UNBOUNDED for axis in (0, 1))
    return Unfolded(everything, Space(space.size, edges), named[order])


def _crossing(site: Point, outward: Point, space: Space) -> tuple[Point, Point]:
    """Where a step over an edge arrives, and the way back from there."""
    arrival = space.neighbour(site, outward)
    assert arrival is not None
    (x, y), (width, height) = arrival, space.size
    ways = (way for way in _OUTWARD if not (0 <= x + way[0] < width and 0 <= y + way[1] < height))
    backs = [way for way in ways if space.neighbour(arrival, way) == site]
    return arrival, next((way for way in backs if way != outward), backs[0])


def folded(census: Census, unfolded: Unfolded) -> Census:
    """The world's own census. An object counts where its first cell is no copy, unless it holds a cell twice."""
    named = dict(zip(map(tuple, unfolded.cells.points.tolist()), unfolded.rows.tolist(), strict=True))
    own = Census(census.space, unsettled=int((unfolded.rows >= 0).sum()))
    for identity, cells, positions in census.copies:
        kept = []
        for position in positions:
            rows = [named[site] for site in map(tuple, wrapped(cells.points + position, census.space).tolist())]
            originals = {max(row, ~row) for row in rows}
            if min(originals) in rows and len(originals) == len(rows):
                kept.append(position)
        if kept:
            own.add(identity, cells, np.array(kept))
            own.unsettled -= len(kept) * cells.population
    return own
