"""Soups and gliders of 3D Life."""

from pondlife.core.automaton import Preset
from pondlife.core.cells.forms import CellList
from pondlife.core.space import UNBOUNDED

_OURS = "From Pondlife's own search"


def glider(name: str, title: str, summary: str, credit: str, rule: str, cells: str) -> Preset:
    """`cells` are words of three base-36 digits: x, y and z."""
    pattern = CellList.alive([[int(digit, 36) for digit in cell] for cell in cells.split()])
    return Preset(name, title, summary, {"rule": rule, "topology": UNBOUNDED, "size": 32, "cells": pattern}, credit)


PRESETS_3D = (
    Preset(
        "small-soup",
        "Small soup",
        "A small soup in Life 4555 soon dies down.",
        {"density": 0.2, "soup_size": 20},
        "Rule by Carter Bays, 1987",
    ),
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
    glider(
        "featherweight",
        "Featherweight",
        "Six cells at its lightest, moving one site in four generations.",
        _OURS,
        "B5/S4,5,9",
        "120 101 111 021 221 122",
    ),
    glider(
        "period-6",
        "Period-6 glider",
        "Seven cells that move two sites in six generations.",
        _OURS,
        "B5,9/S4,5,9",
        "000 210 201 111 211 121 112",
    ),
    glider(
        "knightship",
        "Knightship",
        "Nine cells that make a knight's move, two sites by one, in seven generations.",
        _OURS,
        "B5,9/S5,6,8,9,10",
        "110 101 011 111 211 131 102 112 122",
    ),
    glider(
        "corner-cutter",
        "Corner cutter",
        "Eight cells that move along all three axes at once, every three generations.",
        _OURS,
        "B5,8/S7",
        "100 110 120 001 101 011 111 121",
    ),
    glider(
        "pufferfish",
        "Pufferfish",
        "Swells from 8 cells to 114 and back, moving seven sites in 17 generations.",
        _OURS,
        "B5,8/S5,6,7,8,9",
        "110 111 103 013 113 213 123 114",
    ),
    glider(
        "snail",
        "Snail",
        "Nine cells that take 24 generations over one diagonal step.",
        _OURS,
        "B5,6,7,8,9/S9,10",
        "000 010 020 101 201 211 002 012 022",
    ),
)
