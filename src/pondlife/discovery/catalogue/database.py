"""The catalogue's SQLite file: its schema, and transactions whose failures become refusals."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError

APPLICATION_ID = int.from_bytes(b"pond")
SCHEMA_VERSION = 1

# Seeds are decimal text, since SQLite's integers are signed. Cells are x, y, z as little-endian 16-bit numbers.
# Every count belongs to one search, named by its plan, which is what lets catalogues merge without counting twice.
_SCHEMA = """
CREATE TABLE searches (id INTEGER PRIMARY KEY, plan TEXT NOT NULL UNIQUE);
CREATE TABLE stages (
    search INTEGER NOT NULL, stage INTEGER NOT NULL, done INTEGER NOT NULL, seconds REAL NOT NULL,
    PRIMARY KEY (search, stage)) WITHOUT ROWID;
CREATE TABLE tallies (
    search INTEGER NOT NULL, stage INTEGER NOT NULL, rule TEXT NOT NULL, density REAL NOT NULL, verdict TEXT NOT NULL,
    trials INTEGER NOT NULL, generations INTEGER NOT NULL, population REAL NOT NULL, squares REAL NOT NULL,
    seed TEXT NOT NULL,
    PRIMARY KEY (search, stage, rule, density, verdict)) WITHOUT ROWID;
CREATE INDEX tallies_by_seed ON tallies (seed);
CREATE TABLE trials (
    search INTEGER NOT NULL, rule TEXT NOT NULL, density REAL NOT NULL, seed TEXT NOT NULL, verdict TEXT NOT NULL,
    generation INTEGER NOT NULL, population INTEGER NOT NULL,
    UNIQUE (seed, search));
CREATE TABLE objects (
    search INTEGER NOT NULL, code TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, rule TEXT NOT NULL,
    period INTEGER NOT NULL, dx INTEGER NOT NULL, dy INTEGER NOT NULL, dz INTEGER NOT NULL, speed TEXT NOT NULL,
    population INTEGER NOT NULL, cells BLOB NOT NULL, rule_min TEXT NOT NULL, rule_max TEXT NOT NULL,
    seed TEXT NOT NULL, generation INTEGER NOT NULL, density REAL, soup BLOB);
CREATE TABLE sightings (
    search INTEGER NOT NULL, code TEXT NOT NULL, rule TEXT NOT NULL, count INTEGER NOT NULL,
    PRIMARY KEY (code, rule, search)) WITHOUT ROWID;
CREATE INDEX sightings_by_rule ON sightings (rule);
"""
_PATIENCE_SECONDS = 60


def pack_cells(cells: Ints) -> bytes:
    return cells.astype("<i2").tobytes()


def unpack_cells(packed: bytes) -> Ints:
    return np.frombuffer(packed, "<i2").reshape(-1, 3).astype(np.int64)


@contextmanager
def transaction(path: Path, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. Reading a file that does not exist yet finds an empty catalogue, and creates nothing.

    SQLite's default rollback journal keeps all committed work in the one file, so copying that file is a backup.
    """
    try:
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
        target = (
            path.absolute() if writing or (path.exists() and (path.is_dir() or path.stat().st_size)) else ":memory:"
        )
        with closing(sqlite3.connect(target, timeout=_PATIENCE_SECONDS, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            _check_schema(database, path)
            yield database
            database.execute("COMMIT" if writing else "ROLLBACK")
    except (sqlite3.Error, OSError) as error:
        if not writing:
            raise PondlifeError(f"Cannot read the catalogue {path}: {error}.") from None
        advice = "What was committed to it is safe." if path.is_file() else "Name another file with --db."
        raise PondlifeError(f"Cannot write the catalogue {path}: {error}. {advice}") from None


def _check_schema(database: sqlite3.Connection, path: Path) -> None:
    application, version = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if not application and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION}"
        for statement in (_SCHEMA + marks).split(";"):  # executescript would commit
            database.execute(statement)
    elif application != APPLICATION_ID:
        raise PondlifeError(f"{path} is a database, but not a Pondlife catalogue.")
    elif version != SCHEMA_VERSION:
        raise PondlifeError(
            f"{path} is a catalogue of version {version}. This Pondlife reads {SCHEMA_VERSION}; upgrade it."
        )
