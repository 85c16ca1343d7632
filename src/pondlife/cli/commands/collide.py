"""`pondlife collide`."""

from typing import Annotated

import typer

from pondlife.cli.options import SOURCE_HELP, AsJson, Catalogue, open_source, read_steps
from pondlife.cli.output import print_json, say
from pondlife.system.words import counted


def collide(
    first: Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP, show_default=False)],
    second: Annotated[str, typer.Argument(metavar="SOURCE", help="The other object.", show_default=False)],
    rule: Annotated[str | None, typer.Option(metavar="RULE", help="The rule, if not the first object's.")] = None,
    generations: Annotated[str | None, typer.Option(metavar="N", help="How long a collision may take.")] = None,
    examples: Annotated[bool, typer.Option("--examples", help="Print a share code for each outcome.")] = False,
    save: Annotated[bool, typer.Option(help="Add the products to the catalogue.")] = True,
    db: Catalogue = None,
    as_json: AsJson = False,
) -> None:
    """Try every way for two objects to meet, and list what they make."""
    limit = {"generations": read_steps(generations, "--generations", 1)} if generations else {}
    one = open_source(first, db=db)
    other = one if second == first else open_source(second, db=db)  # standard input can be read only once
    from pondlife.api import science

    outcomes = science.collide(one, other, rule, db=db, save=save, **limit)
    if as_json:
        print_json([outcome.to_dict() for outcome in outcomes])
        return
    say(f"{counted(sum(outcome.count for outcome in outcomes), 'collision')}, {counted(len(outcomes), 'outcome')}:")
    for outcome in outcomes:
        say(f"{outcome}\n{'':9}{outcome.share}" if examples else outcome)
