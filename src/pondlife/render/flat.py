"""2D pictures. A cell is a whole number of pixels, or a pixel a whole number of cells, so nothing is blurred."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from pondlife.core.engine import Engine
from pondlife.core.space import Box, Point
from pondlife.render.colours import Colours
from pondlife.render.framing import Frame, around, kinds_in, quick_shrink
from pondlife.system.arrays import Array, Bytes

RULED_FROM = 8  # pixels per cell from which lines part the cells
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


def draw_world(engine: Engine, frame: Frame, pixels: tuple[int, int], scale: Scale, colours: Colours) -> Image.Image:
    """A paletted picture of the world around the centre of a frame."""
    whole = around(frame.box, tuple(side * scale.shrink // scale.zoom for side in pixels))
    left, top = (int(part * scale.zoom) for part in frame.slip or (0, 0))
    sides = (pixels[0] + left, pixels[1] + top)
    shown = Box.at(whole.start, tuple(-(-side * scale.shrink // scale.zoom) for side in sides))  # and part cells
    indexes, palette = coloured(engine, frame._replace(box=shown), scale.shrink, colours)
    return _enlarged(indexes, palette, scale.zoom).crop((left, top, *sides))


def draw_cells(kinds: Bytes, colours: Colours, zoom: int) -> Image.Image:
    """Legend indexes, [y, x], at `zoom` pixels each."""
    return _enlarged(kinds, _palette(colours), zoom)


def coloured(engine: Engine, frame: Frame, shrink: int, colours: Colours) -> tuple[Bytes, Array]:
    """An index for each square of `shrink` cells, and the RGBA colours of the indexes. The first is the background."""
    if shrink == 1:
        return kinds_in(engine, frame), _palette(colours)
    samples = min(shrink, _SAMPLES)
    foremost = engine.automaton.live_states if engine.automaton.declared else ()  # or their traces would hide them
    return _crowd(_sampled(engine, frame, shrink // samples), _palette(colours), samples, foremost)


def rule_colour(paper: Array) -> Array:
    """Of the lines that part the cells."""
    colour: Array = paper + _RULE_CONTRAST * ((255 if paper[:3].mean() < 128 else 0) - paper) * (1, 1, 1, 0)
    return colour


def _palette(colours: Colours) -> Array:
    palette = np.array([(*colour, 255) for colour in colours.kinds], float)
    palette[0, 3] *= not colours.transparent
    return palette


def _enlarged(indexes: Bytes, palette: Array, zoom: int) -> Image.Image:
    pixels = indexes.repeat(zoom, axis=1).repeat(zoom, axis=0) if zoom > 1 else indexes
    if zoom >= RULED_FROM and len(palette) < _PALETTE_ENTRIES:
        pixels[zoom - 1 :: zoom] = pixels[:, zoom - 1 :: zoom] = len(palette)
        palette = np.vstack([palette, rule_colour(palette[0])])
    image, mode = Image.fromarray(pixels), "RGB" if palette[0, 3] else "RGBA"
    image.putpalette(palette[:, : len(mode)].round().astype(np.uint8).tobytes(), mode)
    return image


def _sampled(engine: Engine, frame: Frame, shrink: int) -> Bytes:
    """The kinds at `shrink`, stretched from a coarser view if that is quicker. No cell is lost."""
    kinds = kinds_in(engine, frame, coarser := quick_shrink(shrink))
    for axis, side in enumerate(frame.box.size[::-1] if coarser > shrink else ()):
        middles = (np.arange(-(-side // shrink)) + 0.5) * (shrink / coarser)
        last, kinds = kinds.take(-1, axis), kinds.take(middles.astype(int), axis, mode="clip")
        edge = kinds.swapaxes(0, axis)[-1]
        np.maximum(edge, last, out=edge)
    return kinds


def _crowd(kinds: Bytes, palette: Array, samples: int, foremost: Sequence[int]) -> tuple[Bytes, Array]:
    """One pixel per square of `samples`, the brighter the fuller: a lone cell still shows, and a soup has texture."""
    parts = [kinds[y::samples, x::samples] for y in range(samples) for x in range(samples)]
    shown, filled = np.zeros((2, *parts[0].shape), np.uint8)
    for part in parts:
        np.maximum(shown, part, out=shown)
        filled += part != 0
    for kind in foremost:
        for part in parts:
            shown[part == kind] = kind
    tones = np.array(_TONES[-(_PALETTE_ENTRIES // len(palette)) :])
    levels = (filled.clip(1) - 1) * np.uint8(len(tones)) // np.uint8(len(parts))
    paper = palette[0] if palette[0, 3] else palette * (1, 1, 1, 0.25) * (palette[:, 3:] > 0)
    toned = paper + tones[:, None, None] * (palette - paper)
    return shown + levels * (shown != 0) * np.uint8(len(palette) % _PALETTE_ENTRIES), toned.reshape(-1, 4)
