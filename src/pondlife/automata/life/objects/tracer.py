"""Life's tracer, which keeps to tiles and kernels."""

import threading
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pondlife.automata.life.declaration import LIFE, LIFE3D
from pondlife.automata.life.objects.influence import Influence
from pondlife.automata.life.objects.probe import (
    DIED,
    GREW,
    NO_BUDGET,
    OUT_OF_ROOM,
    TRAIL_FULL,
    UNFINISHED,
    Probe,
    advance_alone,
    count_populations,
    cover,
    new_probe,
    seek_outline,
    trace,
)
from pondlife.automata.life.objects.soups import FieldSoupRun
from pondlife.automata.life.tiled.field import ALONE, Field, solid, solid_points
from pondlife.automata.life.tiled.tiles import ROWS, TILE_BYTES, Tiles, new_tiles
from pondlife.core.automaton import Automaton
from pondlife.core.cells.forms import CellList, Cells
from pondlife.core.objects.open_space import open_space
from pondlife.core.objects.orbits import Fate, Orbit
from pondlife.core.objects.soups import SoupRun
from pondlife.core.objects.tracer import Tracer, tracer_for
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe
from pondlife.core.space import UNBOUNDED, Space
from pondlife.core.streams import opening_pattern
from pondlife.rules import Rule, parse_rule
from pondlife.rules.rule import mask_of
from pondlife.system.arrays import Ints
from pondlife.system.memory import reserving

_SMALL_ROOM = 256
_CELLS_PER_TILE = 32
_SMALL_TRAIL = _CELLS_PER_TILE * _SMALL_ROOM
_MOST_TRAIL_CELLS = 1 << 22
_MOST_QUICK_STEPS = 4096
_TILES_BETWEEN_PAUSES = 200_000
_scratch = threading.local()


def shown_rules(rule: Rule) -> tuple[Rule, Rule]:
    """What acts on even and odd generations in open space: `rule` itself, unless it has B0."""
    space = open_space(rule.dimensions)
    return rule.shown(space, 0), rule.shown(space, 1)


def open_field(rule: Rule, space: Space | None = None) -> Field:
    field = Field(space or open_space(rule.dimensions))
    field.threads = 1  # a search spreads whole trials over the cores
    field.set_rules(*shown_rules(rule))
    return field


def rule_tracer(rule: Rule) -> Tracer:
    return tracer_for(LIFE if rule.dimensions == 2 else LIFE3D, {"rule": str(rule)})


