"""Every way for two objects to come near each other from afar, once for each that the rule can tell apart.

The first object keeps its orientation. A *track* of the second is an orientation, a timing and a line to fly along. It
is known by the first moment at which some site feels both objects, since until then each goes on as if alone.
"""

import math
from dataclasses import dataclass
from itertools import product
from operator import add

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.cells.shapes import Shape
from pondlife.core.cells.symmetry import Matrix, turn_point
from pondlife.core.objects.orbits import Orbit
from pondlife.core.objects.tracer import Tracer
from pondlife.discovery.objects.growth.frames import joined
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError

_MOST_PAIRS_OF_CELLS = 300_000_000
_MOST_MEETINGS = 3_000_000


@dataclass(frozen=True, eq=False)
class Meetings:
    """Those with the second object in one orientation. Generations count from the first phase of each orbit."""

    first: Orbit
    second: Orbit
    times: Ints  # (meetings, 2): the generation of each object as they meet
    offsets: Ints  # by which the second's orbit is moved

    def __len__(self) -> int:
        return len(self.times)

    def parts(self, index: int, later: int = 0) -> tuple[CellList, CellList]:
        """Both objects some generations after a meeting, or before it, had they never met."""
        one, other = self.times[index].tolist()
        return self.first.at(one + later), self.second.at(other + later).moved(self.offsets[index])

    def cells(self, index: int, later: int = 0) -> CellList:
        return joined(self.parts(index, later))


def find_meetings(first: Orbit, second: Orbit, tracer: Tracer) -> list[Meetings]:
    """Each starts at a multiple of the tracer's cycle."""
    turns = tracer.symmetries
    if len(first.cells) * len(second.cells) * len(turns) > _MOST_PAIRS_OF_CELLS:
        raise _too_many()
    numbers: dict[tuple[Shape, int], int] = {}

    def numbered(orbit: Orbit) -> Ints:
        """[turn, phase]: a number that is the same for equal shapes."""
        shapes = [Shape.of(orbit.at(phase))[0] for phase in range(orbit.period)]
        keys = [[(shape.turned(turn)[0], at % tracer.cycle) for at, shape in enumerate(shapes)] for turn in turns]
        return np.array([[numbers.setdefault(key, len(numbers)) for key in row] for row in keys])

    own, others, near, matrices = numbered(first), numbered(second), _near(tracer), np.array(turns)
    places = {matrix.tobytes(): index for index, matrix in enumerate(matrices)}
    found, names = [], []
    for index in np.sort(np.unique(others.min(axis=1), return_index=True)[1]):
        turned = _turned(second, turns[index])
        if tracks := _tracks(first, turned, near, tracer.cycle):
            composed = others[[places[matrix.tobytes()] for matrix in matrices[index] @ matrices]]
            found.append(tracks)
            names.append(_names(tracks, own, composed, matrices))
        if sum(map(len, found)) > _MOST_MEETINGS:
            raise _too_many()
    if not found:
        return []
    distinct = np.zeros(sum(map(len, found)), bool)
    distinct[np.unique(np.concatenate(names), return_index=True)[1]] = True
    return [
        Meetings(first, each.second, each.times[kept] - each.times[kept] % tracer.cycle, each.offsets[kept])
        for each, kept in zip(found, np.split(distinct, np.cumsum([len(each) for each in found])[:-1]), strict=True)
        if kept.any()
    ]


def _too_many() -> PondlifeError:
    return PondlifeError("These objects can meet in too many ways to try. Choose lighter ones, or shorter periods.")


def _turned(orbit: Orbit, turn: Matrix) -> Orbit:
    phases = []
    for phase in range(orbit.period):
        shape, corner = Shape.of(orbit.at(phase))
        image, shift = shape.turned(turn)
        phases.append(image.at(tuple(map(add, turn_point(corner, turn), shift))))
    return Orbit.through(phases, turn_point(orbit.displacement, turn))


def _near(tracer: Tracer) -> Ints:
    """How far apart two cells may be that one site feels, in a form that every symmetry keeps."""
    span = 2 * tracer.reach
    cube = np.array(list(product(range(-span, span + 1), repeat=tracer.automaton.dimensions)))
    return np.asarray(cube[np.abs(cube @ np.array(tracer.symmetries)).max(axis=(0, 2)) <= span])


def _tracks(first: Orbit, second: Orbit, near: Ints, cycle: int) -> Meetings | None:
    """None if the two have one velocity."""
    lap = math.lcm(first.period, second.period)
    drift = np.subtract(*(np.multiply(each.displacement, lap // each.period) for each in (second, first)))
    if not drift.any():
        return None
    times, offsets = [], []
    for lead in range(0, math.gcd(first.period, second.period), cycle):
        touches = [_touching(first.at(time).points, second.at(time + lead).points, near) for time in range(lap)]
        places, moments = np.concatenate(touches), np.repeat(np.arange(lap), [len(each) for each in touches])
        # A place that is one drift further back is reached a lap later: it is the same track.
        laps = places @ drift // (drift @ drift)
        tracks = places - laps[:, None] * drift
        keys = np.ravel_multi_index(tuple((tracks - tracks.min(axis=0)).T), np.ptp(tracks, axis=0) + 1)
        order = np.lexsort((moments + laps * lap, keys))
        earliest = order[np.r_[True, np.diff(keys[order]) > 0]]
        times.append(moments[earliest, None] + [0, lead])
        offsets.append(places[earliest])
    return Meetings(first, second, np.concatenate(times), np.concatenate(offsets))


def _touching(one: Ints, other: Ints, near: Ints) -> Ints:
    """Each shift that brings a cell of `other` near one of `one`."""
    low = one.min(axis=0) - other.max(axis=0) + near.min(axis=0)
    sides = one.max(axis=0) - other.min(axis=0) + near.max(axis=0) + 1 - low
    strides = np.cumprod([1, *sides[:-1]])
    marks = np.zeros(sides.prod(), bool)
    marks[np.unique(((one - low) @ strides)[:, None] - other @ strides)[:, None] + near @ strides] = True
    return np.asarray(np.stack(np.unravel_index(np.flatnonzero(marks), sides, order="F"), axis=1) + low)


def _names(meetings: Meetings, own: Ints, others: Ints, matrices: Ints) -> Ints:
    """A number that is the same for meetings that are images of each other, with the objects in either order.

    Two shapes and the step between their centres say all of a meeting. `own` and `others` number the shapes' images.
    """
    sums, counts, phases = [], [], []
    for orbit, times in zip((meetings.first, meetings.second), meetings.times.T, strict=True):
        laps, phase = np.divmod(times, orbit.period)
        count = np.diff(orbit.starts)[phase, None]
        sums.append(np.add.reduceat(orbit.cells, orbit.starts[:-1])[phase] + count * laps[:, None] * orbit.displacement)
        counts.append(count)
        phases.append(phase)
    apart = counts[0] * (sums[1] + counts[1] * meetings.offsets) - counts[1] * sums[0]
    weights = np.random.default_rng(0).integers(1 << 62, size=2 + apart.shape[1])  # sums wrap around, as a hash's do
    steps, one, other = (matrices @ weights[2:]) @ apart.T, own[:, phases[0]], others[:, phases[1]]
    in_order, swapped = one * weights[0] + other * weights[1] + steps, other * weights[0] + one * weights[1] - steps
    return np.asarray(np.minimum(in_order, swapped).min(axis=0))
