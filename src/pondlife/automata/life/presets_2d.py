"""Soups and classic patterns of the plane."""

from pondlife.core.automaton import Preset
from pondlife.core.cells.forms import CellGrid
from pondlife.core.space import UNBOUNDED

GLIDER_GUN = """
    ........................O...........
    ......................O.O...........
    ............OO......OO............OO
    ...........O...O....OO............OO
    OO........O.....O...OO..............
    OO........O...O.OO....O.O...........
    ..........O.....O.......O...........
    ...........O...O....................
    ............OO......................
"""


def _classic(name: str, title: str, summary: str, credit: str, picture: str, rule: str = "B3/S23") -> Preset:
    keywords = {"rule": rule, "topology": UNBOUNDED, "size": 128, "cells": CellGrid.drawn(picture)}
    return Preset(name, title, summary, keywords, credit)


PRESETS_2D = (
    Preset("soup", "Conway soup", "Random cells settle into blocks, blinkers and gliders.", {"density": 0.35}),
    _classic(
        "glider", "Glider", "Five cells that move one step diagonally in four.", "Richard Guy, 1969", ".O. ..O OOO"
    ),
    _classic(
        "glider-gun", "Glider gun", "A new glider every 30 generations, for ever.", "Bill Gosper, 1970", GLIDER_GUN
    ),
    _classic(
        "spaceship",
        "Lightweight spaceship",
        "The smallest ship that flies straight, at half the speed of light.",
        "John Conway, 1970",
        ".O..O O.... O...O OOOO.",
    ),
    _classic("r-pentomino", "R-pentomino", "Five cells that take 1,103 steps to settle.", "John Conway", ".OO OO. .O."),
    _classic("acorn", "Acorn", "Seven cells that grow for 5,206 steps.", "Charles Corderman, 1971", ".O ...O OO..OOO"),
    _classic(
        "replicator",
        "HighLife replicator",
        "Copies itself along a diagonal every 12 generations.",
        "Nathan Thompson, 1994",
        "..OOO .O..O O...O O..O. OOO..",
        "B36/S23",
    ),
    Preset(
        "day-and-night",
        "Day & Night",
        "Live and dead regions obey the same law and wear each other away.",
        {"rule": "B3678/S34678", "density": 0.5},
        "Nathan Thompson, 1997",
    ),
    Preset(
        "maze", "Maze", "A small seed grows into corridors.", {"rule": "B3/S12345", "density": 0.4, "soup_size": 16}
    ),
)
