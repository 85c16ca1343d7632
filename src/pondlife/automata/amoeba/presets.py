"""Amoeba's presets."""

from pondlife.core.automaton import Preset

CREDIT = "Rick Zhou, Game of Amoeba"

PRESETS = (
    Preset("battle", "Battle", "Blue and red grow from random discs and fight.", {"layout": "battle"}, CREDIT),
    *(
        Preset(f"battle-{side}", f"Battle {side}", summary, {"layout": "battle", "size": side}, CREDIT)
        for side, summary in (
            (256, "The same fight with room to manoeuvre."),
            (512, "A long front, where viruses have time to appear."),
            (1024, "A million cells of open ground."),
        )
    ),
    Preset("solo", "Solo", "One blue amoeba grows undisturbed.", {"layout": "solo"}, CREDIT),
)
