"""`pondlife explain`: what the next step does to one cell."""

import re
from typing import Annotated

import typer

from pondlife.cli.options import AsJson, Assignments, Catalogue, Method, Source, open_source, read_steps
from pondlife.cli.output import print_json, say
from pondlife.cli.progress import ProgressBar
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import whole_number

_FAR = re.compile(r"-?[0-9]{19,120}")


def explain(
    source: Source,
    position: Annotated[
        list[str], typer.Argument(metavar="X Y [Z]", help="The cell; negative numbers are fine.", show_default=False)
    ],
    steps: Annotated[str, typer.Option(metavar="N", help="Take this many steps first.")] = "0",
    assignments: Assignments = None,
    method: Method = None,
    db: Catalogue = None,
    as_json: AsJson = False,
) -> None:
    """Say what the next step does to one cell, and why."""
    for word in (source, *position):
        if word.startswith("--"):  # the parser lets these through along with negative numbers
            raise PondlifeError(f"explain has no option {quote(word)}. See pondlife explain --help.")
    count = read_steps(steps)
    world = open_source(source, assignments, db, method)
    axes = "XYZ"[: world.space.dimensions]
    if len(position) != len(axes):
        raise PondlifeError(f"A cell of {world.automaton.name} is given by {' '.join(axes)}, with spaces between.")
    # A long run may carry cells further out than any can be put, so such a place is the world's to judge afterwards.
    limits = zip(axes, (text.rstrip(",") for text in position), *world.space.extent, strict=True)
    site = [
        int(text) if _FAR.fullmatch(text) else whole_number(axis, text, low, high - 1)
        for axis, text, low, high in limits
    ]
    count = whole_number("--steps", count, 0, world.steps_left)

    first = world.engine.steps
    with ProgressBar("Stepping", count) as bar:
        while (done := world.engine.steps - first) < count:
            bar.update(done)
            world.advance(count - done)
    explanation = world.explain(*site)
    if as_json:
        print_json(explanation.to_dict())
    else:
        say(explanation)
