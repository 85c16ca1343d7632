"""Identification and census of a running world's cells, as if they lay in empty space."""

import numpy as np

from pondlife.automata.life import LIFE
from pondlife.automata.life.background import background_remarks
from pondlife.core.automaton import Automaton
from pondlife.core.run import Run
from pondlife.core.space import TORUS, Point
from pondlife.discovery.objects.census import Census, object_at, take_census
from pondlife.discovery.objects.identity import DEFAULT_GENERATIONS, Identity, identify_cells
from pondlife.discovery.objects.orbits import open_space
from pondlife.rules import Rule, parse_rule
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError


def can_identify(automaton: Automaton) -> bool:
    return automaton.engine == LIFE.engine


def identify_world(run: Run, generations: int = DEFAULT_GENERATIONS) -> Identity:
    cells, rule, _ = _in_empty_space(run)
    return identify_cells(cells, rule, generations)


def census_of(run: Run) -> Census:
    cells, rule, _ = _in_empty_space(run)
    return take_census(cells, rule)


def identify_at(run: Run, position: Point) -> tuple[Identity, Ints]:
    """What the live cell nearest to `position` belongs to, and that object's cells in the world."""
    cells, rule, periods = _in_empty_space(run, position)
    identity, members = object_at(cells, rule, position)
    return identity, np.where(periods, members % periods.clip(1), members)


def _in_empty_space(run: Run, middle: Point | None = None) -> tuple[Ints, Rule, Ints]:
    """The cells in row-major order, the rule, and each axis's length if it wraps.

    A torus is cut open opposite `middle`, or else through its widest gap, so that no object lies across the cut.
    An opening is taken as it was drawn.
    """
    if not can_identify(run.automaton):
        raise PondlifeError(f"Objects are identified in Life and 3D Life, not in {run.automaton.title}.")
    rule = parse_rule(run.parameters["rule"], run.space.dimensions)
    background_remarks(rule, open_space(rule.dimensions))
    if rule.birth & 1 and run.generation % 2:
        run = run.copy().step()
    cells = run.cells()
    periods = np.array([side * (edge == TORUS) for side, edge in zip(run.size, run.space.edges, strict=True)])
    for axis in np.flatnonzero(periods) if len(cells) and (middle or run.engine.steps) else ():
        used = np.unique(cells[:, axis])
        gaps = np.diff(used, prepend=used[-1] - periods[axis])
        start = used[gaps.argmax()] if middle is None else middle[axis] - periods[axis] // 2
        cells[:, axis] = (cells[:, axis] - start) % periods[axis] + start
    return cells[np.lexsort(cells.T)], rule, periods
