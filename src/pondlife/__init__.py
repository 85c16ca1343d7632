"""Pondlife: a laboratory for cellular automata."""

from importlib import import_module
from typing import TYPE_CHECKING

from pondlife.system.errors import PondlifeError, PondlifeWarning

if TYPE_CHECKING:
    from pondlife.api.pattern import Pattern
    from pondlife.api.rules import profile_rule, rank_rules
    from pondlife.api.science import Table, census, collide, identify, lift
    from pondlife.api.searches import Catalogue, search
    from pondlife.api.solving import solve
    from pondlife.api.sources import create, load, pattern
    from pondlife.api.surveys import find_lively, survey
    from pondlife.api.world import World

__version__ = "0.1.0"
__all__ = [
    "Catalogue",
    "Pattern",
    "PondlifeError",
    "PondlifeWarning",
    "Table",
    "World",
    "census",
    "collide",
    "create",
    "find_lively",
    "identify",
    "lift",
    "load",
    "pattern",
    "profile_rule",
    "rank_rules",
    "search",
    "solve",
    "survey",
]

# Imported on first use, so that `pondlife --help` loads neither NumPy nor Numba.
_MODULES = {
    "world": ("World",),
    "sources": ("create", "load", "pattern"),
    "pattern": ("Pattern",),
    "science": ("Table", "census", "collide", "identify", "lift"),
    "rules": ("profile_rule", "rank_rules"),
    "surveys": ("find_lively", "survey"),
    "searches": ("Catalogue", "search"),
    "solving": ("solve",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"pondlife.api.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'pondlife' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
