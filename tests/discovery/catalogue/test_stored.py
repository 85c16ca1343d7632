"""A catalogue made by each schema version must open whole for ever. Never remake one that has been released.

Version 1 came from `search --rule B6/S5,7 --density 0.24 --soups 12`, then a moment of `--plan deep --rule B5,8/S5,8`.
"""

import json
import shutil
from pathlib import Path

import pytest

import pondlife

STORED = Path(__file__).parent / "stored"


@pytest.fixture(params=sorted(path.stem for path in STORED.glob("*.sqlite")))
def stored(request, tmp_path):
    catalogue = pondlife.Catalogue(shutil.copy(STORED / f"{request.param}.sqlite", tmp_path))
    return catalogue, json.loads((STORED / f"{request.param}.json").read_text())


def test_it_holds_what_it_held(stored):
    catalogue, expected = stored
    assert json.loads(json.dumps([entry.to_dict() for entry in catalogue])) == expected


def test_its_codes_soups_and_trials_mean_what_they_meant(stored):
    catalogue, _ = stored
    for entry in catalogue:
        assert pondlife.identify(entry).code == entry.code
        assert entry.code in pondlife.census(pondlife.load(entry.soup, db=catalogue).step(entry.generation)).counts
    assert catalogue.trials()
    for trial in catalogue.trials():
        assert pondlife.load(trial.name, db=catalogue).step(trial.generation).population == trial.population


def test_its_search_is_still_finished_and_would_come_out_the_same(stored, tmp_path):
    catalogue, _ = stored
    before = catalogue.plans(), catalogue.trials()
    options = {"rule": "B6/S5,7", "density": 0.24, "soups": 12}
    pondlife.search(db=catalogue, **options)
    assert (catalogue.plans(), catalogue.trials()) == before
    assert pondlife.search(db=tmp_path / "again.sqlite", **options).trials() == before[1]
