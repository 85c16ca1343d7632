"""Pondlife: a laboratory for cellular automata."""

from importlib import import_module
from typing import TYPE_CHECKING

from pondlife.core.errors import PondlifeError, PondlifeWarning

if TYPE_CHECKING:
    from pondlife.api.sources import create, load
    from pondlife.api.world import World

__version__ = "0.1.0"
__all__ = ["PondlifeError", "PondlifeWarning", "World", "create", "load"]

# Imported on first use, so that `pondlife --help` loads neither NumPy nor Numba.
_HOMES = {"World": "world", "create": "sources", "load": "sources"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'pondlife' has no attribute {name!r}")
    return getattr(import_module(f"pondlife.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
