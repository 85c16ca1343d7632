"""Conway's Life inside 3D Life: two layers of a pattern follow it in B6/S5,7, until a crowded site breaks the spell."""

import numpy as np

from pondlife.automata.life.declaration import LIFE3D
from pondlife.automata.life.engine import LifeEngine
from pondlife.core.cells.forms import CellList
from pondlife.core.recipe import Recipe, make_recipe
from pondlife.core.runs.run import Run
from pondlife.core.space import UNBOUNDED
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError

LIFTED_RULE = "B6/S5,7"
_DEPTH = 32


def _doubled(cells: Ints) -> Ints:
    return np.concatenate([np.insert(cells, 2, z, axis=1) for z in (_DEPTH // 2 - 1, _DEPTH // 2)])


def lifted_recipe(flat: Run) -> Recipe:
    """The cells of a Conway world as two layers, with its size and topology in x and y."""
    if not isinstance(flat.engine, LifeEngine) or flat.parameters["rule"] != "B3/S23" or len(flat.size) != 2:
        raise PondlifeError("Only a 2D pattern in Conway's Life, B3/S23, can be lifted.")
    if surface := flat.space.surface:
        raise PondlifeError(f"3D Life has no {surface.title}. Give the pattern another topology, and then lift it.")
    keywords = {"size": (*flat.size, _DEPTH), "topology": (*flat.space.edges, UNBOUNDED), "rule": LIFTED_RULE}
    return make_recipe(LIFE3D, keywords | {"cells": CellList.alive(_doubled(flat.cells()))})


def parting_generation(flat: Run, generations: int) -> int | None:
    """How many steps it takes the lifted world to differ from two layers of `flat`; None if it keeps up that long."""
    flat, lifted = flat.copy(), Run(lifted_recipe(flat))
    for generation in range(1, generations + 1):
        if not np.array_equal(_doubled(flat.step().cells()), lifted.step().cells()):
            return generation
    return None
