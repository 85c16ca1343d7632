"""Part of a world, for when the whole is too large to list."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pondlife.core.cells.forms import CellGrid, empty_grid
from pondlife.core.engine import Engine
from pondlife.core.space import COORDINATE_LIMIT, TREE_REACH, Box, Space
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.errors import PondlifeError, quote

_FURTHEST = TREE_REACH << 4
_SITES_READ_AS_A_GRID = 1 << 22
_ASK_FOR_A_WINDOW = (
    "Ask a world for a window, with cells(box) or to_numpy(box), where box is two corners. "
    "to_numpy(box, shrink=n) zooms out, with one element for n cells a side."
)


@contextmanager
def offering(advice: str = _ASK_FOR_A_WINDOW) -> Iterator[None]:
    """Guard a block that lists a world's cells, so that its refusal says what to do instead."""
    try:
        yield
    except PondlifeError as error:
        raise PondlifeError(f"{error} {advice}") from None


def read_box(space: Space, box: Any) -> Box:
    """A user's two corners, in Python's own integers."""
    try:
        start, stop = (tuple(map(operator.index, corner)) for corner in box)
    except (TypeError, ValueError):
        start = stop = ()
    if not len(start) == len(stop) == space.dimensions or any(map(operator.gt, start, stop)):
        raise PondlifeError(
            f"A box is two corners of {space.dimensions} whole numbers each, from the first up to but not including "
            f"the second, such as {((0,) * space.dimensions, (80,) * space.dimensions)}, not {quote(box)}."
        )
    if max(map(abs, start + stop)) > _FURTHEST:
        raise PondlifeError(f"A box lies at most 2^{_FURTHEST.bit_length() - 1} cells from the origin.")
    return Box(start, stop)


def _is_near(box: Box) -> bool:
    return max(map(abs, box.start + box.stop)) <= COORDINATE_LIMIT


def states_in(engine: Engine, box: Box, shrink: Any = 1) -> Bytes:
    if not isinstance(shrink, int | np.integer) or shrink < 1:
        raise PondlifeError(f"shrink must be a whole number from 1, not {quote(shrink)}.")
    shrink = min(int(shrink), 1 << (max(box.size) - 1).bit_length())  # any more gives the same single element
    size = tuple(-(-side // shrink) for side in box.size)
    if not box.volume:
        return empty_grid(size)
    if _is_near(box):
        return engine.states(box) if shrink == 1 else engine.view(box, shrink)
    from pondlife.core.cells.trees import CellTree  # which alone takes coordinates beyond 64 bits

    cells, planes = engine.pattern(), (engine.automaton.states - 1).bit_length()
    tree = cells if isinstance(cells, CellTree) else CellTree.from_cells(cells.cropped(box), 3, planes)
    return tree.to_grid(box, shrink)


def points_in(engine: Engine, box: Box) -> Ints:
    if not box.volume:
        return np.empty((0, len(box.start)), np.int64)
    if box.volume <= _SITES_READ_AS_A_GRID and _is_near(box):
        return CellGrid(engine.states(box), box.start).listed().points
    with offering("to_numpy(box) reaches any distance, and to_numpy(box, shrink=n) zooms out."):
        return engine.pattern().cropped(box).listed().points
