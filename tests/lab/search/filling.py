"""Fills the lab's catalogue without searching."""

from dataclasses import replace

import pondlife
from pondlife.discovery.catalogue.ledger import Ledger
from pondlife.discovery.strategies.registry import make_plan
from pondlife.discovery.strategies.results import Find, Origin, Results, Tally


def add_gliders(populations, rule="B5/S4,5", **changes):
    """One real glider under made-up codes and populations, which the list is ordered by."""
    glider, results = pondlife.identify("life3d/glider"), Results(1)
    for number in populations:
        copy = replace(glider, code=f"3xq4_{number:05}", population=number, rule=rule, **changes)
        results.sight(Find(copy, Origin(8, {}, glider.cells)), 1)
    _commit(results)


def add_tried_rules(rules):
    results = Results(1)
    for rule in rules:
        results.count((str(rule), 0.0, "hunted"), Tally(1, 1, 0, 0, 0))
    _commit(results)


def _commit(results):
    Ledger(pondlife.Catalogue().path, make_plan("deep", seed=99)).commit(1, results, 0, None)
