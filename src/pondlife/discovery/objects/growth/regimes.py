"""A formula for all of a pattern's future, and how much of it must be seen for the rest to follow.

Time is counted in *laps* of some generations. A *body* is cells that come back each lap, moved by their velocity. One
body is the *core*. A *stream* is cells that appear beside the core in every lap, and from then on move as another body
does, its *head*.

In one lap a site feels only what is within `cone` of it. Far from every head, its surroundings are those that a site
had a lap before, moved as the core moves. Near a head, once that is clear of all that moves otherwise, they are those
of a lap before, moved as the head moves. So if the formula is seen to hold for a lap after all have drawn clear, then
by induction it holds for ever: the core recurs, and nothing comes back to disturb it. A head that flies alongside a
quicker stream never draws clear of it, but sees the same of it every few laps, and then that many must be seen.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.space import Point
from pondlife.discovery.objects.growth.frames import Frame
from pondlife.system.arrays import Ints


@dataclass(frozen=True, eq=False)
class Regime:
    start: int  # the generation of lap 0
    lap: int
    cone: int
    velocity: Point  # the core's, per lap
    bodies: dict[Point, CellList]  # by velocity, at lap 0
    streams: dict[Point, CellList]  # by velocity, the cells that are new at lap 1
    gain: float = 0.0  # mean cells per lap
    proven_by: int = 0  # how many generations were run, and show all that ever happens at any site

    def copies(self, velocity: Point, laps: int, births: Ints) -> CellList:
        """Where a stream's cells are after `laps`, if they appeared during one of the laps `births`."""
        new = self.streams[velocity]
        shifts = np.outer(births, self.velocity) + np.outer(laps - 1 - births, velocity)
        cells = new.take(np.tile(np.arange(new.population), len(births)))
        return replace(cells, points=cells.points + np.repeat(shifts, new.population, axis=0))

    def at(self, laps: int) -> Frame:
        """Before lap 0, the streams are taken back into the core."""
        parts = {own: body.moved(tuple(laps * step for step in own)) for own, body in self.bodies.items()}
        streams = {own: self.copies(own, laps, np.arange(min(laps, 0), max(laps, 0))) for own in self.streams}
        if laps >= 0:
            return Frame.joining([*parts.values(), *streams.values()])
        for own, unborn in streams.items():
            body = Frame(parts[own])
            parts[own] = body.only(~Frame(unborn).has(body.keys))
        return Frame.joining(list(parts.values()))

    def from_head(self, velocity: Point) -> "Regime":
        """With a stream's head taken for the core. Any other streams are left out, and it then holds only near that."""
        bodies = {own: body for own, body in self.bodies.items() if own == velocity or own not in self.streams}
        return replace(self, velocity=velocity, bodies=bodies, streams={self.velocity: self.streams[velocity]})

    def end(self, velocity: Point) -> Ints:
        """The sites, at lap 0, of a body and of the ends of streams that keep up with it."""
        streams = [new for own, new in self.streams.items() if velocity in (own, self.velocity)]
        return np.concatenate([self.bodies[velocity].points, *(new.points - velocity for new in streams)])

    def laps_to_see(self) -> range:
        """The laps at which the formula must be seen to hold."""
        ends = {velocity: end for velocity in self.bodies if len(end := self.end(velocity))}
        first, count = 1, 2
        for head in ends.keys() - {self.velocity}:
            own = np.subtract(head, self.velocity)
            margin, repeat = 2 * self.cone + int(np.abs(own).max()), 1
            for other in ends.keys() - {head}:
                first = max(first, laps_to_part(ends[head], head, [(ends[other], other)], margin))
            for other in self.streams.keys() - {head}:
                along = np.subtract(other, self.velocity)
                share = min(max(Fraction(int(own @ along), int(along @ along)), Fraction(0)), Fraction(1))
                aside = own - along * share.numerator / share.denominator
                if aside.any():
                    stream = [(self.streams[other].points - each, each) for each in (self.velocity, other)]
                    first = max(first, laps_to_part(ends[head], head, stream, margin, aside))
                else:
                    repeat = math.lcm(repeat, share.denominator)
            count = max(count, repeat)
        return range(first, first + count + 1)


def laps_to_part(
    sites: Ints, velocity: Point, others: list[tuple[Ints, Point]], margin: int, direction: Ints | None = None
) -> int:
    """From which lap on `sites` are more than `margin` from all that lies between `others`, along `direction`."""
    way = np.subtract(velocity, others[0][1], dtype=float) if direction is None else direction
    rear = (sites @ way).min() - margin * np.abs(way).sum()
    laps = (((points @ way).max() - rear) / (np.subtract(velocity, own) @ way) for points, own in others)
    return max(0, math.floor(max(laps) + 1e-6) + 1)
