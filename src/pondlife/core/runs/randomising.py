"""Draws new rules or a new opening, as keywords for `update`."""

from random import Random
from typing import Any

from pondlife.core.automaton import EVERY_RULE, Automaton
from pondlife.core.parameters import LARGEST_SEED
from pondlife.core.recipe import DRAWN, SOUP
from pondlife.core.runs.state import RunState
from pondlife.system.errors import unknown
from pondlife.system.numbers import whole_number

NEW_OPENING = "opening"


def scopes_of(automaton: Automaton) -> tuple[str, ...]:
    return (*(automaton.scopes or (EVERY_RULE,)), NEW_OPENING)


def random_keywords(run: RunState, scope: str, seed: int | None) -> dict[str, Any]:
    """An automaton with no rules to draw gets a new opening, whatever the scope."""
    automaton = run.automaton
    random = Random(None if seed is None else whole_number("seed", seed, 0, LARGEST_SEED))
    if (wanted := str(scope).lower()) not in scopes_of(automaton):
        raise unknown(f"{automaton.name} randomiser", scope, scopes_of(automaton))
    drawn: dict[str, Any] = automaton.randomised(run.engine.settings, wanted, random)
    if not drawn:
        drawn = {"soup_seed": random.getrandbits(64)}
        if run.recipe.opening.layout == DRAWN:
            drawn |= {"layout": SOUP, "soup_size": tuple(map(min, run.size, automaton.default_size))}
    return drawn
