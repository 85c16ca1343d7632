"""`pondlife lift`."""

from pathlib import Path
from typing import Annotated

import typer

from pondlife.cli.options import AsJson, Assignments, Source, open_source, read_steps
from pondlife.cli.output import print_json, say


def lift(
    source: Source,
    steps: Annotated[str, typer.Option(metavar="N", help="How long to compare the two worlds.")] = "1000",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the two layers, as at step 0.")] = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Put a Conway pattern into 3D Life as two layers, and see how long they follow it."""
    generations = read_steps(steps)
    flat = open_source(source, assignments)
    from pondlife.api import science

    world, parts_at = science.lift(flat, generations=generations)
    if out:
        world.save(out)
    rule = world.parameters["rule"]
    if as_json:
        print_json({"rule": rule, "steps": generations, "parts_at": parts_at, "share": world.share()})
    elif parts_at is None:
        say(f"In {rule}, the two layers follow the 2D pattern for all {generations:,} steps.")
    else:
        say(f"In {rule}, the two layers part ways with the 2D pattern at step {parts_at:,}.")
