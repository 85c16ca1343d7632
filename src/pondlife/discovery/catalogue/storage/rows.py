"""Identities as the catalogue stores them: as rows of `objects`, and as JSON."""

import json
import sqlite3
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from pondlife.automata import find_automaton
from pondlife.core.cells.forms import CellList
from pondlife.discovery.catalogue.storage.ranges import range_masks
from pondlife.discovery.catalogue.storage.schema import pack_cells, unpack_cells
from pondlife.discovery.objects.identity import GUN, Identity
from pondlife.discovery.strategies.results import Origin
from pondlife.formats.replays.recipes import pack_details, read_details

_FACTS = ("code", "kind", "automaton", "rule", "period", "population", "rule_min", "rule_max", "growth")


def names_one_object(code: str) -> bool:
    """Whether the code covers a whole cycle. Any other spells one phase, which another rule may carry on otherwise."""
    return code.startswith("3")


def origin_row(search: int, it: Identity, origin: Origin) -> tuple[Any, ...]:
    """Its `form` is the whole object as it is in this rule, if the code leaves room for doubt."""
    soup: tuple[bytes | None, ...] = None, None, None
    if (cells := origin.cells) is not None:
        cells = cells if isinstance(cells, CellList) else CellList.alive(cells)
        states = cells.states.tobytes() if cells.highest_state > 1 else None
        soup = pack_cells(cells.points), states, pack_details(cells.details) if cells.details else None
    form = None if names_one_object(it.code) else _json(as_stored(it))
    return search, it.code, it.rule, origin.generation, json.dumps(origin.details), *soup, form


def soup_cells(origin: sqlite3.Row, it: Identity) -> CellList:
    points, held = unpack_cells(origin["soup"], len(it.displacement)), origin["held"]
    details = read_details(find_automaton(it.automaton), len(points), held) if held else None
    return CellList(points, np.frombuffer(origin["states"] or b"\1" * len(points), np.uint8).copy(), details)


def object_row(it: Identity, family: str) -> tuple[Any, ...]:
    """In the order of the table's columns."""
    states, dimensions = None if it.states is None else it.states.tobytes(), len(it.displacement)
    return (
        *(it.code, it.kind, it.rule, it.period, *(*it.displacement, 0)[:3], _flier(it).speed, it.population),
        *(pack_cells(it.cells), it.rule_min, it.rule_max, it.automaton, _json(dict(it.settings)), states),
        *(it.growth, _json([as_stored(each) for each in it.emits]), family, dimensions),
        it.details and pack_details(it.details),
        *range_masks(it.rule_min, it.rule_max, dimensions),
    )


def _flier(it: Identity) -> Identity:
    """What it is listed under the speed of: itself or, for a gun, the slowest glider that it fires."""
    if it.kind != GUN:
        return it
    return min(it.emits, key=lambda each: max(map(abs, each.displacement)) / each.period, default=it)


def row_fields(row: sqlite3.Row) -> dict[str, Any]:
    """The keywords of the identity in a row of `objects`."""
    cells, states, held = unpack_cells(row["cells"], row["dimensions"]), row["states"], row["held"]
    return {name: row[name] for name in _FACTS} | {
        "settings": dict(_settings(row["settings"])),
        "displacement": (row["dx"], row["dy"], row["dz"])[: row["dimensions"]],
        "cells": cells,
        "states": states and np.frombuffer(states, np.uint8).copy(),
        "details": held and read_details(find_automaton(row["automaton"]), len(cells), held),
        "emits": _emitted(row["emits"]),
    }


def as_stored(it: Identity) -> dict[str, Any]:
    """For JSON."""
    return {name: getattr(it, name) for name in _FACTS} | {
        "settings": dict(it.settings),
        "displacement": it.displacement,
        "cells": it.cells.T.tolist(),
        "states": None if it.states is None else it.states.tolist(),
        "held": it.details and pack_details(it.details).hex(),
        "emits": [as_stored(each) for each in it.emits],
    }


def stored_fields(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of the identity that `as_stored` gave this for."""
    cells, states, held = np.array(stored["cells"], np.int64).T.copy(), stored["states"], stored["held"]
    return {name: stored[name] for name in (*_FACTS, "settings")} | {
        "displacement": tuple(stored["displacement"]),
        "cells": cells,
        "states": states and np.array(states, np.uint8),
        "details": held and read_details(find_automaton(stored["automaton"]), len(cells), bytes.fromhex(held)),
        "emits": tuple(Identity(**stored_fields(each)) for each in stored["emits"]),
    }


def fields_in(row: sqlite3.Row, rule: str, form: str | None) -> dict[str, Any]:
    """The keywords of a row's object in `rule`, where its origin has this `form`."""
    return stored_fields(json.loads(form)) if form else row_fields(row) | {"rule": rule}


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


_settings = lru_cache(maxsize=64)(json.loads)


def _emitted(text: str) -> tuple[Identity, ...]:
    return () if text == "[]" else tuple(Identity(**stored_fields(each)) for each in json.loads(text))
