"""Identifying, counting and lifting patterns."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pondlife.api.sources import create, load
from pondlife.api.world import World
from pondlife.automata.life.lift import lifted_recipe, parting_generation
from pondlife.core.patterns import PointPattern
from pondlife.core.run import MOST_STEPS
from pondlife.core.space import UNBOUNDED
from pondlife.discovery.objects.identity import DEFAULT_GENERATIONS, Identity
from pondlife.discovery.objects.worlds import census_of, identify_world
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number

if TYPE_CHECKING:
    from pondlife.discovery.objects.census import Census


class Lifted(NamedTuple):
    world: World  # the two layers, at step 0
    parts_at: int | None  # the first step at which they differ from the 2D run; None if they never did


def identify(pattern: Any, /, rule: str | None = None, *, generations: int = DEFAULT_GENERATIONS) -> Identity:
    """What `pattern` is, alone in empty space: a still life, an oscillator, a glider, or none of these.

    `pattern` is a 2D or 3D array of cells, a world, a catalogue entry, or what `load` opens. The default rule is its
    own, and for an array B3/S23 in 2D and B5/S4,5 in 3D. A period above `generations` is not found.
    """
    return identify_world(_as_world(pattern, rule), generations)


def census(pattern: Any, /, rule: str | None = None) -> "Census":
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
    if isinstance(pattern, Identity):
        name = "life3d" if len(pattern.displacement) == 3 else "life"
        return create(name, cells=PointPattern.alive(pattern.cells), rule=rule or pattern.rule, topology=UNBOUNDED)
    if not isinstance(pattern, np.ndarray | list | tuple):
        return load(pattern, rule=rule)
    shape = pattern.shape if isinstance(pattern, np.ndarray) else np.asarray(pattern, object).shape
    dimensions = len(shape)
    if dimensions not in (2, 3):
        raise PondlifeError(f"A pattern is an array indexed [y, x] or [z, y, x], not one of {dimensions} dimensions.")
    if 0 in shape:
        pattern = np.zeros((1,) * dimensions)  # what a dead, unbounded world gives
    return create("life" if dimensions == 2 else "life3d", cells=pattern, rule=rule, topology=UNBOUNDED)
