"""Pocket Life's presets. The soups with rules of their own came from searches for varied, busy worlds."""

from pondlife.automata.nesting.declaration import with_compasses
from pondlife.core.automaton import Preset

# The middle cell of each trio has a different heading.
_TRIOS = """
    O.......O.......O
    .7......0......1.
    ..O.....O.....O..
    .................
    .................
    .................
    .................
    .................
    O6O....O0O....O2O
    .................
    .................
    .................
    .................
    .................
    ..O.....O.....O..
    .5......4......3.
    O.......O.......O
"""

PRESETS = (
    Preset("soup", "Plain soup", "Random cells under the default rules.", {"density": 0.3, "soup_size": 104}),
    Preset(
        "heather",
        "Heather",
        "Long neutrality lets violet cells shelter among green ones, and the patch creeps outward.",
        {"rule": "B35/S01238", "neutral_turns": 56, "density": 0.3, "soup_size": 104},
    ),
    Preset(
        "pocket-trios",
        "Pocket trios",
        "The middle cell of each trio swallows both ends, then deploys one. Take it a step at a time.",
        {"rule": "B/S012", "size": 29, "cells": with_compasses(_TRIOS)},
    ),
    Preset(
        "kelp",
        "Kelp",
        "Dense green beds spread, tear and regrow across open water.",
        {"rule": "B35678/S0236", "neutral_turns": 32, "density": 0.45, "soup_size": 96},
    ),
    Preset(
        "embers",
        "Embers",
        "Life-like fires wander among gold-tipped pairs, and set them alight again.",
        {"rule": "B3678/S1237", "neutral_turns": 4, "density": 0.3},
    ),
    Preset(
        "fireflies",
        "Fireflies",
        "Only parents overlook their young, and the swarm leaves a dust of lone carriers.",
        {"rule": "B348/S0128", "neutral_for_everyone": False, "neutral_turns": 64, "density": 0.3, "soup_size": 96},
    ),
    Preset(
        "lichen",
        "Lichen",
        "A maze is slowly eaten from its loose ends, until striped islands remain.",
        {"rule": "B4/S01234678", "neutral_turns": 64, "density": 0.45},
    ),
    Preset(
        "meadow",
        "Meadow",
        "Conway's births with gentler deaths: lone cells last, and nothing ever settles.",
        {"rule": "B3/S0123", "density": 0.3},
    ),
    Preset(
        "labyrinth",
        "Labyrinth",
        "A maze sets out of the soup. Watch the faults that wander through it, tearing it up and laying it anew.",
        {"rule": "B38/S2347", "neutral_turns": 21, "density": 0.2},
    ),
    Preset(
        "squalls",
        "Squalls",
        "Storms flecked with violet cross calm water. Watch them flare where they meet what others left behind.",
        {"rule": "B348/S123", "neutral_turns": 51, "density": 0.1},
    ),
    Preset(
        "cinders",
        "Cinders",
        "A blaze breaks into roaming fires. Watch the lone cells that they leave, which feed the next to pass.",
        {"rule": "B346/S023", "neutral": False, "density": 0.3},
    ),
)
