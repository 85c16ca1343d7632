"""All that someone adding an automaton imports. docs/adding-an-automaton.md says how to use it.

The names that need Numba are imported on first use, so that a declaration stays quick to list.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pondlife.automata import register
from pondlife.core.automaton import Automaton, Preset, Soups
from pondlife.core.cells.forms import CellGrid, CellList
from pondlife.core.engine import Engine, GridEngine, Snapshot, stored_array
from pondlife.core.explanation import Forecast, Mark, Phase
from pondlife.core.palette import Brush, Kind, Palette
from pondlife.core.parameters import Choice, Integer, Seed, Settings, Switch
from pondlife.core.recipe import Recipe
from pondlife.core.space import BOUNDED, TORUS, UNBOUNDED, Box, Point, Space
from pondlife.rules import RuleParameter, parse_rule
from pondlife.system.arrays import Bytes, Ints
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

if TYPE_CHECKING:
    from pondlife.core.streams import opening_pattern
    from pondlife.kernels.jit import inline_kernel, kernel

__all__ = [
    "BOUNDED",
    "TORUS",
    "UNBOUNDED",
    "Automaton",
    "Box",
    "Brush",
    "Bytes",
    "CellGrid",
    "CellList",
    "Choice",
    "Engine",
    "Forecast",
    "GridEngine",
    "Integer",
    "Ints",
    "Kind",
    "Mark",
    "Palette",
    "Phase",
    "Point",
    "PondlifeError",
    "Preset",
    "Recipe",
    "RuleParameter",
    "Seed",
    "Settings",
    "Snapshot",
    "Soups",
    "Space",
    "Switch",
    "inline_kernel",
    "kernel",
    "opening_pattern",
    "parse_rule",
    "register",
    "reserving",
    "stored_array",
]

_WITH_NUMBA = {"inline_kernel": "kernels.jit", "kernel": "kernels.jit", "opening_pattern": "core.streams"}


def __getattr__(name: str) -> object:
    if name not in _WITH_NUMBA:
        raise AttributeError(f"module 'pondlife.extend' has no attribute {name!r}")
    return getattr(import_module(f"pondlife.{_WITH_NUMBA[name]}"), name)
