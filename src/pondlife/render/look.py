"""The options of every picture and recording, declared once for the library, the command line and the lab.

Each is read from Python values, from JSON or from text. Nothing here imports arrays, for the sake of `--help`.
"""

# ruff: noqa: RUF009 - `_option` gives a dataclass field

import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from pondlife.core.space import Box, Point
from pondlife.render.camera import FURTHEST, Camera, Place, read_place, real_number
from pondlife.system.errors import PondlifeError, quote, unknown
from pondlife.system.numbers import whole_number

if TYPE_CHECKING:
    from pondlife.core.palette import Colour

SMALLEST_SIDE, LARGEST_SIDE = 16, 8192  # of a picture, in pixels
TRANSPARENT = "transparent"
MIDDLE = "middle"
LONGEST_CAPTION = 200

#: A background, colours for the kinds of cell, and a ramp for cubes that are coloured by position.
PALETTES = {
    "paper": ("#ffffff", "#1d2733 #2f6fb5 #2a9d8f #e9b44c #d1495b", "#4a6fd0 #3fb8b0 #f6d365 #f58a63"),
    "grey": ("#ffffff", "#202020 #c4c4c4", "#7a7a7a #f0f0f0"),
    # Okabe and Ito's colours, for colour-blind readers
    "safe": ("#ffffff", "#0072b2 #d55e00 #009e73 #e69f00 #cc79a7 #56b4e9 #f0e442 #000000", "#0072b2 #56b4e9 #f0e442"),
    "ember": ("#140c10", "#ffe9a8 #ffb13d #f2642f #c22e5a #6b2a86", "#6b2a86 #c22e5a #f2642f #ffb13d #ffe9a8"),
    "ocean": ("#06131f", "#6fe3d2 #d6fbf2 #2fb4dc #2a74d4 #4a48b8", "#4a48b8 #2a74d4 #2fb4dc #6fe3d2 #d6fbf2"),
}

_MOST_COLOURS = 256


def read_side(side: object) -> int:
    return whole_number("A picture's side in pixels", side, SMALLEST_SIDE, LARGEST_SIDE)


def _read_pixels(value: Any) -> tuple[int, int]:
    try:
        width, height = re.split(r"\s*[x×, ]\s*", value.strip().lower()) if isinstance(value, str) else value
    except (TypeError, ValueError):
        raise PondlifeError(f"pixels must be a width and a height, such as 800x450, not {quote(value)}.") from None
    return read_side(width), read_side(height)


def _read_box(value: Any) -> Box:
    corners = value
    if isinstance(value, str):
        numbers = re.findall(r"[^\s,:()\[\]]+", value)
        corners = numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
    try:
        start, stop = (tuple(whole_number("box", at, -FURTHEST, FURTHEST) for at in corner) for corner in corners)
    except (TypeError, ValueError, PondlifeError):
        start = stop = ()
    if len(start) not in (2, 3) or len(start) != len(stop) or min(Box(start, stop).size) < 1:
        example = "0,0:40,40" if isinstance(value, str) else "((0, 0), (40, 40))"
        raise PondlifeError(f"box must be a start and a greater stop, such as {example}, not {quote(value)}.")
    return Box(start, stop)


def read_colour(value: Any) -> "Colour":
    from PIL import ImageColor

    try:
        parts = ImageColor.getrgb(value.strip()) if isinstance(value, str) else value
        red, green, blue = (whole_number("colour", part, 0, 255) for part in parts)
    except (TypeError, ValueError, PondlifeError):
        raise PondlifeError(
            f"A colour is a name such as white, a code such as #ffcc00, or three numbers to 255, not {quote(value)}."
        ) from None
    return red, green, blue


def _read_palette(value: Any) -> Any:
    if isinstance(value, str):
        if (name := value.strip().lower()) in PALETTES:
            return name
        value = re.findall(r"(?:[^\s,(]|\([^)]*\))+", re.sub(r"\s*=\s*", "=", name))
        if len(value) == 1 and name.isalpha():
            from PIL.ImageColor import colormap

            if name not in colormap:
                raise unknown("palette or colour", name, PALETTES)
        if value and all("=" in part for part in value):
            value = dict(part.split("=", 1) for part in value)
    if isinstance(value, Mapping):
        return {str(kind): read_colour(colour) for kind, colour in value.items()}
    if not isinstance(value, Iterable) or not 0 < len(colours := list(value)) <= _MOST_COLOURS:
        raise PondlifeError(f"palette is a name, up to {_MOST_COLOURS} colours, or kind=colour, not {quote(value)}.")
    return tuple(map(read_colour, colours))


def _read_background(value: Any) -> Any:
    clear = isinstance(value, str) and value.strip().lower() in (TRANSPARENT, "none")
    return TRANSPARENT if clear else read_colour(value)


def _read_caption(value: Any) -> str:
    if isinstance(value, bool):
        return "Step {step}" if value else ""
    if not isinstance(value, str) or len(value) > LONGEST_CAPTION:
        raise PondlifeError(f"caption is True or text of up to {LONGEST_CAPTION} characters, not {quote(value)}.")
    return value.strip()


