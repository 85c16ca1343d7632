"""Surveying an automaton's settings."""

import secrets
from collections.abc import Iterable, Mapping
from typing import Any

from pondlife.api.world import World
from pondlife.automata import find_automaton
from pondlife.discovery.behaviour import trials
from pondlife.discovery.behaviour.survey import MOST_TRIALS, Survey, SurveyPlan
from pondlife.notebook.progress import NotebookProgress
from pondlife.system.errors import PondlifeError, quote


def survey(
    automaton: str,
    /,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    samples: int | None = None,
    soups: int = 1,
    steps: int = trials.STEPS,
    seed: int = 0,
    **keywords: Any,
) -> Survey:
    """Run seeded soups, and sort them into dying, freezing, cycling, travelling, boiling and lively.

    `vary` lists values for some of `create`'s keywords, and every combination is tried. `samples` draws the other
    settings at random that many times; with no `vary` or `preset` it is 100. Each gets `soups` soups of `steps` steps.
    The other keywords hold throughout. The result is a list of rows, each with a share code that `load` opens.
    """
    plan, table = SurveyPlan(find_automaton(automaton), keywords, vary or {}, samples, soups, steps, seed), Survey()
    with NotebookProgress("Surveying") as bar:
        for row in plan.rows():
            table.append(row)
            bar.count(len(table), plan.total)
    return table


def find_lively(automaton: str, /, *, seed: int | None = None, seconds: float = 2, **keywords: Any) -> World:
    """A soup at step 0, under random settings that keep it lively. `create`'s keywords hold some of them fixed."""
    seed = secrets.randbits(64) if seed is None else seed
    if not (isinstance(seconds, int | float) and seconds > 0):
        raise PondlifeError(f"seconds must be a number above 0, not {quote(seconds)}.")
    plan = SurveyPlan(find_automaton(automaton), keywords, {}, MOST_TRIALS, seed=seed)
    return World(trials.first_lively(plan.recipes(), seconds))
