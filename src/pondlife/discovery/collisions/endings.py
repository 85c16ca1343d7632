"""Runs thousands of small patterns to their ends at once, set far apart in one space.

After each round of steps the cells fall into clusters, which are looked up by a hash of their shape. A pattern has
ended once its clusters are all known to repeat and can never come near each other. What that cannot settle, such as an
object in several clusters or a grower, is watched alone.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.clusters import clusters
from pondlife.core.objects.open_space import open_space
from pondlife.core.objects.orbits import Orbit, TangledError
from pondlife.core.objects.tracer import Tracer
from pondlife.core.space import UNBOUNDED
from pondlife.discovery.objects.growth.frames import Frame, joined, shift_keys
from pondlife.discovery.objects.growth.growers import growers_in
from pondlife.discovery.objects.growth.watch import Watch
from pondlife.discovery.objects.identity import Identity, describe, separate
from pondlife.discovery.objects.sorting import LONGEST_PERIOD, sort_objects
from pondlife.system.arrays import Array, Bytes, Ints

_ROUND = 12  # generations, at first; most periods divide it

Velocity = tuple[float, ...]


class Ending(NamedTuple):
    objects: tuple[Identity, ...]
    velocities: tuple[Velocity, ...]  # of each, per generation
    generation: int  # at which it is `cells`
    cells: CellList


class _Cluster(NamedTuple):
    """One phase of objects that repeat together. They stay in a box, given from its corner, that has their velocity."""

    objects: tuple[Identity, ...]
    velocity: Velocity
    low: list[float]
    high: list[float]
    is_still: bool


class Settler:
    """What it learns of shapes, it keeps. Safe on any thread."""

    def __init__(self, tracer: Tracer, generations: int, largest: int) -> None:
        self.tracer, self.generations, self.largest = tracer, generations, largest
        self._known: dict[int, _Cluster] = {}
        self._restless: set[int] = set()
        self._watched: dict[bytes, Ending | None] = {}

    def endings(self, patterns: Sequence[CellList]) -> list[Ending | None]:
        """None for each that passes `largest` cells, or has not settled after `generations`."""
        tracer = self.tracer
        if tracer.automaton.details or UNBOUNDED not in tracer.automaton.topologies:
            return [self._watch(Frame(cells).cells, 0, self.generations) for cells in patterns]
        batch, found = _Batch.of(patterns), dict[int, Ending | None]()
        history = np.empty((0, len(patterns)), np.uint64)
        while len(batch.owners):
            batch, died = batch.advanced(max(_ROUND, batch.age // 4 // _ROUND * _ROUND), tracer, self.largest)
            nothing = Ending((), (), batch.age, patterns[0].take(np.empty(0, np.int64)))
            found |= dict.fromkeys(died.tolist(), nothing)
            batch = batch.only(batch.sizes <= self.largest)
            if len(batch.owners):
                history = np.vstack([history, np.zeros(len(patterns), np.uint64)])
                ended = self._ended(batch, history)
                found |= ended
                batch = batch.only(~np.isin(batch.owners, list(ended)))
        return [found.get(index) for index in range(len(patterns))]

    def _ended(self, batch: "_Batch", history: Array) -> dict[int, Ending | None]:
        """The last row of `history` is given a hash of each pattern's clusters, wherever they lie."""
        groups = clusters(batch.cells.points, self.tracer.reach)
        order = np.argsort(groups, kind="stable")
        starts = np.flatnonzero(np.r_[True, np.diff(groups[order]) > 0])
        hashes, corners = _hashes(batch.cells.points[order], batch.cells.states[order], starts)
        firsts = starts.searchsorted(batch.starts)
        history[-1, batch.owners] = signatures = np.add.reduceat(hashes, firsts[:-1])
        repeats = (history[:-1, batch.owners] == signatures).any(axis=0)
        is_known = np.logical_and.reduceat(np.isin(hashes, np.array(list(self._known), np.uint64)), firsts[:-1])
        is_late, stops = batch.age >= self.generations, np.r_[starts[1:], len(order)]
        names, places, bounds = hashes.tolist(), corners.tolist(), firsts.tolist()
        ended: dict[int, Ending | None] = {}
        for index in np.flatnonzero(repeats | is_known | is_late).tolist():
            own, owner = range(bounds[index], bounds[index + 1]), int(batch.owners[index])
            for each in own:
                if not is_late and names[each] not in self._known and names[each] not in self._restless:
                    self._learn(batch.cells.take(order[starts[each] : stops[each]]), names[each])
            parts = [(part, places[each]) for each in own if (part := self._known.get(names[each]))]
            close = [(one, other) for one, other in combinations(parts, 2) if self._may_meet(*one, *other)]
            if len(parts) == len(own) and not close:
                objects = tuple(identity for part, _ in parts for identity in part.objects)
                velocities = tuple(part.velocity for part, _ in parts for _ in part.objects)
                ended[owner] = Ending(objects, velocities, batch.age, batch.pattern(index))
            elif is_late or (repeats[index] and all(one[0].velocity == other[0].velocity for one, other in close)):
                ended[owner] = self._watch(batch.pattern(index), batch.age, self.generations)
        return ended

    def _may_meet(self, one: _Cluster, place: list[int], other: _Cluster, other_place: list[int]) -> bool:
        if one.is_still and other.is_still:
            return False
        span = 2 * self.tracer.reach + 1e-6
        for axis, (own, others) in enumerate(zip(one.velocity, other.velocity, strict=True)):
            apart = other_place[axis] - place[axis]
            if others >= own and apart + other.low[axis] - one.high[axis] > span:
                return False
            if others <= own and one.low[axis] - apart - other.high[axis] > span:
                return False
        return True

    def _learn(self, cells: CellList, name: int) -> None:
        """If a cluster repeats, remember all its phases in all orientations."""
        fate = self.tracer.follow(cells, LONGEST_PERIOD, 8 * cells.population + 200)
        if fate.orbit and not fate.generation:
            with suppress(TangledError):
                self._known |= self._images(fate.orbit, tuple(map(describe, separate(fate.orbit, self.tracer))))
        if name not in self._known:
            self._restless.add(name)

    def _images(self, orbit: Orbit, objects: tuple[Identity, ...]) -> dict[int, _Cluster]:
        turns, images = np.array(self.tracer.symmetries), {}
        turned, velocities = orbit.cells @ turns, np.array(orbit.displacement) @ turns / orbit.period
        drifting = turned - orbit.times[:, None] * velocities[:, None]
        low, high = drifting.min(axis=1), drifting.max(axis=1)
        for phase in range(0, orbit.period, self.tracer.cycle):
            start, stop = orbit.starts[phase : phase + 2]
            points, states = np.concatenate(turned[:, start:stop]), np.tile(orbit.trail.states[start:stop], len(turns))
            hashes, corners = _hashes(points, states, np.arange(len(turns)) * (stop - start))
            shifts = phase * velocities - corners
            facts = hashes.tolist(), velocities.tolist(), (low + shifts).tolist(), (high + shifts).tolist()
            for name, velocity, first, last in zip(*facts, strict=True):
                images[name] = _Cluster(objects, tuple(velocity), first, last, orbit.period == 1 and not any(velocity))
        return images

    def _watch(self, cells: CellList, age: int, generations: int) -> Ending | None:
        origin = tuple(cells.points[0])
        centred = Frame(cells.moved(tuple(-at for at in origin)))
        key = centred.keys.tobytes() + (cells.details.key if cells.details else b"")
        if key not in self._watched:
            self._watched[key] = self._proven(centred.cells, max(generations - age, generations // 4))
        ending = self._watched[key]
        return ending and ending._replace(generation=age + ending.generation, cells=ending.cells.moved(origin))

    def _proven(self, cells: CellList, generations: int) -> Ending | None:
        watch = Watch(cells, self.tracer, generations, 2 * self.largest)
        if (regime := watch.find_regime()) is None:
            return None if watch.populations[-1] else Ending((), (), watch.age, cells.take(np.empty(0, np.int64)))
        laps = regime.laps_to_see().stop
        late = regime.at(laps).cells
        if regime.streams:
            objects = [grower.identity for grower in growers_in(regime, self.tracer, generations)]
        else:
            census = sort_objects(late, self.tracer, open_space(late.dimensions))
            objects = [] if census.unsettled else [each.identity for each in census.copies for _ in each.positions]
        velocities = tuple(tuple(step / each.period for step in each.displacement) for each in objects)
        return Ending(tuple(objects), velocities, regime.start + laps * regime.lap, late) if objects else None


def _hashes(points: Ints, states: Bytes, starts: Ints) -> tuple[Ints, Ints]:
    """For each run of cells, a hash of its shape, and its corner."""
    corners = np.minimum.reduceat(points, starts)
    keys = shift_keys(points) - np.repeat(shift_keys(corners), np.diff(starts, append=len(points))) + states
    mixed = keys.view(np.uint64)
    for _ in range(2):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return np.add.reduceat(mixed, starts), corners


class _Batch(NamedTuple):
    """Patterns of one age, one after another in `cells`, where each has been moved by its shift."""

    cells: CellList
    owners: Ints
    sizes: Ints
    shifts: Ints
    age: int = 0

    @classmethod
    def of(cls, patterns: Sequence[CellList]) -> "_Batch":
        cells, sizes = joined(patterns), np.array([each.population for each in patterns])
        return cls(cells, np.arange(len(sizes)), sizes, np.zeros_like(cells.points[: len(sizes)]))

    @property
    def starts(self) -> Ints:
        return np.concatenate([[0], np.cumsum(self.sizes)])

    def pattern(self, index: int) -> CellList:
        """Where it really lies."""
        start = self.sizes[:index].sum()
        rows = slice(start, start + self.sizes[index])
        return CellList(self.cells.points[rows] - self.shifts[index], self.cells.states[rows])

    def only(self, kept: Array) -> "_Batch":
        cells = self.cells if kept.all() else self.cells.take(np.flatnonzero(np.repeat(kept, self.sizes)))
        return _Batch(cells, self.owners[kept], self.sizes[kept], self.shifts[kept], self.age)

    def advanced(self, steps: int, tracer: Tracer, largest: int) -> tuple["_Batch", Ints]:
        """By `steps`, or fewer if they explode, and the owners of those that have died out."""
        points, starts, count = self.cells.points, self.starts[:-1], len(self.owners)
        low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
        room = int((high - low)[:, -1].max()) // 2 + (steps + 2) * tracer.reach + 1
        spacing, shifts = 2 * room, -((low + high) // 2)
        shifts[:, 0] += 32  # where a row of cells is a word, most patterns then need only one
        shifts[:, -1] += room + spacing * np.arange(count)
        run = tracer.start(CellList(points + np.repeat(shifts, self.sizes, axis=0), self.cells.states))
        taken = len(run.populations(steps, 2 * len(points) + 50 * largest))
        while taken % tracer.cycle and (more := run.populations(1, 1 << 62)):
            taken += len(more)
        cells = run.cells.listed()
        sizes = np.bincount(cells.points[:, -1] // spacing, minlength=count)
        alive = sizes > 0
        later = _Batch(cells, self.owners[alive], sizes[alive], (self.shifts + shifts)[alive], self.age + taken)
        return later, self.owners[~alive]
