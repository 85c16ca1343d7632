"""Catalogues that several tests read. None may change them."""

import pytest

import pondlife
from pondlife.discovery.runner.search import Search
from tests.discovery.searches import HUNT, SMALL, SURVEY, ticking


@pytest.fixture(scope="session")
def funnel(tmp_path_factory):
    return pondlife.search(db=tmp_path_factory.mktemp("funnel") / "a.db", workers=1, **SMALL)


@pytest.fixture(scope="session")
def survey(tmp_path_factory):
    return pondlife.search(db=tmp_path_factory.mktemp("survey") / "a.db", **SURVEY)


@pytest.fixture(scope="session")
def hunt(tmp_path_factory):
    job = Search(minutes=1e6, db=tmp_path_factory.mktemp("deep") / "a.db", clock=ticking(), workers=1, **HUNT)
    return job.run(lambda progress: progress.gliders >= 60 and job.stop())
