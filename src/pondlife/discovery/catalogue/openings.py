"""A catalogue's objects, soups and trials as recipes for worlds."""

import json
import sqlite3
from pathlib import Path

from pondlife.core.recipe import Recipe
from pondlife.discovery.catalogue.storage.database import transaction
from pondlife.discovery.catalogue.storage.ranges import rule_mask
from pondlife.discovery.catalogue.storage.rows import fields_in, soup_cells
from pondlife.discovery.objects.identity import Identity
from pondlife.discovery.strategies.registry import stored_plan
from pondlife.rules import read_rule
from pondlife.system.errors import PondlifeError, quote


def _matches(database: sqlite3.Connection, code: str) -> list[sqlite3.Row]:
    """Up to two objects whose codes, or else former codes, start so. A whole apgcode may be the start of another."""
    start = str(code).strip().lower()
    present = "SELECT * FROM objects WHERE code >= ? AND code < ? ORDER BY code LIMIT 2"
    former = "SELECT * FROM objects WHERE code IN (SELECT code FROM former_codes WHERE former >= ? AND former < ?)"
    span = start, start + "~"
    rows: list[sqlite3.Row] = database.execute(present, span).fetchall() or database.execute(former, span).fetchmany(2)
    return [row for row in rows if row["code"] == start] or rows


def find_object(database: sqlite3.Connection, path: Path, code: str) -> sqlite3.Row:
    """The row of the object with this code, or with the only code that starts so. Former codes work too."""
    rows = _matches(database, code)
    if len(rows) != 1:
        raise PondlifeError(f"The catalogue {path} has {'more than one' if rows else 'no'} {quote(code)}.")
    return rows[0]


def holds_several(path: Path, code: str) -> bool:
    with transaction(path) as database:
        return len(_matches(database, code)) > 1


def _in_rule(database: sqlite3.Connection, row: sqlite3.Row, rule: str | None) -> tuple[Identity, sqlite3.Row | None]:
    """A row's object as it would be in `rule`, by default its first, and its origin there if it has one."""
    spelt = row["rule"] if rule is None else str(read_rule(rule, row["dimensions"]))
    query = "SELECT * FROM origins JOIN searches ON id = search WHERE code = ? AND rule = ?"
    origin = database.execute(query, [row["code"], spelt]).fetchone()
    return Identity(**fields_in(row, spelt, origin and origin["form"])), origin


def open_object(path: Path, code: str, rule: str | None) -> Recipe:
    with transaction(path) as database:
        row = find_object(database, path, code)
        it, origin = _in_rule(database, row, rule)
    if origin is None:
        if row["needs"] is None:
            raise PondlifeError(f"{it.code} is known in {row['rule'] or it.automaton}, not in {it.rule}.")
        mask = rule_mask(read_rule(it.rule, row["dimensions"])) or 0
        if row["needs"] & ~mask or mask & ~row["allows"]:
            raise PondlifeError(f"{it.code} works from {it.rule_min} to {it.rule_max}, not in {it.rule}.")
    return it.recipe()


def open_soup(path: Path, code: str, rule: str | None) -> Recipe:
    with transaction(path) as database:
        it, origin = _in_rule(database, find_object(database, path, code), rule)
    if origin is None:
        raise PondlifeError(f"The catalogue {path} has no soup that gave {it.code} in {it.rule}.")
    if origin["soup"] is not None:
        return it.recipe(soup_cells(origin, it), f"The soup of {it.code}")
    return stored_plan(origin["plan"]).soup(it.rule, json.loads(origin["details"]))


def open_trial(path: Path, seed: str) -> Recipe:
    """One that survived, or the first of its rule and density to meet its verdict."""
    places = (f"SELECT search, rule, density FROM {table} WHERE seed = :seed" for table in ("trials", "tallies"))
    with transaction(path) as database:
        query = f"SELECT * FROM ({' UNION ALL '.join(places)}) JOIN searches ON id = search"
        row = database.execute(query, {"seed": seed}).fetchone()
    if row is None:
        raise PondlifeError(f"The catalogue {path} has no trial with the seed {quote(seed)}.")
    return stored_plan(row["plan"]).soup(row["rule"], {"seed": int(seed), "density": row["density"]})
