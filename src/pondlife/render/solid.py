"""3D pictures: sets the camera, sun, floor and colours, and has the cubes drawn."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from pondlife.core.engine import Engine
from pondlife.render.camera import Camera
from pondlife.render.colours import Colours, along
from pondlife.render.framing import Frame, kinds_in, quick_shrink
from pondlife.render.raster import SAMPLES, Band, Lens, Vector
from pondlife.render.shading import BRICK, Cubes, Lighting, draw_band, finish_band
from pondlife.system.arrays import Array, Bytes
from pondlife.system.threads import shared_pool, thread_count

_MOST_CUBES = 320  # along a side; beyond that a cube would be smaller than a pixel
_FEW_CUBES, _COARSER = 700, 3
_PIXELS_PER_THREAD, _PIXELS_PER_BAND = 1 << 16, 1 << 20
_UPHILL = np.array([0.42, 0.22, 1.0])  # the direction in which colours climb the ramp
_DISTANCE = 5.0  # from the eye to the middle of the scene, in the scene's radii
_LAB_FOCAL = 2.9  # in halves of the picture's shorter side
_CORNERS = np.array(list(product((0, 1), repeat=3)))

# The sun goes round with the camera, so that every side of a world is lit alike.
_SUN_TURN, _SUN_TILT = 6.8, 62.0
_SUN_DISTANCE = 1e8
_SHADOW_DETAIL = 0.75  # samples of the sun's view to a pixel, along each side
_CLEAR = 0.3  # of a scene's depth, at its front, has no haze
_HAZE, _LIGHT_HAZE = 0.62, 0.22  # how far the back of the scene fades into a dark background, and a light one
_LIGHT_CONTRAST = 0.7  # a light background throws light back on the cubes' sides
_GLOW = np.array([0.011, 0.022, 0.033, 0.0])


class Scene(NamedTuple):
    camera: Camera
    outline: Array  # points that enclose all that is shown
    eye: Array
    rays: Array  # as in Lighting
    floor: Array
    radius: float
    tile: float
    tile_corner: Array


def draw_world(
    engine: Engine, frame: Frame, pixels: tuple[int, int], colours: Colours, camera: Camera, footer: int, turning: bool
) -> Image.Image:
    """The cells in a frame, clear of the last `footer` rows. If it is `turning`, they fit at any turn of the camera."""
    box = frame.box
    least = -(-max(box.size) // _MOST_CUBES)
    shrink, coarse = quick_shrink(least), quick_shrink(_COARSER * least)
    if shrink > 1 and np.count_nonzero(grid := kinds_in(engine, frame, coarse)) < _FEW_CUBES:
        shrink = coarse  # or they would be specks
    else:
        grid = kinds_in(engine, frame, shrink)
    if camera.target:
        target = tuple((at - start) / shrink for at, start in zip(camera.target, box.start, strict=True))
        camera = replace(camera, target=target)
    if camera.distance:
        camera = replace(camera, distance=camera.distance / shrink)
    outline = _CORNERS * grid.shape[::-1] + np.array(frame.slip or 0, float) / shrink
    scene = stage(outline, (pixels[0], pixels[1] - footer), camera, turning)
    tiles = np.array([-start % (shrink << 10) / shrink for start in box.start])
    return draw_cubes(grid, colours, scene._replace(tile_corner=tiles), pixels)


def corners_of(cells: Array) -> Array:
    """The corners of unit cubes at `cells`, one row each."""
    corners: Array = (cells[:, None] + _CORNERS).reshape(-1, 3)
    return corners


def stage(outline: Array, pixels: tuple[int, int], camera: Camera, turning: bool = False) -> Scene:
    """A scene of the points of `outline` above a floor. Unless the camera says otherwise, they fill the picture."""
    low, high = outline.min(axis=0), outline.max(axis=0)
    middle = (low + high) / 2
    radius = float(np.linalg.norm(outline - middle, axis=1).max())
    floor = np.array([middle[0], middle[1], low[2] - min(0.3 * radius, 1 + 0.03 * radius)])
    right, down, ahead = axes = _axes(camera.turn, camera.tilt, camera.mirrored)
    away = camera.distance or _DISTANCE * radius
    shown = outline
    if turning:
        angles = np.radians(camera.turn * (-1 if camera.mirrored else 1) + np.arange(0, 360, 10))
        ring = middle[:2] + np.hypot(*(high - middle)[:2]) * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        shown = np.vstack([np.c_[ring, np.full(len(ring), level)] for level in (low[2], high[2])])
    if camera.distance:
        pixel, centre = 2 / (_LAB_FOCAL * min(pixels)), np.zeros(2)
    else:
        seen = (np.vstack([shown, floor]) - (middle - away * ahead)) @ axes.T
        seen = seen[:, :2] / seen[:, 2:]
        pixel = float((np.ptp(seen, axis=0) / pixels).max()) * (1.08 + 0.5 / (radius + 1))
        centre = (seen.min(axis=0) + seen.max(axis=0)) / 2 * (camera.target is None)
    pixel /= camera.zoom
    left, top = centre - pixel * np.array(pixels) / 2
    eye = np.array(camera.target or middle, float) - away * ahead
    rays = np.stack([pixel * right, pixel * down, ahead + left * right + top * down], axis=1)
    tile = float(1 << max(0, round(math.log2(radius / 7))))
    return Scene(camera, outline, eye, rays, floor, radius, tile, np.zeros(3))


def shifted(scene: Scene, offset: Array) -> Scene:
    return scene._replace(outline=scene.outline + offset, eye=scene.eye + offset, floor=scene.floor + offset)


def draw_cubes(grid: Bytes, colours: Colours, scene: Scene, pixels: tuple[int, int]) -> Image.Image:
    """A picture of legend indexes, [z, y, x]: RGB, or RGBA if its background is transparent."""
    grid = np.require(grid, np.uint8, ["C", "W"])
    cubes = Cubes(grid, _bricks(grid), _ramps(colours))
    lens = Lens(*map(_vector, (scene.eye, *np.linalg.inv(scene.rays))))
    light = _lighting(scene, colours, grid.shape[::-1], pixels)
    image = np.empty((*pixels[::-1], 4), np.uint8)

    def cast_shadows(band: Band) -> None:
        draw_band(cubes, light.sun, light, band, np.empty((0, 0, 4), np.uint16))

    def paint(band: Band) -> None:
        sums = np.zeros((len(band.taken), band.width, 4), np.uint16)
        draw_band(cubes, lens, light, band, sums)
        finish_band(lens, light, band.top, sums, image[band.top : band.top + len(sums)])

    _in_bands(cast_shadows, *light.sunlit.shape)
    _in_bands(paint, *image.shape[:2])
    return Image.fromarray(image) if colours.transparent else Image.frombytes("RGB", pixels, image.data, "raw", "RGBX")


def _in_bands(draw: Callable[[Band], None], height: int, width: int) -> None:
    threads = min(thread_count(), 1 + height * width // _PIXELS_PER_THREAD)
    count = min(height, threads * (1 + height * width // (threads * _PIXELS_PER_BAND)))
    spans = list(pairwise(height * number // count for number in range(count + 1)))

    def draw_share(first: int) -> None:
        for top, bottom in spans[first::threads]:
            taken = np.zeros((bottom - top, -(-width // 64), SAMPLES), np.int64)
            ends = np.zeros((len(taken) * SAMPLES, 2), np.int64)
            draw(Band(top, width, taken, ends, np.empty(len(taken) * width, np.int32)))

    others = [shared_pool().submit(draw_share, first) for first in range(1, threads)]
    draw_share(0)
    for other in others:
        other.result()


def _axes(turn: float, tilt: float, mirrored: bool) -> Array:
    """Right, down and ahead."""
    turn, tilt = math.radians(turn), math.radians(tilt)
    right = np.array([math.cos(turn), math.sin(turn), 0.0])
    ahead = np.array([-math.sin(turn) * math.cos(tilt), math.cos(turn) * math.cos(tilt), -math.sin(tilt)])
    axes: Array = np.stack([right, np.cross(ahead, right), ahead]) * (1, -1 if mirrored else 1, 1)
    return axes


def _lighting(scene: Scene, colours: Colours, size: tuple[int, ...], pixels: tuple[int, int]) -> Lighting:
    camera = scene.camera
    right, _, ahead = _axes(camera.turn, camera.tilt, camera.mirrored)
    pixel = float(np.linalg.norm(scene.rays[:, 0]))
    depths = (scene.outline - scene.eye) @ ahead
    deep = float(np.ptp(depths))
    sun_axes = _axes(camera.turn + _SUN_TURN, _SUN_TILT, camera.mirrored)
    sun, sunlit = _sun(sun_axes, size, _SHADOW_DETAIL / (pixel * max(float(depths.mean()), 1)), max(pixels))
    normals = np.eye(3)[:, None] * np.array([-1, 1])[:, None]
    brightness = np.where(normals[..., 2], 0.64 + 0.36 * normals[..., 2], 0.458 - 0.188 * normals @ right)
    brightness **= _LIGHT_CONTRAST if colours.on_light else 1
    uphill = _UPHILL * (1, -1 if camera.mirrored else 1, 1)
    heights = scene.outline @ uphill
    climb = max(float(np.ptp(heights)) - _UPHILL.sum(), 1.0)
    return Lighting(
        sun=sun,
        sunlit=sunlit,
        rays=scene.rays,
        faces=np.stack([brightness, (-8 * normals @ sun_axes[2]).clip(0, 1)], axis=2),
        slope=_vector(uphill / climb),
        rise=float(-(heights.min() - uphill.clip(max=0).sum()) / climb),
        pixel=pixel,
        near=float(depths.min()) + _CLEAR * deep,
        thickening=1 / ((1 - _CLEAR) * deep + 3),
        haze=0.0 if colours.transparent else _LIGHT_HAZE if colours.on_light else _HAZE,
        floor=_vector(scene.floor),
        reach=1.9 * scene.radius,
        tile=scene.tile,
        tile_corner=_vector(scene.tile_corner),
        tints=_tints(colours),
    )


def _sun(axes: Array, size: tuple[int, ...], detail: float, side: int) -> tuple[Lens, Array]:
    """A far-off lens that takes in a grid of `size` at `detail` samples to a cell, and an empty picture for it."""
    seen = (_CORNERS * size) @ axes[:2].T
    spans = np.ptp(seen, axis=0)
    detail = min(detail, 1.5 * side / spans.max())
    margin = 3  # stays empty, and so answers for all that lies beyond
    corner = (seen.min(axis=0) - margin / detail) @ axes[:2]
    lens = Lens(*map(_vector, (corner - _SUN_DISTANCE * axes[2], *(detail * _SUN_DISTANCE * axes[:2]), axes[2])))
    return lens, np.zeros((spans[::-1] * detail).astype(int) + 2 * margin + 1, np.int32)


def _tints(colours: Colours) -> Array:
    """As in Lighting. A floor glows in the dark, is a shade darker than a light background, or else is only shadow."""
    paper, nothing = np.append(_linear(colours.kinds[0]), 0.0), np.zeros(4)
    opaque = np.array([0, 0, 0, 1.0])
    if colours.transparent:
        return np.stack([nothing, nothing, nothing, 0.3 * opaque])
    if colours.on_light:
        return np.stack([paper + opaque, -0.06 * paper, -0.14 * paper, -0.42 * paper])
    return np.stack([paper + opaque, _GLOW, 0.55 * _GLOW, -0.1 * paper])


def _bricks(grid: Bytes) -> Bytes:
    for axis in range(3):
        layers = grid.swapaxes(0, axis)
        merged = layers[::BRICK].copy("K")
        for first in range(1, BRICK):
            merged[: len(layers[first::BRICK])] |= layers[first::BRICK]
        grid = merged.swapaxes(0, axis)
    return np.ascontiguousarray(grid)


@lru_cache(maxsize=16)
def _ramps(colours: Colours) -> Array:
    if colours.ramp:
        return np.stack([_linear(along(colours.ramp, 256))] * 2)
    return np.ascontiguousarray(_linear(colours.kinds)[:, None])


def _linear(colours: Any) -> Array:
    light: Array = (np.asarray(colours) / 255) ** 2
    return light


def _vector(values: Array) -> Vector:
    x, y, z = map(float, values)
    return x, y, z
