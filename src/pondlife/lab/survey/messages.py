"""What the page asks of a survey, and is told."""

from typing import Annotated

from pydantic import BaseModel, Field

from pondlife.core.palette import Colour
from pondlife.core.space import Point
from pondlife.discovery.behaviour.measures import Verdict


class SurveyRequest(BaseModel):
    origin: str  # a share code with a world's settings and size, which stays good when that world has changed
    seed: Annotated[int, Field(ge=0)]


class MapRequest(SurveyRequest):
    across: str = ""  # the name of an axis; with none at all, each tile has random settings
    down: str = ""
    start: Annotated[int, Field(ge=0)] = 0  # the first tile that is wanted


class AxisInfo(BaseModel):
    name: str
    label: str


class Tile(BaseModel):
    verdict: Verdict
    caption: str  # how its settings differ from the world's
    share: str
    shape: Point
    picture: str  # legend indexes, row by row, in base64
    colours: list[Colour]


class MapPiece(BaseModel):
    axes: list[AxisInfo]  # all that could be chosen
    columns: list[str]  # a heading for each
    rows: list[str]
    tiles: list[Tile]  # some from `start` on, row by row
