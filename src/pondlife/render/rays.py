"""The ray caster behind 3D pictures.

Each pixel's ray walks the grid, leaping over empty bricks of 16³ and 4³ cells, until it meets a cube or the floor. A
second ray towards the sun finds shadows. Pixels that differ from a neighbour are then cast again, four times over, to
smooth edges. Lengths are in cells, z is up, and colours are linear light from 0 to 1.
"""

import math
from typing import NamedTuple

from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.system.arrays import Array, Bytes

Vector = tuple[float, float, float]

SMALL_BRICK, LARGE_BRICK = 2, 4  # as powers of two

_SUN = (0.30, -0.36, 0.883)
_FACE_LIGHT = (0.30, 0.56, 1.0)  # on faces across x, y and z
_SHADOW = 0.58
_HAZE = 0.62  # how far the back of the scene fades into the background
_NUDGE = 1e-6  # carries a ray across the boundary that it has reached
_EDGE_CONTRAST = 14  # between neighbouring pixels, summed over red, green and blue
_OFFSETS = ((0.375, 0.125), (0.875, 0.375), (0.625, 0.875), (0.125, 0.625))
_MISS = -1


class Scene(NamedTuple):
    eye: Vector
    corner: Vector  # the direction of the picture's top left corner; its forward part is 1
    right: Vector  # what one pixel adds to that
    down: Vector
    pixel: float  # the width of a pixel at a distance of 1
    near: float  # the distances between which haze thickens
    far: float
    centre: Vector  # the middle of the floor
    reach: float  # the floor's radius
    tile: float  # the side of its tiles
    tile_corner: tuple[float, float]
    slope: Vector  # a cube's place on the ramp of colours is its position · slope + rise
    rise: float
    background: Vector


class Voxels(NamedTuple):
    grid: Bytes  # legend indexes, [z, y, x]
    small: Bytes  # not 0 where a brick holds any cell
    large: Bytes
    ramps: Array  # [legend index, place, channel]


@kernel
def mark_bricks(fine: Bytes, coarse: Bytes) -> None:
    """Make each element of the zeroed `coarse` not 0 if any in its 4³ block of `fine` is."""
    depth, height, width = fine.shape
    for z in range(depth):
        for y in range(height):
            row, marks = fine[z, y], coarse[z >> 2, y >> 2]
            for x in range(width >> 2):
                marks[x] |= row[4 * x] | row[4 * x + 1] | row[4 * x + 2] | row[4 * x + 3]
            for x in range(width & ~3, width):
                marks[x >> 2] |= row[x]


@inline_kernel
def _along(start: Vector, direction: Vector, distance: float) -> Vector:
    return start[0] + direction[0] * distance, start[1] + direction[1] * distance, start[2] + direction[2] * distance


@inline_kernel
def _blend(first: Vector, second: Vector, part: float) -> Vector:
    return _along(first, _along(second, first, -1.0), part)


@inline_kernel
def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@inline_kernel
def _earliest(x: float, y: float, z: float) -> tuple[float, int]:
    first = min(x, y, z)
    return first, 0 if first == x else 1 if first == y else 2


@kernel
def _march(voxels: Voxels, start: Vector, direction: Vector) -> tuple[float, int]:
    """The distance to the first cube on a ray and the axis across the face that it meets, or _MISS."""
    depth, height, width = voxels.grid.shape
    per_x, per_y, per_z = 1 / (direction[0] + 1e-30), 1 / (direction[1] + 1e-30), 1 / (direction[2] + 1e-30)
    up_x, up_y, up_z = int(per_x > 0), int(per_y > 0), int(per_z > 0)
    entry, axis = _earliest(
        (start[0] - (1 - up_x) * width) * per_x,
        (start[1] - (1 - up_y) * height) * per_y,
        (start[2] - (1 - up_z) * depth) * per_z,
    )
    distance = max(-entry, 0.0) + _NUDGE
    while True:
        point = _along(start, direction, distance)
        if not (0 <= point[0] < width and 0 <= point[1] < height and 0 <= point[2] < depth):
            return distance, _MISS
        x, y, z = int(point[0]), int(point[1]), int(point[2])
        if not voxels.large[z >> LARGE_BRICK, y >> LARGE_BRICK, x >> LARGE_BRICK]:
            level = LARGE_BRICK
        elif not voxels.small[z >> SMALL_BRICK, y >> SMALL_BRICK, x >> SMALL_BRICK]:
            level = SMALL_BRICK
        elif not voxels.grid[z, y, x]:
            level = 0
        else:
            return distance, axis
        leaving, axis = _earliest(
            ((((x >> level) + up_x) << level) - start[0]) * per_x,
            ((((y >> level) + up_y) << level) - start[1]) * per_y,
            ((((z >> level) + up_z) << level) - start[2]) * per_z,
        )
        distance = max(leaving, distance) + _NUDGE


@inline_kernel
def _filled(grid: Bytes, point: Vector) -> float:
    depth, height, width = grid.shape
    inside = 0 <= point[0] < width and 0 <= point[1] < height and 0 <= point[2] < depth
    return 1.0 if inside and grid[int(point[2]), int(point[1]), int(point[0])] else 0.0


@inline_kernel
def _axis(index: int) -> Vector:
    return 1.0 * (index % 3 == 0), 1.0 * (index % 3 == 1), 1.0 * (index % 3 == 2)


