"""One search's account in a catalogue: how far each stage has come, and committing more."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from pondlife.discovery.catalogue.database import pack_cells, transaction
from pondlife.discovery.objects.identity import Identity
from pondlife.discovery.strategies.plans import PASSING, VERDICTS, Plan
from pondlife.discovery.strategies.results import Find, Results

_PAGE = 10_000
_PASSED = f"""
    SELECT DISTINCT rule, density FROM tallies
    WHERE search = ? AND stage = 1 AND verdict IN {tuple(VERDICTS[verdict] for verdict in PASSING)}"""


def search_number(database: sqlite3.Connection, key: str) -> int:
    database.execute("INSERT OR IGNORE INTO searches (plan) VALUES (?)", [key])
    return int(database.execute("SELECT id FROM searches WHERE plan = ?", [key]).fetchone()[0])


class Ledger:
    """Trials are committed in order, so one number per stage says which are done."""

    def __init__(self, path: Path, plan: Plan) -> None:
        self._path = path
        with transaction(path, writing=True) as database:
            self._search = search_number(database, plan.key)

    def done(self, stage: int) -> int:
        with transaction(self._path) as database:
            return self._done(database, stage)

    def _done(self, database: sqlite3.Connection, stage: int) -> int:
        row = database.execute(
            "SELECT done FROM stages WHERE search = ? AND stage = ?", [self._search, stage]
        ).fetchone()
        return int(row[0]) if row else 0

    def count_passed(self) -> int:
        with transaction(self._path) as database:
            return int(database.execute(f"SELECT count(*) FROM ({_PASSED})", [self._search]).fetchone()[0])

    def passed(self, skipped: int) -> Iterator[tuple[str, float]]:
        """The rules and densities that passed stage 1, a page at a time."""
        query, after = (
            f"{_PASSED} AND (rule, density) > (?, ?) ORDER BY rule, density LIMIT {_PAGE} OFFSET ?",
            ("", 0.0),
        )
        while True:
            with transaction(self._path) as database:
                page = [(rule, density) for rule, density in database.execute(query, [self._search, *after, skipped])]
            if not page:
                return
            yield from page
            after, skipped = page[-1], 0

    def commit(self, stage: int, results: Results, seconds: float, follows: int | None) -> list[Identity] | None:
        """Store results, and return the objects that are new to the catalogue.

        If another process has moved the stage on from trial number `follows`, store nothing and return None.
        """
        search = self._search
        with transaction(self._path, writing=True) as database:
            if follows not in (None, self._done(database, stage)):
                return None
            database.execute(
                "INSERT INTO stages VALUES (?, ?, ?, ?) "
                "ON CONFLICT DO UPDATE SET done = done + excluded.done, seconds = seconds + excluded.seconds",
                [search, stage, results.trials, seconds],
            )
            database.executemany(
                "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                "trials = trials + excluded.trials, generations = generations + excluded.generations, "
                "population = population + excluded.population, squares = squares + excluded.squares",
                [
                    (search, stage, *key, tally.trials, tally.generations, *map(float, tally[2:4]), str(tally.seed))
                    for key, tally in results.tallies.items()
                ],
            )
            database.executemany(
                "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(search, *trial[:2], str(trial.seed), *trial[3:]) for trial in results.survivors],
            )
            database.executemany(
                "INSERT INTO sightings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count",
                [(search, *key, count) for key, count in results.sightings.items()],
            )
            return [find.identity for find in results.finds.values() if self._add_object(database, find)]

    def _add_object(self, database: sqlite3.Connection, find: Find) -> bool:
        it = find.identity
        what = it.code, it.kind, it.rule, it.period, *it.displacement, it.speed, it.population, pack_cells(it.cells)
        soup = str(find.seed), find.generation, find.density, None if find.cells is None else pack_cells(find.cells)
        row = [self._search, *what, it.rule_min, it.rule_max, *soup]
        return database.execute(f"INSERT OR IGNORE INTO objects VALUES ({', '.join('?' * len(row))})", row).rowcount > 0


# For each table, the count that says which of two copies of a row has come further; None if rows never change.
_PROGRESS = {"stages": "done", "tallies": "trials", "sightings": "count", "trials": None, "objects": None}


def merge(target: Path, source: Path) -> None:
    """Add `source` to `target`. Where both have run the same plan, its trials count once: the further run stands."""
    with transaction(source) as theirs, transaction(target, writing=True) as ours:
        numbers = {number: search_number(ours, key) for number, key in theirs.execute("SELECT id, plan FROM searches")}
        for table, progress in _PROGRESS.items():
            columns = [column["name"] for column in ours.execute(f"PRAGMA table_info({table})")]
            updates = ", ".join(f"{column} = excluded.{column}" for column in columns)
            action = f"UPDATE SET {updates} WHERE excluded.{progress} > {progress}" if progress else "NOTHING"
            ours.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))}) ON CONFLICT DO {action}",
                ((numbers[row[0]], *row[1:]) for row in theirs.execute(f"SELECT * FROM {table}")),
            )
