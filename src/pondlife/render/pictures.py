"""Still pictures of a world, and the camera that films one."""

from PIL import Image

from pondlife.core.engine import Engine
from pondlife.core.runs.run import Run
from pondlife.core.space import COORDINATE_LIMIT, Box, times
from pondlife.render import flat
from pondlife.render.flat import Scale
from pondlife.render.framing import Follower, around, padded, whole_where_finite
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.memory import reserving
from pondlife.system.numbers import whole_number

SMALLEST_SIDE, LARGEST_SIDE = 16, 8192  # of a picture, in pixels

_STILL_SIDE, _FILM_SIDE = 800, 512
_STILL_STRETCH, _FILM_STRETCH = 2048, 1024  # a default 2D picture grows to this, rather than merge cells
_LARGEST_ZOOM = 32
_BYTES_PER_PIXEL = 10
_SMALLEST_FILMED = {2: 48, 3: 10}  # cells along an unbounded axis, by dimensions


def picture(run: Run, *, side: int | None = None, scale: int | None = None, box: Box | None = None) -> Image.Image:
    """An RGB picture of the world as it is now.

    `side` is the most pixels along either side. In 2D, `scale` gives the pixels per cell instead. `box` is the
    (start, stop) of the cells to show; the default is all of a finite 2D world, and otherwise the occupied part.
    """
    box = _subject(run) if box is None else _read_box(box, run.space.dimensions)
    if scale is None:
        pixels, fit = _canvas(box, side, _STILL_SIDE, _STILL_STRETCH)
    elif side is not None or run.space.dimensions == 3:
        raise PondlifeError("scale is for 2D pictures, in place of side. Give side alone.")
    else:
        fit = Scale(whole_number("scale", scale, 1, LARGEST_SIDE), 1)
        pixels = fit.pixels(box.size)
        if max(pixels) > LARGEST_SIDE:
            raise PondlifeError(
                f"A picture of {times(pixels)} pixels is too large: the longest side is {LARGEST_SIDE:,}. "
                "Give a smaller scale or box, or give side instead."
            )
    return _draw(run.engine, box, pixels, fit).convert("RGB")


class Camera:
    """Takes pictures of one size while a world runs: all of a finite axis, and following along an unbounded one."""

    def __init__(self, run: Run, side: int | None = None) -> None:
        self._run = run
        space = run.space
        self._follower = Follower(space, None if space.finite else run.bounds, _SMALLEST_FILMED[space.dimensions])
        self._largest_scale = None
        if space.finite:
            self.pixels, self._largest_scale = _canvas(space.frame, side, _FILM_SIDE, _FILM_STRETCH)
        else:
            self.pixels = (read_side(_FILM_SIDE if side is None else side),) * 2

    def shoot(self) -> Image.Image:
        """The world as it is now: paletted in 2D, RGB in 3D."""
        box = self._follower.follow(None if self._run.space.finite else self._run.bounds)
        scale = self._largest_scale or Scale.fitting(box.size[:2], self.pixels)
        return _draw(self._run.engine, box, self.pixels, scale)


def read_side(side: object) -> int:
    return whole_number("A picture's side in pixels", side, SMALLEST_SIDE, LARGEST_SIDE)


def _subject(run: Run) -> Box:
    space = run.space
    if space.dimensions == 2 and space.finite:
        return space.frame
    bounds = run.bounds or around(space.frame, (8,) * space.dimensions)
    if space.dimensions == 3:
        return bounds
    return whole_where_finite(padded(bounds, 2 + max(bounds.size) // 40), space)


def _canvas(box: Box, side: int | None, usual: int, stretch: int) -> tuple[tuple[int, int], Scale]:
    """The size of a picture of `box`, and the scale that a 2D one has."""
    if len(box.size) == 3:
        side = read_side(usual if side is None else side)
        return (side, side), Scale(1, 1)
    longest = max(box.size)
    room = min(max(usual, longest), stretch, longest * _LARGEST_ZOOM) if side is None else read_side(side)
    scale = Scale.fitting(box.size, (room, room))
    return scale.pixels(box.size), scale


def _draw(engine: Engine, box: Box, pixels: tuple[int, int], scale: Scale) -> Image.Image:
    with reserving(_BYTES_PER_PIXEL * pixels[0] * pixels[1], f"A picture of {times(pixels)} pixels"):
        if len(box.size) == 2:
            return flat.draw_world(engine, box, pixels, scale)
        from pondlife.render import solid  # with its kernels, which 2D pictures do without

        return solid.draw_world(engine, box, pixels)


def _read_box(box: Box, dimensions: int) -> Box:
    limit = 2 * COORDINATE_LIMIT
    try:
        start, stop = (tuple(whole_number("A corner of box", at, -limit, limit) for at in corner) for corner in box)
    except (TypeError, ValueError):
        start = stop = ()
    if not len(start) == len(stop) == dimensions or min(Box(start, stop).size) < 1:
        example = ((0,) * dimensions, (40,) * dimensions)
        raise PondlifeError(f"box must be a start and a greater stop, such as {example}, not {quote(box)}.")
    return Box(start, stop)
