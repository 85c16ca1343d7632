"""Reads the cells that a question fixes, and those that it wants a predecessor of."""

import re
from collections.abc import Mapping
from typing import Any

from pondlife.core.space import Point, times
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import whole_number

_STATES = dict.fromkeys("oO*1", True) | dict.fromkeys(".0", False)
_DRAWING = re.compile(r"[oO*1.0?/\s]+")


def is_drawing(value: Any) -> bool:
    return isinstance(value, str) and bool(_DRAWING.fullmatch(value))


def read_cells(name: str, value: Any, dimensions: int) -> dict[Point, bool]:
    """Whether each settled cell is alive, by x, y[, z] and generation. From a drawing, or a mapping of positions."""
    if isinstance(value, Mapping):
        cells: dict[Point, bool] = {}
        for position, state in value.items():
            alive = bool(whole_number(f"A state in {name}", bool(state) if state in (0, 1) else state, 0, 1))
            if cells.setdefault(place := _position(name, position, dimensions), alive) != alive:
                raise PondlifeError(f"{name} has the cell at {place[:-1]} both alive and dead.")
        return cells
    if not is_drawing(value):
        raise PondlifeError(
            f"{name} is a drawing such as .o?/?oo, where o is alive, . dead and ? open, and / ends a row and // a "
            f"layer; not {quote(value)}."
        )
    layers = re.split(r"\s*(?://|\n\s*\n)\s*", "\n".join(value.strip().splitlines()))
    if len(layers) > 1 and dimensions == 2:
        raise PondlifeError(f"{name} has {len(layers)} layers, but the box is 2D.")
    return {
        (*(x, y, z)[:dimensions], 0): _STATES[sign]
        for z, layer in enumerate(layers)
        for y, row in enumerate(re.split(r"\s*[/\n]\s*", layer))
        for x, sign in enumerate("".join(row.split()))
        if sign in _STATES
    }


def _position(name: str, position: Any, dimensions: int) -> Point:
    if not isinstance(position, tuple) or len(position) not in (dimensions, dimensions + 1):
        axes = ", ".join("xyz"[:dimensions])
        raise PondlifeError(f"A key of {name} is ({axes}) or ({axes}, generation), not {quote(position)}.")
    return tuple(whole_number(f"A position in {name}", at, -(2**40), 2**40) for at in (*position, 0)[: dimensions + 1])


def check_inside(cells: Mapping[Point, bool], box: Point, period: int) -> None:
    for place in cells:
        if not all(0 <= at < side for at, side in zip(place[:-1], box, strict=True)):
            raise PondlifeError(f"The fixed cell at {place[:-1]} is outside the box, which is {times(box)} from 0.")
        if not 0 <= place[-1] < period:
            raise PondlifeError(f"Cells can be fixed in generations 0 to {period - 1}, not {place[-1]}.")


def centred(points: list[Point], box: Point) -> list[Point]:
    axes = zip(zip(*points, strict=True), box, strict=True)
    shift = [(side - 1 - min(axis) - max(axis)) // 2 for axis, side in axes]
    return [tuple(at + step for at, step in zip(point, shift, strict=True)) for point in points]
