"""What the Search and Catalogue screens send and receive."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from pondlife.lab.server.thumbnails import CellAnimation

Typed = Annotated[str, Field(max_length=1000)]

#: `plan` and its fields as typed, named as `pondlife search` names them; empty or absent for the default.
SearchOptions = dict[Typed, Typed]
SEARCH_OPTIONS = TypeAdapter(SearchOptions)


class FormField(BaseModel):
    name: str
    label: str
    example: str
    choices: list[str] = []  # if it is a menu; the first is the default
    prefilled: bool = False  # whether it starts with the example in it


class PlanForm(BaseModel):
    name: str
    title: str
    summary: str
    fields: list[FormField]
    mapped: bool  # whether its trials show on the map of rule space
    lack: str  # why it cannot run here; empty if it can


class PlanForms(BaseModel):
    plans: list[PlanForm]  # the first is the default


class Example(BaseModel):
    description: str
    share: str


class Concluded(BaseModel):
    answer: str
    sentence: str
    examples: list[Example]


class SearchStatus(BaseModel):
    state: Literal["idle", "running", "pausing", "paused", "finished"]
    options: SearchOptions
    failure: str = ""
    compiling: bool = False
    stage: str = ""
    trial: str  # what to call one
    trials: int = 0
    share: float = 0  # of the stage, or of a timed search's time
    rate: float = 0  # trials a second
    seconds_left: float | None = None
    kind: str  # that the search is after
    found: int = 0  # of that kind, in the catalogue
    conclusion: Concluded | None = None  # of a search that asks a question, once it has stopped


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

    source: Literal["yours", "atlas"] = "yours"
    kind: Typed = "glider"
    automaton: Typed = ""
    rule: Typed = ""
    flies_in: Typed = ""
    period: Typed = ""
    speed: Typed = ""
    max_population: Typed = ""
    family: Typed = ""  # the code of a member
    show: Literal["all", "families", "new"] = "all"
    order: Typed = "population"

    def keywords(self) -> dict[str, Any]:
        """For a catalogue's queries."""
        typed = {name: getattr(self, name).strip() for name in Filters.model_fields.keys() - {"source", "show"}}
        return {name: text for name, text in typed.items() if text} | {
            "families": self.show == "families" and not self.family,
            "new": self.show == "new",
        }


class PageRequest(Filters):
    after: Typed = ""  # the code of the last object that the page already shows
    at: Typed = ""  # the code of one to come back to, which the list must reach
    limit: Annotated[int, Field(ge=1, le=60)] = 30


class ObjectCard(BaseModel):
    code: str
    name: str  # opens it in the rule that it is shown in
    heading: str
    size: str
    output: str  # of a grower
    laws: str  # its rule and automaton
    published: str  # the name that it is known by, if any
    credit: str
    new: bool  # neither published nor in the atlas
    variants: int  # that it stands for, itself included
    population: int
    rule: str  # if it is one whose soups can be measured
    rule_min: str
    rule_max: str
    soup: str  # the name of the soup that first made it; empty if it has none but itself
    animation: CellAnimation


class ObjectPage(BaseModel):
    total: int  # that match
    skipped: int  # that come before a list which starts on the way to `at`
    more: bool
    kinds: dict[str, int]  # how many there are of each, in the chosen automaton
    automata: dict[str, str]  # the titles of those that have any objects
    speeds: list[str]  # of all of this kind, fastest first, to filter by
    objects: list[ObjectCard]
