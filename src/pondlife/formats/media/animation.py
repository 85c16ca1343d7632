"""GIF and animated WebP, a frame at a time. Pillow encodes each frame, but its `save_all` would hold them all.

Each frame goes out in one write, so that an interrupt leaves whole frames, and covers only the part that changed.
"""

import struct
from io import BytesIO
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from pondlife.system.errors import PondlifeError

_GIF_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_GIF_KEEP_FRAME, _GIF_CLEAR_FRAME = 1, 2
_GIF_SAMPLE = 64
_WEBP_ANIMATED, _WEBP_ALPHA = 2, 16
_WEBP_EXTENDED = 18  # bytes in a VP8X chunk
_WEBP_OVERWRITE = 2
_RIFF_HEADER = 12
_LARGEST_RIFF = (1 << 32) - 2


class _Animation:
    def __init__(self, file: BinaryIO, fps: int) -> None:
        self._file, self._fps = file, fps
        self._frames = 0
        self._previous: Image.Image | None = None

    def _next_patch(self, image: Image.Image, ticks_per_second: int) -> tuple[Image.Image, tuple[int, int], int]:
        """The part of `image` that differs from the frame before, its even left and top, and its duration."""
        previous, self._previous = self._previous, image
        self._frames += 1
        start, end = (frame * ticks_per_second // self._fps for frame in (self._frames - 1, self._frames))
        if previous is None or image.mode != "P" or image.getpalette() != previous.getpalette():
            return image, (0, 0), end - start  # a patch of a lossy picture would show its seams
        if image.has_transparency_data:  # and a GIF cannot erase through one
            return image, (0, 0), end - start
        left, top, right, bottom = Image.fromarray(np.asarray(image) ^ np.asarray(previous)).getbbox() or (0, 0, 1, 1)
        corner = left & ~1, top & ~1
        return image.crop((*corner, right, bottom)), corner, end - start


class Gif(_Animation):
    def add(self, image: Image.Image) -> None:
        header = b"" if self._frames else b"GIF89a" + struct.pack("<HH3x", *image.size) + _GIF_LOOP_FOREVER
        patch, corner, hundredths = self._next_patch(image, 100)
        options = {"duration": 10 * hundredths, "disposal": _GIF_KEEP_FRAME, "include_color_table": True}
        if patch.has_transparency_data:
            patch = _with_clear_first_colour(patch)
            options |= {"disposal": _GIF_CLEAR_FRAME, "transparency": 0}
        elif patch.mode != "P":
            patch = _in_256_colours(patch)
        self._file.write(header + b"".join(GifImagePlugin.getdata(patch, corner, **options)))

    def finish(self) -> None:
        self._file.write(b";")


class Webp(_Animation):
    def add(self, image: Image.Image) -> None:
        header, clear = b"", image.has_transparency_data
        if not self._frames:
            canvas = struct.pack("<I", _WEBP_ANIMATED | _WEBP_ALPHA * clear) + _triples(
                image.width - 1, image.height - 1
            )
            background_and_loops = bytes([0, 0, 0, 0 if clear else 255, 0, 0])
            header = b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", canvas) + _chunk(b"ANIM", background_and_loops)
        patch, (left, top), milliseconds = self._next_patch(image, 1000)
        lossless = patch.mode == "P"
        patch.convert("RGBA" if clear else "RGB").save(
            still := BytesIO(), "WEBP", lossless=lossless, quality=10 if lossless else 85, method=2
        )
        place = _triples(left // 2, top // 2, patch.width - 1, patch.height - 1, milliseconds)
        coded = still.getvalue()[_RIFF_HEADER:]
        frame = _chunk(b"ANMF", place + bytes([_WEBP_OVERWRITE]) + coded[_WEBP_EXTENDED * coded.startswith(b"VP8X") :])
        if self._file.tell() + len(frame) > _LARGEST_RIFF:
            raise PondlifeError("The WebP animation has reached 4 GB, which is all that the format holds.")
        self._file.write(header + frame)

    def finish(self) -> None:
        length = self._file.tell() - 8
        self._file.seek(4)
        self._file.write(struct.pack("<I", length))


def _in_256_colours(image: Image.Image) -> Image.Image:
    """Median cut keeps gradients smooth, but is slow and sees only a sample. The octree finds the rare colours."""
    common = image.resize((_GIF_SAMPLE, _GIF_SAMPLE), Image.Resampling.NEAREST).quantize(128)
    rare = image.quantize(127, Image.Quantize.FASTOCTREE)
    common.putpalette([*(common.getpalette() or ()), *(rare.getpalette() or ())])
    return image.quantize(palette=common, dither=Image.Dither.NONE)


def _with_clear_first_colour(image: Image.Image) -> Image.Image:
    """A GIF's pixel is either clear or opaque."""
    opaque = np.asarray(image.convert("RGBA").getchannel("A")) >= 128
    paletted = image if image.mode == "P" else _in_256_colours(image.convert("RGB"))
    shift = int(image.mode != "P")  # a paletted picture's first colour is its background already
    cleared = Image.fromarray((np.asarray(paletted) + np.uint8(shift)) * opaque)
    cleared.putpalette([0, 0, 0] * shift + (paletted.getpalette() or []))
    return cleared


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
