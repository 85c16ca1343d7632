"""Stages: lossless pictures with one pixel per cell, in an automaton's `image_colours`."""

import io
from typing import BinaryIO

import numpy as np
from PIL import Image, PngImagePlugin, WebPImagePlugin

from pondlife.automata import all_automata
from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.palette import Colour
from pondlife.core.recipe import Recipe, make_recipe
from pondlife.core.runs.run import Run
from pondlife.core.space import times
from pondlife.formats.limits import MOST_WEBP_PIXELS, decoding
from pondlife.formats.patterns.drawing import choose_automaton
from pondlife.system.arrays import Bytes
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

_SHADE = 15  # as in the original, colours match if their channels round to the same multiples of this
_NO_STATE = 255
_BYTES_PER_PIXEL = {"WEBP": 18, "PNG": 7}  # the decoder's canvases, Pillow's picture, and copies of the states
_BAND_PIXELS = 1 << 20


def read(data: bytes, keywords: Keywords) -> Recipe:
    staged = next(automaton.name for automaton in all_automata() if automaton.image_colours)
    automaton, given = choose_automaton(keywords, staged)
    if not automaton.image_colours:
        raise PondlifeError(f"A picture opens as a stage of {staged}, and {automaton.name} has no stages.")
    # Image.open would hold PNG to Pillow's own limit, which is below that of our worlds, and would try other decoders.
    decoder = PngImagePlugin.PngImageFile if data.startswith(b"\x89PNG") else WebPImagePlugin.WebPImageFile
    with reserving(0, "The picture"), decoding("picture"):
        try:
            image = decoder(io.BytesIO(data))
        except Image.DecompressionBombError:
            raise PondlifeError(f"The picture has more than {MOST_WEBP_PIXELS:,} pixels, the limit for WebP.") from None
    if max(image.size) > automaton.largest_side:
        raise PondlifeError(
            f"The picture is {times(image.size)} pixels, and a stage's side is at most {automaton.largest_side:,}."
        )
    if image.is_animated:
        raise PondlifeError("The picture is an animation, and a stage is a single frame.")
    if image.mode.startswith("I"):
        raise PondlifeError("The picture is in 16-bit greys, which are not a stage's colours.")
    size = _BYTES_PER_PIXEL[str(image.format)] * image.width * image.height
    with reserving(size, f"A picture of {times(image.size)} pixels"):
        with decoding("picture"):
            states = _states_of(image, automaton.image_colours)
        _check_colours(image, states, automaton)
        if _is_lossy(data):
            raise PondlifeError("The picture is a lossy WebP, whose cells cannot be trusted. Stages are lossless.")
        return make_recipe(automaton, {"cells": states, **given})


def _shade_keys(pixels: Bytes) -> np.ndarray:
    shades = (pixels[..., :3].astype(np.uint16) + _SHADE // 2) // _SHADE
    keys: np.ndarray = shades[..., 0] << 10 | shades[..., 1] << 5 | shades[..., 2]
    return keys


def _states_of(image: Image.Image, colours: tuple[Colour, ...]) -> Bytes:
    by_key = np.full(1 << 15, _NO_STATE, np.uint8)
    by_key[_shade_keys(np.array(colours, np.uint8))] = range(len(colours))
    states = np.empty((image.height, image.width), np.uint8)
    rows = max(1, _BAND_PIXELS // image.width)
    for top in range(0, image.height, rows):
        pixels = np.asarray(image.crop((0, top, image.width, min(top + rows, image.height))).convert("RGBA"))
        states[top : top + rows] = by_key[_shade_keys(pixels)] * (pixels[..., 3] > 0)
    return states


def _check_colours(image: Image.Image, states: Bytes, automaton: Automaton) -> None:
    if count := int(np.count_nonzero(states == _NO_STATE)):
        y, x = divmod(int(states.argmax()), image.width)
        colour = image.crop((x, y, x + 1, y + 1)).convert("RGBA").tobytes()[:3].hex()
        raise PondlifeError(
            f"The picture is not a stage of {automaton.name}: {count:,} of its {states.size:,} pixels have none of the "
            f"{len(automaton.image_colours)} stage colours, the first at x={x}, y={y} (#{colour}). "
            "A photo, a scaled picture or a lossy copy cannot be opened."
        )


def _is_lossy(data: bytes) -> bool:
    """Whether a WebP file has a VP8 chunk. Lossy coding can turn a lone cell into another valid colour."""
    at = 12 if data.startswith(b"RIFF") else len(data)
    while at < len(data) and not data.startswith((b"VP8 ", b"VP8L"), at):
        length = int.from_bytes(data[at + 4 : at + 8], "little")
        at += 8 + length + length % 2
    return data.startswith(b"VP8 ", at)


def _picture(run: Run) -> Image.Image:
    image = Image.fromarray(run.to_numpy())
    image.putpalette([channel for colour in run.automaton.image_colours for channel in colour])
    return image


def _notes(run: Run) -> list[str]:
    if all(side.bit_count() == 1 for side in run.size):
        return []
    return [
        f"The original {run.automaton.title} opens only stages whose sides are powers of two, so it cannot open "
        f"this one ({times(run.size)}). Pondlife can."
    ]


def write_png(run: Run, file: BinaryIO) -> list[str]:
    _picture(run).save(file, "PNG")
    return _notes(run)


def write_webp(run: Run, file: BinaryIO) -> list[str]:
    with reserving(_BYTES_PER_PIXEL["WEBP"] * run.space.frame.volume, f"A picture of {times(run.size)} pixels"):
        _picture(run).convert("RGB").save(file, "WEBP", lossless=True)
    return _notes(run)
