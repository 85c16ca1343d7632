"""Draws frames of a world at one size and under one look, as images or as SVG."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from PIL import Image

from pondlife.core.runs.run import Run
from pondlife.core.space import COORDINATE_LIMIT, Box, Point, times
from pondlife.render import flat, svg
from pondlife.render.camera import Camera
from pondlife.render.captions import caption_for, caption_height, check_letters, write_caption
from pondlife.render.colours import Colours, colours_for
from pondlife.render.flat import Scale
from pondlife.render.framing import Frame, around
from pondlife.render.look import LARGEST_SIDE, Look
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

_BYTES_PER_PIXEL = 10
_VAST = 64  # cells to a pixel, beyond which a larger picture shows no more
_LAB_SIGHT = 3  # how far the cells are drawn from a camera's target, in its distances


class Sizing(NamedTuple):
    """How large a picture is unless its look says."""

    usual: int
    stretch: int  # a 2D picture grows to this, rather than merge cells
    largest_zoom: int = 32


def check_look(run: Run, look: Look, *, svg: bool = False) -> None:
    """Refuse a look that does not suit the world, as an image or else as SVG."""
    look.check(run.space.dimensions)
    colours_for(run.automaton.legend, run.space.dimensions, look)
    if svg and run.space.dimensions == 3:
        raise PondlifeError("SVG is for 2D worlds. Draw a 3D one as .png or .webp, or save it as .obj.")
    if look.caption and not svg:
        check_letters(caption_for(look.caption, run), look.font)


class Canvas:
    """Sized for the first frame. If it is `roaming`, later frames may have any shape, and fill the picture."""

    def __init__(self, run: Run, look: Look, first: Frame, sizing: Sizing, *, roaming: bool = False) -> None:
        self._run, self._look, self._roaming = run, look, roaming
        self._camera = look.camera or Camera()
        self._flat = run.space.dimensions == 2
        size = self._aimed(first).box.size
        if look.pixels:
            room = look.pixels
        elif look.scale:
            room = Scale(look.scale, 1).pixels(size)
        else:
            fitted = min(max(sizing.usual, *size), sizing.stretch, max(size) * sizing.largest_zoom)
            fits = self._flat and not roaming and max(size) <= _VAST * sizing.stretch
            room = (look.side or (fitted if fits else sizing.usual),) * 2
        self._footer = caption_height(room) if look.caption else 0
        if look.side or look.pixels or not self._flat:
            self._footer = min(self._footer, room[1] // 3)
            room = room[0], room[1] - self._footer
        if self._flat and not roaming and not look.pixels:
            room = self._scale(size, room).pixels(size)
        self._room, self.pixels = room, (room[0], room[1] + self._footer)
        if max(self.pixels) > LARGEST_SIDE:
            raise PondlifeError(
                f"A picture of {times(self.pixels)} pixels is too large: the longest side is {LARGEST_SIDE:,}. "
                "Give a smaller scale or box, or give side instead."
            )

    @property
    def colours(self) -> Colours:
        """Those of the present rule, which a replayed edit may change."""
        return colours_for(self._run.automaton.legend, self._run.space.dimensions, self._look)

    def image(self, frame: Frame, turns: float | None = None) -> Image.Image:
        """Paletted in 2D, and RGB or RGBA in 3D, where the world has gone round by `turns` if it is on a turntable."""
        frame, colours, engine = self._aimed(frame), self.colours, self._run.engine
        with reserving(_BYTES_PER_PIXEL * math.prod(self.pixels), f"A picture of {times(self.pixels)} pixels"):
            if self._flat:
                scale = self._scale(frame.box.size, self._room)
                width, height = self._room if self._roaming else map(min, scale.pixels(frame.box.size), self._room)
                image = flat.draw_world(engine, frame, (width, height), scale, colours)
                if image.size != self.pixels:
                    left, top = (width - self._room[0]) // 2, (height - self._room[1]) // 2
                    image = image.crop((left, top, left + self.pixels[0], top + self.pixels[1]))
            else:
                from pondlife.render import solid  # with its kernels, which 2D pictures do without

                camera = replace(self._camera, turn=self._camera.turn + 360 * (turns or 0))
                image = solid.draw_world(engine, frame, self.pixels, colours, camera, self._footer, turns is not None)
        if self._look.caption:
            write_caption(image, caption_for(self._look.caption, self._run), self._footer, colours.ink, self._look.font)
        return image

    def svg(self, frame: Frame) -> str:
        """The elements of the same picture, but for its background."""
        frame, colours = self._aimed(frame), self.colours
        scale = self._scale(frame.box.size, self._room)
        width, height = map(min, scale.pixels(frame.box.size), self._room)
        whole = around(frame.box, tuple(max(1, side * scale.shrink // scale.zoom) for side in (width, height)))
        cells = flat.coloured(self._run.engine, frame._replace(box=whole), scale.shrink, colours)
        body = svg.group((self._room[0] - width) // 2, (self._room[1] - height) // 2, svg.cells(*cells, scale.zoom))
        if self._look.caption:
            body += svg.caption(caption_for(self._look.caption, self._run), self.pixels, self._footer, colours.ink)
        return body

    def _scale(self, size: Point, room: tuple[int, int]) -> Scale:
        return Scale(self._look.scale, 1) if self._look.scale else Scale.fitting(size, room)

    def _aimed(self, frame: Frame) -> Frame:
        """The cells that the camera takes in."""
        box, camera, space = frame.box, self._camera, self._run.space
        centre = Box.at(tuple(map(math.floor, camera.target)), (1,) * space.dimensions) if camera.target else box
        if self._flat and (camera.zoom != 1 or camera.target):
            box = around(centre, tuple(max(1, round(side / Fraction(camera.zoom))) for side in box.size))
        elif camera.distance and not self._look.box:
            sight = around(centre, (2 * math.ceil(_LAB_SIGHT * camera.distance / min(camera.zoom, 1)) + 64,) * 3)
            box = box.overlap(sight) or around(centre, (8,) * 3)
        if frame.wraps:
            box = around(box, tuple(map(min, box.size, space.extent.size)))
        if (furthest := max(map(abs, box.start + box.stop))) > 3 * COORDINATE_LIMIT:
            bounds = self._run.bounds or space.frame
            if (limit := max(map(abs, bounds.start + bounds.stop))) <= 2 * COORDINATE_LIMIT or furthest > 200 * limit:
                raise PondlifeError("The picture would reach far beyond anywhere that this world has cells.")
        return frame._replace(box=box)
