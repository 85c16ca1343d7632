"""One search's account in a catalogue: how far each stage has come, its time left, and committing more."""

import json
import math
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pondlife.automata import PLAIN_AUTOMATA
from pondlife.discovery.catalogue.queries import Selection
from pondlife.discovery.catalogue.storage.database import add_search, search_number, transaction
from pondlife.discovery.catalogue.storage.families import family_of
from pondlife.discovery.catalogue.storage.rows import object_row, origin_row
from pondlife.discovery.catalogue.storage.schema import insertion
from pondlife.discovery.objects.identity import GLIDER, Identity
from pondlife.discovery.strategies.plan import Plan
from pondlife.discovery.strategies.results import Proof, Results

_PAGE = 10_000


def _adding(table: str, *columns: str) -> str:
    return insertion(table, "UPDATE SET " + ", ".join(f"{name} = {name} + excluded.{name}" for name in columns))


class Ledger:
    """Trials are committed in order, so one number per stage says which are done. `seconds` is the time limit."""

    def __init__(self, path: Path, plan: Plan, seconds: float = math.inf) -> None:
        self._path, self._key, self._seconds = path, plan.key, seconds

    def _read(self, query: str, *values: Any) -> list[sqlite3.Row]:
        """The rows of a query whose first value is this search's number."""
        with transaction(self._path) as database:
            return database.execute(query, [search_number(database, self._key), *values]).fetchall()

    def exists(self) -> bool:
        return bool(self._read("SELECT 1 FROM searches WHERE id = ?"))

    def seconds_left(self) -> float | None:
        """Of the time limit, if a search with that limit was stopped short of it."""
        rows = self._read("SELECT remaining FROM clocks WHERE search = ? AND seconds = ?", self._seconds)
        return rows[0][0] if rows else None

    def begin(self) -> float:
        """Enter the search, and say how many seconds it has."""
        left = self.seconds_left() or self._seconds
        with transaction(self._path, writing=True) as database:
            self._note_time(database, add_search(database, self._key), left)
        return left

    def end(self) -> None:
        """The next search with this time limit has all of it."""
        if self.seconds_left() is not None:
            with transaction(self._path, writing=True) as database:
                self._note_time(database, search_number(database, self._key), 0)

    def _note_time(self, database: sqlite3.Connection, search: int, left: float) -> None:
        if 0 < left < math.inf:
            database.execute("INSERT OR REPLACE INTO clocks VALUES (?, ?, ?)", [search, self._seconds, left])
        else:
            database.execute("DELETE FROM clocks WHERE search = ? AND seconds = ?", [search, self._seconds])

    def done(self, stage: int) -> int:
        with transaction(self._path) as database:
            return _done(database, search_number(database, self._key), stage)

    def gliders(self, max_population: int) -> Sequence[Identity]:
        """Those of two-state 3D Life, which are what a hunt can start from."""
        chosen = Selection.read({"kind": GLIDER, "max_population": max_population, "automaton": PLAIN_AUTOMATA[3]})
        with transaction(self._path) as database:
            return [entry for entry in chosen.entries(database) if entry.rule_min]

    def count_pairs(self, stage: int, verdicts: Sequence[str]) -> int:
        return int(self._read(f"SELECT count(*) FROM ({_pairs_query(verdicts)})", stage, *verdicts)[0][0])

    def pairs(self, stage: int, verdicts: Sequence[str], skipped: int) -> Iterator[tuple[str, float]]:
        """A page at a time."""
        query = f"{_pairs_query(verdicts)} AND (rule, density) > (?, ?) ORDER BY rule, density LIMIT {_PAGE} OFFSET ?"
        after = "", 0.0
        while page := [(rule, density) for rule, density in self._read(query, stage, *verdicts, *after, skipped)]:
            yield from page
            after, skipped = page[-1], 0

    def proof(self) -> Proof | None:
        with transaction(self._path) as database:
            return stored_proof(database, search_number(database, self._key))

    def finished_proofs(self, strategy: str) -> Iterator[tuple[dict[str, Any], Proof]]:
        with transaction(self._path) as database:
            query = "SELECT plan, state FROM proofs JOIN searches ON id = search WHERE settled = 1"
            rows = database.execute(query).fetchall()
        for key, state in rows:
            if (fields := json.loads(key))["name"] == strategy:
                yield fields, Proof(1, json.loads(state))

    def commit(
        self, stage: int, results: Results, seconds: float, follows: int | None, seconds_left: float = math.inf
    ) -> list[Identity] | None:
        """Store results, and return the objects that are new to the catalogue.

        If another process has moved the stage on from trial number `follows`, store nothing and return None.
        """
        with transaction(self._path, writing=True) as database:
            search = add_search(database, self._key)
            if follows not in (None, _done(database, search, stage)):
                return None
            self._note_time(database, search, seconds_left)
            database.execute(_adding("stages", "done", "seconds"), [search, stage, results.trials, seconds])
            database.executemany(
                _adding("tallies", "trials", "generations", "population", "squares"),
                [
                    (search, stage, *key, tally.trials, tally.generations, *map(float, tally[2:4]), str(tally.seed))
                    for key, tally in results.tallies.items()
                ],
            )
            database.executemany(
                insertion("trials"),
                [
                    (search, it.rule, it.density, str(it.seed), it.verdict, it.generation, it.population)
                    for it in results.survivors
                ],
            )
            if proof := results.proof:  # another process may have finished it meanwhile
                replacing = insertion(
                    "proofs", "UPDATE SET (settled, state) = (excluded.settled, excluded.state) WHERE settled < 1"
                )
                database.execute(replacing, [search, proof.settled, json.dumps(proof.state, separators=(",", ":"))])
            return add_finds(database, search, results)


def stored_proof(database: sqlite3.Connection, search: int) -> Proof | None:
    row = database.execute("SELECT settled, state FROM proofs WHERE search = ?", [search]).fetchone()
    return Proof(row[0], json.loads(row[1])) if row else None


def add_finds(database: sqlite3.Connection, search: int, results: Results) -> list[Identity]:
    """Store the objects of `results` with their sightings and origins, and return those that are new."""
    counts = [(search, *key, count) for key, count in results.sightings.items()]
    database.executemany(_adding("sightings", "count"), counts)
    new = []
    for identity, origin in results.finds.values():
        if _lacks(database, "origins WHERE code = ? AND rule = ?", identity.code, identity.rule):
            database.execute(insertion("origins"), origin_row(search, identity, origin))
        if _lacks(database, "objects WHERE code = ?", identity.code):
            database.execute(insertion("objects"), object_row(identity, family_of(identity)))
            new.append(identity)
    return new


def _lacks(database: sqlite3.Connection, rows: str, *values: str) -> bool:
    return database.execute(f"SELECT 1 FROM {rows}", values).fetchone() is None


def _done(database: sqlite3.Connection, search: int, stage: int) -> int:
    row = database.execute("SELECT done FROM stages WHERE search = ? AND stage = ?", [search, stage]).fetchone()
    return int(row[0]) if row else 0


def _pairs_query(verdicts: Sequence[str]) -> str:
    marks = ", ".join("?" for _ in verdicts)
    return f"SELECT DISTINCT rule, density FROM tallies WHERE search = ? AND stage = ? AND verdict IN ({marks})"
