"""What the page may ask of its world, over the WebSocket."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from pondlife.core.space import COORDINATE_LIMIT
from pondlife.lab.limits import BRUSH_SIDE

Coordinate = Annotated[int, Field(ge=-COORDINATE_LIMIT, le=COORDINATE_LIMIT)]
Site = Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)]
Side = Annotated[int, Field(ge=1, le=COORDINATE_LIMIT)]
Vector = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
#: Golly's three: add the cells, replace all that is in their box, or add them but erase those that were there already.
PasteMode = Literal["or", "copy", "xor"]


class Request(BaseModel):
    id: int | None = None  # if given, a Reply carries it back


class Acknowledge(Request):
    """A frame has been drawn, so another may be sent."""

    type: Literal["acknowledge"]


class Look(Request):
    """The part of a flat world that is on screen, and how many cells to a side each element stands for."""

    type: Literal["look"]
    start: tuple[Coordinate, Coordinate]
    size: tuple[Side, Side]
    shrink: Side


class LookWhole(Request):
    """From now on, show all of a flat world's cells, wherever they go."""

    type: Literal["look_whole"]


class Play(Request):
    type: Literal["play"]
    playing: bool


class Pace(Request):
    type: Literal["pace"]
    rate: Annotated[float, Field(ge=0.01, le=1e6)] | None  # steps a second; None is flat out


class Step(Request):
    type: Literal["step"]
    by: Literal[-1, 1]


class Seek(Request):
    type: Literal["seek"]
    steps: Annotated[int, Field(ge=0)]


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
    type: Literal["undo", "redo", "clear", "reset", "make_opening", "share", "measure", "identify"]


class Update(Request):
    type: Literal["update"]
    keywords: dict[str, bool | int | float | str]


class Randomise(Request):
    type: Literal["randomise"]
    scope: str
    reset: bool = False  # whether to go back to the opening too, in the same gesture


class Create(Request):
    type: Literal["create"]
    automaton: str
    preset: str | None = None


class Recall(Request):
    """Open an object or a trial of the catalogue."""

    type: Literal["recall"]
    name: Annotated[str, Field(max_length=4096)]


class Select(Request):
    type: Literal["select"]
    site: Site | None


class Walk(Request):
    """Show one phase of the next step; None goes back to the world as it is."""

    type: Literal["walk"]
    phase: Annotated[int, Field(ge=0)] | None


class Sites(BaseModel):
    start: Site
    size: Annotated[tuple[Side, ...], Field(min_length=2, max_length=3)]


class Outline(Request):
    """Select a rectangle or a box, or nothing."""

    type: Literal["outline"]
    region: Sites | None


class Enclose(Request):
    """Select the box around the cells that a camera in 3D sees within some planes through its eye."""

    type: Literal["enclose"]
    eye: Vector
    normals: Annotated[list[Vector], Field(max_length=4)]  # pointing inward


class UseSelection(Request):
    """`lift` floats the selection, to be moved. `let_go` and `open_floating` are about whatever floats."""

    type: Literal[
        "select_all",
        "shrink",
        "copy",
        "cut",
        "clear_inside",
        "clear_outside",
        "share_selection",
        "lift",
        "let_go",
        "open_floating",
    ]


class Fill(Request):
    type: Literal["fill"]
    density: Annotated[str, Field(max_length=100)]  # such as "30%"


class Reorient(Request):
    """Turn or flip what floats, or else the selection."""

    type: Literal["reorient"]
    axis: Literal[0, 1, 2]
    quarters: Literal[-1, 0, 1]  # 0 flips the axis


class Place(Request):
    """Put down what floats, with its middle cell at `centre`."""

    type: Literal["place"]
    centre: Site
    mode: PasteMode = "or"


class Stamp(Request):
    """Float a preset of `automaton`, or else an object of the catalogue."""

    type: Literal["stamp"]
    name: Annotated[str, Field(max_length=4096)]
    automaton: str | None = None


class PointOut(Request):
    """Where to show which way the cells point."""

    type: Literal["point_out"]
    region: Sites | None


class Track(Request):
    """Follow the selected cell wherever it goes, or stop. `tell_cell` is about the followed one, if there is one."""

    type: Literal["follow_cell", "leave_cell", "tell_cell"]


OnSelection = Outline | Enclose | UseSelection | Fill | Reorient | Place
Command = (
    Acknowledge
    | Look
    | LookWhole
    | Play
    | Pace
    | Step
    | Seek
    | Stroke
    | Act
    | Update
    | Randomise
    | Create
    | Recall
    | Select
    | Walk
    | PointOut
    | Track
    | OnSelection
    | Stamp
)
COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])
