"""Reads the keywords of `create` and `update`, as people write them, into checked values."""

import re
from typing import Any

import numpy as np

from pondlife.core.automaton import METHODS, Automaton, Keywords
from pondlife.core.parameters import Settings
from pondlife.core.space import TORUS, UNBOUNDED, Point, Space, times
from pondlife.core.surfaces import surface_named
from pondlife.kernels.gpu import read_device
from pondlife.system.errors import PondlifeError, quote, unknown
from pondlife.system.numbers import whole_number

#: Keywords that start a new opening. The others, `topology` and the parameters, can change under living cells.
OPENING_KEYWORDS = ("preset", "size", "cells", "layout", "density", "soup_size", "soup_seed")
#: Keywords that say how a world is run. They change no result, and are never stored.
RUNNING_KEYWORDS = ("device", "method")

_EDGE_SYNONYMS = {"toroidal": TORUS, "infinite": UNBOUNDED, "klein-bottle": "klein"}


def read_keywords(automaton: Automaton, keywords: Keywords) -> dict[str, Any]:
    """The keywords that have a value, under their own names; a refusal of any that the automaton does not take."""
    given = dict(automaton.expand({name: value for name, value in keywords.items() if value is not None}))
    if "seed" in given and "seed" not in automaton.defaults:  # the opening is then all that there is to seed
        seed = given.pop("seed")
        if given.setdefault("soup_seed", seed) != seed:
            raise PondlifeError(f"For {automaton.name}, seed and soup_seed are the same thing. Give only one.")
    valid = dict.fromkeys((*automaton.defaults, "topology", *OPENING_KEYWORDS, "seed", *RUNNING_KEYWORDS))
    for name in given:
        if name not in valid:
            raise unknown(f"{automaton.name} setting", name, valid)
    if "device" in given:
        given["device"] = read_device(given["device"])
    if "method" in given:
        given["method"] = str(given["method"]).strip().lower()
        if given["method"] not in METHODS:
            raise unknown("method", given["method"], METHODS)
    return given


def read_rules(automaton: Automaton, settings: Settings, space: Space, given: Keywords) -> tuple[Settings, Space]:
    """`settings` and `space` once the parameters and topology among `given` are applied."""
    settings, space = read_settings(automaton, settings, given), read_space(automaton, given, space)
    automaton.review(settings, space)
    return settings, space


def default_edges(automaton: Automaton) -> tuple[str, ...]:
    return automaton.topologies[:1] * automaton.dimensions


def _per_axis(automaton: Automaton, name: str, value: Any, separator: str) -> tuple[Any, ...]:
    """One value for each axis, from one for all, a sequence, or text such as "160x120"."""
    if isinstance(value, str):
        value = re.split(separator, value.strip(" ()[]").lower())
    values = tuple(value) if np.iterable(value) else (value,)
    if len(values) not in (1, automaton.dimensions):
        raise PondlifeError(f"{automaton.name} takes one {name} or {automaton.dimensions}, not {len(values)}.")
    return values * (automaton.dimensions // len(values))


def read_size(automaton: Automaton, name: str, value: Any, smallest: int) -> Point:
    sides = _per_axis(automaton, name, value, r"\s*[x×*,]\s*|\s+")
    return tuple(whole_number(f"Each side of {name}", side, smallest, automaton.largest_side) for side in sides)


def read_space(automaton: Automaton, given: Keywords, present: Space) -> Space:
    edges = []
    for edge in _per_axis(automaton, "topology", given.get("topology", present.edges), r"\s*[,/]\s*"):
        word = "-".join(str(edge).replace("_", " ").split())
        edges.append(_EDGE_SYNONYMS.get(word, word))
        if not automaton.has_edge(edges[-1]):
            raise unknown(f"{automaton.name} topology", edge, automaton.topologies)
    if UNBOUNDED not in automaton.topologies and len(set(edges)) > 1:
        raise PondlifeError(f"{automaton.name} takes one topology for all axes, not {', '.join(edges)}.")
    size = read_size(automaton, "size", given.get("size", present.size), automaton.smallest_side)
    for surface in filter(None, map(surface_named, edges)):
        if len(set(edges)) > 1:
            raise PondlifeError(f"A {surface.title} joins the edges of both axes, so give {surface.word} alone.")
        if objection := surface.objection(size):
            raise PondlifeError(f"{objection} This world is {times(size)}.")
    return Space(size, tuple(edges))


def read_settings(automaton: Automaton, present: Settings, given: Keywords) -> Settings:
    changed = {item.name: item.check(given[item.name]) for item in automaton.parameters if item.name in given}
    return {**present, **changed}


def read_cells(automaton: Automaton, cells: Any) -> np.ndarray:
    """A private uint8 copy of a user's array, or a refusal that names the first value that is no state."""
    order = "[y, x]" if automaton.dimensions == 2 else "[z, y, x]"
    try:
        array = np.asarray(cells)
    except ValueError:
        raise PondlifeError(f"cells must be an array indexed {order}, with rows of equal length.") from None
    if array.dtype.kind not in "biuf" or array.ndim != automaton.dimensions:
        raise PondlifeError(
            f"cells for {automaton.name} must be a {automaton.dimensions}D array of numbers indexed {order}, "
            f"not a {array.ndim}D array of {array.dtype}."
        )
    if array.dtype.kind == "f" or array.min(initial=0) < 0 or int(array.max(initial=0)) >= automaton.states:
        wrong = ~np.isin(array, range(automaton.states))
        if wrong.any():
            first = [int(index) for index in np.unravel_index(wrong.argmax(), wrong.shape)]
            raise PondlifeError(
                f"cells{first} is {quote(array[tuple(first)].item())}, "
                f"but {automaton.name} has the states 0 to {automaton.states - 1}."
            )
    return np.array(array, np.uint8, order="C")
