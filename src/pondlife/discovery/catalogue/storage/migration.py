"""Brings a catalogue of an earlier version to today's tables."""

import json
import sqlite3

from pondlife.core.cells.forms import CellList
from pondlife.discovery.catalogue.storage.ranges import rule_mask
from pondlife.discovery.catalogue.storage.schema import SCHEMA_VERSION, create_tables, unpack_cells
from pondlife.discovery.objects.identity import Identity
from pondlife.rules import parse_rule

_OBJECT_COLUMNS = "kind, rule, period, dx, dy, dz, speed, population, cells, rule_min, rule_max"


def migrate(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA user_version").fetchone()[0] == 1:
        _part_origins_from_objects(database)
    create_tables(database, "proofs")
    database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _part_origins_from_objects(database: sqlite3.Connection) -> None:
    """Version 1 kept an origin for each object's first find only, as more columns of `objects`."""
    for table in ("objects", "sightings"):
        database.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    database.execute("DROP INDEX sightings_by_rule")
    create_tables(database, "clocks", "objects", "sightings", "origins", "former_codes")
    hexahedral = _identify_hexahedral(database)
    renamed = {former: it.code for former, it in hexahedral.items() if it.code != former}
    speeds = [(it.speed, former) for former, it in hexahedral.items()]
    database.executemany("UPDATE old_objects SET speed = ? WHERE code = ?", speeds)
    database.executemany("INSERT INTO former_codes VALUES (?, ?)", renamed.items())
    database.create_function("new_code", 1, lambda code: renamed.get(code, code))
    database.create_function("details", 2, _details)
    database.create_function("mask", 1, lambda rule: rule_mask(parse_rule(rule, 3)))
    # Objects that now share a code become the first of them.
    database.execute(
        f"INSERT OR IGNORE INTO objects (code, {_OBJECT_COLUMNS}, needs, allows) "
        f"SELECT new_code(code), {_OBJECT_COLUMNS}, mask(rule_min), mask(rule_max) FROM old_objects ORDER BY rowid"
    )
    database.execute(
        "INSERT OR IGNORE INTO origins (search, code, rule, generation, details, soup) "
        "SELECT search, new_code(code), rule, generation, details(seed, density), soup FROM old_objects ORDER BY rowid"
    )
    database.execute(
        "INSERT INTO sightings SELECT search, new_code(code), rule, sum(count) FROM old_sightings GROUP BY 2, 3, 1"
    )
    for table in ("objects", "sightings"):
        database.execute(f"DROP TABLE old_{table}")


def _identify_hexahedral(database: sqlite3.Connection) -> dict[str, Identity]:
    """By former code. Version 1 named these objects under the cube's symmetries, which are not that lattice's."""
    identities = {}
    for code, rule, cells in database.execute("SELECT code, rule, cells FROM old_objects WHERE rule LIKE '%H'"):
        from pondlife.automata.life.objects.tracer import rule_tracer  # with Numba, which most catalogues do without
        from pondlife.discovery.objects.identify import identify_cells

        tracer = rule_tracer(parse_rule(rule, 3))
        identities[code] = identify_cells(CellList.alive(unpack_cells(cells)), tracer)
    return {code: identity for code, identity in identities.items() if identity.code}


def _details(seed: str, density: float | None) -> str:
    return json.dumps({"seed": int(seed)} | ({} if density is None else {"density": density}))
