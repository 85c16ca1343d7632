"""What the Search and Catalogue screens send and receive."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from pondlife.core.space import Point
from pondlife.lab.reels import SolidReel

Typed = Annotated[str, Field(max_length=1000)]


class SearchOptions(BaseModel):
    """As typed, and named as `pondlife search` names them; empty for the default."""

    plan: Literal["deep", "funnel"] = "deep"
    birth: Typed = ""
    survival: Typed = ""
    rule: Typed = ""
    density: Typed = ""
    seed: Typed = ""


class SearchStatus(BaseModel):
    state: Literal["idle", "running", "pausing", "paused", "finished"]
    options: SearchOptions
    failure: str = ""
    compiling: bool = False
    stage: str = ""
    trials: int = 0
    share: float | None = None  # of the stage that is done; None if it has no end
    rate: float = 0  # trials a second
    generations: int = 0
    gliders: int = 0


class RuleMap(BaseModel):
    """Birth sets down, survival sets across."""

    births: list[str]
    survivals: list[str]
    verdicts: list[str]  # from the least promising
    squares: list[int]  # row by row, an index into `verdicts`; -1 where untried


class Shelf(BaseModel):
    """Which objects to list."""

    kind: Literal["glider", "oscillator", "still"] = "glider"
    rule: Typed = ""
    period: Typed = ""
    speed: Typed = ""
    size: Typed = ""  # the most cells
    order: Literal["size", "period", "speed", "rule", "newest"] = "size"
    offset: Annotated[int, Field(ge=0, le=1 << 40)] = 0
    limit: Annotated[int, Field(ge=1, le=60)] = 30


class Specimen(BaseModel):
    code: str
    period: int
    displacement: Point
    speed: str
    population: int
    rule: str
    rule_min: str
    rule_max: str
    trial: str | None  # the soup that first made it
    reel: SolidReel


class Specimens(BaseModel):
    total: int  # that match
    speeds: list[str]  # of all of this kind, to filter by
    objects: list[Specimen]
