"""Still pictures of a world, which are for looking at and do not open again."""

from typing import BinaryIO

from PIL.Image import Image

from pondlife.core.runs.run import Run
from pondlife.render.look import PLAIN, Look
from pondlife.render.pictures import still, still_svg
from pondlife.render.strips import Strip


def write_picture(run: Run, file: BinaryIO, format: str, look: Look = PLAIN, *, close_up: bool = False) -> None:
    """As "png", "webp" or "svg"."""
    _write((still_svg if format == "svg" else still)(run, look, close_up=close_up), file, format)


def write_strip(strip: Strip, file: BinaryIO, format: str) -> None:
    _write(strip.svg() if format == "svg" else strip.image(), file, format)


def write_png(run: Run, file: BinaryIO) -> None:
    write_picture(run, file, "png")


def write_webp(run: Run, file: BinaryIO) -> None:
    write_picture(run, file, "webp")


def write_svg(run: Run, file: BinaryIO) -> None:
    write_picture(run, file, "svg")


def _write(picture: Image | str, file: BinaryIO, format: str) -> None:
    if isinstance(picture, str):
        file.write(picture.encode())
    else:
        picture.save(file, format, lossless=True)
