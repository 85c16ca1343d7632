"""What a recorded page holds. Each page carries its own player, so none of this is a format to be kept."""

from pydantic import BaseModel

from pondlife.core.palette import Colour
from pondlife.core.space import Point
from pondlife.viewer.declarations import Description
from pondlife.viewer.updates import Picture, Region, State


class Still(BaseModel):
    """The heading of one recorded frame."""

    steps: int  # since the first
    generation: str
    state: int  # an index of the recording's states
    picture: Picture  # the box that is recorded, and the form in which the stage takes it
    window: Region  # the part of it that is worth framing
    counts: list[str]  # which may pass 2⁵³
    events: list[int]
    figures: dict[str, int]
    caption: str = ""
    changes: int = 0  # how many elements are listed for it
    predicted: bool = False  # whether those are corrections to a guess from the frame before, or else all the cells


class Streams(BaseModel):
    """Each is deflated, and then in base64."""

    stills: str  # a line of JSON for each
    gaps: str  # the elements passed over before each listed one, in LEB128
    values: str  # a byte for each listed element


class Aim(BaseModel):
    """Where the camera starts. Angles are in degrees."""

    turn: float | None = None
    tilt: float | None = None
    zoom: float = 1
    target: list[float] | None = None
    distance: float | None = None
    follow: bool | None = None  # None leaves it to the view
    followed: Point | None = None  # the object here, in place of all the cells
    turns: float = 0  # of a turntable, over the whole recording


class Theme(BaseModel):
    background: Colour
    ink: Colour
    light: bool  # whether the background is
    ramp: list[Colour]  # four colours, for cubes from bottom to top


class Keepsake(BaseModel):
    """A file for carrying on in Pondlife."""

    label: str
    name: str
    is_text: bool
    notes: list[str]
    data: str  # as in Streams


class Recording(BaseModel):
    automaton: Description
    states: list[State]  # more than one if the rules change on the way
    streams: Streams
    fps: float
    lap: Point | None = None  # if the last frame is the first again, moved by this, so that it plays on for ever
    aim: Aim = Aim()
    theme: Theme | None = None
    notation: str = ""  # of the first state's rule, if it has one
    notes: list[str] = []
    share: str = ""
    share_notes: list[str] = []
    keepsakes: list[Keepsake] = []
