"""Searching for objects."""

from collections.abc import Callable
from typing import Any

from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.runner.search import Progress, Search

__all__ = ["Catalogue", "search"]


def search(
    plan: str | None = None, *, progress: Callable[[Progress], object] | None = None, **options: Any
) -> Catalogue:
    """Search 3D Life, or the soups of any `automaton`, and return the catalogue; its `report()` has the results.

    The options are those of `pondlife search`: birth, survival, rule, density, soups, minutes, seed, db, workers,
    scheduler, device, and the procedure's sizes and thresholds; or automaton, preset, set (a mapping), kind and
    symmetry. `progress` is called about twice a second. After an interruption, the same call resumes.
    """
    return Search(plan, **options).run(progress or (lambda _: None))
