"""The catalogue as users hold it. Each call is its own short transaction, so anyone may read during a search."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pondlife.automata import PLAIN_AUTOMATA, find_automaton
from pondlife.core.recipe import Recipe
from pondlife.discovery.catalogue import queries, reports
from pondlife.discovery.catalogue.atlas import is_new
from pondlife.discovery.catalogue.entries import Entry, Report, RuleEntry, TrialEntry
from pondlife.discovery.catalogue.ledger import stored_proof
from pondlife.discovery.catalogue.names import recipe_for
from pondlife.discovery.catalogue.openings import find_object
from pondlife.discovery.catalogue.queries import Selection
from pondlife.discovery.catalogue.storage import merging
from pondlife.discovery.catalogue.storage.database import ATLAS_PATH, Location, catalogue_path, transaction
from pondlife.discovery.catalogue.storage.families import complete_families
from pondlife.discovery.objects.identity import GLIDER
from pondlife.discovery.strategies.plan import Conclusion, Plan
from pondlife.discovery.strategies.registry import make_plan, stored_plan
from pondlife.discovery.tabular.listing import Listing
from pondlife.discovery.tabular.table import Table, Tabular
from pondlife.system.numbers import whole_number

_RULES_RANKED = 20


class Catalogue(Tabular):
    """The objects and trials that searches have found, in one SQLite file; by default, that in your data folder."""

    def __init__(self, path: Location | None = None, plan: Plan | None = None) -> None:
        self.path = catalogue_path(path)
        self._plan = plan  # of the search that returned it

    @classmethod
    def atlas(cls) -> "Catalogue":
        """Our own best finds, which ship with Pondlife. No search starts from them."""
        return cls(ATLAS_PATH)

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
        with transaction(self.path) as database:
            return Selection("code = ?", (find_object(database, self.path, code)["code"],)).entries(database)[0]

    def objects(
        self,
        *,
        order: str = "population",
        limit: int | None = None,
        offset: int = 0,
        after: str | None = None,
        **filters: Any,
    ) -> Table[Entry]:
        """Objects, filtered by `kind`, `automaton`, `period`, `speed`, `max_population`, `rule` and `flies_in`.

        `rule` is one or several. It keeps what their soups produced, as found and counted in those rules alone.
        `flies_in` keeps what works in any of its rules, wherever it was found. `families=True` keeps the lightest of
        each family, and `family=code` the members of one. `new=True` keeps what is neither published nor in the atlas.
        `after` is a code, such as the last of a page; unlike `offset`, it keeps its place while a search adds objects.
        """
        with transaction(self.path) as database:
            return Table(self._select(database, filters, order, after).entries(database, order, limit, offset))

    def listing(self, limit: int | None) -> Listing:
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in self.values("kind").items())
        return Listing(self.objects(limit=limit).listing(None).lines, len(self), kinds and f"By kind: {kinds}.")

    def gliders(self, **options: Any) -> Table[Entry]:
        return self.objects(kind=GLIDER, **options)

    def count(self, *, order: str = "population", after: str | None = None, **filters: Any) -> int:
        with transaction(self.path) as database:
            return self._select(database, filters, order, after).count(database)

    def values(self, column: str, **filters: Any) -> dict[Any, int]:
        """How many objects there are of each "period", "speed" (fastest first), "kind", "automaton" or "rule"."""
        with transaction(self.path) as database:
            return self._select(database, filters).counts_by(database, column)

    def trials(self, *, rule: Any = None, limit: int | None = None) -> Table[TrialEntry]:
        """The trials that reached the border or never settled in their plan's last stage, glider or not."""
        with transaction(self.path) as database:
            return Table(queries.trials(database, rule, limit))

    def count_trials(self, *, rule: Any = None) -> int:
        with transaction(self.path) as database:
            return queries.count_trials(database, rule)

    def rule_map(self) -> Table[RuleEntry]:
        """What each rule that has been tried has come to."""
        with transaction(self.path) as database:
            return Table(reports.rule_map(database))

    def glider_rules(self, automaton: str = PLAIN_AUTOMATA[3]) -> list[str]:
        """The rules in which random soups have given gliders, those whose soups ran longest in all first."""
        with transaction(self.path) as database:
            return reports.glider_rules(database, find_automaton(automaton).name)

    def rules_to_rank(self, automaton: str = PLAIN_AUTOMATA[3], limit: Any = None) -> list[str]:
        """The first 20, or `limit`, of `glider_rules`: its own or, if it has none, the atlas's."""
        most = _RULES_RANKED if limit is None else whole_number("limit", limit, 1, 1_000_000)
        return (self.glider_rules(automaton) or self.atlas().glider_rules(automaton))[:most]

    def plans(self) -> list[Plan]:
        """The searches that have been started here, oldest first."""
        with transaction(self.path) as database:
            return [stored_plan(row[0]) for row in database.execute("SELECT plan FROM searches ORDER BY id")]

    def answers(self) -> list[Conclusion]:
        """To the questions that have been worked on here, as `solve` gave them, oldest first."""
        with transaction(self.path) as database:
            asked = database.execute("SELECT id, plan FROM searches JOIN proofs ON id = search ORDER BY id").fetchall()
            answers = [stored_plan(key).conclusion(stored_proof(database, number)) for number, key in asked]
        return [answer for answer in answers if answer]

    def report(self, plan: Plan | None = None, *, rule: Any = None) -> Report:
        """The verdicts and objects of `plan`, in all of its rules or in `rule`.

        By default the plan is that of the search that returned this catalogue, or else the newest.
        """
        plan = plan or self._plan or (self.plans() or [make_plan()])[-1]
        with transaction(self.path) as database:
            return reports.report(database, plan, rule)

    def recipe(self, name: str) -> Recipe:
        """The opening for an object's, a soup's or a trial's name."""
        return recipe_for(name, self.path)

    def merge(self, other: Location) -> None:
        """Add another catalogue to this one. Trials of a plan that both have run count once."""
        merging.merge(self.path, catalogue_path(other))

    def export(self, path: Location, *, trials: bool = False, **options: Any) -> int:
        """Write objects, chosen as by `objects`, or else `trials`, to .json, .csv or pattern files; count them."""
        from pondlife.discovery.catalogue.exports.files import export

        return export(self.trials(**options) if trials else self.objects(**options), path, trials)

    def write_html(self, folder: Location, **options: Any) -> Path:
        """Write a gallery of objects, chosen as by `objects`, with a map of rule space. Returns its first page."""
        from pondlife.discovery.catalogue.exports.gallery import write_gallery

        return write_gallery(self.objects(**options), self.rule_map(), Path(folder))

    def _select(
        self, database: sqlite3.Connection, filters: dict[str, Any], order: str = "", after: str | None = None
    ) -> Selection:
        if filters.get("family") is not None:
            member = getattr(filters["family"], "code", filters["family"])
            filters = filters | {"family": find_object(database, self.path, member)["code"]}
        if filters.get("family") or filters.get("families"):
            complete_families(database)
        if filters.get("new"):
            database.create_function("is_new", 3, is_new)
        selection = Selection.read(filters)
        return selection if after is None else selection.after(after, order)
