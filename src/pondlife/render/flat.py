"""2D pictures. A cell is a whole number of pixels, or a pixel a whole number of cells, so nothing is blurred."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from pondlife.core.engine import Engine
from pondlife.core.palette import Colour
from pondlife.core.space import Box, Point
from pondlife.render.framing import around
from pondlife.system.arrays import Bytes

BACKGROUND = (11, 16, 23)  # of loops and 3D pictures; a 2D world has its legend's

_RULED_FROM = 8  # pixels per cell from which lines part the cells
_PALETTE_ENTRIES = 256
_RULE_CONTRAST = 0.07
_SAMPLES = 3  # at most, along each side of a pixel that stands for many cells
_TONES = (0.45, 0.62, 0.8, 1.0)  # of such a pixel, from nearly empty to full


class Scale(NamedTuple):
    """One of the two is 1."""

    zoom: int  # pixels per cell
    shrink: int  # cells per pixel

    @classmethod
    def fitting(cls, cells: Point, pixels: Point) -> "Scale":
        """The largest scale at which `cells` fit in `pixels`."""
        sides = list(zip(cells, pixels, strict=True))
        shrink = max(-(-count // room) for count, room in sides)
        if shrink > 1:
            samples = min(shrink, _SAMPLES)
            return cls(1, -(-shrink // samples) * samples)
        return cls(min(room // count for count, room in sides), 1)

    def pixels(self, cells: Point) -> tuple[int, int]:
        width, height = (-(-side * self.zoom // self.shrink) for side in cells)
        return width, height


def draw_world(engine: Engine, box: Box, pixels: tuple[int, int], scale: Scale) -> Image.Image:
    """A paletted picture of the world around the centre of `box`."""
    colours = [kind.colour for kind in engine.automaton.legend]
    whole = around(box, tuple(side * scale.shrink // scale.zoom for side in pixels))
    shown = Box.at(whole.start, tuple(-(-side * scale.shrink // scale.zoom) for side in pixels))  # and part cells
    if scale.shrink == 1:
        return draw_cells(engine.view(shown), colours, scale.zoom).crop((0, 0, *pixels))
    samples = min(scale.shrink, _SAMPLES)
    foremost = engine.automaton.live_states if engine.automaton.declared else ()  # or their traces would hide them
    return _draw_crowd(engine.view(shown, scale.shrink // samples), colours, samples, foremost)


def draw_cells(kinds: Bytes, colours: Sequence[Colour], zoom: int) -> Image.Image:
    """Legend indexes, [y, x], at `zoom` pixels each."""
    pixels = kinds.repeat(zoom, axis=1).repeat(zoom, axis=0)
    if len(colours) == _PALETTE_ENTRIES:  # none is left for the lines
        return _paletted(pixels, np.array(colours))
    if zoom >= _RULED_FROM:
        pixels[zoom - 1 :: zoom] = pixels[:, zoom - 1 :: zoom] = len(colours)
    paper = np.array(colours[0])
    rule = paper + _RULE_CONTRAST * ((255 if paper.mean() < 128 else 0) - paper)
    return _paletted(pixels, np.vstack([colours, rule]))


def _draw_crowd(kinds: Bytes, colours: Sequence[Colour], samples: int, foremost: Sequence[int]) -> Image.Image:
    """One pixel per square of `samples`, the brighter the fuller: a lone cell still shows, and a soup has texture."""
    parts = [kinds[y::samples, x::samples] for y in range(samples) for x in range(samples)]
    shown, filled = np.zeros((2, *parts[0].shape), np.uint8)
    for part in parts:
        np.maximum(shown, part, out=shown)
        filled += part != 0
    for kind in foremost:
        for part in parts:
            shown[part == kind] = kind
    tones = np.array(_TONES[-(_PALETTE_ENTRIES // len(colours)) :])
    levels = (filled.clip(1) - 1) * np.uint8(len(tones)) // np.uint8(len(parts))
    paper = np.array(colours[0])
    palette = paper + tones[:, None, None] * (np.array(colours) - paper)
    return _paletted(shown + levels * (shown != 0) * np.uint8(len(colours) % _PALETTE_ENTRIES), palette)


def _paletted(pixels: Bytes, palette: np.ndarray) -> Image.Image:
    image = Image.fromarray(pixels)
    image.putpalette(palette.round().astype(np.uint8).tobytes())
    return image
