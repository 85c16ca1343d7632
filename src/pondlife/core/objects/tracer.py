"""What cells do alone under one automaton's settings.

This plain tracer works through any engine, by the key of its state that ignores position. An automaton may name a
quicker subclass. Identification and the census ask nothing of an automaton except through here.
"""

import pkgutil
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations
from operator import sub

import numpy as np

from pondlife.core.automaton import Automaton
from pondlife.core.cells.forms import CellList, Cells
from pondlife.core.cells.shapes import Placed, Shape
from pondlife.core.objects.clusters import islands
from pondlife.core.objects.open_space import LoneRun, Running, open_space
from pondlife.core.objects.orbits import Fate, Orbit
from pondlife.core.objects.soups import SoupRun
from pondlife.core.parameters import Seed, Settings, Value
from pondlife.core.recipe import Recipe
from pondlife.core.space import UNBOUNDED, Point, Space
from pondlife.system.arrays import Array, Ints
from pondlife.system.threads import importing

_MOST_ISLANDS_IN_EVERY_DIVISION = 8
_SHORT_RUN = 8  # generations, in which most objects repeat


def tracer_for(automaton: Automaton, settings: Settings) -> "Tracer":
    return _tracer(automaton, tuple(sorted(settings.items())))


@lru_cache(maxsize=8192)
def _tracer(automaton: Automaton, items: tuple[tuple[str, Value], ...]) -> "Tracer":
    settings = dict(items)
    automaton.review(settings, open_space(automaton.dimensions))
    with importing:
        tracer_type: type[Tracer] = pkgutil.resolve_name(name) if (name := automaton.tracer(settings)) else Tracer
    return tracer_type(automaton, settings)


