"""Searching for objects."""

from collections.abc import Callable
from typing import Any

from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.runner.search import Progress, Search
from pondlife.notebook.progress import NotebookProgress
from pondlife.system.words import counted

__all__ = ["Catalogue", "search"]


def search(
    plan: str | None = None, *, progress: Callable[[Progress], object] | None = None, **options: Any
) -> Catalogue:
    """Search 3D Life, or the soups of any `automaton`, and return the catalogue; its `report()` has the results.

    The options are those of `pondlife search`: birth, survival, rule, density, soups, minutes, seed, db, workers,
    scheduler, device, and the procedure's sizes and thresholds; or automaton, preset, set (a mapping), kind and
    symmetry. `progress` is called about twice a second; without it, a notebook shows a bar. After an interruption,
    the same call resumes.
    """
    return run_shown(Search(plan, **options), progress)


def run_shown(job: Search, on_progress: Callable[[Progress], object] | None) -> Catalogue:
    """Run it. Unless the caller follows its progress, a notebook shows a bar."""
    if on_progress:
        return job.run(on_progress)
    with NotebookProgress("Searching", "Stopped, with its results saved. Run the cell again to resume.") as bar:

        def show(progress: Progress) -> None:
            stage = [f"stage {progress.stage} of {job.plan.stages}"] * (job.plan.stages > 1)
            counts = [counted(progress.kinds[kind], kind) for kind in job.plan.sought]
            detail = ", ".join([*stage, counted(progress.trials, job.plan.strategy.trial), *counts])
            bar.update(progress.fraction, detail, progress.seconds_left)

        return job.run(show)
