"""The 2D grids whose edges are joined with a twist or a shift, as in Golly. One edge word, on both axes, names each.

A twist or shift lies on the top and bottom edges, or with "-sides" on the left and right: "klein", "klein-sides+1",
"torus+5", "torus-sides-2", "cross-surface", "sphere".
"""

import re
from functools import lru_cache
from typing import NamedTuple

SHIFTED, KLEIN, CROSS_SURFACE, SPHERE = range(1, 5)
SHAPE_WORDS = {SHIFTED: "torus", KLEIN: "klein", CROSS_SURFACE: "cross-surface", SPHERE: "sphere"}
SURFACES = tuple(SHAPE_WORDS[shape] for shape in (KLEIN, CROSS_SURFACE, SPHERE))  # those that need no figure

_WORD = re.compile(r"(torus)(-sides)?([+-][1-9]\d{0,9})|(klein)(-sides)?(\+1)?|(cross-surface|sphere)()()", re.ASCII)


class Surface(NamedTuple):
    shape: int
    on_sides: bool = False
    shift: int = 0

    @property
    def word(self) -> str:
        return SHAPE_WORDS[self.shape] + "-sides" * self.on_sides + (f"{self.shift:+}" if self.shift else "")

    @property
    def title(self) -> str:
        titles = {SHIFTED: "shifted torus", KLEIN: "Klein bottle", CROSS_SURFACE: "cross-surface", SPHERE: "sphere"}
        return titles[self.shape]

    def objection(self, size: tuple[int, ...]) -> str:
        """Why a grid of this size cannot be joined so; empty if it can."""
        if self.shape == SPHERE and size[0] != size[1]:
            return "A sphere joins its top edge to its left edge, so its sides must be equal."
        if self.shape == KLEIN and self.shift and size[self.on_sides] % 2:
            return "A Klein bottle's twisted edges can be shifted only if their length is even."
        return ""


@lru_cache(maxsize=256)
def surface_named(word: str) -> Surface | None:
    if not (match := _WORD.fullmatch(word)):
        return None
    name, sides, shift = next(match.groups()[at : at + 3] for at in (0, 3, 6) if match[at + 1])
    shape = next(shape for shape, known in SHAPE_WORDS.items() if known == name)
    return Surface(shape, bool(sides), int(shift or 0))


def across_seam(x: int, y: int, width: int, height: int, shape: int, on_sides: int, shift: int) -> tuple[int, int]:
    """The cell that shows at a site at most one step outside the grid. Kernels compile this too."""
    if on_sides:
        x, y, width, height = y, x, height, width
    past_side, past_end = not 0 <= x < width, not 0 <= y < height
    if shape == SHIFTED:
        x += shift * (y // height)
    elif shape == KLEIN:  # shifted as Golly runs it, which is the other way from the figure in its manual
        x = width - 1 - x - shift if past_end else x
    elif past_side and past_end:  # a corner is its own neighbour
        x, y = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
    elif shape == CROSS_SURFACE:
        x, y = width - 1 - x if past_end else x, height - 1 - y if past_side else y
    elif past_side or past_end:
        x, y = min(max(y, 0), width - 1), min(max(x, 0), height - 1)
    return (y % height, x % width) if on_sides else (x % width, y % height)
