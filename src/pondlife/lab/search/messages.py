"""What the Search and Catalogue screens send and receive."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from pondlife.lab.server.thumbnails import SolidReel

Typed = Annotated[str, Field(max_length=1000)]


class SearchOptions(BaseModel):
    """As typed, and named as `pondlife search` names them; empty for the default."""

    plan: Literal["deep", "funnel"] = "deep"
    birth: Typed = ""
    survival: Typed = ""
    rule: Typed = ""
    density: Typed = ""
    minutes: Typed = ""
    seed: Typed = ""


class SearchStatus(BaseModel):
    state: Literal["idle", "running", "pausing", "paused", "finished"]
    options: SearchOptions
    failure: str = ""
    compiling: bool = False
    stage: str = ""
    trials: int = 0
    share: float = 0  # of the stage, or of the deep hunt's time
    rate: float = 0  # trials a second
    seconds_left: float | None = None
    gliders: int = 0


class RuleMap(BaseModel):
    """Birth sets down, survival sets across."""

    births: list[str]
    survivals: list[str]
    verdicts: tuple[str, ...]  # from the least promising
    squares: list[int]  # row by row, an index into `verdicts`; -1 where untried
    soups: list[str]  # likewise, the name that opens it; empty where none was kept


class Shelf(BaseModel):
    """Which objects to list."""

    kind: Literal["glider", "oscillator", "still"] = "glider"
    rule: Typed = ""
    period: Typed = ""
    speed: Typed = ""
    max_population: Typed = ""
    order: Literal["population", "period", "speed", "rule", "newest"] = "population"
    offset: Annotated[int, Field(ge=0, le=1 << 40)] = 0
    limit: Annotated[int, Field(ge=1, le=60)] = 30


class Specimen(BaseModel):
    code: str
    period: int
    speed: str
    population: int
    rule: str
    rule_min: str
    rule_max: str
    soup: str  # the name of the soup that first made it
    reel: SolidReel


class Specimens(BaseModel):
    total: int  # that match
    speeds: list[str]  # of all of this kind, to filter by
    objects: list[Specimen]
