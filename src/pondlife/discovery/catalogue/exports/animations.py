"""One period of an object as frames that loop. A grower is shown near its core, with its output streaming away."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.cells.shapes import Shape
from pondlife.core.palette import Colour
from pondlife.discovery.objects.identity import GROWERS, MOST_CELLS, Identity

MOST_FRAMES = 120
_MARGINS = {2: (16, 60), 3: (9, 22)}  # the least and most sites shown around a core, by dimensions
_SPACINGS_SHOWN = 2.5
_LONGEST_LEAD_IN = 2000


class Loop(NamedTuple):
    """Each frame lies where it really does. After the last comes the first, moved by the object's displacement."""

    frames: list[CellList]
    colours: list[Colour]  # by state; empty if cells are merely alive


def loop_of(it: Identity) -> Loop:
    frames = _streaming(it) if it.kind in GROWERS else _phases(it)
    if len(frames) > MOST_FRAMES:
        frames = [frames[number * len(frames) // MOST_FRAMES] for number in range(MOST_FRAMES)]
    return Loop(frames, [] if it.states is None else [kind.colour for kind in it.tracer.automaton.legend])


def _phases(it: Identity) -> list[CellList]:
    orbit = it.tracer.follow(it.drawing, it.period, MOST_CELLS).orbit
    return [orbit.at(generation) for generation in range(orbit.period)] if orbit else [it.drawing]


def _streaming(it: Identity) -> list[CellList]:
    """Once the streams reach the edge of a window that keeps pace with the core, what it shows repeats."""
    tracer, pace, margin = it.tracer, np.array(it.displacement) / it.period, _margin(it)
    low, high = it.cells.min(axis=0) - margin, it.cells.max(axis=0) + margin

    def seen(cells: CellList, generation: int) -> CellList:
        laps, phase = divmod(generation, it.period)
        places = cells.points - laps * np.array(it.displacement) - phase * pace
        return cells.take(np.flatnonzero(((places >= low) & (places <= high)).all(axis=1)))

    cells, start = it.drawing, 0
    while start < _LONGEST_LEAD_IN and cells.population < MOST_CELLS:
        later = tracer.after(cells, it.period).listed()
        if Shape.of(seen(later, start + it.period))[0] == Shape.of(seen(cells, start))[0]:
            break
        cells, start = later, start + it.period
    shapes = enumerate(islice(tracer.shapes(cells), it.period), start)
    return [seen(shape.at(corner), generation) for generation, (shape, corner, _) in shapes]


def _margin(it: Identity) -> int:
    """Room for a few of whatever it gives off."""
    gaps = [
        np.abs(np.subtract(np.multiply(each.displacement, it.period / each.period), it.displacement)).max()
        for each in it.emits
    ]
    return int(np.clip(_SPACINGS_SHOWN * max(gaps, default=it.period), *_MARGINS[len(it.displacement)]))
