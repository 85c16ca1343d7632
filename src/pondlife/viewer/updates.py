"""What a source tells its viewer.

The page rounds a number beyond 2⁵³. That does for drawing, but one that is to be read travels as text too.
"""

from typing import Literal

from pydantic import BaseModel

from pondlife.core.explanation import Arrow, Mark, Tree
from pondlife.core.palette import Brush, Kind
from pondlife.core.space import Point


class Region(BaseModel):
    start: Point
    size: Point


class Reply(BaseModel):
    type: Literal["reply"] = "reply"
    id: int | None = None  # None: nobody asked, and something went wrong
    error: str = ""
    text: str = ""
    notes: list[str] = []
    region: Region | None = None


class Busy(BaseModel):
    type: Literal["busy"] = "busy"
    compiling: bool


class Tally(BaseModel):
    label: str
    kinds: list[int]  # the legend indexes that it counts


class State(BaseModel):
    """All about a world that steps do not change."""

    type: Literal["state"] = "state"
    automaton: str
    title: str
    comments: str
    run: str  # changes with each new opening that the camera should frame afresh
    window: Region  # what to frame
    size: Point
    edges: tuple[str, ...]
    legend: tuple[Kind, ...]  # these two are the declared ones, unless the settings decide the states
    brushes: tuple[Brush, ...]
    tallies: list[Tally]
    composition: list[str]
    has_phases: bool
    has_identities: bool
    can_leap: bool = False  # whether to offer strides that are powers of two
    first_generation: str = "0"
    playing: bool
    rate: float | None
    stride: int = 1  # the steps that a frame moves on, in a leap or in a recording that skips some


class Trend(BaseModel):
    type: Literal["trend"] = "trend"
    steps: list[int]
    counts: list[list[int]]  # for each of `steps`, one for each tally that the world then had
    events: list[list[int]]  # likewise for each of the automaton's events; empty where they are not known
    gaps: list[int]  # indexes of the steps that are too far from the one before to be joined to it


class Evidence(BaseModel):
    site: Point
    kind: str
    neighbourhood: list[int]  # 9 or 27 legend indexes in row-major order; -1 beyond an edge
    sentences: tuple[str, ...]
    marks: tuple[Mark, ...]
    arrows: tuple[Arrow, ...]
    trees: tuple[Tree, ...]


class PhaseInfo(BaseModel):
    index: int
    titles: list[str]  # of all the phases
    sentence: str
    arrows: tuple[Arrow, ...]


class Inspection(BaseModel):
    type: Literal["inspection"] = "inspection"
    evidence: Evidence | None = None
    phase: PhaseInfo | None = None


class Pointers(BaseModel):
    start: Point
    size: Point
    ways: str  # as `Engine.pointers` gives them, row by row, in base64


class Followed(BaseModel):
    cell: str
    sentence: str
    site: Point | None  # its own or its carrier's, while it exists
    hidden: bool


class Markings(BaseModel):
    """They belong to the frame that comes next."""

    type: Literal["markings"] = "markings"
    pointers: Pointers | None = None
    followed: Followed | None = None


class Picture(BaseModel):
    """How to read a frame's bytes.

    grid: a legend index per element. points: int32 x, y, z from `start`. bits: rows of x, lowest bit first.

    A 3D world with several kinds of cell has `shades`. A point then has its shade as a fourth number, and each byte of
    bits becomes four, one for each bit of the shade.
    """

    form: Literal["grid", "points", "bits"]
    start: Point
    shape: Point  # elements along x, y[, z]
    shrink: int
    shades: list[int] = []  # the legend index for each


class Exact(BaseModel):
    """A frame's figures in full, when some are too large for the page's numbers."""

    last_generation: str
    counts: list[str]


class Frame(BaseModel):
    """The heading of a binary message: its own length as a little-endian uint32, this as JSON, then the picture."""

    type: Literal["frame"] = "frame"
    run: str  # as in State
    picture: Picture
    whole: bool  # whether it shows all the cells, as opposed to the part that the page asked for
    generation: str
    steps: int
    end: int
    goal: int | None
    rate: float  # measured
    counts: list[int]  # one for each tally
    figures: dict[str, int]
    exact: Exact | None = None


Notice = Reply | Busy | State | Trend | Inspection | Markings
