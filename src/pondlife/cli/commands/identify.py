"""`pondlife identify`."""

from typing import Annotated

import typer

from pondlife.cli.options import AsJson, Assignments, Catalogue, Source, open_source, read_steps
from pondlife.cli.output import print_json, say


def identify(
    source: Source,
    rule: Annotated[str | None, typer.Option(metavar="RULE", help="The rule, if not the pattern's own.")] = None,
    census: Annotated[bool, typer.Option("--census", help="Split the pattern into objects and count them.")] = False,
    steps: Annotated[str, typer.Option(metavar="N", help="Steps to take first, to let a soup settle.")] = "0",
    generations: Annotated[str | None, typer.Option(metavar="N", help="The longest period to look for.")] = None,
    assignments: Assignments = None,
    db: Catalogue = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a pattern is a still life, oscillator, glider, gun, rake, puffer or stretcher."""
    first = read_steps(steps)
    world = open_source(source, [*(assignments or ()), *([f"rule={rule}"] if rule else ())], db).step(first)
    from pondlife.api import science

    if census:
        counted = science.census(world)
        print_json(counted.to_dict()) if as_json else say(counted)
        return
    limit = {"generations": read_steps(generations, "--generations", 1)} if generations else {}
    identity = science.identify(world, None, **limit)
    if as_json:
        print_json(identity.to_dict())
        return
    say(identity)
    if identity.census and identity.census.counts:
        say(identity.census)
    facts = {
        "Note": identity.note if identity.code else "",
        "Credit": identity.credit,
        "Gives off": "; ".join(each.summary(direction=False) for each in identity.emits),
        "Rule": identity.rule_min and f"{identity.rule}, alone in empty space",
        "Smallest rule": identity.rule_min,
        "Largest rule": identity.rule_max,
    }
    for label, fact in facts.items():
        if fact:
            say(f"{label + ':':<16}{fact}")
