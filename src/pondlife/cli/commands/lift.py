"""`pondlife lift`."""

from typing import Annotated

import typer

from pondlife.cli.options import AsJson, Assignments, Catalogue, Source, open_source, other_inputs, read_steps
from pondlife.cli.output import print_json, say
from pondlife.system.errors import PondlifeError

_OUT_HELP = "Save the two layers, as at step 0; - for standard output. May be repeated."


def lift(
    source: Source,
    steps: Annotated[str, typer.Option(metavar="N", help="How long to compare the two worlds.")] = "1000",
    out: Annotated[list[str] | None, typer.Option("--out", "-o", metavar="FILE", help=_OUT_HELP)] = None,
    assignments: Assignments = None,
    db: Catalogue = None,
    as_json: AsJson = False,
) -> None:
    """Put a Conway pattern into 3D Life as two layers, and see how long they follow it."""
    generations = read_steps(steps)
    flat = open_source(source, assignments, db)
    from pondlife.api import science
    from pondlife.cli.destinations import Destinations

    world, parts_at = science.lift(flat, generations=generations)
    destinations = Destinations(out or [], world)
    destinations.protect([source, *other_inputs(assignments, db)])
    if destinations.recordings:
        raise PondlifeError(f"lift takes no steps to record in {destinations.recordings[0]}. Save a .pond and run it.")
    failures = destinations.save()
    rule = world.parameters["rule"]
    with destinations.reporting():
        if as_json:
            print_json({"rule": rule, "steps": generations, "parts_at": parts_at, "share": world.share()})
        elif parts_at is None:
            say(f"In {rule}, the two layers follow the 2D pattern for all {generations:,} steps.")
        else:
            say(f"In {rule}, the two layers part ways with the 2D pattern at step {parts_at:,}.")
    if failures:
        raise PondlifeError("\n".join(failures))
