"""The directions in which a map can vary the settings: one for each randomiser, and the soup's density."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.parameters import Parameter, Randomiser, Settings

Change = Callable[[Keywords], Keywords]

_MOST_VALUES = 8
_DRAWS = 64
_DENSITIES = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8)


@dataclass(frozen=True)
class Axis:
    label: str
    headings: list[str]
    changes: list[Change]  # one for each heading


def blank_axis(length: int) -> Axis:
    return Axis("", [""] * length, [dict] * length)


def axes_of(automaton: Automaton, settings: Settings) -> dict[str, Axis]:
    axes = {
        f"{parameter.name} {scope}": _drawn_axis(parameter, scope, draw, settings[parameter.name])
        for parameter in automaton.parameters
        for scope, draw in parameter.randomisers.items()
    }
    changes: list[Change] = [partial(_set, "density", density) for density in _DENSITIES]
    return axes | {"density": Axis("Soup density", [f"{density:.0%}" for density in _DENSITIES], changes)}


def _drawn_axis(parameter: Parameter, scope: str, draw: Randomiser, present: Any) -> Axis:
    """The present value and some that the die gives. Each is a draw, so two axes can change parts of one parameter."""
    changes: dict[Any, Change] = {present: dict}
    for seed in range(_DRAWS):
        changes.setdefault(draw(Random(seed), present), partial(_redraw, parameter.name, draw, seed))
    values = sorted(list(changes)[:_MOST_VALUES])
    label = parameter.label if len(parameter.randomisers) == 1 else scope.capitalize()
    return Axis(
        label, _without_common_parts([worded(parameter, value) for value in values]), [changes[it] for it in values]
    )


def worded(parameter: Parameter, value: Any) -> str:
    shown = parameter.shown(value)
    return ("on" if shown else "off") if isinstance(shown, bool) else shown


def _without_common_parts(spellings: list[str]) -> list[str]:
    parts = [spelling.split("/") for spelling in spellings]
    common = set(parts[0]).intersection(*parts)
    return ["/".join(part for part in each if part not in common) for each in parts]


def _set(name: str, value: Any, keywords: Keywords) -> Keywords:
    return {**keywords, name: value}


def _redraw(name: str, draw: Randomiser, seed: int, keywords: Keywords) -> Keywords:
    return _set(name, draw(Random(seed), keywords[name]), keywords)
