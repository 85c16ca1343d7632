"""What a pattern is: still life, oscillator, glider, or none of these."""

from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from pondlife.automata import PLAIN_AUTOMATA, find_automaton
from pondlife.core.cells.details import Details
from pondlife.core.cells.symmetry import turn_point
from pondlife.core.objects.orbits import Orbit
from pondlife.core.parameters import Settings
from pondlife.core.patterns import PointPattern
from pondlife.core.space import Point, times
from pondlife.discovery.objects.codes import code_of
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.core.objects.tracer import Examination, Tracer

GLIDER, OSCILLATOR, STILL, NONE = "glider", "oscillator", "still", "none"
KINDS = (GLIDER, OSCILLATOR, STILL)

DEFAULT_GENERATIONS = 2000
MOST_GENERATIONS = 20_000
MOST_CELLS = 50_000
LONGEST_SIDE = 4096


def speed_of(period: int, displacement: Point) -> str:
    """In the community's notation: "c/4 diagonal", "2c/7 orthogonal", "(2,1)c/6 oblique"; empty at rest."""
    steps = sorted((abs(step) for step in displacement if step), reverse=True)
    if not steps:
        return ""
    if steps[0] != steps[-1]:
        return f"({','.join(map(str, steps))})c/{period} oblique"
    speed = Fraction(steps[0], period)
    fraction = f"{speed.numerator}c/{speed.denominator}".removesuffix("/1")
    direction = ("orthogonal", "diagonal", "space-diagonal")[len(steps) - 1]
    return f"{fraction[speed.numerator == 1 :]} {direction}"


