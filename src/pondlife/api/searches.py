"""Searching rule space for gliders."""

from collections.abc import Callable
from typing import Any

from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.runner.search import Progress, Search
from pondlife.discovery.strategies.registry import DEFAULT_STRATEGY

__all__ = ["Catalogue", "search"]


def search(
    plan: str = DEFAULT_STRATEGY, *, progress: Callable[[Progress], object] | None = None, **options: Any
) -> Catalogue:
    """Search 3D Life, and return the catalogue; its `report()` has this search's verdicts and objects.

    The options are those of `pondlife search`: birth, survival, rule, density, soups, minutes, seed, db, workers,
    scheduler, device, and the procedure's sizes and thresholds. `progress` is called about twice a second. After an
    interruption, the same call resumes.
    """
    return Search(plan, **options).run(progress or (lambda _: None))
