"""Builds the atlas that ships with Pondlife: `python -m benchmarks.studies.atlas CATALOGUE...`.

Give it catalogues of our own searches, a funnel among them. To add to the atlas, name a copy of it first.
"""

import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Hashable, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path

from pondlife import Catalogue, identify
from pondlife.discovery.catalogue.entries import Entry
from pondlife.discovery.catalogue.storage.database import ATLAS_PATH
from pondlife.discovery.objects.identity import GUN, STILL, Identity

_RANDOM_SOUPS = "SELECT search, rule FROM tallies WHERE density > 0"
_PRUNING = f"""
    DELETE FROM objects WHERE code NOT IN chosen;
    CREATE TEMP TABLE kept AS SELECT search, code, rule FROM sightings WHERE code IN chosen AND (
        (code, rule) IN (SELECT code, rule FROM objects) OR (code IN gliders AND (search, rule) IN ({_RANDOM_SOUPS}))
    );
    DELETE FROM sightings WHERE (search, code, rule) NOT IN kept;
    DELETE FROM origins WHERE (code, rule) NOT IN (SELECT code, rule FROM kept);
    DELETE FROM tallies WHERE density = 0
        OR (search, rule) NOT IN (SELECT search, rule FROM kept WHERE code IN gliders);
    DELETE FROM trials;
    DELETE FROM stages;
    DELETE FROM former_codes;
    DELETE FROM searches WHERE id NOT IN (SELECT search FROM kept UNION SELECT search FROM origins);
    PRAGMA page_size = 1024;
    VACUUM;
"""


def velocity(it: Identity) -> tuple[Fraction, ...]:
    return tuple(sorted(Fraction(abs(step), it.period) for step in it.displacement))


def place_of(entry: Entry) -> Hashable:
    """The atlas has the lightest object for each place, and every gun has a place of its own."""
    if entry.kind == GUN:
        return entry.code
    moving = velocity(entry)
    return entry.kind, moving if any(moving) else entry.period


def choose(catalogue: Catalogue) -> set[str]:
    best: dict[Hashable, str] = {}
    for entry in catalogue.objects(automaton="life3d"):  # the lightest first
        place = place_of(entry)
        if place not in best and entry.rule_min and entry.kind != STILL and identify(entry).code == entry.code:
            best[place] = entry.code
    return set(best.values())


def build(sources: Sequence[str | Path], target: Path) -> None:
    """Besides what `choose` picks, it keeps every glider that a random soup gave."""
    with tempfile.TemporaryDirectory() as scratch:
        whole = Catalogue(Path(scratch, "all.sqlite"))
        for source in sources:
            whole.merge(source)
        chosen = choose(whole)
        with closing(sqlite3.connect(whole.path, isolation_level=None)) as database:
            database.execute("CREATE TEMP TABLE gliders AS SELECT code FROM objects WHERE kind = 'glider'")
            from_soups = f"SELECT code FROM sightings WHERE code IN gliders AND (search, rule) IN ({_RANDOM_SOUPS})"
            database.execute(f"CREATE TEMP TABLE chosen AS {from_soups}")
            database.executemany("INSERT INTO chosen VALUES (?)", [(code,) for code in chosen])
            database.executescript(_PRUNING)
        shutil.copyfile(whole.path, target)


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    build(sys.argv[1:], ATLAS_PATH)
    print(Catalogue.atlas().values("kind"), f"{ATLAS_PATH.stat().st_size:,} bytes")
