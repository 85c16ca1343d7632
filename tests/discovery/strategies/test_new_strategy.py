from dataclasses import dataclass

import pondlife
from pondlife.discovery.runner.search import Search
from pondlife.discovery.strategies.declaration import Option, Strategy
from pondlife.discovery.strategies.plan import Plan
from pondlife.discovery.strategies.registry import STRATEGIES
from pondlife.discovery.strategies.results import Find, Origin, Results
from tests.discovery.searches import ticking

PLACING = Strategy(
    name="placing",
    title="Placing",
    summary="Finds what it has put there.",
    plan=f"{__name__}:PlacingPlan",
    options=(Option("copies", "Copies", "N", "How many times."),),
    verdicts=(),
)


def place_a_glider():
    glider, results = pondlife.identify("life3d/glider"), Results(1)
    results.sight(Find(glider, Origin(4, {"placed": "by a test"}, glider.cells)), 1)
    return results


@dataclass
class Placings:
    left: int

    def __iter__(self):
        return iter([place_a_glider] * self.left)

    def learn(self, task, results):
        assert task is place_a_glider


@dataclass(frozen=True)
class PlacingPlan(Plan):
    strategy = PLACING
    copies: int = 1

    @classmethod
    def read(cls, options):
        return cls(copies=int(options["copies"]))

    restore = read

    def key_fields(self):
        return {"copies": self.copies}

    def total(self, stage, records):
        return self.copies

    def work(self, stage, done, records, device):
        return Placings(self.copies - done)


def test_a_strategy_with_no_soups_or_seeds_needs_only_to_be_registered(tmp_path, monkeypatch):
    monkeypatch.setitem(STRATEGIES, PLACING.name, PLACING)
    job = Search("placing", copies="5", db=tmp_path / "a.db", clock=ticking())
    job.run(lambda progress: progress.trials and job.stop())
    assert not job.finished
    catalogue = pondlife.Catalogue(tmp_path / "merged.db")
    catalogue.merge(pondlife.search("placing", copies=5, db=tmp_path / "a.db"))

    report = catalogue.report()
    (entry,) = report.objects
    assert (report.plan, entry.sightings, entry.origin) == (PlacingPlan(copies=5), 5, {"placed": "by a test"})
    assert entry.to_dict()["seed"] is None
    assert pondlife.identify(pondlife.load(entry.soup, db=catalogue)).code == entry.code
    assert [(square.rule, square.gliders) for square in catalogue.rule_map()] == [(entry.rule, 1)]
