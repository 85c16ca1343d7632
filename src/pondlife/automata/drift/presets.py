from pondlife.automata.nesting.declaration import with_compasses
from pondlife.core.automaton import Preset

PRESETS = (
    Preset("soup", "Soup", "A soup under the default settings.", {"density": 0.3}),
    Preset("nested-chains", "Nested chains", "Rows of five.", {"size": 80, "cells": with_compasses("62022")}),
)
