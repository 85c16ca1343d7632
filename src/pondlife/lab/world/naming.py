"""Names the object under a cell, in words for the inspector."""

from pondlife.core.runs.run import Run
from pondlife.core.space import Point
from pondlife.discovery.objects.identity import NONE, STILL, Identity
from pondlife.discovery.objects.worlds import PART_OF_MORE, identify_at
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted, listed
from pondlife.viewer.updates import Reply


def name_object(run: Run, site: Point | None) -> Reply:
    if site is None or len(site) != run.space.dimensions:
        raise PondlifeError("Select a cell of the object first.")
    return describe(identify_at(run, site)[0])


def describe(found: Identity) -> Reply:
    """A heading as `text`, and the details as `notes`."""
    if found.note.startswith(PART_OF_MORE):
        return Reply(text="Part of something larger", notes=[f"{found.note[0].upper()}{found.note[1:]}."])
    if found.kind == NONE:
        return Reply(text="Still changing, or part of something larger", notes=[str(found)])
    if found.kind == STILL:
        heading, facts = "Still life", f"{counted(found.population, 'cell')}."
    else:
        heading = f"{found.kind.capitalize()}, {found.speed}".removesuffix(", ")
        facts = f"Period {found.period}, with {counted(found.population, 'cell')} at its lightest."
    if found.growth:
        emitted = listed([each.code for each in found.emits] or ["one connected trail"])
        facts = f"This cell is part of it. {facts} It gains {found.growth:,.6g} cells a period, as {emitted}."
    rules = [f"It works in every rule from {found.rule_min} to {found.rule_max}."] if found.rule_min else []
    known_as = [f"Known as: {found.name}. Credit: {found.credit}."] if found.name else []
    return Reply(text=heading, notes=[facts, *rules, *known_as, found.code])
