"""Says what cells are, or what becomes of them."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.objects.open_space import open_space
from pondlife.core.objects.orbits import Fate
from pondlife.core.objects.tracer import Tracer
from pondlife.core.space import Box, times
from pondlife.discovery.objects.counts import Census
from pondlife.discovery.objects.growth.frames import Frame
from pondlife.discovery.objects.growth.growers import growers_in
from pondlife.discovery.objects.growth.regimes import Regime
from pondlife.discovery.objects.growth.watch import Watch
from pondlife.discovery.objects.identity import (
    DEFAULT_GENERATIONS,
    LONGEST_SIDE,
    MOST_CELLS,
    MOST_GENERATIONS,
    Identity,
    describe,
    largest_phase,
    no_object,
)
from pondlife.discovery.objects.sorting import sort_objects
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number

_PERIODS_TO_WATCH = 10


def check_size(population: int, bounds: Box) -> None:
    if population > MOST_CELLS or max(bounds.size) > LONGEST_SIDE:
        raise PondlifeError(
            f"identify takes one object, of up to {MOST_CELLS:,} cells and {LONGEST_SIDE:,} a side; this has "
            f"{population:,} cells in {times(bounds.size)}. A census sorts out larger patterns."
        )


def identify_cells(cells: CellList, tracer: Tracer, generations: int = DEFAULT_GENERATIONS) -> Identity:
    """Run `cells` alone in empty space, and say what they are. No period above `generations` need be found."""
    generations = whole_number("generations", generations, 1, MOST_GENERATIONS)
    if (bounds := cells.bounds) is None:
        return no_object(cells, tracer, "there are no cells")
    check_size(cells.population, bounds)
    fate = tracer.follow(cells, generations, largest_phase(cells.population))
    if fate.orbit is None:
        return no_object(cells, tracer, f"it {fate.reason}") if fate.by_luck else _outcome(cells, tracer, generations)
    if fate.generation:
        ash = fate.orbit.at(-fate.generation % tracer.cycle)
        return _settled(cells, tracer, fate.generation, sort_objects(ash, tracer, open_space(cells.dimensions)))
    examination = tracer.examine(fate.orbit)
    if any(fate.orbit.displacement) and examination.independent_part() is not None:
        return no_object(cells, tracer, "it is gliders that merely fly side by side")
    return describe(examination)


def _outcome(cells: CellList, tracer: Tracer, generations: int) -> Identity:
    """For cells that do not come back to one shape."""
    origin, space = tuple(cells.points[0]), open_space(cells.dimensions)
    centred = cells.moved(tuple(-at for at in origin))
    watch = Watch(centred, tracer, _PERIODS_TO_WATCH * generations, MOST_CELLS + cells.population)
    regime = watch.find_regime()
    if not watch.populations[-1]:
        dead = no_object(cells, tracer, f"it dies out at generation {watch.age:,}")
        return replace(dead, lifespan=watch.age, census=Census(space))
    if regime is None:
        grew = watch.populations[-1] > watch.largest
        fate = Fate.grew(watch.age, watch.largest) if grew else Fate.unfinished(watch.age)
        return no_object(cells, tracer, f"it {fate.reason}")
    if not regime.streams:
        lifespan = _lifespan(centred, tracer, regime, watch.populations)
        ash = Frame(tracer.after(centred, lifespan + -lifespan % tracer.cycle)).cells.moved(origin)
        census = sort_objects(ash, tracer, space)
        if census.unsettled:  # what has only just parted may not be told apart yet
            census = sort_objects(regime.at(regime.laps_to_see().stop).cells.moved(origin), tracer, space)
        return _settled(cells, tracer, lifespan, census)
    growers = growers_in(regime, tracer, generations)
    if len(growers) > 1:
        codes = ", ".join(sorted(grower.identity.code for grower in growers))
        return no_object(cells, tracer, f"it is {len(growers)} growers that never meet: {codes}")
    if not growers:
        pace = f"by {regime.gain:,.6g} cells every {regime.lap:,} generations"
        return no_object(cells, tracer, f"it grows for ever, {pace}, but its core is too large or slow to name")
    note = "" if growers[0].is_at_work_in(Frame(centred)) else "it takes this form after a while"
    return replace(growers[0].identity, note=note)


def _settled(cells: CellList, tracer: Tracer, lifespan: int, census: Census) -> Identity:
    note = f"it settles at generation {lifespan:,}" if lifespan else "it is several objects that never meet"
    return replace(no_object(cells, tracer, note), lifespan=lifespan, census=census)


def _lifespan(cells: CellList, tracer: Tracer, regime: Regime, populations: list[int]) -> int:
    """The first generation at which the pattern is just its final objects, run backward."""
    lap, counts = regime.lap, np.array(populations)
    earliest = int(np.flatnonzero(np.r_[True, counts[lap:] != counts[:-lap]])[-1])
    first = earliest - earliest % tracer.cycle
    cells = tracer.after(cells, first).listed()

    def has_settled(generation: int) -> bool:
        laps, phase = divmod(generation - regime.start, lap)
        bodies = [
            tracer.after(body, phase).listed().moved(tuple(laps * step for step in velocity))
            for velocity, body in regime.bodies.items()
            if body.population
        ]
        return Frame.joining(bodies).matches(Frame(tracer.after(cells, generation - first)))

    if has_settled(earliest):
        return earliest
    return earliest + bisect_left(range(earliest, len(counts)), True, key=has_settled)
