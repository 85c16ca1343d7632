"""Rule tables, long ranges and twisted grids."""

import numpy as np

from pondlife.automata.life.presets_2d import GLIDER_GUN
from pondlife.core.automaton import Preset
from pondlife.core.cells.forms import CellGrid
from pondlife.core.space import UNBOUNDED

_HEAD, _TAIL, _WIRE = 1, 2, 3
_ANT = 2


def _wire_tree() -> CellGrid:
    """Wires that fork eight times, fed from below by a loop round which one electron runs."""
    grid, forks = np.zeros((140, 129), np.uint8), [(64, 64)]
    for length in (32, 16, 8, 4):
        for x, y in forks:
            grid[y, x - length : x + length + 1] = _WIRE
            grid[y - length : y + length + 1, [x - length, x + length]] = _WIRE
        forks = [(x + across, y + down) for x, y in forks for across in (-length, length) for down in (-length, length)]
    grid[64:132, 64] = grid[[132, 136], 63:66] = grid[133:136, [62, 66]] = _WIRE
    grid[136, 63:65] = _TAIL, _HEAD
    return CellGrid(grid, (0, 0))


PRESETS_TABLES = (
    Preset(
        "wire-tree",
        "Wire tree",
        "A clock sends electrons up a tree of wires, in the rule table WireWorld.",
        {"rule": "WireWorld", "topology": UNBOUNDED, "size": 160, "cells": _wire_tree()},
        "WireWorld: Brian Silverman, 1987",
    ),
    Preset(
        "spirals",
        "Spirals",
        "Rock, paper and scissors chase each other into spirals, by a rule table.",
        {"rule": "Spirals", "density": 0.4},
    ),
    Preset(
        "ant",
        "Langton's ant",
        "It wanders for 10,000 steps, and then builds a road for ever.",
        {
            "rule": "Ant",
            "topology": UNBOUNDED,
            "size": 96,
            "cells": CellGrid(np.full((1, 1), _ANT, np.uint8), (0, 0)),
        },
        "Chris Langton, 1986",
    ),
    Preset(
        "bugs",
        "Bosco's bugs",
        "Cells count 120 neighbours, and hollow bugs swim out of the soup.",
        {"rule": "R5,C2,S33-57,B34-45", "density": 0.5, "size": 400},
        "The rule: Kellie Evans, 1996",
    ),
    Preset(
        "lace",
        "Lace",
        "Threads writhe and join, as cells count over a circle of range 9.",
        {"rule": "R9,C2,S74-137,B76-104,NC", "density": 0.45},
    ),
    Preset(
        "fingerprints",
        "Fingerprints",
        "Ridges grow outwards from scattered seeds, and set into whorls.",
        {"rule": "R4,C12,S8-40,B9-18,NC", "density": 0.2},
    ),
    Preset(
        "blooms",
        "Blooms",
        "Waves spread and fade through 20 states, over a diamond of range 5.",
        {"rule": "R5,C20,S6-22,B10-30,NN", "density": 0.12},
    ),
    Preset(
        "klein-gun",
        "Gun in a Klein bottle",
        "Gliders leave by the bottom edge and come back mirrored, until they hit their own gun.",
        {"topology": "klein", "size": 96, "cells": CellGrid.drawn(GLIDER_GUN)},
        "The gun: Bill Gosper, 1970",
    ),
)
