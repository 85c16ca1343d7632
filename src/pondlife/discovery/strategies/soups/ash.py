"""Counts what a soup has left, quickly: its cells fall into groups, and nearly every group has been seen before.

In open space a soup has settled when each group repeats by itself, and no two will ever come near enough to act on one
site. On a torus everything meets in the end, so there the groups that repeat by themselves are counted at a set time.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pondlife.core.objects.clusters import clusters
from pondlife.core.objects.fingerprints import fingerprints
from pondlife.core.objects.orbits import Orbit, TangledError
from pondlife.core.objects.soups import SoupRun
from pondlife.core.objects.tracer import Tracer
from pondlife.core.patterns import PointPattern
from pondlife.core.space import Space
from pondlife.discovery.objects.census import take_census
from pondlife.discovery.objects.identify import identify_cells
from pondlife.discovery.objects.identity import GROWERS, Identity, describe, separate
from pondlife.discovery.objects.seams import joined, seams_only
from pondlife.discovery.objects.sorting import LONGEST_PERIOD, SMALL_GROUP
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Array, Ints

VERDICTS = DIED, SETTLED, UNSETTLED, EXPLODED = "died", "settled", "unsettled", "exploded"

_MOST_CELLS = 20_000
_FIRST_LOOK = 2400  # at a soup whose population has not been steady
_LOOKS_BEFORE_CENSUS = 3
_LONGEST_PERIOD_ON_A_TORUS = 1024
_WIDER_REACH = 3
_MOST_KNOWN = 100_000
_NEVER_MEET, _SIDE_BY_SIDE = 0, -1
_LOW, _HIGH, _VELOCITY, _WATCHED = range(4)


class Ash(NamedTuple):
    verdict: str
    generation: int
    population: int
    objects: list[Identity]  # each as often as it occurs


class _Group(NamedTuple):
    """Cells that repeat."""

    objects: list[Identity]
    #: By axis, from its corner: the box that moves with it and holds all its phases; its velocity; and whether it
    #: covers any site that it does not in two generations.
    motion: Array


_known: dict[tuple[Tracer, bool, bool], dict[int, _Group | None]] = {}


class AshCounter:
    """`growers` says whether it is worth much time to learn if what does not repeat on a torus is a gun or the like."""

    def __init__(self, tracer: Tracer, space: Space, generations: int, growers: bool) -> None:
        self._tracer, self._space, self._generations, self._growers = tracer, seams_only(space), generations, growers
        self._finite = space.finite
        if sum(map(len, list(_known.values()))) > _MOST_KNOWN:
            _known.clear()
        self._known = _known.setdefault((tracer, space.finite, growers), {})

    def count(self, run: SoupRun) -> Ash:
        return self._at_the_end(run) if self._finite else self._once_settled(run)

    def _at_the_end(self, run: SoupRun) -> Ash:
        run.run_to(generation := self._generations + -self._generations % self._tracer.cycle)
        cells, objects = run.cells, []
        rest = cells
        for reach in (self._tracer.reach + _WIDER_REACH, self._tracer.reach):
            if rest.population:
                groups = clusters(rest.points, reach, self._space)
                names, ranks = np.unique(groups, return_inverse=True)
                found, _ = self._look_up(replace(rest, points=joined(rest.points, groups, self._space)), ranks, names)
                objects += [identity for group in found if group for identity in group.objects]
                rest = rest.take(np.flatnonzero(np.array([group is None for group in found])[ranks]))
        verdict = UNSETTLED if rest.population else SETTLED if objects else DIED
        return Ash(verdict, generation, cells.population, objects)

    def _once_settled(self, run: SoupRun) -> Ash:
        failures, patience = 0, _LOOKS_BEFORE_CENSUS
        while True:
            run.settle(min(self._generations, max(_FIRST_LOOK, 2 * run.steps)), _MOST_CELLS)
            generation, cells = run.steps, run.cells
            if not 0 < cells.population <= _MOST_CELLS:
                return Ash(EXPLODED if cells.population else DIED, generation, cells.population, [])
            run.run_to(generation + 1)
            found, corners = self._look_up(cells, *self._groups(cells.points, run.cells.points))
            repeating = [index for index, group in enumerate(found) if group]
            motions = np.array([group.motion for group in found if group]).reshape(-1, 4, cells.dimensions)
            wait = _time_to_pass(motions, corners[repeating], 2 * self._tracer.reach)
            if wait == _NEVER_MEET and len(repeating) == len(found):
                objects = [identity for group in found if group for identity in group.objects]
                return Ash(SETTLED, generation, cells.population, objects)
            failures += wait <= 0
            if generation >= self._generations or failures >= patience:
                census, patience = take_census(cells, self._tracer, self._space), 2 * failures
                if generation >= self._generations or not census.unsettled:
                    verdict = UNSETTLED if census.unsettled or wait > 0 else SETTLED
                    return Ash(verdict, generation, cells.population, list(Counter(dict(census)).elements()))
            run.run_to(min(self._generations - 1, generation + max(wait, run.stride << min(failures, 12) >> 1)))

    def _groups(self, points: Ints, following: Ints) -> tuple[Ints, Ints]:
        """Each cell's group, of those that keep apart for two generations; and a member of each."""
        both = np.concatenate([points, following])
        order, groups = np.lexsort(both.T), np.empty(len(both), np.int64)
        groups[order] = clusters(both[order], self._tracer.reach)
        ranks = np.zeros(len(both), np.int64)
        ranks[groups[: len(points)]] = 1
        names = ranks.nonzero()[0]
        ranks[names] = np.arange(len(names))
        return ranks[groups[: len(points)]], names

    def _look_up(self, cells: PointPattern, groups: Ints, names: Ints) -> tuple[list[_Group | None], Ints]:
        keys, corners = fingerprints(cells, groups, len(names))
        found = []
        for index, key in enumerate(keys.tolist()):
            if key not in self._known:
                members = cells.take(np.flatnonzero(groups == index))
                members = members.take(np.lexsort(members.points.T))
                self._known[key] = self._examine(members.moved(tuple(-corners[index])))
            found.append(self._known[key])
        return found, corners

    def _examine(self, cells: PointPattern) -> _Group | None:
        if cells.population > SMALL_GROUP:
            return None
        longest = _LONGEST_PERIOD_ON_A_TORUS if self._finite else LONGEST_PERIOD
        fate = self._tracer.glance(cells, longest, 4 * cells.population + 100)
        if fate.orbit and not fate.generation:
            with suppress(TangledError):
                return _Group([describe(part) for part in separate(fate.orbit, self._tracer)], _motion(fate.orbit))
        if self._finite and self._growers and not fate.orbit and not fate.by_luck:
            identity = identify_cells(cells, self._tracer, LONGEST_PERIOD // 4)
            return _Group([identity], np.empty(0)) if identity.kind in GROWERS else None
        return None


def _motion(orbit: Orbit) -> Array:
    velocity = np.divide(orbit.displacement, orbit.period)
    riding = orbit.cells - orbit.times[:, None] * velocity
    watched = np.full(len(velocity), orbit.period > 2 or velocity.any())
    return np.array([riding.min(axis=0), riding.max(axis=0), velocity, watched])


@kernel
def _time_to_pass(motions: Array, corners: Ints, gap: int) -> int:
    """When two groups that come within `gap` would have passed each other, if any have different velocities."""
    soonest, verdict = np.inf, _NEVER_MEET
    for one in range(len(motions)):
        for other in range(len(motions) if motions[one, _WATCHED, 0] else 0):
            start, stop = 0.0 if other != one else np.inf, np.inf
            for axis in range(corners.shape[1]):
                apart = corners[other, axis] - corners[one, axis]
                near = apart + motions[other, _LOW, axis] - motions[one, _HIGH, axis] - gap - 1e-6
                far = apart + motions[other, _HIGH, axis] - motions[one, _LOW, axis] + gap + 1e-6
                closing = motions[one, _VELOCITY, axis] - motions[other, _VELOCITY, axis]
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
