"""What a pattern is: an object that repeats, one that grows, or neither."""

from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from pondlife.automata import PLAIN_AUTOMATA, find_automaton
from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellList
from pondlife.core.cells.symmetry import turn_point
from pondlife.core.objects.orbits import Orbit
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe, centre, make_recipe
from pondlife.core.runs.run import Run
from pondlife.core.space import UNBOUNDED, Point, Space
from pondlife.discovery.objects.codes import code_of
from pondlife.discovery.objects.names import published
from pondlife.discovery.tabular.listing import Line, Listing, Row, Sketch
from pondlife.discovery.tabular.table import Tabular
from pondlife.formats.media.figures import Pictured, Pose
from pondlife.formats.replays.share import encode
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.core.objects.tracer import Examination, Tracer

GLIDER, OSCILLATOR, STILL, NONE = "glider", "oscillator", "still", "none"
GUN, RAKE, PUFFER, STRETCHER = GROWERS = ("gun", "rake", "puffer", "stretcher")
KINDS = (GLIDER, OSCILLATOR, STILL, *GROWERS)

DEFAULT_GENERATIONS = 2000
MOST_GENERATIONS = 20_000
MOST_CELLS = 50_000
LONGEST_SIDE = 4096

_FRAME_SIDE = 32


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
class Identity(Tabular, Pictured):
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
    growth: float = 0.0  # mean cells gained per period
    emits: tuple["Identity", ...] = field(default=(), repr=False, compare=False)  # one for each code
    lifespan: int | None = None  # for kind "none": the generation from which it is only objects that never meet
    census: Any = field(default=None, repr=False, compare=False)  # the `Census` of what it ends as, where that is known
    cells: Ints = field(repr=False, compare=False)  # the lightest phase or bare core, from the origin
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
    def drawing(self) -> CellList:
        """`cells`, with their states and all that they hold."""
        if self.states is None:
            return CellList.alive(self.cells)
        return CellList(self.cells, self.states, self.details)

    @property
    def facts(self) -> dict[str, int | str]:
        """What `cells` are in their automaton's own terms, such as how many more are hidden in them, or their team."""
        return {} if self.states is None else find_automaton(self.automaton).facts(self.states, self.details)

    @property
    def tracer(self) -> "Tracer":
        from pondlife.core.objects.tracer import tracer_for  # with Numba, which listing a catalogue does without

        return tracer_for(find_automaton(self.automaton), self.parameters)

    @property
    def name(self) -> str | None:
        """None unless it is a published object."""
        return found.name if (found := published(self.code, self.rule, self.rule_min)) else None

    @property
    def credit(self) -> str | None:
        return found.credit if (found := published(self.code, self.rule, self.rule_min)) else None

    @property
    def share(self) -> str:
        """A share code that opens it alone, with its settings."""
        return encode(self.recipe())

    def recipe(self, cells: CellList | None = None, title: str = "") -> Recipe:
        """It, or other `cells` under its settings: in empty space, or else in a world with room to spare."""
        automaton, drawing = find_automaton(self.automaton), cells or self.drawing
        endless = UNBOUNDED in automaton.topologies
        extent = drawing.bounds.size if drawing.bounds else automaton.default_size
        size = (_FRAME_SIDE,) * len(extent) if endless else automaton.room_for(extent)
        space = Space(size, (UNBOUNDED if endless else automaton.topologies[0],) * len(size))
        keywords = {**self.parameters, "topology": space.edges, "size": size, "cells": centre(drawing, space)}
        return replace(make_recipe(automaton, keywords), title=title or self.code)

    def phases(self) -> list[Ints]:
        """The cells of each generation of one period."""
        if self.kind in GROWERS:
            shapes = islice(self.tracer.shapes(self.drawing), self.period)
            return [shape.at(corner).points - self.cells[0] for shape, corner, _ in shapes]
        orbit = self.tracer.follow(self.drawing, self.period, MOST_CELLS).orbit if self.period else None
        return [phase - orbit.cells[0] for phase in orbit.phases] if orbit else [self.cells]

    def _pose(self) -> Pose:
        bounds = self.drawing.bounds
        return Pose(Run(self.recipe()), close_up=True, corner=bounds and bounds.start)

    def _period(self) -> int:
        return self.period

    def to_dict(self) -> dict[str, Any]:
        facts = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in ("states", "details")}
        states = {} if self.states is None else {"states": self.states.tolist()}
        parts = {"emits": [each.to_dict() for each in self.emits], "census": self.census and self.census.to_dict()}
        facts |= {"name": self.name, "credit": self.credit, "share": self.share, "facts": self.facts}
        return facts | {"speed": self.speed, "cells": self.cells.tolist(), **states, **parts}

    def sketch(self, cells: CellList | None = None) -> Sketch:
        """It, or other `cells` under its settings, for a thumbnail."""
        legend = () if self.states is None else find_automaton(self.automaton).under(self.parameters).legend
        return Sketch(cells or self.drawing, [kind.colour for kind in legend])

    def line(self) -> Line:
        motion = dict(zip(("dx", "dy", "dz"), self.displacement, strict=False))
        rule = self.rule and find_automaton(self.automaton).shown(self.parameters)["rule"]
        row: Row = {"name": self.name, "kind": self.kind, "period": self.period, "speed": self.speed, **motion}
        emits = ", ".join(dict.fromkeys(each.speed or each.kind for each in self.emits))
        row |= {
            "population": self.population,
            "growth": self.growth,
            "emits": emits,
            **self.facts,
            "lifespan": self.lifespan,
        }
        row |= {"automaton": self.automaton, "rule": rule, "rule_min": self.rule_min, "rule_max": self.rule_max}
        idle = [name for name in ("period", "growth") if not row[name]]
        unshown = (*motion, "automaton", "rule_min", "rule_max", *idle)
        return Line(row | {"code": self.code}, lambda: [self.sketch()], unshown)

    def listing(self, limit: int | None) -> Listing:
        credit = f"Credit: {self.credit}." if self.credit else ""
        return Listing([self.line()], 1, self.summary() if self.kind == NONE else credit)

    def summary(self, *, direction: bool = True) -> str:
        if self.kind == NONE:
            automaton = find_automaton(self.automaton)
            laws = automaton.shown(self.parameters).get("rule", automaton.title)
            return f"Not one object: alone in empty space under {laws}, {self.note}."
        known_as = f"{self.code} ({self.name})" if self.name else self.code
        own = ", ".join(f"{name}: {value}" for name, value in self.facts.items() if value)
        cells = counted(self.population, "cell") + f" ({own})" * bool(own)
        if self.kind == STILL:
            return f"Still life of {cells}: {known_as}"
        facts = [f"{self.kind.capitalize()} of period {self.period}"]
        facts += [f"{cells} at its lightest"]
        if any(self.displacement):
            facts += [f"moving {self.displacement} ({self.speed})" if direction else self.speed]
        if self.growth:
            facts += [f"gaining {self.growth:,.6g} a period"]
        return f"{', '.join(facts)}: {known_as}"

    def __str__(self) -> str:
        return self.summary()


def largest_phase(population: int) -> int:
    """How far a pattern may grow before it is taken not to come back."""
    return min(MOST_CELLS, 20 * population + 2000)


def no_object(cells: CellList, tracer: "Tracer", note: str) -> Identity:
    return Identity(kind=NONE, displacement=(0,) * cells.dimensions, note=note, **particulars(cells, tracer))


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
        **particulars(orbit.at(lightest), tracer),
    )


def particulars(cells: CellList, tracer: "Tracer") -> dict[str, Any]:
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
