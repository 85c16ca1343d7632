"""Where a picture is seen from. It imports no arrays, so that `pondlife --help` can read it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from pondlife.system.errors import PondlifeError, quote, unknown

Place = tuple[Fraction, ...]  # exact, since floats cannot hold the furthest coordinates

FURTHEST = 10**150  # from the origin, of any place in a look

_VIEWS: dict[str, dict[str, float]] = {
    "corner": {},
    "front": {"turn": 0, "tilt": 0},
    "side": {"turn": 90, "tilt": 0},
    "top": {"turn": 0, "tilt": 90},
}
_RANGES = {"turn": (-1e9, 1e9), "tilt": (-90.0, 90.0), "zoom": (0.01, 1000.0), "distance": (1.0, float(FURTHEST))}
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_NUMBER = re.compile(r"[-+]?(\d{1,400}/[1-9]\d{0,400}|(\d{1,400}\.?|\d{0,400}\.\d{1,400})([eE][-+]?\d{1,3})?)")


@dataclass(frozen=True)
class Camera:
    """It circles a point, with z upwards. A 2D picture has only `zoom` and `target`."""

    turn: float = 33.0  # degrees about z. At 0, x runs to the right and y away
    tilt: float = 27.0  # degrees above the horizon
    zoom: float = 1.0  # 2 makes everything twice as large
    target: Place | None = None  # the point in the middle of the picture
    distance: float | None = None  # from the eye to the target, in cells, with the lab's lens. None fits the cells in
    mirrored: bool = False  # y runs towards the eye, as in the lab

    @classmethod
    def read(cls, value: Any) -> "Camera":
        """From a mapping of its fields, a view's name, (turn, tilt), or text such as "top, zoom=2, target=4,4,9"."""
        if isinstance(value, Camera):
            value = {name: part for name, part in vars(value).items() if part is not None}
        elif isinstance(value, str):
            value = _fields_in(value)
        elif not isinstance(value, Mapping):
            value = _angles(value)
        names = [each.name for each in fields(cls)]
        for name in value.keys() - names:
            raise unknown("part of a camera", name, names)
        return cls(**{name: _read_field(name, part) for name, part in value.items() if part is not None})

    @property
    def needs_depth(self) -> bool:
        return self != Camera(zoom=self.zoom, target=self.target)


def real_number(name: str, value: Any, low: float, high: float) -> float:
    try:
        if low <= (number := float(value)) <= high:
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise PondlifeError(f"{name} must be a number from {low:g} to {high:g}, not {quote(value)}.")


def read_place(name: str, value: Any) -> Place:
    """Two or three coordinates, as numbers or as text."""
    texts = re.findall(r"[^\s,()\[\]]+", value) if isinstance(value, str) else value
    texts = [str(text) for text in texts] if isinstance(texts, Iterable) else []
    if len(texts) in (2, 3) and all(map(_NUMBER.fullmatch, texts)):
        place = tuple(map(Fraction, texts))
        if max(map(abs, place)) <= FURTHEST:
            return place
    raise PondlifeError(f"{name} must be a place, as x,y or x,y,z, not {quote(value)}.")


def _fields_in(text: str) -> dict[str, Any]:
    first, *parts = (part.strip(" ,;") for part in re.split(r"(\w+)\s*=", text.lower()))
    if first and first not in _VIEWS and not re.search(r"\d", first):
        raise unknown("view", first, _VIEWS)
    view = _VIEWS[first or "corner"] if not first or first in _VIEWS else _angles(re.split(r"[\s,]+", first))
    return {**view, **dict(zip(parts[::2], parts[1::2], strict=True))}


def _angles(value: Any) -> dict[str, Any]:
    try:
        turn, tilt = value
    except (TypeError, ValueError):
        raise PondlifeError(
            f"A camera is a view's name, a turn and a tilt, or text such as 'turn=60, zoom=2', not {quote(value)}."
        ) from None
    return {"turn": turn, "tilt": tilt}


def _read_field(name: str, value: Any) -> Any:
    if name == "target":
        return read_place("A camera's target", value)
    if name == "mirrored":
        if str(value).lower() not in _SWITCHES:
            raise PondlifeError(f"A camera's mirrored is true or false, not {quote(value)}.")
        return _SWITCHES[str(value).lower()]
    return real_number(f"A camera's {name}", value, *_RANGES[name])
