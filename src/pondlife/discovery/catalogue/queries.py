"""Reading a catalogue. Each call is its own short transaction, so any thread or process may read during a search."""

import os
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pondlife.automata.life import LIFE3D
from pondlife.core.patterns import PointPattern
from pondlife.core.recipe import Recipe, centre, make_recipe
from pondlife.core.space import UNBOUNDED, Space
from pondlife.discovery.catalogue import ledger
from pondlife.discovery.catalogue.database import transaction, unpack_cells
from pondlife.discovery.catalogue.entries import Entry, Report, RuleEntry, StageReport, TrialEntry
from pondlife.discovery.catalogue.names import SOUP_PREFIX, TRIAL_PREFIX
from pondlife.discovery.objects.identity import GLIDER, KINDS
from pondlife.discovery.strategies.plans import VERDICTS, Plan
from pondlife.rules import parse_rule
from pondlife.system.errors import PondlifeError, quote, unknown
from pondlife.system.folders import data_folder
from pondlife.system.numbers import whole_number

Location = str | os.PathLike[str]

ORDERS = {
    "population": "kind, population, period, code",
    "period": "kind, period DESC, population, code",
    "speed": "1.0 * max(abs(dx), abs(dy), abs(dz)) / period DESC, kind, population, code",
    "rule": "kind, rule, population, code",
    "sightings": "(SELECT sum(count) FROM sightings WHERE code = objects.code AND {search}) DESC, code",
    "newest": "rowid DESC",
}
_LARGEST = (1 << 63) - 1