class _FieldRun:
    draws = 0

    def __init__(self, field: Field) -> None:
        self.field = field

    @property
    def cells(self) -> Cells:
        return CellList.alive(self.field.points())

    def populations(self, steps: int, largest: int) -> list[int]:
        field, counts, done = self.field, np.empty(steps, np.int64), 0
        while done < steps and (not done or 0 < counts[done - 1] <= largest):
            batch = counts[done : done + 1 + _TILES_BETWEEN_PAUSES // len(field.tiles.places)]
            taken = count_populations(field.tiles, ALONE, batch, largest)
            done += taken
            if not taken:
                field.grow()
        return list(counts[:done].tolist())


class LifeTracer(Tracer):
    def __init__(self, automaton: Automaton, settings: Settings) -> None:
        super().__init__(automaton, settings)
        self.rule = parse_rule(settings["rule"], automaton.dimensions)
        self.shown = shown_rules(self.rule)
        self.cycle = len(set(self.shown))

    @property
    def lattice(self) -> str:
        # Stored hexahedral codes were made under other symmetries, so one of them may be another object's now.
        return "H48" if (self.rule.neighbourhood, self.rule.dimensions) == ("H", 3) else self.rule.neighbourhood

    def examine(self, orbit: Orbit) -> Influence:
        return Influence(orbit, self, self.rule, self.shown)

    def start(self, cells: CellList) -> _FieldRun:
        return _FieldRun(self._field_with(cells, None))

    def open_soup(self, recipe: Recipe) -> SoupRun:
        if recipe.space.topology != UNBOUNDED:
            return super().open_soup(recipe)
        if getattr(_scratch, "soup_tracer", None) is not self or len(_scratch.field.tiles.places) > 4 * _SMALL_ROOM:
            _scratch.soup_tracer, _scratch.field = self, open_field(self.rule)
            _scratch.field.grow(_SMALL_ROOM)
        return FieldSoupRun(_scratch.field, opening_pattern(recipe).listed())

    def after(self, cells: CellList, steps: int, phase: int = 0, may_leap: bool = False) -> Cells:
        if cells.population <= _SMALL_ROOM and steps <= _MOST_QUICK_STEPS and not phase:
            tiles, probe = self._workspace(0, _SMALL_ROOM, _SMALL_TRAIL)
            count = advance_alone(tiles, probe, solid_points(cells.points), steps)
            if count >= 0:
                return CellList.alive(self._own_axes(probe.trail[:count]))
        return super().after(cells, steps, phase, may_leap)

    def follow(self, cells: CellList, generations: int, largest: int) -> Fate:
        room = max(_SMALL_ROOM, cells.population)
        length = min(_CELLS_PER_TILE * room, _MOST_TRAIL_CELLS)
        while True:
            tiles, probe = self._workspace(generations, room, length)
            generation, period = trace(tiles, probe, solid_points(cells.points), largest, self.cycle)
            if period > 0:
                return Fate(generation, self._orbit(probe, generation, period))
            if period in (DIED, GREW):
                return Fate.died(generation) if period == DIED else Fate.grew(generation, largest)
            if period == OUT_OF_ROOM:
                room *= 4
            elif period == TRAIL_FULL and length < _MOST_TRAIL_CELLS:
                length = min(8 * length, _MOST_TRAIL_CELLS)
            else:
                return Fate.unfinished(generation)

    def period_of(self, cells: CellList, generations: int, largest: int) -> int:
        field = self._field_with(cells, None)
        bounds, points = field.bounds, field.points()
        while bounds and field.steps < generations:
            last = _next_pause(field, generations)
            stop = seek_outline(field.tiles, ALONE, last, len(points), solid(bounds.size, 1), largest)
            if stop == OUT_OF_ROOM:
                field.grow()
            elif stop in (DIED, GREW):
                break
            elif not stop and not field.steps % self.cycle and not np.ptp(field.points() - points, axis=0).any():
                return field.steps
        return 0

    def paths(self, cells: CellList, space: Space, generations: int, largest: int) -> Ints:
        paths = open_field(self.rule, space)
        for places, words in _swept(self._field_with(cells, space), generations, largest):
            paths.put_blocks(self._own_axes(places), words)
        return paths.points()

    def rule_range(self, cells: CellList, generations: int) -> tuple[str, str]:
        rule, most = self.rule, len(self.rule.offsets)
        usual = self.start(cells).populations(generations, NO_BUDGET)

        def matters(births: int, survivals: int) -> bool:
            """One changed count only adds cells or only takes them away, so the population shows it at once."""
            field = open_field(replace(rule, birth=rule.birth ^ births, survival=rule.survival ^ survivals))
            field.put_points(cells.points, cells.states)
            run, done = _FieldRun(field), 0
            while done < generations:
                expected = usual[done : 2 * done + 8]
                if run.populations(len(expected), max(expected)) != expected:
                    return True
                done += len(expected)
            return False

        # B0, and with it the last survival, decide what the background does.
        births = mask_of([count for count in range(1, most + 1) if not matters(1 << count, 0)])
        survivals = mask_of([count for count in range(most + 1 - rule.birth % 2) if not matters(0, 1 << count)])
        smallest = replace(rule, birth=rule.birth & ~births, survival=rule.survival & ~survivals)
        return str(smallest), str(replace(rule, birth=rule.birth | births, survival=rule.survival | survivals))

    def _field_with(self, cells: CellList, space: Space | None) -> Field:
        field = open_field(self.rule, space)
        field.put_points(cells.points, cells.states)
        return field

    def _own_axes(self, triples: Ints) -> Ints:
        return triples[:, :: 4 - self.rule.dimensions].copy()

    def _orbit(self, probe: Probe, first: int, period: int) -> Orbit:
        starts = probe.starts[first : first + period + 1]
        trail = self._own_axes(probe.trail[starts[0] : starts[-1] + 1])
        times = np.repeat(np.arange(period), np.diff(starts))
        return Orbit(CellList.alive(trail[:-1]), times, tuple((trail[-1] - trail[0]).tolist()))

    def _workspace(self, generations: int, room: int, cells: int) -> tuple[Tiles, Probe]:
        """Memory for a trace. A census makes thousands of small ones, so each thread keeps its last small workspace."""
        if getattr(_scratch, "key", None) == (self, generations, room, cells):
            return _scratch.tiles, _scratch.probe
        model = open_field(self.rule).tiles
        with reserving(room * TILE_BYTES + 25 * cells, "Following this pattern"):
            tiles = new_tiles(room, model.state, model.rule)
            probe = new_probe(tiles, generations, cells)
        if (room, cells) == (_SMALL_ROOM, _SMALL_TRAIL):
            _scratch.key, _scratch.tiles, _scratch.probe = (self, generations, room, cells), tiles, probe
        return tiles, probe


def _swept(field: Field, generations: int, largest: int) -> Iterator[tuple[Ints, np.ndarray]]:
    """The places of tiles and all that they held over the next generations: once for each pool that the field uses."""
    stop = OUT_OF_ROOM
    while stop == OUT_OF_ROOM:
        tiles, stop = field.tiles, UNFINISHED
        covered, last = np.zeros((len(tiles.places), ROWS), np.uint64), -1
        while stop == UNFINISHED and last < generations - 1:
            stop = cover(tiles, ALONE, covered, last := _next_pause(field, generations - 1), largest)
        used = covered.any(axis=1)
        yield tiles.places[used], covered[used]
        if stop == OUT_OF_ROOM:
            field.grow()


def _next_pause(field: Field, last: int) -> int:
    """The step at which a kernel returns, so that Ctrl-C is heeded."""
    return min(last, field.steps + 1 + _TILES_BETWEEN_PAUSES // len(field.tiles.places))
