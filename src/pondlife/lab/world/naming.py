"""Names the object under a cell, in words for the inspector."""

from pondlife.core.run import Run
from pondlife.core.space import Point
from pondlife.discovery.objects.identity import NONE, STILL
from pondlife.discovery.objects.worlds import identify_at
from pondlife.lab.world.updates import Reply
from pondlife.system.errors import PondlifeError


def name_object(run: Run, site: Point | None) -> Reply:
    """A heading as `text`, and the details as `notes`."""
    if site is None or len(site) != run.space.dimensions:
        raise PondlifeError("Select a cell of the object first.")
    found, _ = identify_at(run, site)
    if found.kind == NONE:
        return Reply(text="Not an object yet", notes=[str(found)])
    if found.kind == STILL:
        heading, facts = "Still life", f"{found.population} cells."
    else:
        heading = f"{found.kind.capitalize()}, {found.speed}".removesuffix(", ")
        facts = f"Period {found.period}, with {found.population} cells at its lightest."
    rules = f"It works in every rule from {found.rule_min} to {found.rule_max}."
    return Reply(text=heading, notes=[facts, rules, found.code])
