"""Remembers what groups of cells have turned out to be. Soups leave the same few again and again."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.clusters import islands
from pondlife.core.objects.fingerprints import fingerprints
from pondlife.core.objects.orbits import Orbit, TangledError
from pondlife.core.objects.tracer import Tracer
from pondlife.discovery.objects.identify import identify_cells
from pondlife.discovery.objects.identity import GROWERS, Identity, describe, separate
from pondlife.discovery.objects.sorting import LONGEST_PERIOD, SMALL_GROUP
from pondlife.system.arrays import Array, Ints

#: The rows of a group's motion. By axis, from its corner: the box that moves with it and holds all its phases; its
#: velocity; and whether it covers any site that it does not in two generations.
LOW, HIGH, VELOCITY, WATCHED = range(4)

_LONGEST_PERIOD_OF_A_PATIENT_SEARCH = 1024
_LONGEST_PERIOD_OF_A_GROWER = 64
_MOST_CELLS_KEPT = 2_000_000


class Group(NamedTuple):
    objects: list[Identity]
    motion: Array


@lru_cache(maxsize=8)
def known_groups(tracer: Tracer, patient: bool, growers: bool) -> "KnownGroups":
    return KnownGroups(tracer, _LONGEST_PERIOD_OF_A_PATIENT_SEARCH if patient else LONGEST_PERIOD, growers)


class KnownGroups:
    """Threads share it. At worst two examine the same group."""

    def __init__(self, tracer: Tracer, longest_period: int, growers: bool) -> None:
        self._tracer, self._longest_period, self._growers = tracer, longest_period, growers
        self._groups: dict[int, Group | None] = {}
        self._islands: dict[int, list[Identity]] = {}  # by all their phases; empty for those that need others
        self._cells_kept = 0

    def look_up(self, cells: CellList, names: Ints) -> tuple[list[Group | None], Ints, Ints]:
        """What each group is, or None if it is no object; each cell's place in that list; and each group's corner."""
        if self._cells_kept > _MOST_CELLS_KEPT:
            self._groups, self._islands, self._cells_kept = {}, {}, 0
        ranks, count = _ranked(names)
        keys, corners = fingerprints(cells, ranks, count)
        found, known = [], self._groups
        for index, key in enumerate(keys.tolist()):
            if key not in known:
                members = cells.take(np.flatnonzero(ranks == index))
                self._cells_kept += members.population + 8
                known[key] = self._examine(members.take(np.lexsort(members.points.T)).moved(tuple(-corners[index])))
            found.append(known[key])
        return found, ranks, corners

    def _examine(self, cells: CellList) -> Group | None:
        if cells.population > SMALL_GROUP:
            return None
        fate = self._tracer.glance(cells, self._longest_period, 4 * cells.population + 100)
        if fate.orbit and not fate.generation:
            with suppress(TangledError):
                return Group(self._by_islands(fate.orbit) or self._objects(fate.orbit), _motion(fate.orbit))
        if self._growers and not fate.orbit and not fate.by_luck:
            identity = identify_cells(cells, self._tracer, _LONGEST_PERIOD_OF_A_GROWER)
            return Group([identity], np.empty(0)) if identity.kind in GROWERS else None
        return None

    def _objects(self, orbit: Orbit) -> list[Identity]:
        return [describe(part) for part in separate(orbit, self._tracer)]

    def _by_islands(self, orbit: Orbit) -> list[Identity]:
        """Most new groups are known objects, newly arranged. Empty unless each island runs alone as it does here."""
        if any(orbit.displacement) or orbit.trail.details:
            return []
        ranks, count = _ranked(islands(orbit.cells))
        in_time = CellList(np.column_stack([orbit.cells, orbit.times]), orbit.trail.states)
        objects, known = [], self._islands
        for index, key in enumerate(fingerprints(in_time, ranks, count)[0].tolist()):
            if (key := key + orbit.period) not in known:
                known[key] = self._island(orbit, ranks == index)
            if not known[key]:
                return []
            objects += known[key]
        return objects

    def _island(self, whole: Orbit, members: Array) -> list[Identity]:
        trail, first = whole.trail.take(np.flatnonzero(members)), np.flatnonzero(members & (whole.times == 0))
        cells = whole.trail.take(first)
        fate = self._tracer.glance(cells, self._longest_period, len(whole.cells)) if len(first) else None
        if not fate or not fate.orbit or fate.generation or whole.period % fate.orbit.period:
            return []
        alone = Orbit.through([fate.orbit.at(at) for at in range(whole.period)], fate.orbit.displacement)
        pairs = (alone.cells, trail.points), (alone.trail.states, trail.states), (alone.times, whole.times[members])
        is_same = not any(alone.displacement) and all(np.array_equal(*pair) for pair in pairs)
        return self._objects(fate.orbit) if is_same else []


def _ranked(names: Ints) -> tuple[Ints, int]:
    """Small whole numbers, numbered again without gaps, and how many there are."""
    ranks = (np.bincount(names) > 0).cumsum()
    return ranks[names] - 1, int(ranks[-1])


def _motion(orbit: Orbit) -> Array:
    velocity = np.divide(orbit.displacement, orbit.period)
    riding = orbit.cells - orbit.times[:, None] * velocity
    watched = np.full(len(velocity), orbit.period > 2 or velocity.any())
    return np.array([riding.min(axis=0), riding.max(axis=0), velocity, watched])
