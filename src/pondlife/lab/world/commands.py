"""What the page may ask of its world, over the WebSocket, besides what any viewer may."""

from typing import Annotated, Literal

from pydantic import Field, FiniteFloat, TypeAdapter

from pondlife.viewer import commands as viewing
from pondlife.viewer.commands import Request, Site, Sites

Vector = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
#: Golly's three: add the cells, replace all that is in their box, or add them but erase those that were there already.
PasteMode = Literal["or", "copy", "xor"]


class Manage(Request):
    type: Literal["clear", "make_opening", "share"]


class GoTo(Request):
    """Head for a generation, as it was typed. It may lie beyond the end of the timeline."""

    type: Literal["go_to"]
    generation: Annotated[str, Field(max_length=200)]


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


class Outline(Request):
    """Select a rectangle or a box, or nothing."""

    type: Literal["outline"]
    region: Sites | None


class Enclose(Request):
    """Select the box around the cells that a camera in 3D sees within some planes through its eye."""

    type: Literal["enclose"]
    eye: Vector
    normals: Annotated[list[Vector], Field(max_length=4)]  # pointing inward
    within: Sites | None = None  # the part of a huge world that is on show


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


OnSelection = Outline | Enclose | UseSelection | Fill | Reorient | Place
Command = viewing.Command | Manage | GoTo | Update | Randomise | Create | Recall | OnSelection | Stamp
COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])
