"""Meshes of 3D patterns: a unit cube per cell, with only the faces that no other cell covers.

The pattern's lowest corner is put at the origin, since programs that read meshes hold coordinates as floats.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from pondlife.core.runs.run import Run
from pondlife.core.space import times
from pondlife.system.arrays import Array, Ints
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

_LARGEST_SIDE = 1 << 24  # 32-bit floats hold every whole number up to here
_BATCH = 1 << 15  # faces or lines converted at a time
_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
_HALVES = [[0, 1, 2], [0, 2, 3]]


class _Side(NamedTuple):
    """All the exposed faces that look one way."""

    normal: Ints
    outline: Ints  # a face's four corners from its cell's lowest one, anticlockwise as seen from outside
    cells: Array

    def corners(self, first: int = 0, stop: int | None = None) -> Array:
        """[face, corner, axis]"""
        corners: Array = self.cells[first:stop, None] + self.outline.astype(np.int32)
        return corners


def write_stl(run: Run, file: BinaryIO) -> None:
    """Binary STL, two triangles to a face."""
    sides = _exposed_sides(run)
    file.write(struct.pack("<80sI", b"Pondlife: one unit per cell", 2 * sum(len(side.cells) for side in sides)))
    for side in sides:
        for first in range(0, len(side.cells), _BATCH):
            corners = side.corners(first, first + _BATCH)[:, _HALVES].reshape(-1, 3, 3)
            triangles = np.zeros(len(corners), _TRIANGLE)
            triangles["normal"], triangles["corners"] = side.normal, corners
            file.write(triangles.tobytes())


def write_obj(run: Run, file: BinaryIO) -> None:
    """Wavefront OBJ, in squares that share their corners."""
    sides = _exposed_sides(run)
    count = sum(len(side.cells) for side in sides)
    with reserving(240 * count, f"A mesh of {count:,} faces"):
        vertices, numbers = _distinct(np.concatenate([side.corners() for side in sides]).reshape(-1, 3))
    file.write(b"# Pondlife: one unit per cell\n")
    file.writelines(_lines(b"v %d %d %d\n", vertices))
    file.writelines(_lines(b"vn %d %d %d\n", np.array([side.normal for side in sides])))
    faces = np.split(numbers.reshape(-1, 4), np.cumsum([len(side.cells) for side in sides[:-1]]))
    for normal, rows in enumerate(faces, 1):
        file.writelines(_lines(b"f" + b" %%d//%d" % normal * 4 + b"\n", rows))


def _exposed_sides(run: Run) -> list[_Side]:
    """Sorting cells into lines along an axis puts neighbours next to each other, whatever the pattern's volume."""
    bounds = run.bounds or run.space.frame
    if run.bounds and max(bounds.size) > _LARGEST_SIDE:
        raise PondlifeError(f"A mesh's side is at most {_LARGEST_SIDE:,} cells, and this is {times(bounds.size)}.")
    sides = []
    with reserving(140 * run.population, f"A mesh of {run.population:,} cells"):
        cells = (run.cells() - bounds.start).astype(np.int32)
        for axis in range(3):
            along, across, up = np.roll(np.eye(3, dtype=np.int64), -axis, axis=0)
            line = cells[:, (axis + 1) % 3].astype(np.int64) * _LARGEST_SIDE + cells[:, (axis + 2) % 3]
            order = np.argsort(line, kind="stable")  # within a line, cells are in order already
            lined = cells[order]
            apart = np.ones(len(cells) + 1, bool)
            apart[1:-1] = (np.diff(line[order]) != 0) | (np.diff(lined[:, axis]) != 1)
            square = np.array([0 * up, across, across + up, up])
            sides += [_Side(-along, square[::-1], lined[apart[:-1]]), _Side(along, square + along, lined[apart[1:]])]
    return sides


def _distinct(rows: Array) -> tuple[Array, Ints]:
    """The different rows, and each row's number among them from 1. `np.unique` takes many times as long on rows."""
    order = np.lexsort(rows.T)
    rows = rows[order]
    new = np.ones(len(rows), bool)
    new[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = new.cumsum()
    return rows[new], numbers


def _lines(template: bytes, rows: Array) -> Iterator[bytes]:
    for first in range(0, len(rows), _BATCH):
        batch = rows[first : first + _BATCH]
        yield template * len(batch) % tuple(batch.ravel().tolist())
