"""The automata's declarations as the page reads them. Every panel, legend and brush is generated from these."""

from typing import Literal

from pydantic import BaseModel

from pondlife.automata import all_automata
from pondlife.core.automaton import Automaton
from pondlife.core.recipe import SOUP
from pondlife.lab import limits
from pondlife.lab.world.exports import ExportInfo, export_choices
from pondlife.viewer.declarations import Description, describe


class ConditionInfo(BaseModel):
    count: int
    letter: str
    sites: str  # 3 × 3 in reading order: O live, . dead, + the cell itself, - no neighbour


class NeighbourhoodInfo(BaseModel):
    letter: str
    title: str
    neighbours: int
    conditions: list[ConditionInfo]


class ParameterInfo(BaseModel):
    name: str
    label: str
    help: str
    group: str
    scopes: list[str]
    kind: Literal["switch", "integer", "choice", "seed", "rule"]
    low: int = 0
    high: int = 0
    usual: tuple[int, int] = (0, 0)
    zero_means: str = ""
    options: tuple[str, ...] = ()
    neighbourhoods: list[NeighbourhoodInfo] = []
    any_family: bool = False


class PresetInfo(BaseModel):
    name: str
    title: str
    summary: str


class AutomatonInfo(Description):
    presets: list[PresetInfo]
    parameters: list[ParameterInfo]
    topologies: tuple[str, ...]
    offered_sides: tuple[int, ...]
    layouts: tuple[str, ...]
    exports: list[ExportInfo]


class Declarations(BaseModel):
    automata: list[AutomatonInfo]
    upload_bytes: int = limits.UPLOAD_BYTES


def declarations() -> Declarations:
    return Declarations(automata=[_describe(automaton) for automaton in all_automata()])


def _describe(automaton: Automaton) -> AutomatonInfo:
    parameters = [
        {**vars(parameter), **parameter.control, "scopes": list(parameter.randomisers)}
        for parameter in automaton.parameters
    ]
    derived = {
        "parameters": parameters,
        "presets": [vars(preset) for preset in automaton.presets],
        "layouts": (SOUP, *automaton.layouts),
        "exports": export_choices(automaton),
    }
    return AutomatonInfo.model_validate(vars(automaton) | dict(describe(automaton)) | derived)
