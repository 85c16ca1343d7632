"""Adding one catalogue to another."""

from pathlib import Path

from pondlife.discovery.catalogue.storage.database import add_search, transaction
from pondlife.discovery.catalogue.storage.families import complete_families
from pondlife.discovery.catalogue.storage.schema import TABLES, column_names, insertion
from pondlife.system.errors import PondlifeError

# The time that a search has left stays with its own machine.
_MERGED = ("stages", "tallies", "trials", "objects", "sightings", "origins", "former_codes", "proofs")


def merge(target: Path, source: Path) -> None:
    """Add `source` to `target`. Where both have run the same plan, its trials count once: the further run stands."""
    if not source.exists():
        raise PondlifeError(f"There is no catalogue at {source}.")
    if target.exists() and target.samefile(source):
        return
    with transaction(source) as theirs, transaction(target, writing=True) as ours:
        searches = theirs.execute("SELECT id, plan FROM searches ORDER BY id")
        numbers = {number: add_search(ours, key) for number, key in searches}
        for table in _MERGED:
            columns, progress = column_names(table), TABLES[table].progress
            updates = ", ".join(f"{column} = excluded.{column}" for column in columns)
            action = f"UPDATE SET {updates} WHERE excluded.{progress} > {progress}" if progress else "NOTHING"
            rows = theirs.execute(f"SELECT {', '.join(columns)} FROM {table}")
            renumbered = ((numbers[row[0]], *row[1:]) for row in rows)
            ours.executemany(insertion(table, action), renumbered if columns[0] == "search" else rows)
        complete_families(ours)
