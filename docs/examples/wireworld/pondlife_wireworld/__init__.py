"""Wireworld: electrons that run along wires."""

from pondlife.extend import Automaton, Brush, CellGrid, Integer, Kind, Preset, Settings, Space

EMPTY, HEAD, TAIL, WIRE = range(4)

_CLOCK = """
.tH##.............
#....#############
.####.............
"""


def composition(settings: Settings, space: Space) -> list[str]:
    """One sentence for each state, in the order of the states."""
    return [
        "Empty space stays empty.",
        "An electron head becomes a tail.",
        "A tail becomes wire.",
        f"Wire becomes a head if from 1 to {settings['most_heads']} of its eight neighbours are heads.",
    ]


WIREWORLD = Automaton(
    name="wireworld",
    title="Wireworld",
    summary="Electrons run along wires, through diodes and gates.",
    credit="Brian Silverman, 1987",
    engine="pondlife_wireworld.engine:WireworldEngine",
    states=4,
    legend=(
        Kind("empty", "Empty", (0, 0, 0)),
        Kind("head", "Electron head", (90, 170, 255)),
        Kind("tail", "Electron tail", (255, 255, 255)),
        Kind("wire", "Wire", (230, 140, 40)),
    ),
    brushes=(
        Brush("wire", "Wire", (WIRE,), WIRE),
        Brush("head", "Electron head", (HEAD,), HEAD),
        Brush("tail", "Electron tail", (TAIL,), TAIL),
        Brush("empty", "Erase", (EMPTY,), EMPTY),
    ),
    parameters=(
        Integer(
            name="most_heads",
            label="Most heads",
            help="Wire with more neighbouring heads than this does not fire.",
            group="wire",
            default=2,
            low=1,
            high=8,
        ),
    ),
    presets=(
        Preset(
            "clock",
            "Clock",
            "A loop sends an electron down a wire every ten steps.",
            {"cells": CellGrid.drawn(_CLOCK, ".Ht#"), "size": 32},
        ),
    ),
    composition=composition,
)
