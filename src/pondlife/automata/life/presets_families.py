"""Soups and seeds in the rule families beyond birth and survival."""

from pondlife.core.automaton import Preset
from pondlife.core.cells.forms import CellGrid
from pondlife.core.space import BOUNDED, UNBOUNDED


def _soup(name: str, title: str, summary: str, credit: str, rule: str, density: float, **more: object) -> Preset:
    return Preset(name, title, summary, {"rule": rule, "density": density, **more}, credit)


def _drawn(name: str, title: str, summary: str, credit: str, rule: str, picture: str) -> Preset:
    cells = CellGrid.drawn(picture, ".O23456")
    return Preset(name, title, summary, {"rule": rule, "topology": UNBOUNDED, "size": 128, "cells": cells}, credit)


_SOFTOLOGY = "From Jason Rampe's list at Softology"

FAMILY_PRESETS_2D = (
    _soup(
        "star-wars",
        "Star Wars",
        "Generations: walls grow, and fire streams of ships at each other.",
        "Rule by Mirek Wojtowicz",
        "B2/S345/4",
        0.5,
    ),
    _soup(
        "brians-brain",
        "Brian's Brain",
        "Generations: no cell survives, and nearly everything flies.",
        "Rule by Brian Silverman",
        "B2/S/3",
        0.2,
    ),
    _soup(
        "bloomerang",
        "Bloomerang",
        "Generations: a square blooms into a ring, which meets itself in a kaleidoscope.",
        "Rule by John Elliott",
        "B34678/S234/24",
        1,
        soup_size=12,
    ),
    _soup(
        "fireworks",
        "Fireworks",
        "Generations: a few sparks burst, and their trails fade for 19 steps.",
        "Rule by John Elliott",
        "B13/S2/21",
        0.0003,
    ),
    _soup(
        "just-friends",
        "Just Friends",
        "Isotropic: two parents give birth, unless they are side by side.",
        "Rule by David Bell",
        "B2-a/S12",
        0.2,
    ),
    _soup(
        "tlife", "tlife", "Isotropic: two small changes to Life make a T-shaped ship common.", "", "B3/S2-i34q", 0.35
    ),
    _soup(
        "snowflakes",
        "Snowflakes",
        "Isotropic: a soup soon freezes into specks and flakes.",
        "",
        "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
        0.4,
    ),
    _drawn(
        "r-pentomino-history",
        "R-pentomino's trail",
        "History: every site that the R-pentomino ever touches stays blue.",
        "Rule after Brice Due's HistoricalLife",
        "LifeHistory",
        ".33 33. .3.",
    ),
    _soup(
        "highlife-history",
        "HighLife's trails",
        "History: a thin soup in HighLife leaves a map of where it has been.",
        "",
        "B36/S23History",
        0.06,
    ),
)

FAMILY_PRESETS_3D = (
    _soup(
        "445",
        "445",
        "Generations: small ships fly between lasting knots of cells.",
        _SOFTOLOGY,
        "B4/S4/5",
        0.25,
        soup_size=16,
    ),
    _soup(
        "amoeba",
        "Amoeba",
        "Generations: a blob swells behind a flickering skin.",
        _SOFTOLOGY,
        "Amoeba",
        0.5,
        soup_size=10,
        topology=BOUNDED,
    ),
    _soup(
        "pyroclastic",
        "Pyroclastic",
        "Generations: a cloud billows out, and its embers fade for eight steps.",
        _SOFTOLOGY,
        "Pyroclastic",
        0.3,
        soup_size=12,
        topology=BOUNDED,
    ),
    _soup(
        "crystal",
        "Crystal",
        "Generations: one cell grows a crystal along the six axes.",
        _SOFTOLOGY,
        "Crystal Growth 2",
        1,
        soup_size=1,
        size=65,
        topology=BOUNDED,
    ),
)
