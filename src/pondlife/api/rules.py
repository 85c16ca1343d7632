"""Measuring what random soups do in a rule."""

from collections.abc import Callable
from typing import Any

from pondlife.automata import PLAIN_AUTOMATA, find_automaton
from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.catalogue.storage.database import Location
from pondlife.discovery.profiles.profile import DEFAULT_SIDE, DEFAULT_SOUPS, RuleProfile, profile_of, ranked
from pondlife.discovery.strategies.rule_lists import read_rules_in
from pondlife.discovery.tabular.table import Table
from pondlife.notebook.progress import NotebookProgress
from pondlife.rules import read_rule
from pondlife.system.errors import PondlifeError


def profile_rule(
    rule: str,
    *,
    automaton: str = PLAIN_AUTOMATA[3],
    soups: int = DEFAULT_SOUPS,
    side: int = DEFAULT_SIDE,
    seed: int = 0,
) -> RuleProfile:
    """A rule's settling time, critical density and likeness to Life, from `soups` soups at each density."""
    return profile_of(read_rule(rule, _dimensions(automaton)), soups, side, seed)


def rank_rules(
    rules: Any = None,
    *,
    automaton: str = PLAIN_AUTOMATA[3],
    db: Location | None = None,
    limit: int | None = None,
    soups: int = DEFAULT_SOUPS,
    side: int = DEFAULT_SIDE,
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
) -> Table[RuleProfile]:
    """The profiles of `rules`, the most like Life first. `progress` is told how many of how many are done.

    By default they are the first 20, or `limit`, of the `glider_rules` of the catalogue `db` or, if it has none, of
    the atlas.
    """
    dimensions = _dimensions(automaton)
    if rules is None and not (rules := Catalogue(db).rules_to_rank(automaton, limit)):
        raise PondlifeError(f"No random soup of {automaton} in the catalogue has given a glider. Name some rules.")
    chosen, profiles = read_rules_in(rules, dimensions), list[RuleProfile]()
    with NotebookProgress("Profiling rules") as bar:
        for rule in chosen:
            (progress or bar.count)(len(profiles), len(chosen))
            profiles.append(profile_of(rule, soups, side, seed))
    return Table(ranked(profiles))


def _dimensions(automaton: str) -> int:
    found = find_automaton(automaton)
    if found.name not in PLAIN_AUTOMATA.values():
        raise PondlifeError(f"Rules are measured in {' or '.join(PLAIN_AUTOMATA.values())}, not in {found.name}.")
    return found.dimensions