class Catalogue:
    """The objects and trials that searches have found, in one SQLite file; by default, that in your data folder."""

    def __init__(self, path: Location | None = None) -> None:
        self.path = Path(os.path.expanduser(path)) if path else data_folder() / "catalogue.sqlite"  # noqa: PTH111

    def __repr__(self) -> str:
        return f"<Catalogue {str(self.path)!r}: {self.count(kind=GLIDER):,} gliders among {len(self):,} objects>"

    def __fspath__(self) -> str:
        """So that a catalogue serves wherever its path does, as in `load(code, db=catalogue)`."""
        return str(self.path)

    def __bool__(self) -> bool:
        return True

    def __contains__(self, code: object) -> bool:
        with transaction(self.path) as database:
            return bool(
                database.execute("SELECT 1 FROM objects WHERE code = ?", [str(getattr(code, "code", code))]).fetchone()
            )

    def __len__(self) -> int:
        return self.count()

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.objects())

    def __getitem__(self, code: str) -> Entry:
        """The object with this code, or with the only code that starts so."""
        start = str(code).strip().lower()
        with transaction(self.path) as database:
            entries = _entries(database, "code >= ? AND code < ?", [start, start + "~"], "population", 2)
        if len(entries) != 1:
            raise PondlifeError(f"The catalogue {self.path} has {'more than one' if entries else 'no'} {quote(code)}.")
        return entries[0]

    def objects(
        self, *, order: str = "population", limit: int | None = None, offset: int = 0, **filters: Any
    ) -> list[Entry]:
        """Objects, filtered by `kind`, `rule` (whose soups produced them), `period`, `speed` and `max_population`."""
        if order not in ORDERS:
            raise unknown("order", order, ORDERS)
        most = -1 if limit is None else whole_number("limit", limit, 0, _LARGEST)
        with transaction(self.path) as database:
            return _entries(database, *_conditions(filters), order, most, whole_number("offset", offset, 0, _LARGEST))

    def gliders(self, **options: Any) -> list[Entry]:
        return self.objects(kind=GLIDER, **options)

    def count(self, **filters: Any) -> int:
        condition, values = _conditions(filters)
        with transaction(self.path) as database:
            return int(database.execute(f"SELECT count(*) FROM objects WHERE {condition}", values).fetchone()[0])

    def values(self, column: str, **filters: Any) -> dict[Any, int]:
        """How many objects there are of each "period", "speed" or "kind", or from each "rule"."""
        if column not in ("period", "speed", "kind", "rule"):
            raise unknown("column", column, ("period", "speed", "kind", "rule"))
        condition, values = _conditions(filters)
        query = f"SELECT {column}, count(*) FROM objects WHERE {condition} GROUP BY 1 ORDER BY 1"
        if column == "rule":
            chosen = f"SELECT code FROM objects WHERE {condition}"
            query = f"SELECT rule, count(DISTINCT code) FROM sightings WHERE code IN ({chosen}) GROUP BY 1 ORDER BY 1"
        with transaction(self.path) as database:
            return dict(map(tuple, database.execute(query, values)))

    def trials(self, *, rule: str | None = None, limit: int | None = None) -> list[TrialEntry]:
        """The trials that reached the border or never settled in their plan's last stage, glider or not."""
        spelled = rule and str(parse_rule(rule, 3))
        most = -1 if limit is None else whole_number("limit", limit, 0, _LARGEST)
        query = "SELECT * FROM trials WHERE rule = coalesce(?, rule) ORDER BY rule, density, seed LIMIT ?"
        with transaction(self.path) as database:
            rows = database.execute(query, [spelled, most]).fetchall()
        return [TrialEntry(TRIAL_PREFIX + row["seed"], row[1], row[2], int(row["seed"]), *row[4:]) for row in rows]

    def rule_map(self) -> list[RuleEntry]:
        """What each rule that has been tried has come to."""
        promise = " ".join(f"WHEN '{verdict}' THEN {rank}" for rank, verdict in enumerate(VERDICTS, 1))
        # In SQLite, the bare columns beside max() come from the row that has the maximum.
        tried = (
            f"SELECT rule, verdict, sum(trials), seed, max(CASE verdict {promise} ELSE 0 END) FROM tallies GROUP BY 1"
        )
        found = f"""
            SELECT rule, count(DISTINCT code), min(code) FROM sightings
            WHERE +code IN (SELECT code FROM objects WHERE kind = '{GLIDER}') GROUP BY 1"""
        first_found = f"SELECT rule, min(code) FROM objects WHERE kind = '{GLIDER}' GROUP BY 1"
        with transaction(self.path) as database:
            gliders = {row[0]: row for row in database.execute(found)}
            firsts = dict(map(tuple, database.execute(first_found)))
            rows = database.execute(tried).fetchall()
        entries = []
        for rule, verdict, trials, seed, rank in rows:
            soup, count = TRIAL_PREFIX + seed if rank else "", 0
            if rule in gliders:
                _, count, code = gliders[rule]
                soup = SOUP_PREFIX + firsts[rule] if rule in firsts else soup or code
            entries.append(RuleEntry(rule, GLIDER if count else verdict, count, trials, soup))
        return entries

    def plans(self) -> list[Plan]:
        """The searches that have been started here, oldest first."""
        with transaction(self.path) as database:
            return [Plan.from_key(row[0]) for row in database.execute("SELECT plan FROM searches ORDER BY id")]

    def report(self, plan: Plan | None = None) -> Report:
        """The verdicts and objects of `plan`, or of the search that was started last."""
        plan = plan or (self.plans() or [Plan()])[-1]
        sums = "SELECT verdict, sum(trials), sum(generations), sum(population), sum(squares) FROM tallies"
        with transaction(self.path) as database:
            (search,) = database.execute(
                "SELECT coalesce(max(id), 0) FROM searches WHERE plan = ?", [plan.key]
            ).fetchone()
            seconds = dict(map(tuple, database.execute("SELECT stage, seconds FROM stages WHERE search = ?", [search])))
            stages = []
            for stage in range(1, plan.stages + 1):
                rows = database.execute(f"{sums} WHERE search = ? AND stage = ? GROUP BY 1", [search, stage]).fetchall()
                stages.append(StageReport.summed(plan, rows, VERDICTS, seconds.get(stage, 0.0)))
            seen = "code IN (SELECT code FROM sightings WHERE search = ?)"
            return Report(plan, stages, _entries(database, seen, [search], "sightings", search=search))

    def recipe(self, name: str) -> Recipe:
        """The opening for an object's code, for "soup-" and a code, or for a trial's name."""
        name = name.strip().lower()
        if name.startswith(TRIAL_PREFIX):
            columns = "search, rule, density, seed"
            query = (
                f"SELECT {columns} FROM trials WHERE seed = ?1 UNION ALL SELECT {columns} FROM tallies WHERE seed = ?1"
            )
            return self._soup(
                f"SELECT *, NULL AS soup FROM ({query}) WHERE density > 0", name.removeprefix(TRIAL_PREFIX)
            )
        entry = self[name.removeprefix(SOUP_PREFIX)]
        if name.startswith(SOUP_PREFIX):
            return self._soup("SELECT * FROM objects WHERE code = ?", entry.code)
        return object_recipe(entry.rule, entry.cells, entry.code)

    def _soup(self, query: str, name: str) -> Recipe:
        with transaction(self.path) as database:
            row = database.execute(f"SELECT * FROM ({query}) JOIN searches ON id = search", [name]).fetchone()
        if row is None:
            raise PondlifeError(f"The catalogue {self.path} has no trial with the seed {quote(name)}.")
        if row["soup"] is not None:
            return object_recipe(row["rule"], unpack_cells(row["soup"]), f"The soup of {name}")
        procedure = Plan.from_key(row["plan"]).procedure
        soup = {"density": row["density"], "soup_size": procedure.soup_size, "soup_seed": row["seed"]}
        return make_recipe(LIFE3D, {"rule": row["rule"], "topology": UNBOUNDED, "size": procedure.cube, **soup})

    def merge(self, other: Location) -> None:
        """Add another catalogue to this one. Trials of a plan that both have run count once."""
        source = Catalogue(other).path
        if not source.exists():
            raise PondlifeError(f"There is no catalogue at {source}.")
        if not (self.path.exists() and self.path.samefile(source)):
            ledger.merge(self.path, source)

    def export(self, path: Location, *, trials: bool = False, **options: Any) -> int:
        """Write objects, chosen as by `objects`, or else `trials`, to .json, .csv or a folder of RLE3; count them."""
        from pondlife.discovery.catalogue.exports import export

        return export(self.trials(**options) if trials else self.objects(**options), path, trials)

    def write_html(self, folder: Location, **options: Any) -> Path:
        """Write a gallery of objects, chosen as by `objects`, with a map of rule space. Returns its first page."""
        from pondlife.discovery.catalogue.gallery import write_gallery

        return write_gallery(self.objects(**options), self.rule_map(), Path(folder))


