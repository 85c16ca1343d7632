"""Turns the part of a world that is in view into the bytes of a frame."""

import struct

import numpy as np

from pondlife.core.cells.forms import CellGrid, CellList
from pondlife.core.runs.run import Run
from pondlife.core.runs.windows import states_in
from pondlife.core.space import COORDINATE_LIMIT, Box
from pondlife.system.arrays import Array, Bytes
from pondlife.viewer.updates import Frame, Picture

MOST_POINTS = 60_000  # the page draws this many as cubes, and marches rays through a packed volume beyond it
VOLUME_SIDE = 256
_SHADES = 16
_FIRST_VIEW_SIDE = 1024
POINT_REACH = 1 << 24  # a shader's floats hold whole numbers up to here

View = tuple[Box, int]


def whole_view(run: Run, side: int) -> View:
    """All of the world, shrunk to at most `side` elements a side."""
    window = run.window if run.window.volume else run.space.frame
    return window, 1 << (-(-max(window.size) // side) - 1).bit_length()


def grid_of(run: Run, box: Box, shrink: int) -> Bytes:
    """Only a hashed engine takes numbers beyond 64 bits, and the camera may still be far out after a Reset."""
    near = run.engine.is_hashed or max(map(abs, (*box.start, *box.stop, shrink))) <= COORDINATE_LIMIT
    return run.engine.view(box, shrink) if near else states_in(run.engine, box, shrink)


def flat_picture(run: Run, view: View | None) -> tuple[Picture, Array]:
    box, shrink = view or whole_view(run, _FIRST_VIEW_SIDE)
    grid = grid_of(run, box, shrink)
    return Picture(form="grid", start=box.start, shape=grid.shape[::-1], shrink=shrink), grid


def phase_picture(kinds: Bytes) -> tuple[Picture, Array]:
    return Picture(form="grid", start=(0, 0), shape=kinds.shape[::-1], shrink=1), kinds


def solid_picture(run: Run, population: int, view: View | None = None) -> tuple[Picture, Array]:
    kinds = len(run.automaton.legend)
    shades, shade_of = shading(kinds) if kinds > 2 else ([], None)
    if population <= MOST_POINTS and not view and (not run.engine.is_hashed or run.space.holds(run.window)):
        cells = CellList.alive(run.cells()) if shade_of is None else run.engine.pattern().listed()
        box = cells.bounds or run.space.frame
        if max(box.size) < POINT_REACH:
            return _points(cells, box, shades, shade_of)
    box, shrink = view or whole_view(run, VOLUME_SIDE)
    grid = grid_of(run, box, shrink)
    if view and shrink == 1 and run.space.holds(box) and np.count_nonzero(grid) <= MOST_POINTS:
        return _points(CellGrid(grid, box.start).listed(), box, shades, shade_of)
    picture = Picture(form="bits", start=box.start, shape=grid.shape[::-1], shrink=shrink, shades=shades)
    if shade_of is None:
        return picture, np.packbits(grid, axis=2, bitorder="little")
    grid = grid if kinds <= _SHADES else shade_of[grid]
    return picture, np.stack([np.packbits(grid & 1 << bit, axis=2, bitorder="little") for bit in range(4)], axis=3)


def _points(cells: CellList, box: Box, shades: list[int], shade_of: Bytes | None) -> tuple[Picture, Array]:
    picture = Picture(form="points", start=box.start, shape=box.size, shrink=1, shades=shades)
    extra = () if shade_of is None else (shade_of[cells.states],)
    return picture, np.column_stack([cells.points - box.start, *extra]).astype("<i4")


def shading(kinds: int) -> tuple[list[int], Bytes]:
    """A kind for each shade, and the shade of each kind. Empty space and the first kind never share theirs."""
    others = 2 + np.arange(kinds - 2) * (min(kinds, _SHADES) - 2) // (kinds - 2)
    shade_of = np.r_[0, 1, others].astype(np.uint8)
    return np.unique(shade_of, return_index=True)[1].tolist(), shade_of


def encode(frame: Frame, data: Array) -> bytes:
    heading = frame.model_dump_json().encode()
    heading += b" " * (-len(heading) % 4)  # so that the page can read int32 in place
    return b"".join((struct.pack("<I", len(heading)), heading, np.ascontiguousarray(data).data))
