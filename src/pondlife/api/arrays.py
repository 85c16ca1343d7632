"""Tells a user's grid of states from rows of coordinates."""

from contextlib import suppress
from typing import Any

import numpy as np

from pondlife.automata import find_automaton, plain_automaton
from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.cells.forms import CellGrid, CellList, Cells
from pondlife.core.keywords import read_cells, read_settings
from pondlife.core.parameters import Settings
from pondlife.formats.patterns.coding.points import in_reading_order
from pondlife.formats.patterns.drawing import Note
from pondlife.system.errors import PondlifeError

_FEWEST_TELLING_ROWS = 4
_EITHER = (
    "This array could be a grid of states or rows of coordinates, and was read as {}. "
    "A grid of dtype uint8 or bool, or the world itself, leaves no doubt."
)


def read_array(source: Any, keywords: Keywords, note: Note) -> tuple[Automaton, Settings, Cells]:
    """The automaton and settings that an array is for, and its cells. A grid's first cell lies at the origin."""
    try:
        array = np.asarray(source)
    except ValueError:
        raise PondlifeError("A pattern's array must have rows of equal length.") from None
    if array.ndim not in (2, 3):
        raise PondlifeError(
            "A pattern is an array indexed [y, x] or [z, y, x], or rows of coordinates, "
            f"not an array of {array.ndim} dimensions."
        )
    named = find_automaton(keywords["automaton"]) if "automaton" in keywords else None
    automaton, settings = _under(named or plain_automaton(array.ndim), keywords)
    width = array.shape[1]
    if array.ndim == 2 and array.dtype.kind == "i" and width in ((named.dimensions,) if named else (2, 3)):
        cells = in_reading_order(CellList.alive(array))
        if automaton.dimensions == 3 or _are_coordinates(array, cells, automaton.states, note):
            return *_under(named or plain_automaton(width), keywords), cells
    return automaton, settings, CellGrid(read_cells(automaton, array), (0,) * array.ndim)


def _under(automaton: Automaton, keywords: Keywords) -> tuple[Automaton, Settings]:
    """Its states may depend on the keywords. Those that it refuses may yet suit the array read another way."""
    settings: Settings = automaton.defaults
    with suppress(PondlifeError):
        settings = read_settings(automaton, settings, automaton.expand(keywords))
    return automaton.under(settings), settings


def _are_coordinates(array: Any, cells: CellList, states: int, note: Note) -> bool:
    """Few grids have their rows all different and in the very order in which `cells()` lists coordinates."""
    if not len(array) or array.min() < 0 or array.max() >= states:
        return True
    if not np.array_equal(array, cells.points):
        return False
    if len(array) >= _FEWEST_TELLING_ROWS:
        note(_EITHER.format("coordinates"))
    elif not array[0].any():
        note(_EITHER.format("a grid"))
    return len(array) >= _FEWEST_TELLING_ROWS
