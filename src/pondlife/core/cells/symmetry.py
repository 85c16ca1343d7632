"""Turns and mirrors of a grid. Each is a matrix of whole numbers, whose rows are where it takes the x, y[, z] axes."""

from functools import cache
from itertools import permutations, product

import numpy as np

from pondlife.core.space import Point

Matrix = tuple[Point, ...]
Group = tuple[Matrix, ...]  # the first changes nothing


def turn_point(point: Point, matrix: Matrix) -> Point:
    return tuple(sum(at * row[axis] for at, row in zip(point, matrix, strict=True)) for axis in range(len(point)))


@cache
def grid_symmetries(dimensions: int) -> Group:
    """Every rotation and reflection of the square or the cube. Stored searches depend on their order."""
    axes = range(dimensions)
    return tuple(
        tuple(tuple(signs[axis] * (axis == target) for axis in axes) for target in order)
        for order in permutations(axes)
        for signs in product((1, -1), repeat=dimensions)
    )


@cache
def is_mirror(matrix: Matrix) -> bool:
    return bool(np.linalg.det(matrix) < 0)


@cache
def grid_rotations(dimensions: int) -> Group:
    return tuple(matrix for matrix in grid_symmetries(dimensions) if not is_mirror(matrix))


@cache
def symmetries_of(offsets: tuple[Point, ...]) -> Group:
    """All that maps a neighbourhood onto itself. A hexagonal one is drawn askew, so some of its own shear the grid."""
    dimensions, members = len(offsets[0]), set(offsets)

    def keeps(matrix: Matrix) -> bool:
        moved = (turn_point(offset, matrix) for offset in offsets)
        return all(offset in members for offset in moved) and round(abs(np.linalg.det(matrix))) == 1

    upright = tuple(filter(keeps, grid_symmetries(dimensions)))
    if len(upright) == len(grid_symmetries(dimensions)):  # no larger group contains that one
        return upright
    nearest = [offset for offset in offsets if max(map(abs, offset)) == 1]
    return tuple(dict.fromkeys([*upright, *filter(keeps, permutations(nearest, dimensions))]))


@cache
def quarter_turns(dimensions: int, axis: int, count: int) -> Matrix:
    """Each takes x to y about z, which is clockwise on a screen; likewise y to z about x, and z to x about y."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    rows = [list(row) for row in grid_symmetries(dimensions)[0]]
    for row in rows * count:
        row[first], row[second] = -row[second], row[first]
    return tuple(map(tuple, rows))


@cache
def mirror(dimensions: int, axis: int) -> Matrix:
    """The reflection that reverses one axis."""
    return tuple(
        tuple(-at if at and index == axis else at for index, at in enumerate(row))
        for row in grid_symmetries(dimensions)[0]
    )
