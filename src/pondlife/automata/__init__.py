"""The registry: one line per automaton."""

import pkgutil

from pondlife.core.automaton import Automaton
from pondlife.system.errors import unknown

REGISTRY = {
    "pocket": "pondlife.automata.pocket:POCKET",
    "drift": "pondlife.automata.drift:DRIFT",
    "amoeba": "pondlife.automata.amoeba:AMOEBA",
    "life": "pondlife.automata.life:LIFE",
    "life3d": "pondlife.automata.life:LIFE3D",
}


def find_automaton(name: str) -> Automaton:
    if (wanted := str(name).strip().lower()) not in REGISTRY:
        raise unknown("automaton", name, REGISTRY)
    automaton: Automaton = pkgutil.resolve_name(REGISTRY[wanted])
    return automaton


def all_automata() -> list[Automaton]:
    return [find_automaton(name) for name in REGISTRY]
