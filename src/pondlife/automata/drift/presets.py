"""Nested Drift's presets. Most soups with settings of their own came from searches for varied, busy worlds."""

from pondlife.automata.nesting.declaration import with_compasses
from pondlife.core.automaton import Preset

PINWHEEL = "pinwheel"

_CHAINS = """
    7...............1
    .7.............1.
    ..1...........3..
    ...3.........5...
    ....3.......5....
    .................
    .................
    .................
    ......66022......
    .................
    .................
    .................
    ....1.......7....
    ...1.........7...
    ..7...........5..
    .5.............3.
    5...............3
"""

_PLANKTON = {"capacity": 4, "wave_limit": 8, "directions": 3, "releases": 2}
_CLINGING = {"intake": 2, "capacity": 3, "wave_limit": 8, "distance": 2, "parent_compass": True, "releases": 1}
_LONG_LIVED = {"aging": True, "trapped_timeout": 30, "stride": 0}

PRESETS = (
    Preset(
        "pinwheel",
        "Plain pinwheel",
        "A soup with fourfold symmetry, under the default rules.",
        {"layout": PINWHEEL, "density": 0.36, "soup_size": 128},
    ),
    Preset(
        "kaleidoscope",
        "Kaleidoscope",
        "A soup with fourfold symmetry, compasses included, breaks into golden swimmers that keep it.",
        {**_PLANKTON, "layout": PINWHEEL, "density": 0.36, "soup_size": 128},
    ),
    Preset(
        "nested-chains",
        "Nested chains",
        "Each chain of five folds into its middle over two waves, moves and unfolds. Walk through one step to see it.",
        {"size": 33, "cells": with_compasses(_CHAINS)},
    ),
    Preset(
        "gathering",
        "Gathering",
        "The composition that the description shows: travellers swallow all that they meet, until a few are left.",
        {
            "host_minimum": 4,
            "intake": 4,
            "capacity": 38,
            "wave_limit": 53,
            "distance": 2,
            "directions": 6,
            "releases": 3,
            "stride": 0,
            "density": 0.3,
        },
        credit="The settings are those shown in the description of Game of Life: Nested Drift.",
    ),
    Preset(
        "plankton",
        "Plankton",
        "Small hosts that never quite empty swim, merge into shoals and break away.",
        {**_PLANKTON, "density": 0.3},
    ),
    Preset(
        "reef",
        "Reef",
        "Births and deaths in balance: colonies grow, crumble and send out drifting buds.",
        {**_LONG_LIVED, "capacity": 6, "releases": 3, "release_order": "newest", "birth_delay": 3}
        | {"density": 0.3, "soup_size": 48},
    ),
    Preset(
        "serpents",
        "Serpents",
        "Whatever touches stays stuck, until a few long bodies circle the pond.",
        {**_CLINGING, "density": 0.15},
    ),
    Preset(
        "dendrites",
        "Dendrites",
        "Only crowded cells swallow, so collisions build thin branches with golden knots.",
        {**_CLINGING, "host_minimum": 4, "density": 0.12},
    ),
    Preset(
        "frost",
        "Frost",
        "No cluster moves. Deep trees fold and unfold in spirals, and creep outward from the middle.",
        {**_LONG_LIVED, "intake": 1, "distance": 0, "parent_compass": True, "directions": 3, "birth_delay": 2}
        | {"density": 0.3, "soup_size": 24},
    ),
    Preset(
        "thaw",
        "Thaw",
        "A jammed sheet melts from its holes into round swimmers. Watch the last green floes go.",
        {"intake": 2, "capacity": 8, "wave_limit": 5, "directions": 6, "releases": 2, "density": 0.45},
    ),
    Preset(
        "amber",
        "Amber",
        "Hosts fill up and stay full. Watch the strands turn gold and knead themselves into one great lump.",
        {"host_minimum": 3, "intake": 3, "capacity": 3, "wave_limit": 9, "distance": 4, "directions": 2}
        | {"releases": 3, "density": 0.3},
    ),
    Preset(
        "snowballs",
        "Snowballs",
        "A flurry of small swimmers. Watch a few grow fat on those that run into them.",
        {"capacity": 4, "wave_limit": 12, "distance": 2, "parent_compass": True, "directions": 4, "releases": 1}
        | {"density": 0.2},
    ),
    Preset(
        "minnows",
        "Minnows",
        "Fast swimmers breed as they go. Watch colonies swell where they collide, then scatter.",
        {**_LONG_LIVED, "capacity": 8, "wave_limit": 13, "distance": 4, "directions": 6, "releases": 3}
        | {"release_order": "newest", "trapped_timeout": 39, "birth_delay": 7, "density": 0.1},
    ),
)
