"""The arguments that several commands share, and how they become a world."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.core.space import MOST_HASHED_STEPS
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import spelled_number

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
Catalogue = Annotated[
    Path | None, typer.Option("--db", metavar="FILE", help="The catalogue, if not the one in your data folder.")
]
Method = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="How Life is stepped: auto (the default), tiled or hashed. The result is the same."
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


def read_steps(text: str, option: str = "--steps", least: int = 0) -> int:
    """A number of steps as people write it: 1000, 1,000, 1_000, 1e3, 1k, 2.5M, 10**3 or 2^10."""
    number = spelled_number(text.strip().removeprefix("+"))
    if number is None or not least <= number <= MOST_HASHED_STEPS:
        raise PondlifeError(
            f"{option} must be a whole number from {least} to 10^100, such as 1,000, 2M or 2^40, not {quote(text)}."
        )
    return number


def other_inputs(assignments: Sequence[str] | None, db: Path | None) -> list[str | Path | None]:
    """The files that `open_source` may read, besides SOURCE."""
    return [*map(read_assignments(assignments).get, ("cells", "rule")), db]


def open_source(
    source: str, assignments: Sequence[str] | None = None, db: Path | None = None, method: str | None = None
) -> "World":
    """The world that SOURCE and its `--set` options name."""
    keywords: dict[str, Any] = read_assignments(assignments) | ({"method": method} if method else {})
    if "db" in keywords:
        raise PondlifeError("db is not a setting. Name a catalogue with --db.")
    from pondlife.api.sources import load
    from pondlife.automata import REGISTRY

    if (cells := keywords.pop("cells", None)) is None:
        return load(source, db=db, **keywords)
    if source.strip().lower() in REGISTRY and "preset" not in keywords:  # as with `create`, cells mean no preset
        return load(cells, **{"automaton": source, **keywords})
    preset = {"preset": keywords.pop("preset")} if "preset" in keywords else {}
    rules = load(source, db=db, **preset)
    return load(cells, **{"automaton": rules.automaton.name, **rules.parameters, **keywords})
