"""A recipe as JSON and packed cells, as replays and share codes both store it. Stored layouts never change."""

import json
import math
from dataclasses import replace
from typing import Any, cast

import numpy as np

from pondlife.automata import find_automaton
from pondlife.core.automaton import Automaton
from pondlife.core.cells.details import Details
from pondlife.core.cells.forms import CellGrid, CellList, Cells
from pondlife.core.cells.shapes import Shape
from pondlife.core.parameters import LARGEST_SEED, fraction
from pondlife.core.recipe import Opening, Recipe
from pondlife.core.space import COORDINATE_LIMIT, Point
from pondlife.formats.limits import decoding
from pondlife.formats.patterns.coding.points import in_reading_order
from pondlife.formats.patterns.coding.text import read_generation
from pondlife.formats.patterns.drawing import empty_recipe
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.memory import reserving
from pondlife.system.numbers import whole_number

Fields = dict[str, Any]

_SITES_PER_LISTED_CELL = 64  # about where bit planes and a list compress to the same size


def to_json(fields: Fields) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode()


def from_json(text: bytes, what: str) -> Fields:
    with decoding(what):
        fields: Fields = typed(json.loads(text), dict, f"the {what}")
    return fields


def inconsistent(what: str) -> PondlifeError:
    return PondlifeError(f"The stored world is inconsistent: {what} is missing or is not what it should be.")


def typed(value: Any, kind: type[Any], what: str) -> Any:
    if type(value) is not kind:
        raise inconsistent(what)
    return value


def field(fields: Fields, name: str, kind: type[Any]) -> Any:
    return typed(fields.get(name), kind, name)


def describe(recipe: Recipe) -> tuple[Fields, bytes]:
    """All that step 0 depends on, with every setting spelt out, and the drawing's cells."""
    opening = recipe.opening
    shape, cells = _pack(opening.pattern) if opening.pattern else (None, b"")
    fields = {
        "automaton": recipe.automaton.name,
        "settings": dict(sorted(recipe.settings.items())),
        "edges": recipe.space.edges,
        "size": recipe.space.size,
        "layout": opening.layout,
        "density": float(opening.density),
        "soup_size": opening.soup_size,
        "soup_seed": opening.soup_seed,
        "generation": str(opening.generation),
        "cells": shape,
    }
    return fields, cells


def opens_with_tree(fields: Fields) -> bool:
    """Whether what `describe` gave needs version 3 of a replay or share code."""
    return "tree" in (fields["cells"] or ())


def rebuild(fields: Fields, cells: bytes) -> Recipe:
    """The recipe that `describe` gave these for, or a refusal. They come from a stranger."""
    automaton = find_automaton(field(fields, "automaton", str))
    size = read_point(fields, "size", automaton, 1, automaton.largest_side)
    blank = empty_recipe(automaton, {**stored_rules(automaton, fields), "size": size})
    soup_size = fields.get("soup_size") and read_point(fields, "soup_size", automaton, 1, automaton.largest_side)
    opening = Opening(
        layout=field(fields, "layout", str),
        density=fraction("density", fields.get("density")),
        soup_size=soup_size or None,
        soup_seed=whole_number("The seed", field(fields, "soup_seed", int), 0, LARGEST_SEED),
        pattern=None if fields.get("cells") is None else _unpack(field(fields, "cells", dict), cells, automaton),
        generation=read_generation(field(fields, "generation", str)),
    )
    return replace(blank, opening=opening)


def stored_rules(automaton: Automaton, fields: Fields) -> Fields:
    """Stored "settings" and "edges" as keywords, whose values are still to be checked."""
    settings = field(fields, "settings", dict)
    for name, value in settings.items():
        if name not in automaton.defaults:
            raise PondlifeError(f"{automaton.name} has no setting {quote(name)}. A newer Pondlife may have it.")
        typed(value, type(automaton.defaults[name]), name)
    return {**settings, "topology": [typed(edge, str, "edges") for edge in field(fields, "edges", list)]}


def read_point(fields: Fields, name: str, automaton: Automaton, low: int, high: int) -> Point:
    values = field(fields, name, list)
    if len(values) != automaton.dimensions:
        raise inconsistent(name)
    return tuple(whole_number(name, typed(value, int, name), low, high) for value in values)


