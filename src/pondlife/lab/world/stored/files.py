"""One world's file: a SQLite database, so that a save writes only what has changed and a crash damages nothing.

`gestures` has what each version adds, and `positions` the small part of it that changes as it plays. `state` has the
cells at one moment of the present version, if any is known. Versions are stored as a replay stores a run.
"""

import io
import json
import secrets
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from pondlife.core.engine import saved_state
from pondlife.core.recipe import Recipe
from pondlife.core.runs.edits import Change, Edit, Record
from pondlife.core.runs.run import Run
from pondlife.formats.limits import decoding
from pondlife.formats.replays.logs import pack_log, read_log
from pondlife.formats.replays.recipes import describe, inconsistent, rebuild
from pondlife.lab.world.history.versions import History, Moment, SavedWorld, Version, Work
from pondlife.system.arrays import Array
from pondlife.system.errors import PondlifeError

VERSION = 2

#: Steps are text, since they pass 64 bits. Version 1 differed only in having them as integers.
_COUNTING_TABLES = {
    "positions": "(number INTEGER PRIMARY KEY, steps TEXT, reached TEXT, chart TEXT)",
    "state": "(steps TEXT, edits INTEGER, arrays BLOB)",
}
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
PRAGMA user_version = {VERSION};
CREATE TABLE world (stamp TEXT, present INTEGER, label TEXT, work TEXT, automaton TEXT, title TEXT, generation TEXT);
CREATE TABLE gestures (number INTEGER PRIMARY KEY, recipe TEXT, cells BLOB, kept INTEGER, changes TEXT, log BLOB);
CREATE TABLE positions {_COUNTING_TABLES["positions"]};
CREATE TABLE state {_COUNTING_TABLES["state"]};
"""


class Summary(NamedTuple):
    """What a list of worlds needs."""

    label: str
    work: str
    automaton: str
    title: str
    generation: str

    @classmethod
    def of(cls, world: SavedWorld) -> Self:
        recipe, steps = world.history.present.recipe, world.history.present.steps
        return cls(world.label, world.work, recipe.automaton.name, recipe.title, str(recipe.opening.generation + steps))


class PackedState(NamedTuple):
    moment: Moment
    arrays: bytes

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(Moment.of(run), _pack(saved_state(run.engine)))


class Contents(NamedTuple):
    """What a file held when it was last read or written."""

    stamp: str  # new at each write
    history: History
    moment: Moment | None  # of its state


class OvertakenError(Exception):
    """Another lab has written the file since."""


def read_summary(path: Path) -> Summary:
    with _reading(path) as db:
        return Summary(*db.execute("SELECT label, work, automaton, title, generation FROM world").fetchone())


def read(path: Path) -> tuple[SavedWorld, Contents]:
    with _reading(path) as db:
        stamp, present, label, work = db.execute("SELECT stamp, present, label, work FROM world").fetchone()
        first = db.execute("SELECT min(number) FROM gestures").fetchone()[0]
        history = History(tuple(_read_versions(db)), present - first, first)
        if not 0 <= history.index < len(history.versions):
            raise inconsistent("the present version")
        state = moment = None
        for steps, count, arrays in db.execute("SELECT steps, edits, arrays FROM state"):
            recipe, past = history.present.recipe, history.log()[:count]
            state = Record(recipe, tuple(past), int(steps), _unpack(arrays))
            moment = Moment(recipe, state.steps, count, past[-1] if past else None)
    return SavedWorld(history, label, Work(work), state), Contents(stamp, history, moment)


def write(path: Path, world: SavedWorld, state: PackedState | None, known: Contents | None) -> Contents:
    """Bring the file up to date in one transaction, given what it is `known` to hold. A new file appears whole."""
    if path.exists():
        with closing(sqlite3.connect(path, isolation_level=None)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            if not known or db.execute("SELECT stamp FROM world").fetchone() != (known.stamp,):
                raise OvertakenError
            _migrate(db)
            return _update(db, world, state, known)
    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft, isolation_level=None)) as db, db:
        db.executescript(_SCHEMA)
        contents = _update(db, world, state, Contents("", History(()), None))
    draft.replace(path)
    return contents


def _migrate(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA user_version").fetchone()[0] == VERSION:
        return
    for table, columns in _COUNTING_TABLES.items():
        db.execute(f"ALTER TABLE {table} RENAME TO former")
        db.execute(f"CREATE TABLE {table} {columns}")
        db.execute(f"INSERT INTO {table} SELECT * FROM former")
        db.execute("DROP TABLE former")
    db.execute(f"PRAGMA user_version = {VERSION}")


def _update(db: sqlite3.Connection, world: SavedWorld, state: PackedState | None, known: Contents) -> Contents:
    history, stamp = world.history, secrets.token_hex(8)
    _write_versions(db, history, known.history)
    db.execute("DELETE FROM world")
    row = stamp, history.forgotten + history.index, *Summary.of(world)
    db.execute("INSERT INTO world VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    return Contents(stamp, history, _write_state(db, history, state, known.moment))


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """It may write too, but only to roll back what a crash left half done."""
    with decoding("stored world"), closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as db:
        db.execute("BEGIN")
        if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            raise PondlifeError("A newer Pondlife stored it. Update this one.")
        yield db


def _read_versions(db: sqlite3.Connection) -> Iterator[Version]:
    log: list[Edit] = []
    rows = db.execute("SELECT * FROM gestures JOIN positions USING (number) ORDER BY number")
    for _, opening, cells, kept, changes, arrays, *position, chart in rows:
        steps, end = map(int, position)
        if opening is not None:
            fields = json.loads(opening)
            recipe = replace(
                rebuild(fields, zlib.decompress(cells)), title=fields["title"], comments=fields["comments"]
            )
            log = []
        if not (0 <= kept <= len(log) and 0 <= steps <= end):
            raise inconsistent("a version")
        del log[kept:]
        space = next((edit.space for edit in reversed(log) if isinstance(edit, Change)), recipe.space)
        span = range(log[-1].step if log else 0, end + 1)
        log += (edits := read_log(recipe.automaton, space, span, json.loads(changes), _unpack(arrays)))
        yield Version(recipe, kept, edits, steps, end, dict(json.loads(chart)))


def _numbered(history: History) -> dict[int, tuple[Recipe | None, Version]]:
    """Each version, after its recipe unless that is the one of the version before."""
    earlier = (None, *(version.recipe for version in history.versions))
    return {
        history.forgotten + index: (None if version.recipe is earlier[index] else version.recipe, version)
        for index, version in enumerate(history.versions)
    }


def _write_versions(db: sqlite3.Connection, history: History, stored: History) -> None:
    new, old = _numbered(history), _numbered(stored)
    for table in ("gestures", "positions"):
        db.execute(f"DELETE FROM {table} WHERE number < ? OR number > ?", (min(new), max(new)))
    for number, (recipe, version) in new.items():
        old_recipe, was = old.get(number, (None, None))
        if not was or recipe is not old_recipe or version.kept != was.kept or version.edits is not was.edits:
            changes, arrays = pack_log(version.edits, version.recipe.space.dimensions)
            row: tuple[Any, ...] = number, *_pack_opening(recipe), version.kept, json.dumps(changes), _pack(arrays)
            db.execute("REPLACE INTO gestures VALUES (?, ?, ?, ?, ?, ?)", row)
        if version is not was:
            chart = json.dumps(list(version.chart.items()), separators=(",", ":"))
            row = number, str(version.steps), str(version.end), chart
            db.execute("REPLACE INTO positions VALUES (?, ?, ?, ?)", row)


def _write_state(
    db: sqlite3.Connection, history: History, state: PackedState | None, stored: Moment | None
) -> Moment | None:
    """Store `state` or keep the old one, but neither unless the present version passes through it."""
    recipe, log = history.present.recipe, history.log()
    if state and state.moment.lies_on(recipe, log):
        row = str(state.moment.steps), state.moment.edits, state.arrays
        db.execute("REPLACE INTO state (rowid, steps, edits, arrays) VALUES (1, ?, ?, ?)", row)
        return state.moment
    if stored and stored.lies_on(recipe, log):
        return stored
    db.execute("DELETE FROM state")
    return None


def _pack_opening(recipe: Recipe | None) -> tuple[str | None, bytes | None]:
    if recipe is None:
        return None, None
    fields, cells = describe(recipe)
    return json.dumps(fields | {"title": recipe.title, "comments": recipe.comments}), zlib.compress(cells, 1)


def _pack(arrays: Mapping[str, Array]) -> bytes:
    np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
    return zlib.compress(file.getbuffer(), 1)


def _unpack(data: bytes) -> dict[str, Array]:
    return dict(np.load(io.BytesIO(zlib.decompress(data))))
