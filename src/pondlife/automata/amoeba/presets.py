"""Amoeba's presets."""

from pondlife.automata.amoeba.circuit import circuit
from pondlife.core.automaton import Preset

CREDIT = "Rick Zhou, Game of Amoeba"

PRESETS = (
    Preset("battle", "Battle", "Blue and red grow from random discs and fight.", {"layout": "battle"}, CREDIT),
    *(
        Preset(f"battle-{side}", f"Battle {side}", summary, {"layout": "battle", "size": side}, CREDIT)
        for side, summary in (
            (256, "The same fight with room to manoeuvre."),
            (512, "Larger amoebas, and a longer front."),
            (1024, "A million cells of open ground."),
        )
    ),
    Preset("solo", "Solo", "One blue amoeba grows undisturbed.", {"layout": "solo"}, CREDIT),
    Preset(
        "outbreak",
        "Outbreak",
        "A virus lies in wait between the two amoebas, and devours the first to touch it.",
        {"layout": "outbreak", "size": 256},
    ),
    Preset(
        "territories",
        "Territories",
        "A soup of both colours sorts itself into ever larger lands.",
        {"density": 0.3, "size": 256},
    ),
    Preset(
        "circuit",
        "Circuit",
        "Two clocks send pulses along walled wires, through an exclusive-or gate and into a tree.",
        {"cells": circuit()},
    ),
)
