"""Identifying, counting, colliding and lifting patterns."""

import os
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from pondlife.api import sources
from pondlife.api.sources import ARRAYS, load
from pondlife.api.world import World
from pondlife.automata.life.lift import lifted_recipe, parting_generation
from pondlife.core.runs.run import MOST_STEPS
from pondlife.discovery.objects.counts import Census
from pondlife.discovery.objects.identity import DEFAULT_GENERATIONS, MOST_GENERATIONS, Identity
from pondlife.discovery.objects.worlds import census_of, identify_world
from pondlife.discovery.tabular.table import Table
from pondlife.system.errors import PondlifeError
from pondlife.system.numbers import whole_number

if TYPE_CHECKING:
    from pondlife.discovery.collisions.outcomes import Outcome

__all__ = ["Table", "census", "collide", "identify", "lift"]


class Lifted(NamedTuple):
    world: World  # the two layers, at step 0
    parts_at: int | None  # the first step at which they differ from the 2D run; None if they never did


def identify(pattern: Any, /, rule: str | None = None, *, generations: int = DEFAULT_GENERATIONS) -> Identity:
    """What `pattern` is, alone in empty space: a still life, oscillator, glider, grower, or none of these.

    `pattern` is a 2D or 3D array of cells, rows of coordinates, a world, or what `load` opens. The default rule is its
    own, and for an array B3/S23 in 2D and B5/S4,5 in 3D. A period above `generations` is not found.
    """
    return identify_world(_as_world(pattern, rule), generations)


def census(pattern: Any, /, rule: str | None = None) -> Census:
    """Split `pattern`, given as for `identify`, into objects, and count them."""
    return census_of(_as_world(pattern, rule))


def collide(
    first: Any,
    second: Any,
    /,
    rule: str | None = None,
    *,
    generations: int = DEFAULT_GENERATIONS,
    db: str | os.PathLike[str] | None = None,
    save: bool = True,
) -> Table["Outcome"]:
    """What two objects, given as for `identify`, make in every way that they can meet: the outcomes, commonest first.

    Both run under the first's settings, or `rule`. A collision may take `generations` to settle. With `save`, the
    products join the catalogue `db`.
    """
    from pondlife.discovery.catalogue.catalogue import Catalogue
    from pondlife.discovery.catalogue.ledger import Ledger
    from pondlife.discovery.collisions.outcomes import collide_objects
    from pondlife.discovery.strategies.colliding.plan import CollisionPlan

    generations = whole_number("generations", generations, 1, MOST_GENERATIONS)
    one, other = identify_world(_as_world(first, rule, db)), _as_world(second, rule, db)
    if other.automaton.name != one.automaton:
        raise PondlifeError(f"An object of {one.automaton} cannot meet one of {other.automaton.name}.")
    if other.parameters != one.parameters:
        other = load(sources.pattern(other, **one.parameters))
    pair, catalogue, began = (one, identify_world(other)), Catalogue(db), monotonic()
    outcomes = collide_objects(*pair, generations, catalogue)
    if save:
        plan = CollisionPlan.of(*pair, generations)
        Ledger(catalogue.path, plan).commit(1, plan.results(outcomes), monotonic() - began, follows=0)
    return outcomes


def lift(pattern: Any, /, *, generations: int = 1000) -> Lifted:
    """A Conway pattern as two layers in B6/S5,7, and when, within `generations`, the two worlds part ways."""
    flat = _as_world(pattern, None)
    steps = whole_number("generations", generations, 0, MOST_STEPS)
    return Lifted(World(lifted_recipe(flat)), parting_generation(flat, steps))


def _as_world(pattern: Any, rule: str | None, db: str | os.PathLike[str] | None = None) -> World:
    if isinstance(pattern, World):
        return pattern if rule is None else pattern.copy().update(rule=rule)
    return load(sources.pattern(pattern, rule=rule)) if isinstance(pattern, ARRAYS) else load(pattern, rule=rule, db=db)
