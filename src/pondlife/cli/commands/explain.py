"""`pondlife explain`: what the next step does to one cell."""

from typing import Annotated

import typer

from pondlife.cli.options import AsJson, Assignments, Catalogue, Method, Source, open_source, read_steps
from pondlife.cli.output import print_json, say
from pondlife.cli.progress import ProgressBar
from pondlife.core.space import COORDINATE_LIMIT, TREE_REACH
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import whole_number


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
    # Where a long run may carry cells that far, the world itself says afterwards whether the cell is within reach.
    extent = world.space.within(2 * TREE_REACH if world.engine.most_steps > COORDINATE_LIMIT else COORDINATE_LIMIT)
    limits = zip(axes, position, *extent, strict=True)
    site = [whole_number(axis, text.rstrip(","), low, high - 1) for axis, text, low, high in limits]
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
