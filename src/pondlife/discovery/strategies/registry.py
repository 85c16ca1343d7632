"""Every strategy, and the plans that options and stored keys stand for."""

import json
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pondlife.discovery.strategies.colliding import COLLIDING
from pondlife.discovery.strategies.declaration import Option, Strategy, Verdict
from pondlife.discovery.strategies.deep import DEEP
from pondlife.discovery.strategies.funnel import FUNNEL
from pondlife.discovery.strategies.solving import SOLVING
from pondlife.discovery.strategies.soups import SOUPS
from pondlife.system.errors import PondlifeError, unknown

if TYPE_CHECKING:
    from pondlife.discovery.strategies.plan import Plan

STRATEGIES = {strategy.name: strategy for strategy in (DEEP, FUNNEL, SOUPS, SOLVING)}
DEFAULT_STRATEGY = FUNNEL.name


def find_strategy(name: object) -> Strategy:
    if (spelled := str(name).strip().lower()) not in STRATEGIES:
        raise unknown("plan", name, STRATEGIES)
    return STRATEGIES[spelled]


def all_options() -> dict[str, Option]:
    """Where strategies share a name, the option has the help of each."""
    options: dict[str, Option] = {}
    for option in dict.fromkeys(option for strategy in STRATEGIES.values() for option in strategy.options):
        first = options.get(option.name)
        options[option.name] = first._replace(help=f"{first.help} {option.help}") if first else option
    return options


def all_verdicts() -> dict[str, Verdict]:
    """From the least promising."""
    return {verdict.name: verdict for strategy in STRATEGIES.values() for verdict in strategy.verdicts}


def make_plan(plan: str | None = None, **options: Any) -> "Plan":
    """The plan for a strategy's name and options, any of which may be text as typed or None.

    Without a name, it is the default strategy's, or else that of the first which takes these options.
    """
    given = {name: value for name, value in options.items() if value is not None}
    candidates = [find_strategy(name) for name in ([DEFAULT_STRATEGY, *STRATEGIES] if plan is None else [plan])]
    strategy = min(candidates, key=lambda each: ("automaton" in (others := _not_taken(each, given)), len(others)))
    if others := _not_taken(strategy, given):
        raise PondlifeError(f"The {strategy.name} plan takes no {', '.join(others)}.")
    return _plan_class(strategy).read(given)


def _not_taken(strategy: Strategy, given: dict[str, Any]) -> list[str]:
    """A strategy that has no choice of automaton searches the one that plain 3D files open in."""
    from pondlife.automata import PLAIN_AUTOMATA  # with NumPy, which `--help` does without

    own = [option.name for option in strategy.options]
    implied = ["automaton"] if str(given.get("automaton")).strip().lower() == PLAIN_AUTOMATA[3] else []
    return [name for name in given if name not in own + implied]


def stored_plan(key: str) -> "Plan":
    fields = json.loads(key)
    strategy = COLLIDING if fields["name"] == COLLIDING.name else find_strategy(fields["name"])
    return _plan_class(strategy).restore(fields)


def _plan_class(strategy: Strategy) -> "type[Plan]":
    found: type[Plan] = resolve_name(strategy.plan)
    return found