def pack_details(details: Details) -> bytes:
    """Each cell's count of records, then the records field by field, as little-endian 32-bit numbers."""
    return np.concatenate([details.counts, details.records.T.ravel()]).astype("<i4").tobytes()


def read_details(automaton: Automaton, count: int, packed: bytes) -> Details:
    """The details of `count` cells that `pack_details` gave these bytes for, or a refusal."""
    numbers, layout = np.frombuffer(packed[: len(packed) // 4 * 4], "<i4"), automaton.details
    counts = numbers[: max(count, 0)].astype(np.int64)
    if not layout or len(counts) != count or counts.min(initial=1) < 1:
        raise inconsistent("what the cells hold")
    if len(packed) != 4 * (count + int(counts.sum()) * len(layout.fields)):
        raise inconsistent("what the cells hold")
    details = Details(layout, counts, numbers[count:].reshape(len(layout.fields), -1).T.astype(np.int32, order="C"))
    layout.check(details)
    return details


def _pack(pattern: Cells) -> tuple[Fields, bytes]:
    if pattern.is_tree:
        from pondlife.core.cells.trees import CellTree
        from pondlife.formats.replays.trees import pack_tree

        return pack_tree(cast(CellTree, pattern))
    if details := pattern.details and Shape.of(pattern)[0].details:  # which are in reading order
        shape, packed = _pack(pattern.readable_by(None))
        return shape | {"details_from": len(packed)}, packed + pack_details(details)
    box = pattern.bounds
    if box and box.volume <= _SITES_PER_LISTED_CELL * pattern.population:
        sites, planes = pattern.to_grid(box).ravel(), pattern.highest_state.bit_length()
        packed = b"".join(np.packbits(sites & (1 << plane), bitorder="little").tobytes() for plane in range(planes))
        return {"planes": planes, "corner": box.start, "box": box.size}, packed
    cells = in_reading_order(pattern.listed())
    gaps = np.diff(cells.points, axis=0, prepend=0)
    folded = np.ascontiguousarray(gaps << 1 ^ gaps >> 63, "<i8")  # small gaps of either sign have zero high bytes
    return {"count": cells.population}, folded.view(np.uint8).T.tobytes() + cells.states.tobytes()


def _unpack(shape: Fields, packed: bytes, automaton: Automaton) -> Cells:
    if "details_from" in shape:
        start = whole_number("details_from", field(shape, "details_from", int), 0, len(packed))
        cells = _unpack({name: shape[name] for name in shape.keys() - {"details_from"}}, packed[:start], automaton)
        return replace(cells.listed(), details=read_details(automaton, cells.population, packed[start:]))
    if "tree" in shape:
        from pondlife.formats.replays.trees import unpack_tree

        limits = {"tree": (1, len(packed)), "nodes": (0, len(packed)), "planes": (1, 8)}
        height, count, planes = (whole_number(name, field(shape, name, int), *span) for name, span in limits.items())
        return unpack_tree(height, count, planes, packed, automaton.dimensions)
    data = np.frombuffer(packed, np.uint8)
    if "planes" in shape:
        planes = whole_number("planes", field(shape, "planes", int), 1, 8)
        corner = read_point(shape, "corner", automaton, -COORDINATE_LIMIT, COORDINATE_LIMIT)
        size = read_point(shape, "box", automaton, 1, COORDINATE_LIMIT)
        if len(data) != planes * -(-(volume := math.prod(size)) // 8):
            raise inconsistent("the drawing")
        with reserving(3 * volume, "The drawing"):
            sites = np.zeros(volume, np.uint8)
            for plane, bits in enumerate(data.reshape(planes, -1)):
                sites |= np.unpackbits(bits, count=volume, bitorder="little") * np.uint8(1 << plane)
        return CellGrid(sites.reshape(size[::-1]), corner)
    count, width = field(shape, "count", int), 8 * automaton.dimensions
    if len(data) != count * (width + 1) or not data[count * width :].all():
        raise inconsistent("the drawing")
    with reserving(6 * len(data), "The drawing"):
        folded = np.ascontiguousarray(data[: count * width].reshape(width, count).T).view("<u8")
        gaps = (folded >> 1).astype(np.int64) ^ -(folded & 1).astype(np.int64)
        return in_reading_order(CellList(gaps.cumsum(axis=0), data[count * width :]))
