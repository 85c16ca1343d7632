"""One seeded soup under one set of settings, and how to draw such soups at random."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

import numpy as np

from pondlife.core.automaton import EVERY_RULE, Automaton, Keywords
from pondlife.core.keywords import read_keywords
from pondlife.core.parameters import Settings
from pondlife.core.recipe import SOUP, Recipe, make_recipe
from pondlife.core.runs.run import Run
from pondlife.core.space import TORUS
from pondlife.discovery.behaviour.measures import SPELL_STEPS, WATCHED_STEPS, Measures, calm, measure
from pondlife.system.arrays import Bytes
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

STEPS = 400  # of a trial, of which the last are watched
DENSITIES = (0.1, 0.2, 0.3, 0.45)

_SIDES = {2: 64, 3: 24}  # by dimensions
_BYTES_PER_WATCHED_SITE = 24  # the film, its hashes and their shifted copies
_LIVELY_ENOUGH = 0.6
_PROMISING_CALM = (0.05, 0.95)


@dataclass(frozen=True, eq=False)
class Trial:
    recipe: Recipe
    measures: Measures
    picture: Bytes  # legend indexes at the end


def soup_recipe(automaton: Automaton, keywords: Keywords) -> Recipe:
    """A soup on a small torus, unless `keywords` say otherwise."""
    side = min(max(_SIDES[automaton.dimensions], automaton.smallest_side), automaton.largest_side)
    topology = TORUS if TORUS in automaton.topologies else automaton.topologies[0]
    usual = {"size": side, "topology": topology, "layout": SOUP}
    recipe = make_recipe(automaton, usual | read_keywords(automaton, keywords))
    if not recipe.space.finite:
        raise PondlifeError("A survey needs a finite world, such as a torus.")
    return recipe


def _film(run: Run, steps: int) -> Bytes:
    """Take some steps, and give the states before and after each, the latest first."""
    frame = run.space.frame
    with reserving(_BYTES_PER_WATCHED_SITE * steps * frame.volume, f"A survey of a {run.space} world"):
        film = np.empty((steps + 1, *frame.size[::-1]), np.uint8)
    film[-1] = run.engine.states(frame)
    for age in reversed(range(steps)):
        run.engine.advance(1)
        film[age] = run.engine.states(frame)
    return film


def run_trial(recipe: Recipe, steps: int = STEPS) -> Trial:
    run = Run(recipe)
    first_population = run.population
    film = _film(run.step(steps - WATCHED_STEPS), WATCHED_STEPS)
    return Trial(recipe, measure(film, first_population), run.engine.view(run.space.frame))


def random_soups(automaton: Automaton, present: Settings, seed: int) -> Iterator[Keywords]:
    """Endless keywords, with settings as the die draws them from the `present` ones. The nth depends on no other."""
    for number in count():
        random = Random(f"{seed} {number}")
        drawn = automaton.randomised(present, EVERY_RULE, random)
        yield {**present, **drawn, "density": random.choice(DENSITIES), "soup_seed": random.getrandbits(32)}


def first_lively(recipes: Iterable[Recipe], seconds: float) -> Recipe:
    """The first soup that is clearly lively and stays so, or else the liveliest that `seconds` were enough for."""
    deadline, best, highest = math.inf, None, 0.0
    for recipe in recipes:
        if _is_promising(recipe) and (liveliness := run_trial(recipe).measures.liveliness):
            later = run_trial(recipe, 2 * STEPS).measures.liveliness
            if min(liveliness, later) >= _LIVELY_ENOUGH:
                return recipe
            if liveliness + later > highest:
                best, highest = recipe, liveliness + later
        deadline = min(deadline, time.monotonic() + seconds)  # from the end of the first, which loads the kernels
        if time.monotonic() >= deadline:
            break
    if best is None:
        raise PondlifeError("No soup that there was time to try was lively. Try again.")
    return best


def _is_promising(recipe: Recipe) -> bool:
    """A glance that spares most soups a trial, because they boil or have settled already."""
    low, high = _PROMISING_CALM
    return low < calm(_film(Run(recipe).step(STEPS // 4), SPELL_STEPS + 1)) < high
