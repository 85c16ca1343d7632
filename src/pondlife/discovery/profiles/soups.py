"""Runs one random soup in empty space until its population repeats, or it explodes."""

from typing import NamedTuple

import numpy as np

from pondlife.automata import plain_automaton
from pondlife.core.recipe import Recipe, make_recipe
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
_PERIODS = range(12, 421, 12)  # ash nearly always has some of periods 2, 3 and 4
_SHORTEST_CALM = 48
_MOST_CELLS_OF_ASH = 5000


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
    engine, populations = run.engine, [run.population]
    crowd = max(side**rule.dimensions // 10, _SMALLEST_EXPLOSION)
    for generation in range(1, PATIENCE[rule.dimensions] + 1):
        run.step()
        populations.append(alive := engine.population)
        if not alive:
            return Outcome(SETTLED, generation, 0)
        if generation > _NOISE and alive > max(crowd, 2 * max(populations[_NOISE - 1 : _NOISE + 1])):
            return Outcome(EXPLODED, generation, alive)
        if not generation % _BETWEEN_LOOKS and (calm := repeats_from(populations)):
            return Outcome(SETTLED, calm[0], alive, _count_gliders(run, calm[1]))
    return Outcome(UNSETTLED, generation, alive)


def repeats_from(populations: list[int]) -> tuple[int, int] | None:
    """The generation from which the population repeats, and a multiple of its period; None if it is too soon to say."""
    for period in _PERIODS:
        calm = max(period, _SHORTEST_CALM)
        if len(populations) > calm + period and populations[-calm:] == populations[-calm - period : -period]:
            counts = np.array(populations)
            return int(np.flatnonzero(counts[period:] != counts[:-period]).max(initial=-1)) + 1, period
    return None


def _count_gliders(run: Run, period: int) -> int:
    """Most ash is exactly as it was a period before, and needs no census. Nor is a crystal given one."""
    if run.population > _MOST_CELLS_OF_ASH or np.array_equal(run.cells(), run.step(period).cells()):
        return 0
    return sum(count for identity, count in census_of(run) if identity.kind == GLIDER)
