"""Lights the cubes and the floor. Lengths are in cells, z is up, and colours are linear light from 0 to 1.

The cubes are drawn twice. First the sun notes which cube it sees in each direction. A point of a face is then in shadow
if that cube lies in front of the face's plane, which is a test of whole numbers and so leaves no speckles.
"""

import math
from typing import NamedTuple

from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.render.raster import (
    FIELD,
    FIELD_BITS,
    SAMPLES,
    Band,
    Lens,
    Site,
    Vector,
    cover,
    in_sight,
    outwards,
    project,
    within,
)
from pondlife.system.arrays import Array, Bytes

BRICK = 8

_SHADOW = 0.58
_RIM, _BEVEL = 0.455, 0.42  # how far from a face's middle its rim begins, and how much brighter it is
_RANK_BITS = 10
_RANK = (1 << _RANK_BITS) - 1
_FULL = 16383  # the light of one sample in a pixel's sums


class Cubes(NamedTuple):
    grid: Bytes  # legend indexes, [z, y, x]
    bricks: Bytes  # not 0 where a brick holds any cell
    ramps: Array  # [legend index, place, channel]


class Lighting(NamedTuple):
    sun: Lens
    sunlit: Array  # [row, column]: the ranks, from 1, along x, y and z towards the sun, of the cube that it sees
    rays: Array  # [axis, 3]: a pixel's direction from the eye is this times (column, row, 1)
    faces: Array  # [axis, whether it faces up that axis, 2]: its brightness, and how fully the sun can reach it
    slope: Vector  # a cube's place on the ramp of colours is its position · slope + rise
    rise: float
    pixel: float  # the width of a pixel at a depth of 1
    near: float  # the depth at which haze begins
    thickening: float  # of the haze, for each cell further
    haze: float  # at its thickest
    floor: Vector  # its middle
    reach: float  # its radius
    tile: float  # the side of its tiles
    tile_corner: Vector
    tints: Array  # [4, channel with alpha]: the background, and what the floor's glow, lines and shadows add to it


@inline_kernel
def _unit(value: float) -> float:
    return within(value, 0.0, 1.0)


@inline_kernel
def _filled(grid: Bytes, site: Site, axis: int, along: int, across: int, up: int) -> int:
    """Whether there is a cube at this offset from `site`, which is given from `axis` on."""
    offset = along, across, up, along, across
    x, y, z = site[0] + offset[(3 - axis) % 3], site[1] + offset[(4 - axis) % 3], site[2] + offset[2 - axis]
    return int(0 <= x < grid.shape[2] and 0 <= y < grid.shape[1] and 0 <= z < grid.shape[0] and grid[z, y, x] != 0)


@inline_kernel
def _rank(sun: Lens, site: Site, axis: int) -> int:
    return site[axis] + 1 if sun.eye[axis] > 0 else _RANK - site[axis]


@inline_kernel
def _shadowed(sunlit: Array, column: float, row: float, field: int, rank: int) -> float:
    """How much of a spot is hidden from the sun by cubes whose rank, in that `field`, is above `rank`."""
    column, row = within(column - 0.5, 0.0, sunlit.shape[1] - 1.001), within(row - 0.5, 0.0, len(sunlit) - 1.001)
    x, y = int(column), int(row)
    upper, upper_next = int(sunlit[y, x] & field > rank), int(sunlit[y, x + 1] & field > rank)
    lower, lower_next = int(sunlit[y + 1, x] & field > rank), int(sunlit[y + 1, x + 1] & field > rank)
    above, below = upper + (upper_next - upper) * (column - x), lower + (lower_next - lower) * (column - x)
    return above + (below - above) * (row - y)


@inline_kernel
def _pixels_across(lens: Lens, middle: Vector, second: int, third: int) -> tuple[float, float]:
    """How many pixels part the opposite edges of a face, along each of its axes."""
    column, row, depth = project(lens, middle[0], middle[1], middle[2])
    u = lens.across[second] - column * lens.ahead[second], lens.down[second] - row * lens.ahead[second]
    v = lens.across[third] - column * lens.ahead[third], lens.down[third] - row * lens.ahead[third]
    area = abs(u[0] * v[1] - u[1] * v[0]) / depth
    return area / math.sqrt(v[0] * v[0] + v[1] * v[1]), area / math.sqrt(u[0] * u[0] + u[1] * u[1])


