"""What the server tells the page, besides what any viewer is told. Seeds and generations travel as text."""

from typing import Literal

from pydantic import BaseModel

from pondlife.core.space import Point
from pondlife.lab.world.exports import ExportInfo
from pondlife.viewer.updates import Busy, Inspection, Markings, Picture, Region, Reply, State, Trend


class Welcome(BaseModel):
    type: Literal["welcome"] = "welcome"
    world: str  # the name under which this tab finds its world again
    fresh: bool  # whether it is new and should start playing, as opposed to found again or rewound


class OpeningInfo(BaseModel):
    layout: str
    density: float
    seed: str
    soup_size: Point | None


class WorldState(State):
    settings: dict[str, bool | str]
    exports: list[ExportInfo]
    opening: OpeningInfo
    remarks: list[str]
    scopes: tuple[str, ...]
    can_undo: bool
    can_redo: bool


class Selection(BaseModel):
    type: Literal["selection"] = "selection"
    region: Region | None = None  # on a torus it may reach across a seam
    population: int | None = None  # None while the world plays, and where counting would be slow


class Preview(BaseModel):
    picture: Picture  # counted from the corner of what floats; a grid holds states
    data: str  # in base64


class FloatingInfo(BaseModel):
    name: str  # stays the same as it is turned
    title: str
    size: Point
    population: int
    centre: Point | None  # of where it was lifted from, if it is being moved
    stamp: bool  # whether it floats on once placed
    preview: Preview


class Floating(BaseModel):
    """What is waiting to be placed. The page alone knows where it is."""

    type: Literal["floating"] = "floating"
    pattern: FloatingInfo | None = None


class StoredWorld(BaseModel):
    world: str  # as in Welcome
    label: str
    automaton: str
    title: str
    generation: str
    changed: float  # seconds since 1970
    shown: bool  # whether a tab has it open


class StoredWorlds(BaseModel):
    """The worlds that have been edited, the latest first."""

    worlds: list[StoredWorld]
    label_length: int


Notice = Welcome | Reply | Busy | WorldState | Trend | Inspection | Markings | Selection | Floating