@inline_kernel
def _face_light(grid: Bytes, outside: Vector, axis: int, blur: float) -> float:
    """How bright a face is next to the point `outside`: darker in corners, and lighter along its bevelled rim."""
    u, v = outside[(axis + 1) % 3] % 1 - 0.5, outside[(axis + 2) % 3] % 1 - 0.5
    beside = _along(outside, _axis(axis + 1), math.copysign(1.0, u))
    u_wall = _filled(grid, beside)
    v_wall = _filled(grid, _along(outside, _axis(axis + 2), math.copysign(1.0, v)))
    post = _filled(grid, _along(beside, _axis(axis + 2), math.copysign(1.0, v)))
    u, v = abs(u), abs(v)
    hidden = u_wall * u * (1 - v) + v_wall * v * (1 - u) + max(post, u_wall * v_wall) * u * v
    rim = _unit((max(u, v) - 0.455) / blur + 0.5) * _unit(1.25 - 5 * blur)
    return _FACE_LIGHT[axis] * (1 - 1.05 * hidden) * (1 + 0.42 * rim)


@inline_kernel
def _floor_light(scene: Scene, point: Vector, blur: float) -> float:
    """The glow of the floor: a pool of light, ruled into tiles, that fades to nothing at its rim."""
    away = ((point[0] - scene.centre[0]) ** 2 + (point[1] - scene.centre[1]) ** 2) / scene.reach**2
    if away >= 1:
        return 0.0
    x, y = (point[0] - scene.tile_corner[0]) / scene.tile, (point[1] - scene.tile_corner[1]) / scene.tile
    to_line = scene.tile * min(abs(x - math.floor(x + 0.5)), abs(y - math.floor(y + 0.5)))
    return (1 - away) ** 3 * (1 + 0.55 * _unit(1 - to_line / (1.5 * blur)))


@kernel
def _trace(voxels: Voxels, scene: Scene, column: float, row: float) -> Vector:
    """The light that reaches one point of the picture."""
    direction = _along(_along(scene.corner, scene.right, column), scene.down, row)
    distance, axis = _march(voxels, scene.eye, direction)
    if axis == _MISS:
        distance = (scene.centre[2] - scene.eye[2]) / direction[2]
        point = _along(scene.eye, direction, distance)
        glow = _floor_light(scene, point, distance * scene.pixel)
        if glow > 0 and _march(voxels, point, _SUN)[1] != _MISS:
            glow *= 0.3
        return _along(scene.background, (0.011, 0.022, 0.033), glow)
    point = _along(scene.eye, direction, distance)
    x, y, z = int(point[0]), int(point[1]), int(point[2])
    ramp = voxels.ramps[voxels.grid[z, y, x]]
    place = int(_unit(x * scene.slope[0] + y * scene.slope[1] + z * scene.slope[2] + scene.rise) * (len(ramp) - 1))
    outside = _along(point, _axis(axis), -math.copysign(1e-4, direction[axis]))
    light = _face_light(voxels.grid, outside, axis, distance * scene.pixel)
    if _march(voxels, outside, _SUN)[1] != _MISS:
        light *= _SHADOW
    colour = ramp[place, 0] * light, ramp[place, 1] * light, ramp[place, 2] * light
    return _blend(colour, scene.background, _HAZE * _unit((distance - scene.near) / (scene.far - scene.near)))


@inline_kernel
def _store(pixels: Bytes, row: int, column: int, light: Vector) -> None:
    for channel in range(3):
        pixels[row, column, channel] = int(255 * math.sqrt(_unit(light[channel])) + 0.5)


@inline_kernel
def _contrast(pixels: Bytes, row: int, column: int, other_row: int, other_column: int) -> float:
    total = 0.0
    for channel in range(3):
        total += abs(float(pixels[row, column, channel]) - float(pixels[other_row, other_column, channel]))
    return total


@kernel
def sketch_rows(voxels: Voxels, scene: Scene, sketch: Bytes, first: int, stride: int) -> None:
    """Fill every `stride`th row of `sketch`, [y, x, channel], with one ray per pixel."""
    for row in range(first, sketch.shape[0], stride):
        for column in range(sketch.shape[1]):
            _store(sketch, row, column, _trace(voxels, scene, column + 0.5, row + 0.5))


@kernel
def smooth_rows(voxels: Voxels, scene: Scene, sketch: Bytes, pixels: Bytes, first: int, stride: int) -> None:
    """Cast again those pixels of `pixels`, a copy of `sketch`, that lie on an edge."""
    height, width, _ = sketch.shape
    for row in range(first, height, stride):
        for column in range(width):
            contrast = max(
                _contrast(sketch, row, column, max(row - 1, 0), column),
                _contrast(sketch, row, column, min(row + 1, height - 1), column),
                _contrast(sketch, row, column, row, max(column - 1, 0)),
                _contrast(sketch, row, column, row, min(column + 1, width - 1)),
            )
            if contrast > _EDGE_CONTRAST:
                light = (0.0, 0.0, 0.0)
                for across, below in _OFFSETS:
                    light = _along(light, _trace(voxels, scene, column + across, row + below), 1 / len(_OFFSETS))
                _store(pixels, row, column, light)
