"""What the Search and Catalogue screens send and receive."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from pondlife.lab.server.thumbnails import SolidAnimation

Typed = Annotated[str, Field(max_length=1000)]

#: `plan` and its fields as typed, named as `pondlife search` names them; empty or absent for the default.
SearchOptions = dict[Typed, Typed]
SEARCH_OPTIONS = TypeAdapter(SearchOptions)


class FormField(BaseModel):
    name: str
    label: str
    example: str


class PlanForm(BaseModel):
    name: str
    title: str
    summary: str
    fields: list[FormField]


class PlanForms(BaseModel):
    plans: list[PlanForm]  # the first is the default


class SearchStatus(BaseModel):
    state: Literal["idle", "running", "pausing", "paused", "finished"]
    options: SearchOptions
    failure: str = ""
    compiling: bool = False
    stage: str = ""
    trials: int = 0
    share: float = 0  # of the stage, or of a timed search's time
    rate: float = 0  # trials a second
    seconds_left: float | None = None
    gliders: int = 0


class MapVerdict(BaseModel):
    label: str
    colour: tuple[int, int, int]


class Square(BaseModel):
    rule: str
    row: int
    column: int
    verdict: int  # an index into the map's
    gliders: int
    opens: str  # a catalogue name; empty if nothing was kept
    action: str  # what opening that does, in words


class RuleMap(BaseModel):
    """Birth sets down, survival sets across. Only the rules that have been tried are sent."""

    rows: int
    columns: int
    untried: str  # how many rules; as text, since there may be more than a JSON reader counts exactly
    verdicts: list[MapVerdict]  # from the least promising
    squares: list[Square]


class Filters(BaseModel):
    """Which objects to list."""

    kind: Typed = "glider"
    rule: Typed = ""
    period: Typed = ""
    speed: Typed = ""
    max_population: Typed = ""
    order: Typed = "population"

    def keywords(self) -> dict[str, str]:
        """For a catalogue's queries."""
        return {name: text for name in Filters.model_fields if (text := getattr(self, name).strip())}


class PageRequest(Filters):
    after: Typed = ""  # the code of the last object that the page already shows
    at: Typed = ""  # the code of one to come back to, which the list must reach
    limit: Annotated[int, Field(ge=1, le=60)] = 30


class ObjectCard(BaseModel):
    code: str
    name: str  # opens it in `rule`
    period: int
    speed: str
    population: int
    rule: str
    rule_min: str
    rule_max: str
    soup: str  # the name of the soup that first made it; empty if it has none but itself
    animation: SolidAnimation


class ObjectPage(BaseModel):
    total: int  # that match
    skipped: int  # that come before a list which starts on the way to `at`
    more: bool
    speeds: list[str]  # of all of this kind, fastest first, to filter by
    objects: list[ObjectCard]
