"""The part of a grower that is the same however long it has run.

Far from the core each stream repeats along its length. A cell is *given off* if that repetition has a like cell at
every step from it outward; its *depth* counts the steps back to the first such cell, from 1. The others, of depth 0,
are the core. Those of depth 0 and 1 say all that there is to say of a grower, so its code is made from them.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.clusters import clusters, islands, join_pairs
from pondlife.core.objects.open_space import Running
from pondlife.core.objects.orbits import Orbit
from pondlife.core.objects.tracer import Tracer
from pondlife.core.space import Point
from pondlife.discovery.objects.growth.frames import Frame, shift_key, shift_keys
from pondlife.discovery.objects.growth.regimes import Regime, laps_to_part
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Array, Ints
from pondlife.system.memory import reserving

_MOST_CELLS_IN_ALL_PHASES = 20_000_000
_BYTES_PER_CELL = 100
_FAR = 1 << 40  # the depth of cells that are too far out to matter
# How much of the streams to keep: cells to this depth, with all that touches them (0) or lies within some reach.
_CUTS = ((0, 0), (0, 1), (1, 0), (1, 1), (0, 3), (1, 3), (0, 8), (1, 8), (2, 0), (_FAR, 1))
_MOST_TRIES_OF_A_CUT = 60
_STEPS_KEPT = 3  # of each stream, beyond the core


class Phase(NamedTuple):
    frame: Frame  # the core and the start of its streams
    depths: Ints
    own: Array  # a mask of the cells of depth 0 and 1 that belong to this grower

    @property
    def defining(self) -> CellList:
        return self.frame.only(self.own)

    def up_to(self, depth: int) -> Array:
        return (self.depths <= depth) & (self.own | (self.depths > 1))

    def within_core(self) -> Array:
        """A mask of the cells in the box around its own, since a core may need what flies through it."""
        points = self.frame.cells.points[self.own]
        return self.up_to(_FAR) & (_inward(self.frame, points.min(axis=0), points.max(axis=0)) >= 0)


@dataclass(frozen=True, eq=False)
class Core:
    start: int  # the generation of the first phase
    phases: list[Phase]  # one period
    displacement: Point

    @property
    def orbit(self) -> Orbit:
        return Orbit.through([phase.defining for phase in self.phases], self.displacement)

    def near(self, generation: int, depth: int = _FAR - 1) -> CellList:
        """Its cells at any generation, as if it had always run, with those of its streams up to `depth`."""
        periods, index = divmod(generation - self.start, len(self.phases))
        cells = self.phases[index].frame.only(self.phases[index].up_to(depth))
        return cells.moved(tuple(periods * step for step in self.displacement))

    def parts(self, tracer: Tracer) -> list[list[Array]]:
        """For each set of its cells that never comes near the rest and gives something off, a mask for each phase."""
        cells = [phase.frame.cells.points[phase.own] for phase in self.phases]
        starts = np.cumsum([0, *map(len, cells)])
        groups, joins = np.arange(starts[-1]), []
        for index, (now, later) in enumerate(zip(cells, [*cells[1:], cells[0] + self.displacement], strict=True)):
            both = np.concatenate([now, later])
            order = shift_keys(both).argsort(kind="stable")
            rows = (order + starts[index]) % starts[-1]
            joins.append([rows, rows[clusters(both[order], tracer.reach)]])
        join_pairs(groups, *np.concatenate(joins, axis=1))
        given_off = np.concatenate([phase.depths[phase.own] for phase in self.phases]) > 0
        found = []
        for group in np.unique(groups[given_off]):
            masks = [phase.own.copy() for phase in self.phases]
            for mask, members in zip(masks, np.split(groups == group, starts[1:-1]), strict=True):
                mask[mask] = members
            found.append(masks)
        return found

    def is_ever_present(self, part: list[Array]) -> bool:
        """Whether in every phase it has a cell that is not given off, as a core of its own would."""
        return all((phase.depths[mask] == 0).any() for phase, mask in zip(self.phases, part, strict=True))

    def narrowed(self, parts: list[list[Array]], tracer: Tracer) -> "Core | None":
        """With only these parts, whose period may be shorter. None if that leaves a phase empty."""
        if not parts:
            return None
        masks = (np.any(each, axis=0) for each in zip(*parts, strict=True))
        phases = [phase._replace(own=mask) for phase, mask in zip(self.phases, masks, strict=True)]
        if not all(phase.own.any() for phase in phases):
            return None
        first = Frame(phases[0].defining)
        for period, shift in _fractions(len(phases), self.displacement, tracer.cycle):
            if period == len(phases) or first.matches(Frame(phases[period].defining), shift):
                break
        return Core(self.start, phases[:period], shift)

    def cuttings(self, tracer: Tracer) -> Iterator[tuple[int, CellList]]:
        """Phases with their streams cut off between objects, the barest first. Each might run by itself."""
        for depth, reach in _CUTS:
            seeds = [phase.up_to(depth) if depth < _FAR else phase.within_core() for phase in self.phases]
            # A phase is queued by its seeds, which are no more than it will keep, and again once that is known.
            queue = [(int(seeds[index].sum()), False, index) for index in range(0, len(seeds), tracer.cycle)]
            heapq.heapify(queue)
            tries = 0
            while queue and tries < _MOST_TRIES_OF_A_CUT:
                _, is_whole, index = heapq.heappop(queue)
                frame, depths, _ = self.phases[index]
                if is_whole:
                    tries += 1
                    yield index, frame.only(seeds[index])
                    continue
                points = frame.cells.points
                groups = clusters(points, reach * tracer.reach) if reach else islands(points)
                seeds[index] = kept = np.bincount(groups, seeds[index])[groups] > 0
                if kept.any() and depths[kept].max() < _FAR:
                    heapq.heappush(queue, (int(kept.sum()), True, index))


def core_of(regime: Regime, tracer: Tracer, longest_period: int) -> Core | None:
    """With all else that keeps pace with the core. None if its period is too long, or its phases too many to hold."""
    longest = max(int(np.abs(np.subtract(velocity, regime.velocity)).max()) for velocity in regime.streams)
    end, margin = regime.end(regime.velocity), regime.cone + longest
    low, high = end.min(axis=0) - 2 * margin, end.max(axis=0) + 2 * margin
    zone = [(np.array(list(product(*zip(low, high, strict=True)))), regime.velocity)]
    heads = [(regime.end(velocity), velocity) for velocity in regime.bodies if velocity != regime.velocity]
    laps = max(regime.laps_to_see().start, *(laps_to_part(*head, zone, margin) for head in heads if len(head[0])))
    low, high = (corner + laps * np.array(regime.velocity) for corner in (low, high))
    steps = _spacings(regime, 2 * laps)
    whole = regime.at(laps).cells

    def phase(run: Running) -> Phase:
        frame = Frame(run.cells)
        inward = _inward(frame, low, high)
        depths = np.zeros_like(inward)
        _measure_depths(frame.keys, steps, inward < 0, depths, np.empty_like(depths), np.empty_like(depths))
        depths[inward < margin] = _FAR  # out here, a few steps across a stream could pass for steps along one
        inner = frame.cells.points[depths <= max(1, depths.min())]
        inward = _inward(frame, inner.min(axis=0), inner.max(axis=0)) + _STEPS_KEPT * longest + 4 * tracer.reach
        depths[inward < 2 * tracer.reach] = _FAR
        return Phase(Frame(frame.only(inward >= 0)), depths[inward >= 0], depths[inward >= 0] <= 1)

    run, age = tracer.start(whole), 0
    phases = [phase(run)]
    for period, shift in _fractions(regime.lap, regime.velocity, tracer.cycle):
        if period > longest_period or period * len(phases[0].frame) > _MOST_CELLS_IN_ALL_PHASES:
            return None
        age += len(run.populations(period - age, _FAR))
        if Frame(phases[0].defining).matches(Frame(phase(run).defining), shift):
            break
    run = tracer.start(whole)
    with reserving(_BYTES_PER_CELL * period * len(phases[0].frame), "Naming this grower"):
        phases += [phase(run) for _ in range(period - 1) if run.populations(1, _FAR)]
    return Core(regime.start + laps * regime.lap, phases, shift) if all(each.own.any() for each in phases) else None


def stream_period(regime: Regime, tracer: Tracer) -> int:
    """How soon its streams look the same again, seen from the core."""
    laps = 2 * regime.laps_to_see().stop
    middles = [regime.copies(velocity, laps, np.array([laps // 2])).points for velocity in regime.streams]
    boxes = [(each.min(axis=0) - 2 * tracer.reach, each.max(axis=0) + 2 * tracer.reach) for each in middles]

    def sections(frame: Frame, shift: Point) -> Frame:
        return Frame(frame.only(np.any([_inward(frame, low + shift, high + shift) >= 0 for low, high in boxes], 0)))

    whole = regime.at(laps)
    run, age, first = tracer.start(whole.cells), 0, sections(whole, (0,) * len(regime.velocity))
    for period, shift in _fractions(regime.lap, regime.velocity, tracer.cycle):
        age += len(run.populations(period - age, _FAR))
        if first.matches(sections(Frame(run.cells), shift), shift):
            break
    return period


def _inward(frame: Frame, low: Ints, high: Ints) -> Ints:
    """How far each cell is inside a box; negative if outside."""
    gaps = [
        np.minimum(column - start, stop - column)
        for column, start, stop in zip(frame.cells.points.T, low, high, strict=True)
    ]
    return np.asarray(np.minimum.reduce(gaps))


def _fractions(period: int, shift: Point, cycle: int) -> Iterator[tuple[int, Point]]:
    """Each way to divide both evenly, the finest first."""
    common = math.gcd(period // cycle, *shift)
    for parts in range(common, 0, -1):
        if not common % parts:
            yield period // parts, tuple(step // parts for step in shift)


def _spacings(regime: Regime, laps: int) -> Ints:
    """The key of the shortest step by which each stream repeats along its length."""
    whole, steps = regime.at(laps), []
    for velocity in regime.streams:
        middle = Frame(regime.copies(velocity, laps, np.array([laps // 2])))
        shifts = (shift for _, shift in _fractions(0, tuple(np.subtract(velocity, regime.velocity).tolist()), 1))
        steps.append(next(step for step in map(shift_key, shifts) if whole.has(middle.keys + step).all()))
    return np.array(steps)


@kernel
def _measure_depths(keys: Ints, steps: Ints, outside: Array, depths: Ints, following: Ints, own: Ints) -> None:
    """Give each cell that leads step by step to one `outside` its least depth in any stream. The rest is scratch."""
    count = len(keys)
    for step in steps:
        other = 0
        for index in range(count):
            while other < count and keys[other] < keys[index] + step:
                other += 1
            following[index] = other if other < count and keys[other] == keys[index] + step else -1
        for place in range(count):  # inward
            index = count - 1 - place if step > 0 else place
            own[index] = outside[index] or (following[index] >= 0 and own[following[index]] > 0)
        for place in range(count):  # outward
            index = place if step > 0 else count - 1 - place
            if own[index] and following[index] >= 0:
                own[following[index]] = own[index] + 1
            if own[index] and not 0 < depths[index] < own[index]:
                depths[index] = own[index]
