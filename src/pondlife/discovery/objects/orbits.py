"""The cycle of phases that a pattern goes through alone in empty space."""

import threading
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pondlife.automata.life.background import shown_rule
from pondlife.automata.life.tiled.field import Field, solid_points
from pondlife.automata.life.tiled.tiles import TILE_BYTES, Tiles, new_tiles
from pondlife.core.space import UNBOUNDED, Point, Space
from pondlife.discovery.objects.probe import DIED, GREW, OUT_OF_ROOM, Probe, new_probe, trace
from pondlife.rules import Rule
from pondlife.system.arrays import Ints
from pondlife.system.memory import reserving

_MOST_TRAIL_CELLS = 1 << 22
_scratch = threading.local()


def open_space(dimensions: int) -> Space:
    return Space((1,) * dimensions, (UNBOUNDED,) * dimensions)


def shown_rules(rule: Rule) -> tuple[Rule, Rule]:
    """What acts on even and odd generations in open space: `rule` itself, unless it has B0."""
    space = open_space(rule.dimensions)
    return shown_rule(rule, space, 0), shown_rule(rule, space, 1)


def open_field(rule: Rule) -> Field:
    field = Field(open_space(rule.dimensions))
    field.threads = 1  # a search spreads whole trials over the cores
    field.set_rules(*shown_rules(rule))
    return field


@dataclass(frozen=True, eq=False)
class Orbit:
    """One period of a pattern. The phase after the last is the first, moved by `displacement`."""

    cells: Ints  # of all phases, each phase in row-major order
    times: Ints  # the phase of each cell, ascending
    displacement: Point

    @classmethod
    def traced(cls, probe: Probe, first: int, period: int, dimensions: int) -> "Orbit":
        starts = probe.starts[first : first + period + 1]
        trail = probe.trail[starts[0] : starts[-1] + 1, :: 4 - dimensions]
        times = np.repeat(np.arange(period), np.diff(starts))
        return cls(trail[:-1] - trail[0], times, tuple((trail[-1] - trail[0]).tolist()))

    @property
    def period(self) -> int:
        return int(self.times[-1]) + 1

    @cached_property
    def phases(self) -> list[Ints]:
        return np.split(self.cells, np.searchsorted(self.times, np.arange(1, self.period)))


@dataclass(frozen=True)
class Fate:
    generation: int  # when the orbit was entered, or when the trace ended
    orbit: Orbit | None
    reason: str = ""  # why there is none
    origin: Ints | None = None  # where the orbit's cells lie at `generation`

    def as_if_from_the_start(self) -> Ints:
        """Where the orbit's cells would have been at generation 0."""
        assert self.orbit is not None
        assert self.origin is not None
        laps, phase = divmod(-self.generation, self.orbit.period)
        return np.asarray(self.orbit.phases[phase] + self.origin + laps * np.array(self.orbit.displacement))


def follow_alone(cells: Ints, rule: Rule, generations: int, largest: int) -> Fate:
    """What becomes of `cells` within `generations`, giving up above `largest` cells."""
    even, odd = shown_rules(rule)
    room = max(256, len(cells))
    while True:
        tiles, probe = _workspace(rule, generations, room)
        generation, period = trace(tiles, probe, solid_points(cells), largest, 1 if even == odd else 2)
        if period > 0:
            origin = probe.trail[probe.starts[generation], :: 4 - rule.dimensions].copy()
            return Fate(generation, Orbit.traced(probe, generation, period, rule.dimensions), "", origin)
        if period != OUT_OF_ROOM or len(probe.trail) == _MOST_TRAIL_CELLS:
            reasons = {DIED: "dies out at generation", GREW: f"has grown past {largest:,} cells by generation"}
            return Fate(generation, None, f"{reasons.get(period, 'has not repeated by generation')} {generation:,}")
        room *= 8


def _workspace(rule: Rule, generations: int, room: int) -> tuple[Tiles, Probe]:
    """Memory for a trace. A census makes thousands of small ones, so each thread keeps its last small workspace."""
    if getattr(_scratch, "key", None) == (rule, generations, room):
        return _scratch.tiles, _scratch.probe
    model = open_field(rule).tiles
    cells = min(32 * room, _MOST_TRAIL_CELLS)
    with reserving(room * TILE_BYTES + 25 * cells, "Following this pattern"):
        tiles = new_tiles(room, model.state, model.rule)
        probe = new_probe(tiles, generations, cells)
    if room == 256:
        _scratch.key, _scratch.tiles, _scratch.probe = (rule, generations, room), tiles, probe
    return tiles, probe
