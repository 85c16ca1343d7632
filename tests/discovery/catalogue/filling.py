"""Puts identities into a catalogue without searching."""

from functools import cache

import pondlife
from pondlife.discovery.catalogue.ledger import Ledger
from pondlife.discovery.strategies.registry import make_plan
from pondlife.discovery.strategies.results import Find, Origin, Results


def catalogue_of(identities, path=None, seed=98):
    """Each is its own soup."""
    catalogue, results = pondlife.Catalogue(path), Results(1)
    for it in identities:
        results.sight(Find(it, Origin(0, {}, it.drawing)), 1)
    Ledger(catalogue.path, make_plan("deep", seed=seed)).commit(1, results, 0, None)
    return catalogue


@cache
def one_of_each_sort():
    """Objects in 2D and 3D, with states, with details, and with settings besides a rule."""
    glider = "bo$2bo$3o!"
    return (
        pondlife.identify(glider),
        pondlife.identify("life3d/glider"),
        pondlife.identify("x = 2, y = 2, rule = B2/S/3\nAB$AB!"),
        pondlife.identify(pondlife.load("2o$2o!", automaton="pocket", immunity=False)),
        pondlife.identify("3o!", rule="B36/S23"),
        next(iter(pondlife.census(pondlife.create("drift", size=32, density=0.15, seed=1).step(300))))[0],
        pondlife.identify("life/glider-gun"),
    )
