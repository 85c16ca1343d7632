"""The arguments that several commands share, and how they become a world."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from pondlife.core.errors import PondlifeError, quote

if TYPE_CHECKING:
    from pondlife.api.world import World

SOURCE_HELP = (
    "An automaton (life), a preset (life/acorn), a file, - for standard input, a share code or link, "
    "or a catalogue's object code or trial."
)

Source = Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP, show_default=False)]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="A parameter, or size, topology, preset, density, soup_size, seed or cells (a file). May be repeated.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]


def read_assignments(assignments: Sequence[str] | None) -> dict[str, str]:
    """`--set` options as keywords for `create`, which reads each value from text. The last for a name wins."""
    keywords = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals or not name.strip():
            raise PondlifeError(f"--set takes NAME=VALUE, such as size=160x120, not {quote(assignment)}.")
        keywords[name.strip().lower().replace("-", "_")] = value.strip()
    return keywords


def open_source(source: str, assignments: Sequence[str] | None = None) -> "World":
    """The world that SOURCE and its `--set` options name."""
    keywords = read_assignments(assignments)
    from pondlife.api.sources import load

    return load(source, **keywords)
