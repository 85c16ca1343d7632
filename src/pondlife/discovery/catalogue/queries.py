"""Choosing, counting and ordering a catalogue's objects and trials."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pondlife.automata import find_automaton
from pondlife.discovery.catalogue.entries import Entry, TrialEntry
from pondlife.discovery.catalogue.names import SOUP_PREFIX, object_name
from pondlife.discovery.catalogue.storage.ranges import rule_condition, works_in
from pondlife.discovery.catalogue.storage.rows import fields_in
from pondlife.discovery.objects.identity import GUN, KINDS
from pondlife.system.errors import unknown
from pondlife.system.numbers import whole_number

# A gun is listed under the speed of what it fires, which only the text has: "2c/7 orthogonal", "(2,1)c/6 oblique".
_FIRED = "1.0 * max(1, 0 + ltrim(speed, '(')) / max(1, 0 + substr(speed, instr(speed, '/') + 1))"
_SPEED = f"CASE kind WHEN '{GUN}' THEN {_FIRED} ELSE 1.0 * max(abs(dx), abs(dy), abs(dz)) / period END"
#: Each ascends and tells any two objects apart, so that "those after this one" is a comparison.
ORDERS = {
    "population": "kind, population, period, code",
    "period": "kind, -period, population, code",
    "speed": f"-{_SPEED}, kind, population, code",
    "rule": "kind, {shown_rule}, population, code",
    "sightings": "-(SELECT sum(count) FROM sightings WHERE code = objects.code AND {scope}), code",
    "newest": "-rowid",
}
_GROUPINGS = {
    "period": "period",
    "speed": f"max({_SPEED}) DESC, max(1.0 * (abs(dx) + abs(dy) + abs(dz)) / period), speed",
    "kind": "kind",
    "automaton": "automaton",
    "rule": "rule",
}
_LARGEST = (1 << 63) - 1
_CODES_PER_QUERY = 900  # SQLite takes 999 values before version 3.32


def _read_kind(kind: Any) -> str:
    if (name := str(kind).strip().lower().removesuffix("s")) not in KINDS:
        raise unknown("kind", kind, KINDS)
    return name


_FILTERS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "kind": ("kind = ?", _read_kind),
    "automaton": ("automaton = ?", lambda name: find_automaton(name).name),
    "family": ("family = (SELECT family FROM objects WHERE code = ?)", str),
    "period": ("period = ?", lambda value: whole_number("period", value, 1, _LARGEST)),
    "speed": ("instr(' ' || speed || ' ', ?)", lambda text: f" {' '.join(str(text).lower().split())} "),
    "max_population": ("population <= ?", lambda value: whole_number("max_population", value, 1, _LARGEST)),
}
_OTHER_FILTERS = ("rule", "flies_in", "families", "new")


def _read_limit(limit: Any) -> int:
    return -1 if limit is None else whole_number("limit", limit, 0, _LARGEST)


@dataclass(frozen=True)
class Selection:
    """The objects that meet `condition` and were seen within `scope`. Only those sightings count for them."""

    condition: str = "1"
    values: tuple[Any, ...] = ()
    scope: str = "1"  # a condition on the rule and search of a sighting
    members: "Selection | None" = None  # if these are the lightest of their families: all that they stand for

    @classmethod
    def read(cls, filters: Mapping[str, Any]) -> "Selection":
        for name in filters.keys() - {*_FILTERS, *_OTHER_FILTERS}:
            raise unknown("filter", name, (*_FILTERS, *_OTHER_FILTERS))
        given = [(*_FILTERS[name], filters[name]) for name in _FILTERS if filters.get(name) is not None]
        clauses = ["1" if filters.get("flies_in") is None else works_in(filters["flies_in"])]
        clauses += ["is_new(code, rule, rule_min)"] * bool(filters.get("new"))
        condition = " AND ".join([*clauses, *(clause for clause, _, _ in given)])
        chosen = cls(condition, tuple(read(value) for _, read, value in given), rule_condition(filters.get("rule")))
        return chosen.lightest_of_each_family() if filters.get("families") else chosen

    def lightest_of_each_family(self) -> "Selection":
        # In SQLite, the bare columns beside one min() come from the row that has it.
        lightest = f"SELECT code, min(printf('%09d%09d%s', population, period, code)) FROM {self._objects}"
        return replace(self, condition=f"code IN (SELECT code FROM ({lightest} GROUP BY family))", members=self)

    @property
    def _objects(self) -> str:
        seen = "1" if self.scope == "1" else f"code IN (SELECT code FROM sightings WHERE {self.scope})"
        return f"objects WHERE {self.condition} AND {seen}"

    @property
    def _shown_rule(self) -> str:
        """That of an object's first find, unless the scope leaves it out."""
        seen = f"FROM sightings WHERE code = objects.code AND {self.scope}"
        within = f"coalesce((SELECT rule {seen} AND rule = objects.rule), (SELECT min(rule) {seen}))"
        return "rule" if self.scope == "1" else within

    def _order(self, order: str) -> str:
        if order not in ORDERS:
            raise unknown("order", order, ORDERS)
        return ORDERS[order].format(scope=self.scope, shown_rule=self._shown_rule)

    def after(self, code: str, order: str) -> "Selection":
        """Only those that follow this object, however many have been found before it meanwhile."""
        key = self._order(order)
        follows = f"({key}) > (SELECT {key} FROM objects WHERE code = ?)"
        return replace(self, condition=f"{self.condition} AND {follows}", values=(*self.values, code))

    def count(self, database: sqlite3.Connection) -> int:
        return int(database.execute(f"SELECT count(*) FROM {self._objects}", self.values).fetchone()[0])

    def counts_by(self, database: sqlite3.Connection, column: str) -> dict[Any, int]:
        if column not in _GROUPINGS:
            raise unknown("column", column, _GROUPINGS)
        sightings = f"sightings WHERE {self.scope} AND code IN (SELECT code FROM objects WHERE {self.condition})"
        counted = f"count(DISTINCT code) FROM {sightings}" if column == "rule" else f"count(*) FROM {self._objects}"
        query = f"SELECT {column}, {counted} GROUP BY 1 ORDER BY {_GROUPINGS[column]}"
        return dict(map(tuple, database.execute(query, self.values)))

    def entries(
        self, database: sqlite3.Connection, order: str = "population", limit: Any = None, offset: Any = 0
    ) -> list[Entry]:
        query = f"SELECT *, {self._shown_rule} AS shown FROM {self._objects} ORDER BY {self._order(order)}"
        page = _read_limit(limit), whole_number("offset", offset, 0, _LARGEST)
        rows = database.execute(f"{query} LIMIT ? OFFSET ?", [*self.values, *page])
        entries: list[Entry] = []
        sizes = self.members.family_sizes(database) if self.members else {}
        while some := rows.fetchmany(_CODES_PER_QUERY):
            entries += self._complete(database, some, sizes)
        return entries

    def family_sizes(self, database: sqlite3.Connection) -> dict[str, int]:
        return dict(
            map(tuple, database.execute(f"SELECT family, count(*) FROM {self._objects} GROUP BY 1", self.values))
        )

    def _complete(
        self, database: sqlite3.Connection, rows: Sequence[sqlite3.Row], sizes: Mapping[str, int]
    ) -> list[Entry]:
        """Objects' rows with their sightings and origins."""
        codes = [row["code"] for row in rows]
        among = f"code IN ({', '.join('?' * len(codes))})"
        sightings: defaultdict[str, dict[str, int]] = defaultdict(dict)
        # The plus keeps SQLite from walking the scope's index in place of the codes'.
        query = f"SELECT code, rule, sum(count) FROM sightings WHERE {among} AND +({self.scope}) GROUP BY 1, 2"
        for code, rule, count in database.execute(f"{query} ORDER BY 3 DESC, 2", codes):
            sightings[code][rule] = count
        query = f"SELECT code, generation, details, form FROM objects JOIN origins USING (code, rule) WHERE {among}"
        firsts = {code: origin for code, *origin in database.execute(query, codes)}
        entries = []
        for row in rows:
            code, rule = row["code"], row["shown"]
            own = None if rule == row["rule"] else _origin_in(database, code, rule)
            generation, details, form = own or firsts[code]
            entries.append(
                Entry(
                    **fields_in(row, rule, form if own else None),
                    rules=tuple(sightings[code]),
                    sightings=sum(sightings[code].values()),
                    soup=SOUP_PREFIX + object_name(code, rule if own else None),
                    generation=generation,
                    variants=sizes.get(row["family"]),
                    origin_json=details,
                )
            )
        return entries


def _origin_in(database: sqlite3.Connection, code: str, rule: str) -> sqlite3.Row | None:
    """None if it was seen in that rule only under version 1, which kept no origin but the first."""
    query = "SELECT generation, details, form FROM origins WHERE code = ? AND rule = ?"
    row: sqlite3.Row | None = database.execute(query, [code, rule]).fetchone()
    return row


def trials(database: sqlite3.Connection, rules: Any, limit: Any) -> list[TrialEntry]:
    query = f"SELECT * FROM trials WHERE {rule_condition(rules)} ORDER BY rule, density, seed LIMIT ?"
    rows = database.execute(query, [_read_limit(limit)])
    return [TrialEntry(row["rule"], row["density"], int(row["seed"]), *row[4:]) for row in rows]


def count_trials(database: sqlite3.Connection, rules: Any) -> int:
    return int(database.execute(f"SELECT count(*) FROM trials WHERE {rule_condition(rules)}").fetchone()[0])
