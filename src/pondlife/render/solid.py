"""3D pictures: sets the camera, floor and colours for the ray caster."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from pondlife.core.engine import Engine
from pondlife.core.palette import Colour
from pondlife.core.space import Box
from pondlife.render.flat import BACKGROUND
from pondlife.render.rays import Scene, Vector, Voxels, mark_bricks, sketch_rows, smooth_rows
from pondlife.system.arrays import Array, Bytes
from pondlife.system.threads import shared_pool, thread_count

_MOST_CUBES = 320  # along a side; beyond that a cube would be smaller than a pixel
_FEW_CELLS = 2000
_PIXELS_PER_THREAD = 1 << 16
_RAMP = ((112, 92, 240), (56, 150, 255), (40, 214, 200), (150, 232, 110), (255, 214, 92), (255, 136, 104))
_UPHILL = np.array([0.42, 0.22, 1.0])  # the direction in which colours climb the ramp

_TURN, _TILT = math.radians(33), math.radians(27)
_FORWARD = np.array([-math.sin(_TURN) * math.cos(_TILT), math.cos(_TURN) * math.cos(_TILT), -math.sin(_TILT)])
_RIGHT = np.array([math.cos(_TURN), math.sin(_TURN), 0.0])
_DOWN = np.cross(_FORWARD, _RIGHT)
_DISTANCE = 5.0  # from the eye to the middle of the scene, in the scene's radii
_CORNERS = np.array(list(product((0, 1), repeat=3)))


def draw_world(engine: Engine, box: Box, pixels: tuple[int, int]) -> Image.Image:
    """The cells in `box`, seen from above one corner."""
    shrink = -(-max(box.size) // _MOST_CUBES)
    if shrink > 1 and engine.population < _FEW_CELLS:
        shrink *= 3  # or they would be specks
    grid = engine.view(box, shrink)
    colours = [kind.colour for kind in engine.automaton.legend]
    origin = np.array([-start % (shrink << 10) / shrink for start in box.start])  # keeps the floor's tiles in place
    return draw_cubes(grid, colours, shifted(stage(_CORNERS * grid.shape[::-1], pixels), 0, origin), pixels)


def corners_of(cells: Array) -> Array:
    """The corners of unit cubes at `cells`, one row each."""
    corners: Array = (cells[:, None] + _CORNERS).reshape(-1, 3)
    return corners


def stage(outline: Array, pixels: tuple[int, int]) -> Scene:
    """A scene that fits the points of `outline` into the picture, above a floor."""
    low, high = outline.min(axis=0), outline.max(axis=0)
    middle = (low + high) / 2
    radius = float(np.linalg.norm(outline - middle, axis=1).max())
    eye = middle - _DISTANCE * radius * _FORWARD
    floor = np.array([middle[0], middle[1], low[2] - min(0.3 * radius, 1 + 0.03 * radius)])
    shown = np.vstack([outline, floor]) - eye
    depths = shown @ _FORWARD
    seen = np.stack([shown @ _RIGHT, shown @ _DOWN], axis=1) / depths[:, None]
    pixel = float((np.ptp(seen, axis=0) / pixels).max()) * (1.08 + 0.5 / (radius + 1))
    left, top = (seen.min(axis=0) + seen.max(axis=0) - pixel * np.array(pixels)) / 2
    heights = outline @ _UPHILL
    cube_height = _UPHILL.sum()
    climb = max(float(np.ptp(heights)) - cube_height, 1.0)
    return Scene(
        eye=_vector(eye),
        corner=_vector(_FORWARD + left * _RIGHT + top * _DOWN),
        right=_vector(pixel * _RIGHT),
        down=_vector(pixel * _DOWN),
        pixel=pixel,
        near=float(np.interp(0.3, (0, 1), (depths.min(), depths.max()))),
        far=float(depths.max()) + 3,
        centre=_vector(floor),
        reach=1.9 * radius,
        tile=float(1 << max(0, round(math.log2(radius / 7)))),
        tile_corner=(0.0, 0.0),
        slope=_vector(_UPHILL / climb),
        rise=float(-heights.min() / climb),
        background=_vector(_linear(BACKGROUND)),
    )


def shifted(scene: Scene, offset: Any, origin: Array) -> Scene:
    """`scene` moved by `offset`, with a corner of its floor's tiles at `origin`."""
    return scene._replace(
        eye=_vector(np.add(scene.eye, offset)),
        centre=_vector(np.add(scene.centre, offset)),
        rise=float(scene.rise - np.multiply(scene.slope, offset).sum()),
        tile_corner=_vector(origin)[:2],
    )


def draw_cubes(grid: Bytes, colours: Sequence[Colour], scene: Scene, pixels: tuple[int, int]) -> Image.Image:
    """An RGB picture of legend indexes, [z, y, x]."""
    grid = np.require(grid, np.uint8, ["C", "W"])
    small = _bricks(grid)
    voxels = Voxels(grid, small, _bricks(small), _ramps(tuple(colours)))
    threads = min(thread_count(), 1 + math.prod(pixels) // _PIXELS_PER_THREAD)
    sketch = np.empty((*pixels[::-1], 3), np.uint8)
    _share_rows(threads, sketch_rows, voxels, scene, sketch)
    smooth = sketch.copy()
    _share_rows(threads, smooth_rows, voxels, scene, sketch, smooth)
    return Image.fromarray(smooth)


def _share_rows(threads: int, fill_rows: Any, *arguments: Any) -> None:
    others = [shared_pool().submit(fill_rows, *arguments, first, threads) for first in range(1, threads)]
    fill_rows(*arguments, 0, threads)
    for other in others:
        other.result()


def _bricks(fine: Bytes) -> Bytes:
    coarse = np.zeros([-(-side // 4) for side in fine.shape], np.uint8)
    mark_bricks(fine, coarse)
    return coarse


@cache
def _ramps(colours: tuple[Colour, ...]) -> Array:
    """One kind of cell is coloured by position; several keep the colours that tell them apart."""
    if len(colours) > 2:
        return np.ascontiguousarray(_linear(colours)[:, None])
    places = np.linspace(0, len(_RAMP) - 1, 256)
    ramp = np.stack([np.interp(places, range(len(_RAMP)), channel) for channel in np.transpose(_RAMP)], axis=1)
    return np.stack([_linear(ramp)] * 2)


def _linear(colours: Any) -> Array:
    light: Array = (np.asarray(colours) / 255) ** 2
    return light


def _vector(values: Array) -> Vector:
    x, y, z = map(float, values)
    return x, y, z
