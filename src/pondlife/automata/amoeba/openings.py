"""Amoeba's seeded openings. Share codes and replays name them by layout and seed, so their cells never change."""

import math

import numpy as np

from pondlife.automata.amoeba.rule import BLUE_PLASM, RED_PLASM, VIRUS, WALL
from pondlife.core.cells.forms import empty_grid
from pondlife.core.parameters import LARGEST_SEED
from pondlife.core.recipe import SOUP, Recipe
from pondlife.core.space import Box, Point
from pondlife.core.streams import GOLDEN, soup
from pondlife.system.arrays import Bytes


def opening_grid(recipe: Recipe) -> Bytes:
    opening, frame = recipe.opening, recipe.space.frame
    if opening.pattern is not None:
        return opening.pattern.to_grid(frame)
    grid = empty_grid(frame.size)
    if opening.layout == SOUP:
        grid[recipe.soup_box.slices(frame.start)] = _soup(recipe.soup_box.size, opening.density, opening.soup_seed)
    else:
        _LAYOUTS[opening.layout](grid, opening.soup_seed)
        grid[[0, -1]] = grid[:, [0, -1]] = WALL
    return grid


def _coins(size: Point, chance: float, seed: int, stream: int) -> Bytes:
    """Zeros and ones, independent from one `stream` of a seed to another."""
    return soup(size, chance, (seed + stream * int(GOLDEN)) & LARGEST_SEED)


def _soup(size: Point, density: float, seed: int) -> Bytes:
    """Each cell lives with chance `density`, in any of the six living states alike."""
    cells = _coins(size, 1 / 2, seed, 1) + 1
    cells *= _coins(size, 2 / 3, seed, 2)  # now 0, 1 or 2: plasm, core or membrane
    cells += BLUE_PLASM + (RED_PLASM - BLUE_PLASM) * _coins(size, 1 / 2, seed, 3)
    cells *= _coins(size, density, seed, 0)
    return cells


def _scatter_disc(grid: Bytes, x: float, y: float, radius: float, plasm: int, seed: int) -> None:
    """Make each cell of a disc empty, plasm, core or membrane with equal chances."""
    reach = math.ceil(radius) + 1
    square = Box.at((int(x) - reach, int(y) - reach), (2 * reach + 2,) * 2)
    box = square.overlap(Box((0, 0), grid.shape[::-1])) or Box((0, 0), (1, 1))
    rows, columns = np.ogrid[box.slices((0, 0))]
    inside = (columns - x) ** 2 <= radius**2 + 1 - (rows - y) ** 2
    kinds = _coins(box.size, 1 / 2, seed, plasm) + 2 * _coins(box.size, 1 / 2, seed, plasm + 1)
    np.copyto(grid[box.slices((0, 0))], np.where(kinds, kinds + (plasm - 1), 0), where=inside)


def _battle(grid: Bytes, seed: int) -> None:
    height, width = grid.shape
    side = min(width, height)
    radius = min(side / 16 + 16, side / 4)  # the second keeps both discs inside a small arena
    _scatter_disc(grid, width / 2 - radius + 1, height / 2 + radius - 2, radius, BLUE_PLASM, seed)
    _scatter_disc(grid, width / 2 + radius - 2, height / 2 - radius + 1, radius, RED_PLASM, seed)


def _solo(grid: Bytes, seed: int) -> None:
    height, width = grid.shape
    side = min(width, height)
    _scatter_disc(grid, (width - 1) / 2, (height - 1) / 2, min(side / 64 + 8.5, side / 4), BLUE_PLASM, seed)


def _outbreak(grid: Bytes, seed: int) -> None:
    """A battle with a virus in the middle, which the walls on either side keep alive until something touches it."""
    _battle(grid, seed)
    y, x = grid.shape[0] // 2, grid.shape[1] // 2
    grid[y, x - 1 : x + 2] = WALL
    grid[y, x] = VIRUS


_LAYOUTS = {"battle": _battle, "solo": _solo, "outbreak": _outbreak}
