"""What a viewer needs to know of an automaton."""

from pydantic import BaseModel

from pondlife.core.automaton import Automaton
from pondlife.core.palette import Brush, Kind


class OptionInfo(BaseModel):
    name: str
    sign: str


class TraitInfo(BaseModel):
    name: str
    label: str
    options: list[OptionInfo]


class Description(BaseModel):
    name: str
    title: str
    summary: str
    credit: str
    dimensions: int
    legend: tuple[Kind, ...]
    brushes: tuple[Brush, ...]
    traits: list[TraitInfo]
    events: tuple[Kind, ...]


def describe(automaton: Automaton) -> Description:
    traits = [vars(it) | {"options": [option._asdict() for option in it.options]} for it in automaton.traits]
    return Description.model_validate(vars(automaton) | {"traits": traits})