@inline_kernel
def _shade(
    cubes: Cubes, lens: Lens, light: Lighting, band: Band, count: int, site: Site, axis: int, sums: Array
) -> None:
    """Add a face to the pixels of its fragments: darker in corners, and lighter along its bevelled rim."""
    x, y, z = site
    second, third = (axis + 1) % 3, (axis + 2) % 3
    upper = int(lens.eye[axis] > site[axis])
    around = 0  # a bit for each of the 3 × 3 sites in front of the face
    for place in range(9):
        around |= _filled(cubes.grid, site, axis, 2 * upper - 1, place % 3 - 1, place // 3 - 1) << place
    ramp = cubes.ramps[cubes.grid[z, y, x]]
    place = int(_unit(x * light.slope[0] + y * light.slope[1] + z * light.slope[2] + light.rise) * (len(ramp) - 1))
    depth = project(lens, x + 0.5, y + 0.5, z + 0.5)[2]
    haze = light.haze * _unit((depth - light.near) * light.thickening)
    bright, sunny = light.faces[axis, upper, 0] * (1 - haze), light.faces[axis, upper, 1] * (1 - _SHADOW)
    red, green, blue = ramp[place, 0] * bright, ramp[place, 1] * bright, ramp[place, 2] * bright
    hazy = light.tints[0, 0] * haze, light.tints[0, 1] * haze, light.tints[0, 2] * haze
    lift = upper - 0.5
    middle = x + 0.5 + lift * (axis == 0), y + 0.5 + lift * (axis == 1), z + 0.5 + lift * (axis == 2)
    u_pixels, v_pixels = _pixels_across(lens, middle, second, third)
    u_bevel, v_bevel = _BEVEL * _unit(1.25 - 3.5 / u_pixels), _BEVEL * _unit(1.25 - 3.5 / v_pixels)
    sun, rays, sunlit = light.sun, light.rays, light.sunlit
    sun_column, sun_row, sun_depth = project(sun, middle[0], middle[1], middle[2])
    sun_across = sun.across[second] / sun_depth, sun.across[third] / sun_depth
    sun_down = sun.down[second] / sun_depth, sun.down[third] / sun_depth
    field, rank = _RANK << _RANK_BITS * axis, _rank(sun, site, axis) << _RANK_BITS * axis
    gap, u_eye, v_eye = (
        middle[axis] - lens.eye[axis],
        lens.eye[second] - middle[second],
        lens.eye[third] - middle[third],
    )
    for index in range(count):
        fragment = band.fragments[index]
        column, row, samples = fragment & FIELD, fragment >> FIELD_BITS & FIELD, fragment >> 2 * FIELD_BITS
        across, down = column + 0.5, row + band.top + 0.5
        distance = gap / (rays[axis, 0] * across + rays[axis, 1] * down + rays[axis, 2])
        u = within(u_eye + distance * (rays[second, 0] * across + rays[second, 1] * down + rays[second, 2]), -0.5, 0.5)
        v = within(v_eye + distance * (rays[third, 0] * across + rays[third, 1] * down + rays[third, 2]), -0.5, 0.5)
        spot = sun_column + u * sun_across[0] + v * sun_across[1], sun_row + u * sun_down[0] + v * sun_down[1]
        level = _SHADOW + sunny * (1 - _shadowed(sunlit, spot[0], spot[1], field, rank))
        beside, above = 2 * int(u > 0), 6 * int(v > 0)
        u_wall, v_wall = around >> 3 + beside & 1, around >> 1 + above & 1
        post = around >> beside + above & 1 | u_wall & v_wall
        u, v = abs(u), abs(v)
        level *= 1 - 1.05 * (u_wall * u + v_wall * v + (post - u_wall - v_wall) * u * v)
        u_rim, v_rim = u_bevel * _unit((u - _RIM) * u_pixels + 0.5), v_bevel * _unit((v - _RIM) * v_pixels + 0.5)
        level *= 1 + (u_rim if u_rim > v_rim else v_rim)
        sums[row, column, 0] += int(_unit(red * level + hazy[0]) * _FULL) * samples
        sums[row, column, 1] += int(_unit(green * level + hazy[1]) * _FULL) * samples
        sums[row, column, 2] += int(_unit(blue * level + hazy[2]) * _FULL) * samples
        sums[row, column, 3] += samples


@inline_kernel
def _draw_cube(cubes: Cubes, lens: Lens, light: Lighting, band: Band, site: Site, sums: Array) -> None:
    for axis in range(3):
        upper = int(lens.eye[axis] > site[axis])
        if 0 <= lens.eye[axis] - site[axis] <= 1 or _filled(cubes.grid, site, axis, 2 * upper - 1, 0, 0):
            continue
        corner = site[0] + upper * (axis == 0), site[1] + upper * (axis == 1), site[2] + upper * (axis == 2)
        count = cover(lens, band, corner, axis)
        if count and len(sums):
            _shade(cubes, lens, light, band, count, site, axis, sums)
        elif count:
            ranks = _rank(lens, site, 0) | _rank(lens, site, 1) << _RANK_BITS | _rank(lens, site, 2) << 2 * _RANK_BITS
            for index in range(count):
                fragment = band.fragments[index]
                if fragment >> 2 * FIELD_BITS >= SAMPLES // 2:
                    light.sunlit[band.top + (fragment >> FIELD_BITS & FIELD), fragment & FIELD] = ranks


@kernel
def draw_band(cubes: Cubes, lens: Lens, light: Lighting, band: Band, sums: Array) -> None:
    """Add the cubes' light and samples to the zeroed `sums`, [row, column, 4]. If that is empty, fill `sunlit`."""
    grid, (layers, rows, columns), eye = cubes.grid, cubes.bricks.shape, lens.eye
    for brick in range(layers * rows):
        layer, row = outwards(brick // rows, eye[2] / BRICK, 0, layers), outwards(brick % rows, eye[1] / BRICK, 0, rows)
        for turn in range(columns):
            column = outwards(turn, eye[0] / BRICK, 0, columns)
            left, front, bottom = BRICK * column, BRICK * row, BRICK * layer
            if not cubes.bricks[layer, row, column] or not in_sight(lens, band, left, front, bottom, BRICK):
                continue
            for line in range(BRICK * BRICK):
                z = outwards(line // BRICK, eye[2], bottom, bottom + BRICK)
                y = outwards(line % BRICK, eye[1], front, front + BRICK)
                for step in range(BRICK if z < grid.shape[0] and y < grid.shape[1] else 0):
                    x = outwards(step, eye[0], left, left + BRICK)
                    if x < grid.shape[2] and grid[z, y, x] and in_sight(lens, band, x, y, z, 1):
                        _draw_cube(cubes, lens, light, band, (x, y, z), sums)


@kernel
def finish_band(lens: Lens, light: Lighting, top: int, sums: Array, pixels: Bytes) -> None:
    """Turn `sums` into RGBA `pixels`, in front of a floor: a pool of light, ruled into tiles, that fades at its rim."""
    rays, tints, floor, sun, eye = light.rays, light.tints, light.floor, light.sun, lens.eye
    per_tile, per_area = 1 / light.tile, 1 / light.reach**2
    for row in range(len(sums)):
        down = top + row + 0.5
        distance = (floor[2] - eye[2]) / (rays[2, 1] * down + rays[2, 2])  # the same all along a row
        seen = eye[2] > floor[2] and 0 < distance < 1e9
        left_x = eye[0] + distance * (rays[0, 0] / 2 + rays[0, 1] * down + rays[0, 2])
        left_y = eye[1] + distance * (rays[1, 0] / 2 + rays[1, 1] * down + rays[1, 2])
        step_x, step_y = distance * rays[0, 0], distance * rays[1, 0]
        left, after = project(sun, left_x, left_y, floor[2]), project(sun, left_x + step_x, left_y + step_y, floor[2])
        sharpness = light.tile / (1.5 * distance * light.pixel)
        for column in range(sums.shape[1]):
            bare = 1 - sums[row, column, 3] / SAMPLES
            x, y = left_x + column * step_x, left_y + column * step_y
            pool = 1 - ((x - floor[0]) ** 2 + (y - floor[1]) ** 2) * per_area
            glow = line = shadow = 0.0
            if seen and bare > 0 and pool > 0:
                x, y = (x - light.tile_corner[0]) * per_tile + 0.5, (y - light.tile_corner[1]) * per_tile + 0.5
                x, y = abs(x - math.floor(x) - 0.5), abs(y - math.floor(y) - 0.5)
                spot = left[0] + column * (after[0] - left[0]), left[1] + column * (after[1] - left[1])
                pool = pool * pool * pool
                shadow = pool * _shadowed(light.sunlit, spot[0], spot[1], -1, 0)
                glow = pool - 0.7 * shadow
                line = glow * _unit(1 - (x if x < y else y) * sharpness)
            alpha = 1 - bare + bare * (tints[0, 3] + shadow * tints[3, 3])
            gain = 1 / (alpha + 1e-12)
            for channel in range(3):
                behind = tints[0, channel] + glow * tints[1, channel] + line * tints[2, channel]
                total = sums[row, column, channel] * (1 / SAMPLES / _FULL) + bare * (
                    behind + shadow * tints[3, channel]
                )
                pixels[row, column, channel] = int(255 * math.sqrt(_unit(total * gain)) + 0.5)
            pixels[row, column, 3] = int(255 * alpha + 0.5)
