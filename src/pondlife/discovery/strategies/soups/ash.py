"""Counts what a soup has left, quickly: its cells fall into groups, and nearly every group has been seen before.

In open space a soup has settled when each group repeats by itself, and no two will ever come near enough to act on one
site. On a torus everything meets in the end, so there the groups that repeat by themselves are counted at a set time.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.clusters import clusters
from pondlife.core.objects.soups import SoupRun
from pondlife.core.objects.tracer import Tracer
from pondlife.core.space import Space
from pondlife.discovery.objects.census import take_census
from pondlife.discovery.objects.counts import Census
from pondlife.discovery.objects.growth.growers import growers_in
from pondlife.discovery.objects.growth.watch import Watch
from pondlife.discovery.objects.identity import GROWERS, Identity
from pondlife.discovery.objects.seams import joined, seams_only
from pondlife.discovery.objects.sorting import NEAR_HORIZON, SMALL_GROUP, Sorter
from pondlife.discovery.strategies.soups.groups import HIGH, LOW, VELOCITY, WATCHED, known_groups
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Array, Ints

VERDICTS = DIED, SETTLED, GROWING, UNSETTLED, EXPLODED = "died", "settled", "growing", "unsettled", "exploded"

_MOST_CELLS = 20_000
_FIRST_LOOK = 2400  # at a soup whose population has not been steady
_LOOKS_BEFORE_CENSUS = 3
_WIDER_REACH = 3
_NEVER_MEET, _SIDE_BY_SIDE = 0, -1


class Ash(NamedTuple):
    verdict: str
    generation: int
    population: int
    objects: list[Identity]  # each as often as it occurs


class AshCounter:
    """`growers` says whether it is worth much time to learn if what does not repeat on a torus is a gun or the like."""

    def __init__(self, tracer: Tracer, space: Space, generations: int, growers: bool) -> None:
        self._tracer, self._space, self._generations = tracer, seams_only(space), generations
        self._finite, self._known = space.finite, known_groups(tracer, space.finite, growers and space.finite)

    def count(self, run: SoupRun) -> Ash:
        return self._at_the_end(run) if self._finite else self._once_settled(run)

    def _at_the_end(self, run: SoupRun) -> Ash:
        run.run_to(generation := self._generations + -self._generations % self._tracer.cycle)
        cells, objects = run.cells, []
        rest = cells
        for reach in (self._tracer.reach + _WIDER_REACH, self._tracer.reach):
            if rest.population:
                groups = clusters(rest.points, reach, self._space)
                whole = replace(rest, points=joined(rest.points, groups, self._space))
                found, ranks, _ = self._known.look_up(whole, groups)
                objects += [identity for group in found if group for identity in group.objects]
                rest = rest.take(np.flatnonzero(np.array([group is None for group in found])[ranks]))
        verdict = UNSETTLED if rest.population else SETTLED if objects else DIED
        verdict = GROWING if any(each.kind in GROWERS for each in objects) else verdict
        return Ash(verdict, generation, cells.population, objects)

    def _once_settled(self, run: SoupRun) -> Ash:
        failures, patience = 0, _LOOKS_BEFORE_CENSUS
        while True:
            run.settle(min(self._generations, max(_FIRST_LOOK, 2 * run.steps)), _MOST_CELLS)
            generation, cells = run.steps, run.cells
            if not 0 < cells.population <= _MOST_CELLS:
                return Ash(EXPLODED if cells.population else DIED, generation, cells.population, [])
            run.run_to(generation + 1)
            found, _, corners = self._known.look_up(cells, self._groups(cells.points, run.cells.points))
            repeating = [index for index, group in enumerate(found) if group]
            motions = np.array([group.motion for group in found if group]).reshape(-1, 4, cells.dimensions)
            wait = _time_to_pass(motions, corners[repeating], 2 * self._tracer.reach)
            if wait == _NEVER_MEET and len(repeating) == len(found):
                objects = [identity for group in found if group for identity in group.objects]
                return Ash(SETTLED, generation, cells.population, objects)
            failures += wait <= 0
            is_overdue = len(repeating) < len(found) and generation >= min(self._generations, 2 * _FIRST_LOOK)
            if is_overdue and (growers := self._growers(cells, generation)):
                census = Sorter(cells, self._tracer, self._space, SMALL_GROUP).sort(NEAR_HORIZON)
                return Ash(GROWING, generation, cells.population, growers + _each(census))
            if generation >= self._generations or failures >= patience:
                census, patience = take_census(cells, self._tracer, self._space), 2 * failures
                if generation >= self._generations or not census.unsettled:
                    verdict = UNSETTLED if census.unsettled or wait > 0 else SETTLED
                    return Ash(verdict, generation, cells.population, _each(census))
            run.run_to(min(self._generations - 1, generation + max(wait, run.stride << min(failures, 12) >> 1)))

    def _growers(self, cells: CellList, generation: int) -> list[Identity]:
        """The guns, puffers and the like that the cells are proved to go on as."""
        watch = Watch(cells, self._tracer, min(generation, _FIRST_LOOK), _MOST_CELLS)
        regime = watch.find_regime(only_growing=True)
        return [each.identity for each in growers_in(regime, self._tracer, _FIRST_LOOK)] if regime else []

    def _groups(self, points: Ints, following: Ints) -> Ints:
        """Each cell's group, of those that keep apart for two generations."""
        both = np.concatenate([points, following])
        order, groups = np.lexsort(both.T), np.empty(len(both), np.int64)
        groups[order] = clusters(both[order], self._tracer.reach)
        return groups[: len(points)]


def _each(census: Census) -> list[Identity]:
    return [identity for identity, count in census for _ in range(count)]


@kernel
def _time_to_pass(motions: Array, corners: Ints, gap: int) -> int:
    """When two groups that come within `gap` would have passed each other, if any have different velocities."""
    soonest, verdict = np.inf, _NEVER_MEET
    for one in range(len(motions)):
        for other in range(len(motions) if motions[one, WATCHED, 0] else 0):
            start, stop = 0.0 if other != one else np.inf, np.inf
            for axis in range(corners.shape[1]):
                apart = corners[other, axis] - corners[one, axis]
                near = apart + motions[other, LOW, axis] - motions[one, HIGH, axis] - gap - 1e-6
                far = apart + motions[other, HIGH, axis] - motions[one, LOW, axis] + gap + 1e-6
                closing = motions[one, VELOCITY, axis] - motions[other, VELOCITY, axis]
                if closing:
                    start, stop = (
                        max(start, min(near / closing, far / closing)),
                        min(stop, max(near / closing, far / closing)),
                    )
                elif near > 0 or far < 0:
                    start = np.inf
            if start <= stop and start < np.inf:
                soonest, verdict = min(soonest, stop), _SIDE_BY_SIDE
    return int(soonest) + 1 if soonest < np.inf else verdict
