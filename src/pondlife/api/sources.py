"""Ways to get a world."""

from typing import Any

from pondlife.api.world import World
from pondlife.automata import find_automaton
from pondlife.core.recipe import make_recipe


def create(automaton: str, /, **keywords: Any) -> World:
    """A new world of `automaton`: "life", "life3d", "amoeba", "pocket" or "drift"."""
    return World(make_recipe(find_automaton(automaton), keywords))