@lru_cache(maxsize=4096)
def _shortest_image(displacement: Point, automaton: str, settings: tuple[tuple[str, Any], ...]) -> Point:
    """A grid that is drawn askew shows one velocity as several. This is the plainest of them."""
    images = (turn_point(displacement, turn) for turn in find_automaton(automaton).symmetries(dict(settings)))
    return min(images, key=lambda image: sorted(map(abs, image), reverse=True))


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What an object is. For kind "none", `period` is 0, `code` and the rule range are empty; see `note`."""

    kind: str
    automaton: str = ""  # its name; if not given, the one that plain files open in
    rule: str  # empty where the automaton has no such setting
    settings: Settings = field(default_factory=dict, repr=False, hash=False)  # the others
    period: int = 0
    displacement: Point  # x, y[, z] per period
    population: int  # of the lightest phase
    code: str = ""
    rule_min: str = ""
    rule_max: str = ""
    note: str = ""
    cells: Ints = field(repr=False, compare=False)  # the lightest phase, from the origin
    states: Bytes | None = field(default=None, repr=False, compare=False)  # None where cells are merely alive
    details: Details | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "automaton", self.automaton or PLAIN_AUTOMATA[len(self.displacement)])

    @property
    def parameters(self) -> dict[str, Any]:
        """All its settings, as `create` takes them."""
        return {**self.settings, "rule": self.rule} if self.rule else dict(self.settings)

    @property
    def speed(self) -> str:
        return speed_of(self.period, _shortest_image(self.displacement, self.automaton, (*self.parameters.items(),)))

    @property
    def drawing(self) -> PointPattern:
        """`cells`, with their states and all that they hold."""
        if self.states is None:
            return PointPattern.alive(self.cells)
        return PointPattern(self.cells, self.states, self.details)

    @property
    def tracer(self) -> "Tracer":
        from pondlife.core.objects.tracer import tracer_for  # with Numba, which listing a catalogue does without

        return tracer_for(find_automaton(self.automaton), self.parameters)

    def phases(self) -> list[Ints]:
        """The cells of each generation of one period."""
        orbit = self.tracer.follow(self.drawing, self.period, MOST_CELLS).orbit if self.period else None
        return [phase - orbit.cells[0] for phase in orbit.phases] if orbit else [self.cells]

    def to_dict(self) -> dict[str, Any]:
        facts = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in ("states", "details")}
        states = {} if self.states is None else {"states": self.states.tolist()}
        return facts | {"speed": self.speed, "cells": self.cells.tolist(), **states}

    def summary(self, *, direction: bool = True) -> str:
        if self.kind == NONE:
            laws = self.rule or find_automaton(self.automaton).title
            return f"No still life, oscillator or glider: alone in empty space under {laws}, {self.note}."
        cycle = f"of period {self.period}, {counted(self.population, 'cell')} at its lightest"
        what = {
            STILL: f"Still life of {counted(self.population, 'cell')}",
            OSCILLATOR: f"Oscillator {cycle}",
            GLIDER: f"Glider {cycle}, " + (f"moving {self.displacement} ({self.speed})" if direction else self.speed),
        }
        return f"{what[self.kind]}: {self.code}"

    def __str__(self) -> str:
        return self.summary()


def largest_phase(population: int) -> int:
    """How far a pattern may grow before it is taken not to come back."""
    return min(MOST_CELLS, 20 * population + 2000)


def identify_cells(cells: PointPattern, tracer: "Tracer", generations: int = DEFAULT_GENERATIONS) -> Identity:
    """Run `cells` alone in empty space for up to `generations`, and say what they are."""
    generations = whole_number("generations", generations, 1, MOST_GENERATIONS)
    if (bounds := cells.bounds) is None:
        return no_object(cells, tracer, "there are no cells")
    if cells.population > MOST_CELLS or max(bounds.size) > LONGEST_SIDE:
        raise PondlifeError(
            f"identify takes one object, of up to {MOST_CELLS:,} cells and {LONGEST_SIDE:,} a side; this has "
            f"{cells.population:,} cells in {times(bounds.size)}. A census sorts out larger patterns."
        )
    fate = tracer.follow(cells, generations, largest_phase(cells.population))
    if fate.orbit is None:
        return no_object(cells, tracer, f"it {fate.reason}")
    if fate.generation:
        return no_object(cells, tracer, f"it is not periodic until generation {fate.generation:,}")
    examination = tracer.examine(fate.orbit)
    if any(fate.orbit.displacement) and examination.independent_part() is not None:
        return no_object(cells, tracer, "it is gliders that merely fly side by side")
    return describe(examination)


def no_object(cells: PointPattern, tracer: "Tracer", note: str) -> Identity:
    return Identity(kind=NONE, displacement=(0,) * cells.dimensions, note=note, **_particulars(cells, tracer))


def describe(examination: "Examination") -> Identity:
    orbit, tracer = examination.orbit, examination.tracer
    # Under B0, only even generations show the true cells.
    lightest = tracer.cycle * int(np.diff(orbit.starts)[:: tracer.cycle].argmin())
    smallest, largest = examination.rule_range()
    return Identity(
        kind=GLIDER if any(orbit.displacement) else OSCILLATOR if orbit.period > 1 else STILL,
        period=orbit.period,
        displacement=orbit.displacement,
        code=code_of(orbit, tracer),
        rule_min=smallest,
        rule_max=largest,
        **_particulars(orbit.at(lightest), tracer),
    )


def _particulars(cells: PointPattern, tracer: "Tracer") -> dict[str, Any]:
    settings = dict(tracer.settings)
    return {
        "automaton": tracer.automaton.name,
        "rule": settings.pop("rule", ""),
        "settings": settings,
        "population": cells.population,
        "cells": cells.points - cells.points.min(axis=0) if cells.population else cells.points,
        "states": None if tracer.bare else cells.states,
        "details": cells.details,
    }


def separate(orbit: Orbit, tracer: "Tracer") -> list["Examination"]:
    """The objects that make up an orbit: parts that evolve independently, split until none does."""
    objects, waiting = [], [orbit]
    while waiting:
        examination = tracer.examine(whole := waiting.pop())
        chosen = examination.independent_part()
        if chosen is None:
            objects.append(examination)
            continue
        for side in (chosen, ~chosen):  # traced again, since a part may have a shorter period
            part = tracer.follow(whole.trail.take(np.flatnonzero(side)), max(whole.period, 256), MOST_CELLS).orbit
            waiting += [part] if part else []
    return objects
