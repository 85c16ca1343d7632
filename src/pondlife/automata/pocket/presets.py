from pondlife.automata.nesting.declaration import with_compasses
from pondlife.core.automaton import Preset

PRESETS = (
    Preset("meadow", "Meadow", "A soup that never settles.", {"rule": "B3/S0123", "density": 0.3}),
    Preset(
        "pocket-trios", "Pocket trios", "Rows of three.", {"rule": "B/S012", "size": 80, "cells": with_compasses("202")}
    ),
)
