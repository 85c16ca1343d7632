"""What a pattern is: still life, oscillator, glider, or none of these."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from pondlife.automata.life.background import background_remarks
from pondlife.core.space import Point, times
from pondlife.discovery.objects.codes import apgcode, solid_code
from pondlife.discovery.objects.influence import Influence
from pondlife.discovery.objects.orbits import Orbit, follow_alone, open_space, shown_rules
from pondlife.rules import Rule, parse_rule
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number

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


@dataclass(frozen=True, kw_only=True)
class Identity:
    """A pattern as a value. For kind "none", `period` is 0, `code` and the rule range are empty; see `note`."""

    kind: str
    rule: str
    period: int = 0
    displacement: Point  # x, y[, z] per period
    population: int  # of the lightest phase
    code: str = ""
    rule_min: str = ""
    rule_max: str = ""
    note: str = ""
    cells: Ints = field(repr=False, compare=False)  # the lightest phase, from the origin

    @property
    def speed(self) -> str:
        return speed_of(self.period, self.displacement)

    def phases(self) -> list[Ints]:
        """The cells of each generation of one period."""
        orbit = follow_alone(self.cells, parse_rule(self.rule, self.cells.shape[1]), self.period, MOST_CELLS).orbit
        return orbit.phases if orbit else [self.cells]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"speed": self.speed, "cells": self.cells.tolist()}

    def __str__(self) -> str:
        if self.kind == NONE:
            return f"No still life, oscillator or glider: alone in empty space under {self.rule}, {self.note}."
        what = {
            STILL: f"Still life of {self.population} cells",
            OSCILLATOR: f"Oscillator of period {self.period}, {self.population} cells at its lightest",
            GLIDER: f"Glider of period {self.period}, {self.population} cells at its lightest, "
            f"moving {self.displacement} ({self.speed})",
        }
        return f"{what[self.kind]}: {self.code}"


def identify_cells(cells: Ints, rule: Rule, generations: int = DEFAULT_GENERATIONS) -> Identity:
    """Run `cells` alone in empty space for up to `generations`, and say what they are."""
    background_remarks(rule, open_space(rule.dimensions))
    generations = whole_number("generations", generations, 1, MOST_GENERATIONS)
    note = "there are no cells"
    if len(cells):
        cells = cells - cells.min(axis=0)
        if len(cells) > MOST_CELLS or cells.max() >= LONGEST_SIDE:
            raise PondlifeError(
                f"identify takes one object, of up to {MOST_CELLS:,} cells and {LONGEST_SIDE:,} a side; this has "
                f"{len(cells):,} cells in {times(tuple(cells.max(axis=0) + 1))}. A census sorts out larger patterns."
            )
        fate = follow_alone(cells, rule, generations, min(MOST_CELLS, 20 * len(cells) + 2000))
        note = f"it {fate.reason}"
        if fate.orbit and fate.generation:
            note = f"it is not periodic until generation {fate.generation:,}"
        elif fate.orbit:
            influence = Influence(fate.orbit, rule)
            if not any(fate.orbit.displacement) or influence.independent_part() is None:
                return describe(influence)
            note = "it is gliders that merely fly side by side"
    displacement = (0,) * rule.dimensions
    return Identity(kind=NONE, rule=str(rule), displacement=displacement, population=len(cells), note=note, cells=cells)


def describe(influence: Influence) -> Identity:
    orbit, rule = influence.orbit, influence.rule
    stride = len(set(shown_rules(rule)))  # under B0, only even generations show the true cells
    lightest = min(orbit.phases[::stride], key=len)
    smallest, largest = influence.rule_range()
    return Identity(
        kind=GLIDER if any(orbit.displacement) else OSCILLATOR if orbit.period > 1 else STILL,
        rule=str(rule),
        period=orbit.period,
        displacement=orbit.displacement,
        population=len(lightest),
        code=apgcode(orbit, stride) if rule.dimensions == 2 else solid_code(orbit, rule.neighbourhood),
        rule_min=str(smallest),
        rule_max=str(largest),
        cells=lightest - lightest.min(axis=0),
    )


def separate(orbit: Orbit, rule: Rule) -> list[Influence]:
    """The objects that make up an orbit: parts that evolve independently, split until none does."""
    objects, waiting = [], [orbit]
    while waiting:
        influence = Influence(whole := waiting.pop(), rule)
        chosen = influence.independent_part()
        if chosen is None:
            objects.append(influence)
            continue
        for side in (chosen, ~chosen):  # traced again, since a part may have a shorter period
            part = follow_alone(whole.cells[side & (whole.times == 0)], rule, max(whole.period, 256), MOST_CELLS).orbit
            waiting += [part] if part else []
    return objects