class Tracer:
    """Safe on any thread. Cells arrive at a generation that is a multiple of `cycle`, unless a `phase` is given."""

    def __init__(self, automaton: Automaton, settings: Settings) -> None:
        self.automaton, self.settings = automaton.under(settings), settings
        self.symmetries = automaton.symmetries(settings)
        self.reach = automaton.reach(settings) or 1

    @cached_property
    def cycle(self) -> int:
        """After how many generations the rule acts alike again."""
        return self._alone(CellList.alive(np.empty((0, self.automaton.dimensions)))).engine.rule_cycle

    @property
    def bare(self) -> bool:
        """Whether cells are merely alive or dead."""
        return self.automaton.states == 2 and self.automaton.details is None

    @property
    def lattice(self) -> str:
        """Goes into hashed codes, to keep apart equal cells that fare differently. No object depends on a seed."""
        names = sorted(each.name for each in self.automaton.parameters if not isinstance(each, Seed))
        return " ".join([self.automaton.name, *(f"{name}={self.settings[name]}" for name in names if not self.bare)])

    def _alone(self, cells: Cells, space: Space | None = None) -> LoneRun:
        return LoneRun(self.automaton, self.settings, cells, space=space)

    def start(self, cells: CellList) -> Running:
        return self._alone(cells)

    def open_soup(self, recipe: Recipe) -> SoupRun:
        """A soup under these settings. It lasts until this thread opens the next."""
        return SoupRun(recipe)

    def after(self, cells: CellList, steps: int, phase: int = 0, may_leap: bool = False) -> Cells:
        run = LoneRun(self.automaton, self.settings, cells, phase, may_leap=may_leap)
        run.step(steps)
        return run.cells

    def shapes(self, cells: CellList) -> Iterator[tuple[Shape, Point, int]]:
        """Each generation's shape and corner, and how often the seed has been drawn on so far."""
        run = self._alone(cells)
        while True:
            yield *Shape.of(run.cells), run.draws
            run.step(1)

    def follow(self, cells: CellList, generations: int, largest: int) -> Fate:
        """What becomes of `cells` within `generations`, giving up above `largest` cells."""
        seen: dict[tuple[Shape, int], int] = {}
        trail: list[tuple[Shape, Point, int]] = []
        for generation, (shape, corner, draws) in zip(range(generations + 1), self.shapes(cells), strict=False):
            if not 0 < len(shape) <= largest:
                return _ended(generation, len(shape), largest)
            first = seen.setdefault((shape, generation % self.cycle), generation)
            if first < generation and trail[first][2] < draws:
                reason = "repeats only while its new cells happen to draw alike from the seed"
                return Fate(generation, None, reason, by_luck=True)
            if first < generation:
                phases = [earlier.at(place) for earlier, place, _ in trail[first:]]
                return Fate(first, Orbit.through(phases, tuple(map(sub, corner, trail[first][1]))))
            if generation == _SHORT_RUN and (fate := self._fate_without_repeat(cells, generations, largest)):
                return fate
            trail.append((shape, corner, draws))
        if trail[0][2] < trail[-1][2]:
            reason = f"{Fate.unfinished(generations).reason}, and may depend on what its new cells draw from the seed"
            return Fate(generations, None, reason, by_luck=True)
        return Fate.unfinished(generations)

    def _fate_without_repeat(self, cells: CellList, generations: int, largest: int) -> Fate | None:
        """None if they may repeat. It costs a fraction of following them, since it lists few generations' cells.

        A shape is looked at only if its population and size have been seen before, so a repeat shows one period late.
        After `generations`, a new population or size proves that there has been none.
        """
        run, outlines, shapes = self._alone(cells), set[object](), set[Shape]()
        first_draws = run.draws
        for generation in range(2 * generations + 1):
            population = run.engine.population
            if run.draws > first_draws:  # a shape may then come back once, by luck
                return None
            if generation <= generations and not 0 < population <= largest:
                return _ended(generation, population, largest)
            if (outline := (population, run.size)) in outlines:
                if (shape := Shape.of(run.cells)[0]) in shapes:
                    return None
                shapes.add(shape)
            elif generation >= generations:
                break
            outlines.add(outline)
            run.step(1)
        return Fate.unfinished(generations)

    def glance(self, cells: CellList, generations: int, largest: int) -> Fate:
        """As `follow`, for a search: it may give up on cells that fly apart."""
        return self.follow(cells, generations, largest)

    def period_of(self, cells: CellList, generations: int, largest: int) -> int:
        """After how many generations the very shape of `cells` is back; 0 if it is not, within the limits."""
        if not self._populations_recur(cells, generations, largest):
            return 0
        fate = self.follow(cells, generations, largest)
        return fate.orbit.period if fate.orbit and not fate.generation else 0

    def _populations_recur(self, cells: CellList, generations: int, largest: int) -> bool:
        """Whether the first few come again within `generations`, as they must if the shape does."""
        run, counts = self.start(cells), [cells.population]
        while (left := generations + _SHORT_RUN - len(counts)) and 0 < counts[-1] <= largest:
            counts += run.populations(min(left, _SHORT_RUN + len(counts) // 4), largest)
            first = counts[:_SHORT_RUN]
            if any(counts[at : at + _SHORT_RUN] == first for at in range(1, len(counts)) if counts[at] == first[0]):
                return True
        return False

    def paths(self, cells: CellList, space: Space, generations: int, largest: int) -> Ints:
        """The sites that the cells cover in `generations`, or until they pass `largest`, in row-major order."""
        run = self._alone(cells, space=None if space.topology == UNBOUNDED else space)
        covered = Shape.of(CellList.alive(cells.points))
        for _ in range(generations - 1):
            run.step(1)
            if not 0 < run.engine.population <= largest:
                break
            covered = _joined(covered, Shape.of(CellList.alive(run.points)))
        return covered[0].at(covered[1]).points

    def rule_range(self, cells: CellList, generations: int) -> tuple[str, str]:
        """The smallest and largest rules in which `cells` fare alike for so long, where rules have such an order."""
        return "", ""

    def examine(self, orbit: Orbit) -> "Examination":
        return Examination(orbit, self)


class Examination:
    """What can be said of an orbit beyond its cells."""

    def __init__(self, orbit: Orbit, tracer: Tracer) -> None:
        self.orbit, self.tracer = orbit, tracer

    def rule_range(self) -> tuple[str, str]:
        """The smallest and largest rules in which the orbit is the same, where rules have such an order."""
        return "", ""

    def independent_part(self) -> Array | None:
        """A mask of the first phase's cells that go on alone just as they do here, as do the rest; None if none do."""
        first = self.orbit.at(0)
        # Touching still lifes and oscillators are one object by custom, whether or not they need each other.
        touching = first.points if any(self.orbit.displacement) else self.orbit.cells
        groups = islands(touching)[: first.population]
        names = np.unique(groups).tolist()
        for size in range(1, len(names) // 2 + 1 if len(names) <= _MOST_ISLANDS_IN_EVERY_DIVISION else 2):
            for chosen in combinations(names, size):
                mask = np.isin(groups, chosen)
                if self._fare_alike(first.take(np.flatnonzero(mask)), first.take(np.flatnonzero(~mask))):
                    return mask
        return None

    def _fare_alike(self, one: CellList, other: CellList) -> bool:
        """Whether the two, each alone, add up to the orbit, and the first is itself again at the end of it."""
        orbit, runs = self.orbit, zip(self.tracer.shapes(one), self.tracer.shapes(other), strict=False)
        for generation, (own, others) in zip(range(orbit.period + 1), runs, strict=False):
            whole = Shape.of(orbit.at(generation))
            if not len(own[0]) or len(own[0]) + len(others[0]) != len(whole[0]) or not len(others[0]):
                return False
            if _joined(own[:2], others[:2]) != whole:
                return False
        return own[:2] == Shape.of(one.moved(orbit.displacement))


def _ended(generation: int, population: int, largest: int) -> Fate:
    return Fate.grew(generation, largest) if population else Fate.died(generation)


def _joined(one: Placed, other: Placed) -> Placed:
    shape, corner = one[0].under(other[0], tuple(map(sub, other[1], one[1])))
    return shape, tuple(at + shift for at, shift in zip(one[1], corner, strict=True))