def object_recipe(rule: str, cells: Any, title: str) -> Recipe:
    space = Space((32,) * 3, (UNBOUNDED,) * 3)
    keywords = {
        "rule": rule,
        "topology": UNBOUNDED,
        "size": space.size,
        "cells": centre(PointPattern.alive(cells), space),
    }
    return replace(make_recipe(LIFE3D, keywords), title=title)


def _conditions(filters: dict[str, Any]) -> tuple[str, list[Any]]:
    readers: dict[str, tuple[str, Any]] = {
        "kind": ("kind = ?", _read_kind),
        "rule": ("code IN (SELECT code FROM sightings WHERE rule = ?)", lambda text: str(parse_rule(text, 3))),
        "period": ("period = ?", lambda value: whole_number("period", value, 1, _LARGEST)),
        "speed": ("instr(' ' || speed || ' ', ?)", lambda text: f" {' '.join(str(text).lower().split())} "),
        "max_population": ("population <= ?", lambda value: whole_number("max_population", value, 1, _LARGEST)),
    }
    for name in filters.keys() - readers.keys():
        raise unknown("filter", name, readers)
    given = [(*readers[name], value) for name, value in filters.items() if value is not None]
    return " AND ".join(["1", *(clause for clause, _, _ in given)]), [read(value) for _, read, value in given]


def _read_kind(kind: Any) -> str:
    if (name := str(kind).strip().lower().removesuffix("s")) not in KINDS:
        raise unknown("kind", kind, KINDS)
    return name


def _entries(
    database: sqlite3.Connection,
    condition: str,
    values: list[Any],
    order: str,
    limit: int = -1,
    offset: int = 0,
    search: int | None = None,
) -> list[Entry]:
    searches = "1" if search is None else f"search = {search:d}"
    query = f"SELECT * FROM objects WHERE {condition} ORDER BY {ORDERS[order].format(search=searches)} LIMIT ? OFFSET ?"
    sightings = f"SELECT rule, sum(count) FROM sightings WHERE code = ? AND {searches} GROUP BY 1 ORDER BY 2 DESC, 1"
    entries = []
    for row in database.execute(query, [*values, limit, offset]).fetchall():
        rules = dict(map(tuple, database.execute(sightings, [row["code"]])))
        plain = ("kind", "rule", "period", "population", "code", "rule_min", "rule_max", "generation")
        entries.append(
            Entry(
                **{name: row[name] for name in plain},
                displacement=(row["dx"], row["dy"], row["dz"]),
                cells=unpack_cells(row["cells"]),
                rules=tuple(rules),
                sightings=sum(rules.values()),
                seed=int(row["seed"]),
                soup=SOUP_PREFIX + row["code"],
            )
        )
    return entries
