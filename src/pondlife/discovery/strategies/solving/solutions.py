"""Confirms a solver's model by simulation, and says what it is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from pondlife.automata import PLAIN_AUTOMATA, find_automaton
from pondlife.core.cells.forms import CellList
from pondlife.core.objects.orbits import Orbit, TangledError
from pondlife.core.space import Point
from pondlife.discovery.objects.identity import MOST_CELLS, Identity, describe, no_object, separate
from pondlife.discovery.strategies.solving.encoding.sites import Sites
from pondlife.discovery.tabular.listing import Line, Sketch
from pondlife.formats.replays.share import encode
from pondlife.rules import read_rule
from pondlife.rules.rule import TwoStateRule
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.core.objects.tracer import Tracer


@dataclass(frozen=True)
class Solution:
    """Cells that meet a question. Under a symmetry, or with fixed cells, they may be several objects side by side."""

    rule: str
    cells: tuple[Point, ...]  # generation 0, as x, y[, z] from the box's corner
    population: int  # of the lightest phase, or of a predecessor
    codes: tuple[str, ...]  # of its objects, one with the full period first; none for a predecessor
    rule_min: str  # of that one
    summary: str
    share: str  # a share code that opens it

    @classmethod
    def restore(cls, fields: dict[str, Any]) -> "Solution":
        return replace(cls(**fields), cells=tuple(map(tuple, fields["cells"])), codes=tuple(fields["codes"]))

    @property
    def code(self) -> str:
        return self.codes[0] if self.codes else ""

    @property
    def key(self) -> object:
        """Equal for the same objects, however they lie. An apgcode may stand for different ones in different rules."""
        return (self.codes, self.rule_min) if self.codes else self.cells

    def line(self) -> Line:
        row = {"population": self.population, "rule": self.rule, "summary": self.summary, "code": self.code}
        sketch = Sketch(CellList.alive(np.array(self.cells)))
        return Line(row | {"share": self.share}, lambda: [sketch], ("code", "share"))

    @property
    def identity(self) -> Identity | None:
        """The object that `code` names, as it lies here."""
        if not self.codes:
            return None
        cells = np.array(self.cells)
        tracer = _tracer(self.rule, cells.shape[1])
        orbit = tracer.follow(CellList.alive(cells), 1000, MOST_CELLS).orbit
        return next(it for it in map(describe, map(tracer.examine, _parts(orbit, tracer))) if it.code == self.code)


def _tracer(rule: str, dimensions: int) -> "Tracer":
    from pondlife.core.objects.tracer import tracer_for  # with Numba, which a proof of absence does without

    automaton = find_automaton(PLAIN_AUTOMATA[dimensions])
    return tracer_for(automaton, {**automaton.defaults, "rule": rule})


def _parts(orbit: Orbit | None, tracer: "Tracer") -> list[Orbit]:
    try:
        return [each.orbit for each in separate(orbit, tracer)] if orbit else []
    except TangledError:
        return [orbit] if orbit else []


Confirmed = tuple[Solution, list[Identity]]


def confirm(sites: Sites, rule: TwoStateRule, cells: Ints) -> Confirmed | None:
    """The solution in a model, less any objects that it can do without, and its objects.

    None if it has its period only as a mixture of objects with shorter ones.
    """
    question = sites.question
    tracer = _tracer(str(rule), len(question.box))
    if question.target:
        return _predecessor(sites, tracer, cells), []
    if (whole := _orbit(sites, tracer, [cells])) is None:
        raise _disagreement()
    if not question.rules.is_single:
        needed = cast(TwoStateRule, read_rule(tracer.examine(whole).rule_range()[0], len(question.box)))
        tracer = _tracer(str(question.rules.plainest(rule, needed)), len(question.box))
    parts = sorted(_parts(whole, tracer), key=lambda part: (part.period != question.period, _lightest(part, tracer)))
    if parts[0].period != question.period:
        return None
    whole, parts = _pared(sites, tracer, whole, parts)
    objects = [describe(tracer.examine(part)) for part in parts]
    first, population = objects[0], _lightest(whole, tracer)
    summary = first.summary()
    if len(objects) > 1:
        summary = f"{len(objects)} objects side by side, {population:,} cells in all. One is: {summary}"
    codes = first.code, *sorted(each.code for each in objects[1:])
    share = encode(first.recipe(whole.at(0)))
    return Solution(first.rule, _listed(whole.phases[0]), population, codes, first.rule_min, summary, share), objects


def _pared(sites: Sites, tracer: "Tracer", whole: Orbit, parts: list[Orbit]) -> tuple[Orbit, list[Orbit]]:
    """One of the parts if it will do alone, and otherwise those that cannot be left out."""
    if len(parts) == 1:
        return whole, parts
    for part in parts:
        if _orbit(sites, tracer, [part.phases[0]]):
            return part, [part]
    for part in parts[:0:-1]:
        rest = [each for each in parts if each is not part]
        if smaller := _orbit(sites, tracer, [each.phases[0] for each in rest]):
            whole, parts = smaller, rest
    return whole, parts


def _orbit(sites: Sites, tracer: "Tracer", pieces: Iterable[Ints]) -> Orbit | None:
    """That of these cells together, if it is all that the question asks."""
    question = sites.question
    fate = tracer.follow(CellList.alive(np.concatenate(list(pieces))), question.period, MOST_CELLS)
    if (orbit := fate.orbit) is None or fate.generation:
        return None
    repeats = (orbit.period, orbit.displacement) == (question.period, question.move)
    light = _lightest(orbit, tracer) <= (question.max_population or MOST_CELLS)
    return orbit if repeats and light and sites.admits(orbit.phases) else None


def _predecessor(sites: Sites, tracer: "Tracer", cells: Ints) -> Solution:
    question, start = sites.question, CellList.alive(cells)
    *phases, last = (tracer.after(start, steps).listed().points for steps in range(question.period + 1))
    if set(_listed(last)) != set(question.target) or not sites.admits(phases):
        raise _disagreement()
    it = no_object(start, tracer, "")
    summary = f"Predecessor of {counted(len(cells), 'cell')}"
    return Solution(it.rule, _listed(cells), len(cells), (), "", summary, encode(it.recipe(title="Predecessor")))


def _lightest(orbit: Orbit, tracer: "Tracer") -> int:
    return min(map(len, orbit.phases[:: tracer.cycle]))


def _listed(cells: Ints) -> tuple[Point, ...]:
    return tuple(sorted(map(tuple, cells.tolist()), key=lambda point: point[::-1]))


def _disagreement() -> PondlifeError:
    return PondlifeError("Simulation does not confirm what the solver found. This is a fault in Pondlife.")