def _read_font(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise PondlifeError(f"font is the path of a TrueType or OpenType file, not {quote(value)}.")
    return os.fsdecode(value)


def _read_follow(value: Any) -> Any:
    if isinstance(value, bool) or (isinstance(value, str) and value.strip().lower() == MIDDLE):
        return MIDDLE if value else None
    return read_place(f"follow, unless it is {MIDDLE!r},", value)


class Option(NamedTuple):
    read: Callable[[Any], Any]
    example: str  # of its form as text
    help: str


def _option(read: Callable[[Any], Any], example: str, help: str) -> Any:
    return field(default=None, metadata={"option": Option(read, example, help)})


@dataclass(frozen=True)
class Look:
    """How a picture or recording looks. Make one with `Look.read`. None leaves a choice to the picture."""

    side: int | None = _option(read_side, "PIXELS", "The longest side of pictures and animations.")
    pixels: tuple[int, int] | None = _option(_read_pixels, "WxH", "Their exact width and height, in place of --side.")
    scale: int | None = _option(
        lambda value: whole_number("scale", value, 1, LARGEST_SIDE), "PIXELS", "Pixels to a cell, in 2D."
    )
    box: Box | None = _option(_read_box, "X,Y:X,Y", "The region to show, from its start up to its stop.")
    camera: Camera | None = _option(
        Camera.read, "VIEW", "corner, front, side, top, or such as turn=60,tilt=20,zoom=1.5,target=8,8,8."
    )
    palette: "str | tuple[Colour, ...] | Mapping[str, Colour] | None" = _option(
        _read_palette, "COLOURS", f"{', '.join(PALETTES)}, a list of colours, or KIND=COLOUR pairs."
    )
    background: "Colour | str | None" = _option(_read_background, "COLOUR", f"A colour, or {TRANSPARENT}.")
    caption: str | None = _option(
        _read_caption, "TEXT", "Text below the cells. {step}, {population}, {rule} and {title} are filled in."
    )
    font: str | None = _option(_read_font, "FILE", "A TrueType or OpenType font for the caption.")
    follow: Place | str | None = _option(
        _read_follow, "X,Y", f"Keep in view the object nearest this place, or nearest the {MIDDLE}."
    )
    turntable: float | None = _option(
        lambda value: real_number("turntable", value, -1000, 1000) or None,
        "TURNS",
        "How often a 3D world turns round in an animation.",
    )

    @classmethod
    def read(cls, **keywords: Any) -> "Look":
        for name in keywords.keys() - OPTIONS.keys():
            raise unknown("option of a picture", name, OPTIONS)
        look = cls(**{name: OPTIONS[name].read(value) for name, value in keywords.items() if value is not None})
        if look.side and (look.scale or look.pixels):
            raise PondlifeError(f"{'scale' if look.scale else 'pixels'} is given in place of side. Give one of them.")
        if look.follow and (look.box or (look.camera and look.camera.target)):
            raise PondlifeError("follow chooses what to show, so it takes no box or target. Give the camera a zoom.")
        return look

    @property
    def transparent(self) -> bool:
        return self.background == TRANSPARENT

    def moved(self, offset: Point) -> "Look":
        """The same look at cells that lie further by `offset`."""
        self.check(len(offset))

        def shift(place: Any) -> Any:
            return tuple(map(operator.add, place, offset)) if isinstance(place, tuple) else place

        camera = self.camera and replace(self.camera, target=shift(self.camera.target))
        return replace(self, box=self.box and Box(*map(shift, self.box)), camera=camera, follow=shift(self.follow))

    def check(self, dimensions: int) -> None:
        """Refuse whatever does not suit a world of so many dimensions."""
        if self.box and len(self.box.start) != dimensions:
            raise PondlifeError(f"box must be a start and a greater stop, each of {dimensions} coordinates.")
        for name, place in (("follow", self.follow), ("A camera's target", self.camera and self.camera.target)):
            if isinstance(place, tuple) and len(place) != dimensions:
                raise PondlifeError(f"{name} needs {dimensions} coordinates in a {dimensions}D world.")
        if dimensions == 3 and self.scale:
            raise PondlifeError("scale is for 2D pictures. Give side, or a camera with a zoom.")
        if dimensions == 2 and self.turntable:
            raise PondlifeError("A turntable is for 3D worlds.")
        if dimensions == 2 and self.camera and self.camera.needs_depth:
            raise PondlifeError("A 2D world is seen from straight above, so its camera has only a zoom and a target.")


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Look)}
PLAIN = Look()


class LookKeywords(TypedDict, total=False):
    """The fields of `Look` as an editor offers them."""

    side: int | None
    pixels: Any
    scale: int | None
    box: Any
    camera: Any
    palette: Any
    background: Any
    caption: str | bool | None
    font: str | os.PathLike[str] | None
    follow: Any
    turntable: float | None
