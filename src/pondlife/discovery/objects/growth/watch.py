"""Runs cells until their population moves evenly, guesses a regime from a few laps, and proves it."""

import math
from dataclasses import replace

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.tracer import Tracer
from pondlife.core.space import Point
from pondlife.discovery.objects.growth.frames import Frame, furthest, shift_key
from pondlife.discovery.objects.growth.regimes import Regime
from pondlife.kernels.jit import kernel
from pondlife.system.arrays import Array, Ints

_LONGEST_CALM = 500  # generations of even population that are reason enough to try a proof
_FIRST_LOOK = 32
_LAPS_PER_RHYTHM = (1, 2, 4, 12, 60)  # a shape may take several rounds of its population to come back
_MOST_VELOCITIES = 64
_MOST_CORRECTIONS = 4
_PATIENCE_FOR_PROOF = 16  # times the generations to watch, and as many times the cells


class Watch:
    """One run of cells that lie near the origin. `generation` is theirs, a multiple of the tracer's cycle."""

    def __init__(self, cells: CellList, tracer: Tracer, generations: int, largest: int, generation: int = 0):
        self.tracer, self.generations, self.largest = tracer, generations, largest
        self.populations = [cells.population]
        self._run, self._first = tracer.start(cells), generation

    @property
    def age(self) -> int:
        return len(self.populations) - 1

    def find_regime(self, period: int = 1, *, only_growing: bool = False) -> Regime | None:
        """The pattern's proven future, if it shows one in time. The lap is a multiple of `period`."""
        age = min(max(_FIRST_LOOK, 4 * period), self.generations)
        while self._reach(age + -age % self.tracer.cycle, self.largest):
            if rhythm := _rhythm(np.array(self.populations)):
                if only_growing and self.populations[-1] == self.populations[-1 - rhythm] and age > 2 * _FIRST_LOOK:
                    return None
                for times in _LAPS_PER_RHYTHM:
                    lap = times * math.lcm(rhythm, period, self.tracer.cycle)
                    if lap > age or self.age > 2 * self.generations or not self._keeps(lap):
                        break
                    if regime := self.prove(lap):
                        return regime
            if age >= self.generations:
                break
            age = max(self.age, min(self.generations, age + age // 2))
        return None

    def _reach(self, age: int, largest: int) -> bool:
        if age > self.age and 0 < self.populations[-1] <= largest:
            self.populations += self._run.populations(age - self.age, largest)
        return self.age == age and 0 < self.populations[-1] <= largest

    def _keeps(self, lap: int) -> bool:
        """Whether the population has gained as much in the last lap as in the one before, if there were two."""
        counts = self.populations[: -2 * lap - 2 : -lap]
        return len(counts) < 3 or counts[0] - counts[1] == counts[1] - counts[2]

    def prove(self, lap: int) -> Regime | None:
        """The regime with this lap that starts now, if there is one, or else once there has been a lap."""
        start, draws, frames = max(self.age, lap), self._run.draws, dict[int, Frame]()

        def look(laps: range) -> bool:
            for each in laps:
                if each not in frames:
                    if not self._reach(start + each * lap, _PATIENCE_FOR_PROOF * self.largest):
                        return False
                    frames[each] = frame = Frame(self._run.cells)
                    if np.abs(frame.cells.points).max() > furthest(frame.cells.dimensions):
                        return False
            return True

        if not look(range(4)) or not (velocities := _velocities(frames)):
            return None
        # Between streams that fly apart, every cell of a core at rest may seem to belong to one of them.
        choices = [velocities, list(dict.fromkeys([(0,) * len(velocities[0]), *velocities]))]
        for _ in range(_MOST_CORRECTIONS):  # later laps may show that a cell only seemed to keep up with a body
            guesses = (_guess(frames, each, self._first + start, lap, lap * self.tracer.reach) for each in choices)
            regime = next(filter(None, guesses), None)
            if regime is None:
                return None
            needed, last = regime.laps_to_see(), max(frames)
            seen = range(last + 1 - len(needed), last + 1)
            if seen.start >= needed.start and all(each in frames for each in seen):
                if self._run.draws > draws or not all(regime.at(each).matches(frames[each]) for each in seen):
                    return None
                gains = np.diff(np.reshape(self.populations[-2 * lap - 1 : -1], (2, lap)), axis=0)
                return replace(regime, gain=float(gains[0, :: self.tracer.cycle].mean()), proven_by=self.age)
            first = needed.start if needed.start > last else last
            if (first + len(needed)) * lap > _PATIENCE_FOR_PROOF * self.generations:
                return None
            if not look(range(first, first + len(needed))):
                return None
        return None


@kernel
def _rhythm(populations: Ints) -> int:
    """The fewest generations in which the population has lately always gained as it did in those before; or 0."""
    count = len(populations)
    for lag in range(1, count // 3):
        at, first = count - 1, count - max(lag, min(count // 6, _LONGEST_CALM))
        while at >= max(first, 2 * lag) and populations[at] + populations[at - 2 * lag] == 2 * populations[at - lag]:
            at -= 1
        if at < first:
            return lag
    return 0


def _velocities(frames: dict[int, Frame]) -> list[Point]:
    """How the bodies move. The last cell that no velocity yet explains is the same cell of a body in every lap."""
    loose = {lap: np.arange(len(frames[lap])) for lap in (1, 2)}
    found: list[Point] = []
    while len(loose[1]) and len(loose[2]) and len(found) < _MOST_VELOCITIES:
        velocity = tuple((frames[2].cells.points[loose[2][-1]] - frames[1].cells.points[loose[1][-1]]).tolist())
        if velocity in found:
            return []
        found.append(velocity)
        for lap, rows in loose.items():
            keys, step = frames[lap].keys[rows], shift_key(velocity)
            loose[lap] = rows[~(frames[lap - 1].has(keys - step) & frames[lap + 1].has(keys + step))]
    return [] if len(loose[1]) or len(loose[2]) else found


def _lasting(frames: dict[int, Frame], lap: int, velocity: Point) -> Array:
    """A mask of the cells at lap 0 or 1 that keep to a velocity for as long as both can be followed."""
    keys, step = frames[lap].keys, shift_key(velocity)
    rows = np.arange(len(keys))
    for later in frames:
        if later and later + 1 in frames and len(rows):
            rows = rows[frames[lap + later].has(keys[rows] + later * step)]
    mask = np.zeros(len(keys), bool)
    mask[rows] = True
    return mask


def _guess(frames: dict[int, Frame], velocities: list[Point], start: int, lap: int, cone: int) -> Regime | None:
    before, after = frames[0], frames[1]
    early, late = (np.array([_lasting(frames, each, velocity) for velocity in velocities]) for each in (0, 1))
    for index, own in enumerate(velocities):
        core = np.delete(early, index, axis=0).sum(axis=0) == 0
        if not early[index, core].all():
            continue
        centre = before.cells.points[core if core.any() else ~core].mean(axis=0).round().astype(np.int64)
        ways = np.subtract(velocities, own)
        old = _outward(early, ways, before.cells.points - centre)
        new = _outward(late, ways, after.cells.points - centre - own)
        bodies, streams = {}, {}
        for which, velocity in enumerate(velocities):
            bodies[velocity] = body = before.only(core if which == index else old == which)
            fresh = (new == which) & ~Frame(body).has(after.keys - shift_key(velocity))
            if fresh.any():
                streams[velocity] = after.only(fresh)
        if all(frames[2].has(Frame(stream).keys + shift_key(own)).all() for stream in streams.values()):
            return Regime(start, lap, cone, own, bodies, streams)
    return None


def _outward(lasting: Array, ways: Ints, offsets: Ints) -> Ints:
    """Which way from the core each cell keeps to, or -1. Of several, the most nearly outward, and then the quickest."""
    lengths = np.linalg.norm(ways, axis=1)[:, None]
    scores = np.where(lasting & (lengths > 0), ways @ offsets.T / lengths.clip(1) + 1e-6 * lengths, -np.inf)
    return np.where(np.isfinite(scores.max(axis=0)), scores.argmax(axis=0), -1)
