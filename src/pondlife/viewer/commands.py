"""What a viewer may ask of its source."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter

from pondlife.core.space import TREE_REACH
from pondlife.system.errors import PondlifeError
from pondlife.viewer.limits import BRUSH_SIDE, LONGEST_LEAP, SITE_REACH

_FURTHEST_SEEN = TREE_REACH << 24


def _as_the_page_holds_it(number: object) -> object:
    """JavaScript writes a large number as the shortest decimal that leads back to it: 2⁶⁰ as 1152921504606847000."""
    return int(float(number)) if isinstance(number, int | float) and SITE_REACH < abs(number) < 1e300 else number


#: The camera goes wherever cells do. What points at one cell is held to SITE_REACH by `check_reach`.
Coordinate = Annotated[int, Field(ge=-_FURTHEST_SEEN, le=_FURTHEST_SEEN), BeforeValidator(_as_the_page_holds_it)]
Site = Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)]
Side = Annotated[int, Field(ge=1, le=_FURTHEST_SEEN), BeforeValidator(_as_the_page_holds_it)]
Size = Annotated[tuple[Side, ...], Field(min_length=2, max_length=3)]


def check_reach(*sites: tuple[int, ...]) -> None:
    if any(abs(at) > SITE_REACH for site in sites for at in site):
        raise PondlifeError("Cells more than 2⁵² from the origin can be watched, but not drawn, inspected or selected.")


class Request(BaseModel):
    id: int | None = None  # if given, a Reply carries it back


class Acknowledge(Request):
    """A frame has been drawn, so another may be sent."""

    type: Literal["acknowledge"]


class Look(Request):
    """The part of a world that is on screen, and how many cells to a side each element stands for."""

    type: Literal["look"]
    start: Site
    size: Size
    shrink: Side


class LookWhole(Request):
    """From now on, show all of the world's cells, wherever they go."""

    type: Literal["look_whole"]


class Measure(Request):
    """Where the cells are."""

    type: Literal["measure"]


class Play(Request):
    type: Literal["play"]
    playing: bool


class Pace(Request):
    type: Literal["pace"]
    rate: Annotated[float, Field(ge=0.01, le=1e6)] | None  # strides a second; None is flat out
    power: Annotated[int, Field(ge=0, le=LONGEST_LEAP)] = 0  # a stride is 2 ** power steps, where the state `can_leap`


class Step(Request):
    type: Literal["step"]
    by: Literal[-1, 1]


class Seek(Request):
    type: Literal["seek"]
    steps: Annotated[int, Field(ge=0), BeforeValidator(_as_the_page_holds_it)]


class Stroke(Request):
    """Part of a stroke: a square brush dragged along straight lines between the sites of `path`."""

    type: Literal["stroke"]
    path: Annotated[list[Site], Field(min_length=1, max_length=256)]
    brush: str
    side: Annotated[int, Field(ge=1, le=BRUSH_SIDE)] = 1
    normal: Literal[0, 1, 2] = 2  # the axis along which the brush is flat
    traits: dict[str, str] = {}  # such as a heading
    stroke: str | None = None  # parts with the same name are undone together


class Act(Request):
    type: Literal["undo", "redo", "reset", "identify"]


class Select(Request):
    type: Literal["select"]
    site: Site | None


class Walk(Request):
    """Show one phase of the next step; None goes back to the world as it is."""

    type: Literal["walk"]
    phase: Annotated[int, Field(ge=0)] | None


class Sites(BaseModel):
    start: Site
    size: Size


class PointOut(Request):
    """Where to show which way the cells point."""

    type: Literal["point_out"]
    region: Sites | None


class Track(Request):
    """Follow the selected cell wherever it goes, or stop. `tell_cell` is about the followed one, if there is one."""

    type: Literal["follow_cell", "leave_cell", "tell_cell"]


OnView = Look | LookWhole | Measure | Select | Walk | PointOut | Track  # these leave the world as it is
Command = Acknowledge | OnView | Play | Pace | Step | Seek | Stroke | Act
COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])
