"""Cells as a quadtree or octree in which equal parts are stored once, for patterns that are too large to list."""

from pondlife.core.cells.trees.levels import Levels
from pondlife.core.cells.trees.tree import CellTree

__all__ = ["CellTree", "Levels"]
