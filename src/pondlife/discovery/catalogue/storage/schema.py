"""The catalogue's tables. They, and every statement that we run on them, work on SQLite 3.24."""

import sqlite3
from typing import NamedTuple

import numpy as np

from pondlife.system.arrays import Ints

APPLICATION_ID = int.from_bytes(b"pond")
SCHEMA_VERSION = 3


class Table(NamedTuple):
    columns: str
    key: str  # the columns that tell its rows apart
    progress: str = ""  # the count that says which of two copies of a row has come further, if rows change
    ordered: bool = False  # whether it has row numbers, which keep the order of insertion and suit large rows
    indexed: str = ""  # another column that rows are looked up by


# Seeds are decimal text, since SQLite's integers are signed. Cells are x, y[, z] as little-endian 16-bit numbers,
# `states` has a byte for each unless all are simply alive, and `held` has their details as a replay packs them.
# Every count belongs to one search, named by its plan, which is what lets catalogues merge without counting twice.
TABLES = {
    "searches": Table("id INTEGER PRIMARY KEY, plan TEXT NOT NULL", "plan", ordered=True),
    "clocks": Table("search INTEGER NOT NULL, seconds REAL NOT NULL, remaining REAL NOT NULL", "search, seconds"),
    "stages": Table(
        "search INTEGER NOT NULL, stage INTEGER NOT NULL, done INTEGER NOT NULL, seconds REAL NOT NULL",
        "search, stage",
        "done",
    ),
    "tallies": Table(
        "search INTEGER NOT NULL, stage INTEGER NOT NULL, rule TEXT NOT NULL, density REAL NOT NULL, "
        "verdict TEXT NOT NULL, trials INTEGER NOT NULL, generations INTEGER NOT NULL, population REAL NOT NULL, "
        "squares REAL NOT NULL, seed TEXT NOT NULL",
        "search, stage, rule, density, verdict",
        "trials",
        indexed="seed",
    ),
    "trials": Table(
        "search INTEGER NOT NULL, rule TEXT NOT NULL, density REAL NOT NULL, seed TEXT NOT NULL, "
        "verdict TEXT NOT NULL, generation INTEGER NOT NULL, population INTEGER NOT NULL",
        "seed, search",
        ordered=True,
    ),
    "objects": Table(
        "code TEXT NOT NULL, kind TEXT NOT NULL, rule TEXT NOT NULL, period INTEGER NOT NULL, dx INTEGER NOT NULL, "
        "dy INTEGER NOT NULL, dz INTEGER NOT NULL, speed TEXT NOT NULL, population INTEGER NOT NULL, "
        "cells BLOB NOT NULL, rule_min TEXT NOT NULL, rule_max TEXT NOT NULL, "
        "automaton TEXT NOT NULL DEFAULT 'life3d', settings TEXT NOT NULL DEFAULT '{}', states BLOB, "
        "growth REAL NOT NULL DEFAULT 0, emits TEXT NOT NULL DEFAULT '[]', family TEXT, "
        "dimensions INTEGER NOT NULL DEFAULT 3, held BLOB, needs INTEGER, allows INTEGER",
        "code",
        ordered=True,
    ),
    "sightings": Table(
        "search INTEGER NOT NULL, code TEXT NOT NULL, rule TEXT NOT NULL, count INTEGER NOT NULL",
        "code, rule, search",
        "count",
        indexed="rule",
    ),
    "origins": Table(
        "search INTEGER NOT NULL, code TEXT NOT NULL, rule TEXT NOT NULL, generation INTEGER NOT NULL, "
        "details TEXT NOT NULL, soup BLOB, states BLOB, held BLOB, form TEXT",
        "code, rule",
        ordered=True,
    ),
    "former_codes": Table("former TEXT NOT NULL, code TEXT NOT NULL", "former"),
    "proofs": Table(
        "search INTEGER NOT NULL, settled REAL NOT NULL, state TEXT NOT NULL", "search", "settled", ordered=True
    ),
}


def pack_cells(cells: Ints) -> bytes:
    return cells.astype("<i2").tobytes()


def unpack_cells(packed: bytes, dimensions: int = 3) -> Ints:
    return np.frombuffer(packed, "<i2").reshape(-1, dimensions).astype(np.int64)


def create_tables(database: sqlite3.Connection, *names: str) -> None:
    for name in names:
        table = TABLES[name]
        ending = f"UNIQUE ({table.key}))" if table.ordered else f"PRIMARY KEY ({table.key})) WITHOUT ROWID"
        database.execute(f"CREATE TABLE {name} ({table.columns}, {ending}")
        if table.indexed:
            database.execute(f"CREATE INDEX {name}_by_{table.indexed} ON {name} ({table.indexed})")


def column_names(table: str) -> list[str]:
    return [column.split()[0] for column in TABLES[table].columns.split(", ")]


def insertion(table: str, on_conflict: str = "NOTHING") -> str:
    """A statement that takes a row and does `on_conflict` if its key is taken."""
    names = column_names(table)
    return (
        f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))}) "
        f"ON CONFLICT ({TABLES[table].key}) DO {on_conflict}"
    )
