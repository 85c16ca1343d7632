"""The catalogue's SQLite file: where it is, and transactions whose failures become refusals."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from pondlife.discovery.catalogue.storage.families import complete_families
from pondlife.discovery.catalogue.storage.migration import migrate
from pondlife.discovery.catalogue.storage.schema import APPLICATION_ID, SCHEMA_VERSION, TABLES, create_tables
from pondlife.system.errors import PondlifeError
from pondlife.system.files import user_path
from pondlife.system.folders import data_folder

Location = str | os.PathLike[str]

ATLAS_PATH = Path(__file__).parents[1] / "atlas.sqlite"

_PATIENCE_SECONDS = 60
_copy_lock = threading.RLock()


def catalogue_path(db: Location | None) -> Path:
    return user_path(db) if db else data_folder() / "catalogue.sqlite"


def is_catalogue(path: Path) -> bool:
    """Whatever it is called. Only SQLite may open the file: closing any other handle to it would drop its locks."""
    with suppress(sqlite3.Error, OSError):
        if path.is_file():
            with closing(sqlite3.connect(path.absolute(), timeout=_PATIENCE_SECONDS)) as database:
                return bool(database.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    return False


@contextmanager
def transaction(path: Path, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All or nothing. Reading a file that does not exist yet finds an empty catalogue, and creates nothing.

    SQLite's default rollback journal keeps all committed work in the one file, so copying that file is a backup.
    A file of an earlier version is migrated by the first write; until then, reading migrates a copy in memory.
    """
    try:
        if writing and path.resolve() == ATLAS_PATH.resolve():
            raise PondlifeError("The atlas is only for reading. Merge it into a catalogue of your own to add to it.")
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
        target = (
            path.absolute() if writing or (path.exists() and (path.is_dir() or path.stat().st_size)) else ":memory:"
        )
        with closing(sqlite3.connect(target, timeout=_PATIENCE_SECONDS, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if _version(database, path) == SCHEMA_VERSION:
                yield database
            elif writing:
                migrate(database)
                complete_families(database)
                yield database
            else:
                status = path.stat()
                database.execute("ROLLBACK")  # a waiting writer would block the copy, and be blocked by this reader
                with _copy_lock:
                    yield _migrated_copy(path.absolute(), status.st_mtime_ns, status.st_size)
                return
            database.execute("COMMIT" if writing else "ROLLBACK")
    except (sqlite3.Error, OSError) as error:
        if not writing:
            raise PondlifeError(f"Cannot read the catalogue {path}: {error}.") from None
        advice = "What was committed to it is safe." if path.is_file() else "Name another file with --db."
        raise PondlifeError(f"Cannot write the catalogue {path}: {error}. {advice}") from None


def _version(database: sqlite3.Connection, path: Path) -> int:
    """An empty database is given today's tables."""
    application, version = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if not application and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        create_tables(database, *TABLES)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        return SCHEMA_VERSION
    if application != APPLICATION_ID:
        raise PondlifeError(f"{path} is a database, but not a Pondlife catalogue.")
    if not 1 <= version <= SCHEMA_VERSION:
        raise PondlifeError(
            f"{path} is a catalogue of version {version}. This Pondlife reads up to {SCHEMA_VERSION}; upgrade it."
        )
    return int(version)


class _Copy(sqlite3.Connection):
    """Lives for as long as the cache keeps it."""

    def __del__(self) -> None:
        self.close()


@lru_cache(maxsize=1)
def _migrated_copy(path: Path, *_state_of_the_file: int) -> sqlite3.Connection:
    copy = _Copy(":memory:", isolation_level=None, check_same_thread=False)
    with closing(sqlite3.connect(path, timeout=_PATIENCE_SECONDS)) as file:
        file.backup(copy)
    copy.row_factory = sqlite3.Row
    if _version(copy, path) < SCHEMA_VERSION:  # a search may just have migrated the file
        migrate(copy)
    return copy


def search_number(database: sqlite3.Connection, key: str) -> int:
    """That of the plan with this key; 0, which no row has, if it was never started here."""
    return int(database.execute("SELECT coalesce(max(id), 0) FROM searches WHERE plan = ?", [key]).fetchone()[0])


def add_search(database: sqlite3.Connection, key: str) -> int:
    database.execute("INSERT OR IGNORE INTO searches (plan) VALUES (?)", [key])
    return search_number(database, key)
