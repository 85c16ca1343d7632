"""2D pictures as SVG: a path for each colour, in which a run of cells is a stroke. Nothing has an id or a style, so a
picture can be pasted into any page."""

from collections.abc import Iterator
from html import escape

import numpy as np

from pondlife.core.palette import Colour
from pondlife.render.captions import LETTER_SHARE, WIDTH_SHARE
from pondlife.render.colours import Colours
from pondlife.render.flat import RULED_FROM, rule_colour
from pondlife.system.arrays import Array, Bytes

_LETTER_WIDTH = 0.56  # of its size, on average


def document(pixels: tuple[int, int], title: str, colours: Colours, body: str) -> str:
    width, height = pixels
    paper = (
        "" if colours.transparent else f'<rect width="{width}" height="{height}" fill="{_code(colours.kinds[0])}"/>\n'
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img">\n<title>{escape(title)}</title>\n{paper}{body}</svg>\n'
    )


def group(left: int, top: int, body: str) -> str:
    return f'<g transform="translate({left} {top})">\n{body}</g>\n' if left or top else body


def cells(indexes: Bytes, palette: Array, zoom: int) -> str:
    """Indexes into RGBA colours, [y, x], at `zoom` units each."""
    height, width = indexes.shape
    paths = [_path(palette[index], steps) for index, steps in _runs(indexes)]
    if zoom >= RULED_FROM and palette[0, 3]:
        dashes = f' stroke-dasharray="0 {1 - 1 / zoom:.6g} {1 / zoom:.6g} 0"'  # a dash as wide as the picture is a line
        lines = (f"M0 {height / 2 - 0.5:g}h{width}", height), (f"M{width / 2:g}-.5v{height}", width)
        paths += [_path(rule_colour(palette[0]), line, f' stroke-width="{side}"{dashes}') for line, side in lines]
    placing = f'transform="scale({zoom}) translate(0 .5)"'
    return f'<g {placing} fill="none" shape-rendering="crispEdges">\n{"".join(paths)}</g>\n'


def caption(text: str, pixels: tuple[int, int], height: int, ink: Colour) -> str:
    size = min(height * LETTER_SHARE, pixels[0] * WIDTH_SHARE / (_LETTER_WIDTH * max(len(text), 1)))
    return (
        f'<text x="{pixels[0] / 2:g}" y="{pixels[1] - height / 2 + size / 3:.1f}" font-size="{size:.3g}" '
        f'font-family="sans-serif" text-anchor="middle" fill="{_code(ink)}">{escape(text)}</text>\n'
    )


def _runs(indexes: Bytes) -> Iterator[tuple[int, str]]:
    """Each index but 0, and a path that moves from each of its runs to the next."""
    line = np.pad(indexes, ((0, 0), (0, 1))).ravel()
    changes = np.flatnonzero(np.diff(line, prepend=np.uint8(0)))
    starts, lengths = changes[:-1], np.diff(changes)
    kinds = line[starts]
    for index in np.unique(kinds[kinds != 0]).tolist():
        (y, x), length = np.divmod(starts[kinds == index], indexes.shape[1] + 1), lengths[kinds == index]
        moves = np.stack([x - np.r_[0, (x + length)[:-1]], np.diff(y, prepend=0), length], axis=1)
        yield index, "m%d %dh%d" * len(moves) % tuple(moves.ravel().tolist())


def _path(colour: Array, steps: str, more: str = "") -> str:
    opacity = f' stroke-opacity="{colour[3] / 255:.2f}"' if colour[3] < 255 else ""
    return f'<path stroke="{_code(colour)}"{opacity}{more} d="{steps}"/>\n'


def _code(colour: Array | Colour) -> str:
    return "#" + bytes(round(part) for part in colour[:3]).hex()
