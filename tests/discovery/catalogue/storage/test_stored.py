"""A catalogue made by each schema version must open whole for ever. Never remake one that has been released.

Version 1 came from `search --rule B6/S5,7 --density 0.24 --soups 12`, then a moment of `--plan deep --rule B5,8/S5,8`.
Version 2 came from the same, with the hunt in `B5,8/S5,8, B5,8/S8` and stopped early. It also has objects in 2D,
with states, with details and with settings, and a gun.
Version 3 came from the same survey, and from `solve`: a proof, a find, a predecessor and a proof that was stopped.
`v1-cases` has a funnel that version 1 stopped in its second stage, what that version made of the whole funnel, and a
survey of hexahedral rules.
"""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

import pondlife
from pondlife.discovery.catalogue.storage.families import family_of
from pondlife.discovery.catalogue.storage.ranges import range_masks
from pondlife.discovery.catalogue.storage.schema import SCHEMA_VERSION, unpack_cells
from tests.discovery.runner.contents import contents
from tests.discovery.searches import SMALL

STORED = Path(__file__).parent / "stored"


@pytest.fixture(params=sorted(path.stem for path in STORED.glob("*.sqlite")))
def stored(request, tmp_path):
    catalogue = pondlife.Catalogue(shutil.copy(STORED / f"{request.param}.sqlite", tmp_path))
    return catalogue, json.loads((STORED / f"{request.param}.json").read_text())


def test_it_holds_what_it_held(stored):
    catalogue, expected = stored
    held = [{name: entry.to_dict()[name] for name in expected[0]} for entry in catalogue]  # entries may gain fields
    assert json.loads(json.dumps(held)) == expected


def test_its_codes_soups_and_trials_mean_what_they_meant(stored):
    catalogue, _ = stored
    for entry in catalogue:
        assert pondlife.identify(entry).code == entry.code
        assert entry.code in pondlife.census(pondlife.load(entry.soup, db=catalogue).step(entry.generation)).counts
    assert catalogue.trials()
    for trial in catalogue.trials():
        assert pondlife.load(trial.name, db=catalogue).step(trial.generation).population == trial.population


def test_the_families_ranges_and_emissions_that_version_2_stored_mean_what_they_meant():
    catalogue = pondlife.Catalogue(STORED / "v2.sqlite")
    with closing(sqlite3.connect(catalogue.path)) as database:
        rows = database.execute("SELECT code, family, needs, allows FROM objects").fetchall()
    for code, family, *masks in rows:
        it = catalogue[code]
        assert (family, *masks) == (family_of(it), *range_masks(it.rule_min, it.rule_max, len(it.displacement)))
    (gun,) = catalogue.objects(kind="gun")
    assert (gun.growth, [pondlife.identify(each).code for each in gun.emits]) == (5, ["xq4_153"])


def test_the_answers_that_version_3_stored_mean_what_they_meant(tmp_path):
    catalogue = pondlife.Catalogue(shutil.copy(STORED / "v3.sqlite", tmp_path))
    none, found, predecessor, unknown = catalogue.answers()
    assert [each.answer for each in catalogue.answers()] == ["none", "found", "found", "unknown"]
    assert (found.identity.name, found.exhaustive, predecessor.population) == ("glider", True, 5)
    options = {"box": "4x4x4", "period": 2, "move": "0,0,1", "db": catalogue}
    assert pondlife.solve("B6/S5 to B6/S5,7", symmetry="mirror", max_population=20, **options) == none
    assert pondlife.solve(box="5x5", predecessor=".o/..o/ooo", fixed=".", lightest=True, db=catalogue) == predecessor
    assert 0 < unknown.settled < 1
    assert pondlife.solve("B5/S4,5", **options).answer == "none"
    assert len(catalogue.answers()) == 4


def test_its_search_is_still_finished_and_would_come_out_the_same(stored, tmp_path):
    catalogue, _ = stored
    before = catalogue.plans(), catalogue.trials()
    options = {"rule": "B6/S5,7", "density": 0.24, "soups": 12}
    pondlife.search(db=catalogue, **options)
    assert (catalogue.plans(), catalogue.trials()) == before
    assert pondlife.search(db=tmp_path / "again.sqlite", **options).trials() == before[1]


def layout(path):
    with closing(sqlite3.connect(path)) as database:
        tables = [row[0] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        columns = {table: database.execute(f"PRAGMA table_info({table})").fetchall() for table in tables}
        indexes = database.execute("SELECT name FROM sqlite_master WHERE type = 'index' ORDER BY 1").fetchall()
        return database.execute("PRAGMA user_version").fetchone()[0], columns, indexes


def test_reading_or_merging_it_changes_nothing_and_a_search_brings_it_up_to_date(stored, tmp_path):
    catalogue, _ = stored
    before, merged = catalogue.path.read_bytes(), pondlife.Catalogue(tmp_path / "merged.db")
    merged.merge(catalogue)
    held = catalogue.objects(order="newest"), catalogue.trials(), catalogue.rule_map(), catalogue.plans()
    assert catalogue.path.read_bytes() == before
    pondlife.search(db=catalogue, rule="B6/S5,7", density=0.24, soups=12)
    for each in (catalogue, merged):
        assert (each.objects(order="newest"), each.trials(), each.rule_map(), each.plans()) == held
    assert layout(catalogue.path) == layout(merged.path)
    assert (layout(catalogue.path)[0], contents(catalogue.path)) == (SCHEMA_VERSION, contents(merged.path))


def test_a_search_that_version_1_left_unfinished_resumes_with_the_same_trials(tmp_path):
    catalogue = pondlife.Catalogue(shutil.copy(STORED / "v1-cases" / "unfinished.sqlite", tmp_path))
    assert [stage.trials for stage in catalogue.report().stages] == [192, 92]
    for square in catalogue.rule_map():  # some gliders' soups were kept only for another rule
        assert pondlife.load(square.soup, db=catalogue).parameters["rule"] == square.rule
    pondlife.search(db=catalogue, seed=7, **SMALL)
    assert json.loads((STORED / "v1-cases" / "finished.json").read_text()) == {
        "stages": [[stage.trials, stage.generations, stage.verdicts] for stage in catalogue.report().stages],
        "trials": [[trial.name, trial.generation, trial.population] for trial in catalogue.trials()],
        "gliders": [[entry.code, entry.sightings] for entry in catalogue.gliders()],
    }
    assert len(catalogue.plans()) == 1


def test_hexahedral_objects_of_version_1_get_todays_codes_and_keep_their_former_ones(tmp_path):
    catalogue = pondlife.Catalogue(shutil.copy(STORED / "v1-cases" / "hexahedral.sqlite", tmp_path))
    with closing(sqlite3.connect(catalogue.path)) as database:
        query = "SELECT code, objects.rule, cells, sum(count) FROM objects JOIN sightings USING (code) GROUP BY 1"
        rows = database.execute(query).fetchall()
    seen, codes = Counter(), {}
    for former, rule, cells, count in rows:
        codes[former] = pondlife.identify(pondlife.pattern(unpack_cells(cells) + 2, rule=rule)).code
        seen[codes[former]] += count
    assert {entry.code: entry.sightings for entry in catalogue} == seen
    assert len(seen) < len(rows)
    retired = codes.keys() - seen.keys()
    assert retired == codes.keys()
    for former in retired:
        assert pondlife.identify(pondlife.load(former, db=catalogue)).code == codes[former]
