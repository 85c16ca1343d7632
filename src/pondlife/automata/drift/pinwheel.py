"""An opening that looks the same after a quarter turn. The rule has no favourite direction, so it stays that way."""

import numpy as np

from pondlife.automata.nesting.compass import ANTICLOCKWISE, FIRST_COMPASS_STATE, HEADING
from pondlife.core.cells.forms import CellGrid, Cells, empty_grid
from pondlife.core.recipe import Recipe
from pondlife.core.streams import soup

_COMPASS_BITS = 4


def pinwheel(recipe: Recipe) -> Cells:
    """A soup in the top left quarter of a centred square, repeated in the other three with its compasses turned."""
    opening, space = recipe.opening, recipe.space
    side = min(*space.size, *recipe.soup_box.size)
    side += (space.size[0] - side) % 2 * (1 if side < min(space.size) else -1)  # share the world's centre
    quarter = width, height = (side + 1) // 2, side // 2
    cells = soup(quarter, opening.density, opening.soup_seed)
    # Rows below the quarter's own, so that equal seeds do not tie compasses to occupancy.
    bits = soup((width, height * (1 + _COMPASS_BITS)), 0.5, recipe.settings["seed"])
    compasses = sum(plane << bit for bit, plane in enumerate(np.split(bits, 1 + _COMPASS_BITS)[1:]))
    square = empty_grid((side, side))
    for turn in range(4):
        turned = compasses & ANTICLOCKWISE | (compasses + 2 * turn) & HEADING
        np.rot90(square, turn)[:height, :width] = cells * (turned + FIRST_COMPASS_STATE)
    return CellGrid(square, space.centred((side, side)).start)
