"""Openings that are at their best far ahead, where only hashing gets."""

from pondlife.core.automaton import Preset
from pondlife.core.cells.forms import CellGrid, CellList
from pondlife.core.space import UNBOUNDED

FAR_PRESETS_2D = (
    Preset(
        "quilt",
        "Endless quilt",
        "Four cells weave a fractal that has the same patches at every zoom. Go to step 1e15, and close in.",
        {"rule": "B1/S/C4", "topology": UNBOUNDED, "size": 128, "cells": CellGrid.drawn("OO OO")},
    ),
)

FAR_PRESETS_3D = (
    Preset(
        "slab-gun",
        "Slab gun",
        "A square of 16 cells fires gliders for ever. Go to step 1e15, and back away.",
        {
            "rule": "B5,6,8,9/S6,8,9,10",
            "topology": UNBOUNDED,
            "size": 32,
            "cells": CellList.alive([[x, y, 0] for y in range(4) for x in range(4)]),
        },
    ),
)
