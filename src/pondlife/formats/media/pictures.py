"""Still pictures of a world, which are for looking at and do not open again."""

from typing import BinaryIO

from pondlife.core.runs.run import Run
from pondlife.render import picture


def write_png(run: Run, file: BinaryIO) -> None:
    picture(run).save(file, "PNG")


def write_webp(run: Run, file: BinaryIO) -> None:
    picture(run).save(file, "WEBP", lossless=True)
