"""Every strategy, and the plans that options and stored keys stand for."""

import json
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pondlife.discovery.strategies.colliding import COLLIDING
from pondlife.discovery.strategies.declaration import Option, Strategy, Verdict
from pondlife.discovery.strategies.deep import DEEP
from pondlife.discovery.strategies.funnel import FUNNEL
from pondlife.system.errors import PondlifeError, unknown

if TYPE_CHECKING:
    from pondlife.discovery.strategies.plan import Plan

STRATEGIES = {strategy.name: strategy for strategy in (DEEP, FUNNEL)}
DEFAULT_STRATEGY = FUNNEL.name


def find_strategy(name: object) -> Strategy:
    if (spelled := str(name).strip().lower()) not in STRATEGIES:
        raise unknown("plan", name, STRATEGIES)
    return STRATEGIES[spelled]


def all_options() -> dict[str, Option]:
    return {option.name: option for strategy in STRATEGIES.values() for option in strategy.options}


def all_verdicts() -> dict[str, Verdict]:
    """From the least promising."""
    return {verdict.name: verdict for strategy in STRATEGIES.values() for verdict in strategy.verdicts}


def make_plan(plan: str | None = None, **options: Any) -> "Plan":
    """The plan for a strategy's name and options, any of which may be text as typed or None."""
    strategy = find_strategy(DEFAULT_STRATEGY if plan is None else plan)
    given = {name: value for name, value in options.items() if value is not None}
    own = [option.name for option in strategy.options]
    if others := [name for name in given if name not in own]:
        raise PondlifeError(f"The {strategy.name} plan takes no {', '.join(others)}.")
    return _plan_class(strategy).read(given)


def stored_plan(key: str) -> "Plan":
    fields = json.loads(key)
    strategy = COLLIDING if fields["name"] == COLLIDING.name else find_strategy(fields["name"])
    return _plan_class(strategy).restore(fields)


def _plan_class(strategy: Strategy) -> "type[Plan]":
    found: type[Plan] = resolve_name(strategy.plan)
    return found
