"""The colours that a look gives to a legend."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pondlife.core.palette import Colour, Kind
from pondlife.render.look import PALETTES, Look, read_colour
from pondlife.system.arrays import Array
from pondlife.system.errors import unknown

NIGHT = (11, 16, 23)  # the background of loops and 3D pictures; a 2D world has its legend's
SPECTRUM = ((112, 92, 240), (56, 150, 255), (40, 214, 200), (150, 232, 110), (255, 214, 92), (255, 136, 104))

_LUMA = np.array([0.2126, 0.7152, 0.0722])
_DARKENING = 0.72  # of a legend's colours, which are made for a dark background, on a light one
_GREY = (128, 136, 148)  # reads on both white and black


class Colours(NamedTuple):
    kinds: tuple[Colour, ...]  # by legend index; the first is the background
    ramp: tuple[Colour, ...] = ()  # if cubes of a single kind are coloured by position: from bottom to top
    transparent: bool = False

    @property
    def on_light(self) -> bool:
        return bool(_LUMA @ self.kinds[0] >= 128)

    @property
    def ink(self) -> Colour:
        """For captions."""
        return _GREY if self.transparent else (36, 42, 52) if self.on_light else (214, 222, 232)


def colours_for(legend: Sequence[Kind], dimensions: int, look: Look) -> Colours:
    """Refuses a palette that names a kind which the legend lacks."""
    palette, (paper, *kinds) = look.palette, (kind.colour for kind in legend)
    paper = NIGHT if dimensions == 3 else paper
    chosen: tuple[Colour, ...] = palette if isinstance(palette, tuple) else ()
    ramp, named = chosen or SPECTRUM, palette if isinstance(palette, Mapping) else {}
    if isinstance(palette, str):
        (paper,), chosen, ramp = (tuple(map(read_colour, part.split())) for part in PALETTES[palette])
    names = dict.fromkeys(kind.name for kind in legend)
    for name in named.keys() - names:
        raise unknown("kind of cell in the palette", name, names)
    paper = look.background if isinstance(look.background, tuple) else named.get(legend[0].name, paper)
    if chosen:
        kinds = list(chosen[: len(kinds)]) if len(chosen) >= len(kinds) else _whole(along(chosen, len(kinds)))
    elif Colours((paper,)).on_light:
        kinds = _whole(np.multiply(kinds, _DARKENING))
    kinds = [named.get(kind.name, colour) for kind, colour in zip(legend[1:], kinds, strict=True)]
    by_position = dimensions == 3 and len(kinds) == 1 and legend[1].name not in named
    return Colours((paper, *kinds), ramp if by_position else (), look.transparent)


def along(ramp: Sequence[Colour], count: int) -> Array:
    """So many colours, evenly spaced along a ramp."""
    places = np.linspace(0, len(ramp) - 1, count)
    return np.stack([np.interp(places, range(len(ramp)), channel) for channel in np.transpose(ramp)], axis=1)


def _whole(colours: Array) -> list[Colour]:
    return [(red, green, blue) for red, green, blue in colours.round().astype(int).tolist()]
