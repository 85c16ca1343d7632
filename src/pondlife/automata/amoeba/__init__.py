"""Rick's Game of Amoeba: two colours of amoeba grow, fight and fall ill between walls."""

import pkgutil

from pondlife.automata.amoeba.presets import CREDIT, PRESETS
from pondlife.automata.amoeba.rule import BLUE_PLASM, EMPTY, RED_PLASM, RULE, STATES, VIRUS, WALL
from pondlife.core.automaton import Automaton, Soups
from pondlife.core.cells.details import Details
from pondlife.core.cells.symmetry import grid_symmetries
from pondlife.core.palette import Brush, Kind
from pondlife.core.parameters import Settings
from pondlife.core.space import TORUS, Space
from pondlife.system.arrays import Bytes

#: In order of state, with the colours of the original's stage files.
_LEGEND = (
    Kind("empty", "Empty", (0, 0, 0)),
    Kind("blue_plasm", "Blue plasm", (0, 59, 140)),
    Kind("blue_core", "Blue core", (10, 110, 217)),
    Kind("blue_membrane", "Blue membrane", (145, 214, 255)),
    Kind("red_plasm", "Red plasm", (130, 0, 20)),
    Kind("red_core", "Red core", (207, 18, 33)),
    Kind("red_membrane", "Red membrane", (255, 163, 158)),
    Kind("virus", "Virus", (255, 0, 255)),
    Kind("wall", "Wall", (255, 255, 255)),
)
_BLUE, _RED = range(BLUE_PLASM, RED_PLASM), range(RED_PLASM, VIRUS)

#: In the order in which the kernel counts them.
_EVENTS = (
    Kind("births", "Births", (104, 186, 54)),
    Kind("deaths", "Deaths", (255, 120, 110)),
    Kind("promotions", "Promotions", (145, 214, 255)),
    Kind("conversions", "Conversions", (255, 196, 48)),
    Kind("infections", "Infections", (255, 0, 255)),
    Kind("mutations", "Mutations", (150, 92, 255)),
    Kind("virus_deaths", "Virus deaths", (222, 238, 233)),
)

_BRUSHES = (
    *(
        Brush(_LEGEND[state].name.replace("_", "-"), _LEGEND[state].label, (state,), state)
        for state in (*range(BLUE_PLASM, STATES), EMPTY)
    ),
    *(
        Brush(f"random-{colour}", f"Random {colour}", (EMPTY, plasm, plasm + 1, plasm + 2), plasm + 1)
        for colour, plasm in (("blue", BLUE_PLASM), ("red", RED_PLASM))
    ),
)


def _composition(settings: Settings, space: Space) -> list[str]:
    edges = "Opposite edges are joined." if space.topology == TORUS else "Beyond the edges everything is empty."
    return [
        f"All cells count their eight neighbours at once, then follow the first line that applies to them. {edges}",
        *(f"{section.title}: {' '.join(line.wording for line in section.lines)}" for section in RULE),
    ]


def _facts(states: Bytes, details: Details | None) -> dict[str, int | str]:
    present = set(states.tolist())
    teams = [name for name, members in (("blue", _BLUE), ("red", _RED)) if present.intersection(members)]
    return {"team": " and ".join(teams) or "none"}


AMOEBA = Automaton(
    name="amoeba",
    title="Game of Amoeba",
    summary="Blue and red amoebas grow, devour each other and breed viruses.",
    credit=CREDIT,
    engine="pondlife.automata.amoeba.engine:AmoebaEngine",
    legend=_LEGEND,
    brushes=_BRUSHES,
    presets=PRESETS,
    composition=_composition,
    states=STATES,
    events=_EVENTS,
    symmetric_under=grid_symmetries(2),
    recolourings=((EMPTY, *_RED, *_BLUE, VIRUS, WALL),),
    facts=_facts,
    soups=Soups(side=4, margin=30, generations=64),
    reach=lambda settings: 1,
    default_side=128,
    offered_sides=(128, 256, 512, 1024),
    layouts=("battle", "solo", "outbreak"),
    rule_file=lambda settings: pkgutil.resolve_name(f"{__name__}.table:rule_file")(_LEGEND),
    image_colours=tuple(kind.colour for kind in _LEGEND),
)
