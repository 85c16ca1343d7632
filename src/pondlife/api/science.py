"""Identifying, counting and lifting patterns."""

from typing import Any, NamedTuple

from pondlife.api import sources
from pondlife.api.sources import ARRAYS, load
from pondlife.api.world import World
from pondlife.automata.life.lift import lifted_recipe, parting_generation
from pondlife.core.run import MOST_STEPS
from pondlife.discovery.objects.counts import Census
from pondlife.discovery.objects.identity import DEFAULT_GENERATIONS, Identity
from pondlife.discovery.objects.worlds import census_of, identify_world
from pondlife.system.numbers import whole_number


class Lifted(NamedTuple):
    world: World  # the two layers, at step 0
    parts_at: int | None  # the first step at which they differ from the 2D run; None if they never did


def identify(pattern: Any, /, rule: str | None = None, *, generations: int = DEFAULT_GENERATIONS) -> Identity:
    """What `pattern` is, alone in empty space: a still life, an oscillator, a glider, or none of these.

    `pattern` is a 2D or 3D array of cells, rows of coordinates, a world, or what `load` opens. The default rule is its
    own, and for an array B3/S23 in 2D and B5/S4,5 in 3D. A period above `generations` is not found.
    """
    return identify_world(_as_world(pattern, rule), generations)


def census(pattern: Any, /, rule: str | None = None) -> Census:
    """Split `pattern`, given as for `identify`, into still lifes, oscillators and gliders, and count them."""
    return census_of(_as_world(pattern, rule))


def lift(pattern: Any, /, *, generations: int = 1000) -> Lifted:
    """A Conway pattern as two layers in B6/S5,7, and when, within `generations`, the two worlds part ways."""
    flat = _as_world(pattern, None)
    steps = whole_number("generations", generations, 0, MOST_STEPS)
    return Lifted(World(lifted_recipe(flat)), parting_generation(flat, steps))


def _as_world(pattern: Any, rule: str | None) -> World:
    if isinstance(pattern, World):
        return pattern if rule is None else pattern.copy().update(rule=rule)
    return load(sources.pattern(pattern, rule=rule)) if isinstance(pattern, ARRAYS) else load(pattern, rule=rule)
