"""Soups and gliders of 3D Life."""

from pondlife.core.automaton import Preset
from pondlife.core.patterns import PointPattern
from pondlife.core.space import UNBOUNDED


def glider(name: str, title: str, summary: str, credit: str, rule: str, cells: str) -> Preset:
    """`cells` are words of three base-36 digits: x, y and z."""
    pattern = PointPattern.alive([[int(digit, 36) for digit in cell] for cell in cells.split()])
    return Preset(name, title, summary, {"rule": rule, "topology": UNBOUNDED, "size": 32, "cells": pattern}, credit)


PRESETS_3D = (
    Preset(
        "soup",
        "Slow boil",
        "A small soup in B5,8/S4,5 simmers and spreads.",
        {"rule": "B5,8/S4,5", "density": 0.2, "soup_size": 20},
    ),
    Preset(
        "bays-soup",
        "Life 4555 soup",
        "A million sites at 18% collapse to a few hundred cells, and now and then a glider.",
        {"rule": "B5/S4,5", "topology": UNBOUNDED, "size": 200, "density": 0.18, "soup_size": 100},
        "Rule by Carter Bays, 1987",
    ),
    Preset(
        "clouds",
        "Clouds",
        "A half-full world condenses into smooth, rounded masses.",
        {"rule": "13-26/13-14,17-19/2/M", "density": 0.5},
        "Rule from Jason Rampe's Softology collection",
    ),
    glider(
        "glider",
        "Bays' glider",
        "The first 3D glider: ten cells that move diagonally every four generations.",
        "Carter Bays, 1987",
        "B5/S4,5",
        "000 010 101 111 120 201 211 220 300 310",
    ),
    glider(
        "conway-glider",
        "Conway's glider, doubled",
        "Two layers of the 2D glider fly in B6/S5,7 exactly as one does in Life.",
        "Carter Bays, 1987",
        "B6/S5,7",
        "100 210 020 120 220 101 211 021 121 221",
    ),
    glider(
        "period-14",
        "Period-14 glider",
        "Sixteen cells that move four sites in fourteen generations.",
        "From the life forms by Carter Bays and others in David Bagley's xlockmore",
        "B6/S5,7",
        "000 001 010 011 102 112 202 212 302 312 400 401 410 411 500 510",
    ),
    glider(
        "light-speed",
        "Light-speed ship",
        "Fourteen cells that move ten sites in ten generations.",
        "Andrew Trevorrow, 2018",
        "B5,8/S4,7",
        "013 020 101 102 110 111 112 113 120 121 122 123 131 132",
    ),
)
