"""Identification and census of a world's cells, as if they lay in empty space."""

from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.clusters import clusters
from pondlife.core.objects.open_space import LoneRun, open_space
from pondlife.core.objects.tracer import Tracer, tracer_for
from pondlife.core.runs.run import Run
from pondlife.core.space import UNBOUNDED, Box, Point, Space
from pondlife.discovery.objects.census import take_census
from pondlife.discovery.objects.counts import Census, Occurrence
from pondlife.discovery.objects.identify import check_size, identify_cells
from pondlife.discovery.objects.identity import (
    DEFAULT_GENERATIONS,
    NONE,
    Identity,
    largest_phase,
    no_object,
)
from pondlife.discovery.objects.seams import layouts, seams_only, separation, wrapped
from pondlife.discovery.objects.sorting import LONGEST_PERIOD, NEAR_HORIZON
from pondlife.discovery.objects.twists import folded, unfold
from pondlife.system.arrays import Array, Ints
from pondlife.system.memory import reserving

PART_OF_MORE = "it is part of something larger"

_MOST_CELLS_NEARBY = 4000
_FURTHEST_NEARBY = 1024
_BYTES_PER_CELL = 300  # at the peak of a census, with the paths that it lists


class _Scene(NamedTuple):
    cells: CellList  # in row-major order
    tracer: Tracer
    space: Space  # with no edges but a torus's


def _scene(run: Run, near: Point | None = None, *, one_object: bool = False) -> _Scene:
    """In unbounded space, which may hold more cells than can be listed, `near` leaves out those far from a site."""
    engine = run.engine
    if behind := -run.generation % tracer_for(run.automaton, engine.settings).cycle:
        engine, target = engine.copy(), engine.steps + behind
        while engine.steps < target:
            engine.advance(target - engine.steps)
    settings, cells = engine.as_in_empty_space()
    if near and run.space.topology == UNBOUNDED:
        cells = cells.cropped(Box(*(tuple(at + sign * _FURTHEST_NEARBY for at in near) for sign in (-1, 1))))
    if one_object and run.space.topology == UNBOUNDED and cells.bounds:
        check_size(cells.population, cells.bounds)  # before the time is spent to list them
    with reserving(_BYTES_PER_CELL * cells.population, f"Sorting {cells.population:,} cells into objects"):
        return _Scene(cells.listed(), tracer_for(run.automaton, settings), seams_only(run.space))


def identify_world(run: Run, generations: int = DEFAULT_GENERATIONS) -> Identity:
    """On a torus, the cells are an object if they are one wherever it is cut open between them."""
    cells, tracer, space = _scene(run, one_object=True)
    if run.space.surface and (census := census_of(run)).counts.total() == 1 and not census.unsettled:
        return census.copies[0].identity
    verdicts = []
    for layout in layouts(cells.points, space):
        verdicts.append(identify_cells(CellList(layout, cells.states, cells.details), tracer, generations))
        if verdicts[-1].kind != NONE:
            return verdicts[-1]
    return verdicts[0]


def census_of(run: Run) -> Census:
    cells, tracer, space = _scene(run)
    if not run.space.surface:
        return take_census(cells, tracer, space)
    unfolded = unfold(cells, run.space)
    return folded(take_census(unfolded.cells, tracer, unfolded.space), unfolded)


def identify_at(run: Run, position: Point) -> tuple[Identity, Ints]:
    """What the cell nearest to `position` belongs to, as the census has it, and those cells in the world."""
    scene = _scene(run, position)
    if not run.space.surface:
        return _identify_at(scene, position)
    cells, space, rows = unfold(scene.cells, run.space)
    identity, points = _identify_at(_Scene(cells, scene.tracer, space), position)
    rows = rows[_among(cells.points, points)]
    return identity, scene.cells.points[np.unique(np.maximum(rows, ~rows))]


def _identify_at(whole: _Scene, position: Point) -> tuple[Identity, Ints]:
    cells, tracer, space = whole
    distances = separation(cells.points, position, space)
    radius = np.sort(distances)[_MOST_CELLS_NEARBY] if len(distances) > _MOST_CELLS_NEARBY else _FURTHEST_NEARBY
    nearby = np.flatnonzero(distances < min(radius, _FURTHEST_NEARBY))
    scene = _Scene(cells.take(nearby), tracer, space)
    if not len(nearby):
        return identify_cells(scene.cells, tracer), scene.cells.points
    row, objects = distances[nearby].argmin(), take_census(*scene).objects
    for found in objects:
        if (separation(found.cells, scene.cells.points[row], space) == 0).any():
            if any(found.displacement) or found.growth or not _serves_more(found, objects, scene):
                return found, wrapped(found.cells, space)
            note = f"{PART_OF_MORE}, which acts on it; by itself it would be {found.code}"
            return no_object(found.drawing, tracer, note), wrapped(found.cells, space)
    groups = clusters(scene.cells.points, tracer.reach, space)
    members = scene.cells.take(np.flatnonzero(groups == groups[row]))
    laid_out = CellList(next(layouts(members.points, space)), members.states, members.details)
    return identify_cells(laid_out, tracer, LONGEST_PERIOD), members.points


def _serves_more(found: Occurrence, objects: list[Occurrence], scene: _Scene) -> bool:
    """Whether other cells touch an object at rest within a few generations, or later and yet leave it standing."""
    cells, tracer, space = scene
    largest = largest_phase(cells.population)
    at_rest = np.concatenate([each.cells for each in objects if not any(each.displacement)])
    resting = cells.take(np.flatnonzero(_among(cells.points, wrapped(at_rest, space))))
    usual = tracer.paths(resting, space, LONGEST_PERIOD, largest)
    own = wrapped(tracer.paths(found.drawing, open_space(cells.dimensions), found.period, largest), space)

    def is_touched(horizon: int) -> bool:
        covered = tracer.paths(cells, space, horizon, largest)
        strangers = covered[~_among(covered, usual)]
        return any((separation(strangers, site, space) <= 1).any() for site in own)

    if not is_touched(LONGEST_PERIOD):
        return False
    if is_touched(NEAR_HORIZON):
        return True
    run = LoneRun(tracer.automaton, tracer.settings, cells, space=None if space.topology == UNBOUNDED else space)
    run.step(LONGEST_PERIOD - LONGEST_PERIOD % found.period)
    for _ in range(NEAR_HORIZON):
        if _among(wrapped(found.cells, space), run.cells.listed().points).all():
            return True
        run.step(found.period)
    return False


def _among(points: Ints, others: Ints) -> Array:
    """Whether each of `points` is one of `others`."""
    wanted, known = (np.ascontiguousarray(each).view(f"V{8 * each.shape[1]}").ravel() for each in (points, others))
    return np.isin(wanted, known)
