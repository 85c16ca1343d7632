"""The cells under a square brush that is dragged along a path."""

from itertools import pairwise

import numpy as np

from pondlife.core.cells.forms import CellGrid
from pondlife.core.runs.run import Run
from pondlife.core.space import Box, Point, Space
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError
from pondlife.viewer.commands import Stroke, check_reach
from pondlife.viewer.limits import STROKE_SPAN


def paint(stroke: Stroke, run: Run) -> None:
    traits = {trait.name: stroke.traits.get(trait.name) for trait in run.automaton.traits}
    run.paint(*stroke_cells(stroke.path, stroke.side, stroke.normal, run.space).T, state=stroke.brush, **traits)


def stroke_cells(path: list[Point], side: int, normal: int, space: Space) -> Ints:
    """Each covered cell once, in row-major order. The brush is cut off at the world's edges and never wraps."""
    if any(len(site) != space.dimensions for site in path):
        raise PondlifeError(f"A site of this world has {space.dimensions} coordinates.")
    check_reach(*path)
    sites = np.array(path, np.int64)
    brush = np.array([1 if axis == normal else side for axis in range(space.dimensions)])
    low = sites.min(axis=0)
    span = sites.max(axis=0) - low + brush
    travel = np.abs(np.diff(sites, axis=0)).astype(float).max(axis=1).sum()
    if travel > STROKE_SPAN or np.ptp(sites[:, normal:][:, :1], axis=0).any():
        raise PondlifeError(f"One movement of the brush covers up to {STROKE_SPAN:,} cells of one plane. Zoom in.")
    covered = np.zeros(span[::-1], np.uint8)
    for start, end in pairwise([sites[0] - low, *(sites - low)]):
        for corner in np.linspace(start, end, np.abs(end - start).max() + 1).round().astype(int).tolist():
            covered[Box.at(corner, tuple(brush.tolist())).slices((0,) * len(corner))] = 1
    points = CellGrid(covered, tuple((low - brush // 2).tolist())).listed().points
    return points[((points >= space.extent.start) & (points < space.extent.stop)).all(axis=1)]
