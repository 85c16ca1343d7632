"""Reads and changes the cells in a box of a run. On a torus a box may reach across a seam, once."""

import secrets
from dataclasses import replace

import numpy as np

from pondlife.api.pattern import Laws, Pattern
from pondlife.core.cells.forms import CellGrid, CellList, Cells, bounding_box
from pondlife.core.cells.shapes import Shape
from pondlife.core.recipe import SOUP, Opening, Recipe, centre
from pondlife.core.runs.run import Run
from pondlife.core.space import TORUS, Box, Point, Space, times
from pondlife.lab.limits import SELECTED_CELLS, WORLD_CELLS
from pondlife.lab.world.commands import PasteMode, Vector
from pondlife.system.arrays import Array, Ints
from pondlife.system.errors import PondlifeError
from pondlife.viewer.commands import check_reach

_SMALL_BOX = 1 << 20
_SITES_PER_CELL = 32  # a box with more sites than this for each cell of the world is quicker to find in a list


def fitted(box: Box, space: Space) -> Box | None:
    """The part of `box` that is in the world. Along a torus's axis it starts inside, and is no longer than the side."""
    spans = []
    for low, high, side, edge, first, last in zip(*box, space.size, space.edges, *space.extent, strict=True):
        if edge == TORUS and high - low <= side:
            spans.append((low % side, low % side + high - low))
        else:
            spans.append((max(low, first), min(high, last)))
    start, stop = zip(*spans, strict=True)
    return Box(start, stop) if all(low < high for low, high in spans) else None


def middle(box: Box) -> Point:
    return tuple(low + (side - 1) // 2 for low, side in zip(box.start, box.size, strict=True))


def around(site: Point, size: Point) -> Box:
    """The box whose `middle` is `site`. Turning about that cell, and back, leaves a box where it was."""
    return Box.at(tuple(at - (side - 1) // 2 for at, side in zip(site, size, strict=True)), size)


def under_laws_of(run: Run, cells: Cells) -> Pattern:
    """The cells as a value under the run's rule, without any details that are another automaton's."""
    check_population(cells.population)
    laws = Laws(run.automaton, run.engine.settings, run.generation % run.engine.rule_cycle)
    return Pattern(laws, *Shape.of(cells.readable_by(run.automaton.details)))


def check_population(population: float) -> None:
    if population > SELECTED_CELLS:
        raise PondlifeError(
            f"The lab edits up to {SELECTED_CELLS:,} cells at a time, and this is {round(population):,}."
        )


def visible_in(run: Run, box: Box) -> Cells:
    """The states in a fitted box. Those beyond a seam lie where the box has them."""
    if run.space.holds(box) and box.volume <= min(WORLD_CELLS, max(_SMALL_BOX, _SITES_PER_CELL * run.population)):
        return CellGrid(run.engine.states(box), box.start)
    if run.engine.is_hashed and run.space.holds(box):
        return run.engine.pattern().cropped(box)
    return _within(_listed(run), box, run.space)


def _listed(run: Run) -> CellList:
    if run.engine.is_hashed:  # which may have more cells than any memory holds
        check_population(run.population)
    return run.engine.pattern().listed()


def cells_in(run: Run, box: Box) -> Pattern:
    """Likewise, with all that the cells hold."""
    whole = _within(run.engine.capture().listed(), box, run.space) if run.automaton.details else visible_in(run, box)
    return under_laws_of(run, whole)


def world_of(cells: Pattern, run: Run) -> Recipe:
    """Cells alone in endless space or a roomy torus; or in the run's space, if its rule means something else there."""
    own_space = {"size": run.size, "topology": run.space.edges}
    try:
        recipe = cells.recipe({})
        if run.automaton.review(recipe.settings, recipe.space) != run.remarks:
            recipe = cells.recipe(own_space)
    except PondlifeError:
        recipe = cells.recipe(own_space)
    return replace(recipe, opening=replace(recipe.opening, pattern=centre(cells, recipe.space)))


def _within(cells: CellList, box: Box, space: Space) -> CellList:
    points = _unwrapped(cells.points, box.start, space)
    return CellList(points, cells.states, cells.details).take(np.flatnonzero(_inside(points, box)))


def _unwrapped(points: Ints, start: Point, space: Space) -> Ints:
    """Along each axis of a torus, the first image from `start` on."""
    periods = [side if edge == TORUS else 0 for side, edge in zip(space.size, space.edges, strict=True)]
    return np.where(points < start, points + periods, points)


def _inside(points: Ints, box: Box) -> Array:
    return np.asarray(((points >= box.start) & (points < box.stop)).all(axis=1))


def erase(run: Run, points: Ints) -> None:
    check_population(len(points))
    if len(points):
        run.paint(np.where(np.equal(run.space.edges, TORUS), points % run.space.size, points), state=0)


def clear_inside(box: Box, run: Run) -> None:
    cells = visible_in(run, box)
    if cells.population == run.population:
        run.clear()
    else:
        check_population(cells.population)
        erase(run, cells.listed().points)


def clear_outside(box: Box, run: Run) -> None:
    if run.engine.is_hashed and 2 * visible_in(run, box).population < run.population:
        kept = cells_in(run, box)
        put(run.clear(), kept, box, "or")
        return
    points = _listed(run).points
    erase(run, points[~_inside(_unwrapped(points, box.start, run.space), box)])


def put(run: Run, cells: Pattern, box: Box, mode: PasteMode) -> None:
    """Place cells that lie in a fitted box."""
    if mode != "or":
        present = under_laws_of(run, visible_in(run, box))
        erase(run, (present - cells if mode == "copy" else present & cells).cells())
        cells = cells if mode == "copy" else cells - present
    if cells:
        run.place(cells)


def fill(box: Box, density: float, run: Run) -> None:
    """Replace what is in a fitted box by one of the automaton's own soups."""
    if box.volume > WORLD_CELLS:
        raise PondlifeError(f"A fill covers up to {WORLD_CELLS:,} sites, and {times(box.size)} is more.")
    check_population(box.volume * density)
    opening = Opening(SOUP, density, box.size, secrets.randbits(32))
    recipe = Recipe(run.automaton, run.space, run.engine.settings, opening)
    soup = under_laws_of(run, Run(recipe).engine.capture())
    put(run, soup.moved(np.subtract(box.start, recipe.soup_box.start)), box, "copy")


def seen_between(run: Run, eye: Vector, normals: list[Vector], within: Box | None = None) -> Box | None:
    """The box around the cells whose middles lie on the inner side of planes through `eye`."""
    if within:
        check_reach(*within)
        check_population((cells := visible_in(run, within)).population)
    points = (cells.listed() if within else _listed(run)).points
    for normal in normals:
        points = points[points @ np.array(normal) >= np.dot(np.subtract(eye, 0.5), normal)]
    return bounding_box(points)
