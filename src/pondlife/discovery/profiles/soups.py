"""Runs one random soup in empty space until its population repeats, or it explodes."""

import sys
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pondlife.automata import plain_automaton
from pondlife.core.objects.open_space import Running
from pondlife.core.objects.tracer import tracer_for
from pondlife.core.recipe import DRAWN, Opening, Recipe, make_recipe
from pondlife.core.runs.run import Run
from pondlife.core.space import UNBOUNDED
from pondlife.discovery.objects.identity import GLIDER
from pondlife.discovery.objects.worlds import census_of
from pondlife.rules import AnyRule

SETTLED, EXPLODED, UNSETTLED = "settled", "exploded", "unsettled"

PATIENCE = {2: 20_000, 3: 1200}  # generations, by dimensions
_NOISE = 20  # generations in which the population only finds the rule's own level
_SMALLEST_EXPLOSION = 10_000  # cells
_BETWEEN_LOOKS = 24
_LONG_RUN = 8 * _BETWEEN_LOOKS  # after which it pays to move the cells to the tracer, which counts them in its kernel
_PERIODS = range(12, 421, 12)  # ash nearly always has some of periods 2, 3 and 4
_SHORTEST_CALM = 48
_MOST_CELLS_OF_ASH = 5000  # more is a crystal, which is given no census


class Outcome(NamedTuple):
    verdict: str
    generation: int  # from which the population repeats, if it does
    population: int
    gliders: int = 0


def soup_recipe(rule: AnyRule, side: int, density: float, seed: int) -> Recipe:
    soup = {"rule": str(rule), "topology": UNBOUNDED, "size": side, "density": density, "soup_seed": seed}
    return make_recipe(plain_automaton(rule.dimensions), soup)


def run_soup(rule: AnyRule, side: int, density: float, seed: int) -> Outcome:
    run = Run(soup_recipe(rule, side, density, seed))
    tracer, populations = tracer_for(run.automaton, run.engine.settings), [run.population]
    crowd, generation, traced = sys.maxsize, 0, None
    while left := PATIENCE[rule.dimensions] - generation:
        if generation == _NOISE:
            crowd = max(side**rule.dimensions // 10, _SMALLEST_EXPLOSION, 2 * max(populations[-2:]))
        if generation == _LONG_RUN:
            traced = tracer.start(run.engine.capture().listed())
        populations += traced.populations(min(left, _BETWEEN_LOOKS), crowd) if traced else [run.step().population]
        generation, alive = len(populations) - 1, populations[-1]
        if not 0 < alive <= crowd:
            return Outcome(EXPLODED if alive else SETTLED, generation, alive)
        if not generation % _BETWEEN_LOOKS and (calm := repeats_from(populations)):
            if alive > _MOST_CELLS_OF_ASH:
                return Outcome(SETTLED, calm[0], alive)
            ash = traced or tracer.start(run.engine.capture().listed())
            return Outcome(SETTLED, calm[0], alive, _count_gliders(ash, calm[1], run.recipe))
    return Outcome(UNSETTLED, generation, populations[-1])


def repeats_from(populations: list[int]) -> tuple[int, int] | None:
    """The generation from which the population repeats, and a multiple of its period; None if it is too soon to say."""
    for period in _PERIODS:
        calm = max(period, _SHORTEST_CALM)
        if len(populations) <= calm + period or populations[-1] != populations[-1 - period]:
            continue
        if populations[-calm:] == populations[-calm - period : -period]:
            counts = np.array(populations)
            return int(np.flatnonzero(counts[period:] != counts[:-period]).max(initial=-1)) + 1, period
    return None


def _count_gliders(ash: Running, period: int, soup: Recipe) -> int:
    """Most ash is exactly as it was a period before, and needs no census."""
    before = ash.cells.listed().points
    ash.populations(period, sys.maxsize)
    if np.array_equal(before, (cells := ash.cells.listed()).points):
        return 0
    census = census_of(Run(replace(soup, opening=Opening(DRAWN, pattern=cells))))
    return sum(count for identity, count in census if identity.kind == GLIDER)
