"""A catalogue's objects, soups and trials as recipes for worlds."""

import json
import sqlite3
from dataclasses import replace
from pathlib import Path

from pondlife.automata.life import LIFE3D
from pondlife.core.patterns import PointPattern
from pondlife.core.recipe import Recipe, centre, make_recipe
from pondlife.core.space import UNBOUNDED, Space
from pondlife.discovery.catalogue.database import transaction
from pondlife.discovery.catalogue.schema import unpack_cells
from pondlife.discovery.strategies.registry import stored_plan
from pondlife.rules import parse_rule
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError, quote


def cells_recipe(rule: str, cells: Ints, title: str) -> Recipe:
    """`cells` in empty space."""
    space = Space((32,) * 3, (UNBOUNDED,) * 3)
    centred = centre(PointPattern.alive(cells), space)
    recipe = make_recipe(LIFE3D, {"rule": rule, "topology": UNBOUNDED, "size": space.size, "cells": centred})
    return replace(recipe, title=title)


def find_object(database: sqlite3.Connection, path: Path, code: str) -> sqlite3.Row:
    """The row of the object with this code, or with the only code that starts so. Former codes work too."""
    start = str(code).strip().lower()
    present = "SELECT * FROM objects WHERE code >= ? AND code < ? LIMIT 2"
    former = "SELECT * FROM objects WHERE code IN (SELECT code FROM former_codes WHERE former >= ? AND former < ?)"
    span = start, start + "~"
    rows: list[sqlite3.Row] = database.execute(present, span).fetchall() or database.execute(former, span).fetchmany(2)
    if len(rows) != 1:
        raise PondlifeError(f"The catalogue {path} has {'more than one' if rows else 'no'} {quote(code)}.")
    return rows[0]


def open_object(path: Path, code: str, rule: str | None) -> Recipe:
    with transaction(path) as database:
        row = find_object(database, path, code)
    chosen = parse_rule(row["rule"] if rule is None else rule, 3)
    if not chosen.lies_between(parse_rule(row["rule_min"], 3), parse_rule(row["rule_max"], 3)):
        raise PondlifeError(f"{row['code']} works from {row['rule_min']} to {row['rule_max']}, not in {chosen}.")
    return cells_recipe(str(chosen), unpack_cells(row["cells"]), row["code"])


def open_soup(path: Path, code: str, rule: str | None) -> Recipe:
    with transaction(path) as database:
        found = find_object(database, path, code)
        code, rule = found["code"], found["rule"] if rule is None else str(parse_rule(rule, 3))
        query = "SELECT * FROM origins JOIN searches ON id = search WHERE code = ? AND rule = ?"
        row = database.execute(query, [code, rule]).fetchone()
    if row is None:
        raise PondlifeError(f"The catalogue {path} has no soup that gave {code} in {rule}.")
    if row["soup"] is not None:
        return cells_recipe(row["rule"], unpack_cells(row["soup"]), f"The soup of {code}")
    return stored_plan(row["plan"]).soup(row["rule"], json.loads(row["details"]))


def open_trial(path: Path, seed: str) -> Recipe:
    """One that survived, or the first of its rule and density to meet its verdict."""
    places = (f"SELECT search, rule, density FROM {table} WHERE seed = :seed" for table in ("trials", "tallies"))
    with transaction(path) as database:
        query = f"SELECT * FROM ({' UNION ALL '.join(places)}) JOIN searches ON id = search"
        row = database.execute(query, {"seed": seed}).fetchone()
    if row is None:
        raise PondlifeError(f"The catalogue {path} has no trial with the seed {quote(seed)}.")
    return stored_plan(row["plan"]).soup(row["rule"], {"seed": int(seed), "density": row["density"]})
