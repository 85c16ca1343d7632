"""The command line. A command imports the library inside its function, so that `--help` loads none of it."""

import gc
import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from pondlife import __version__
from pondlife.cli.commands.catalog import catalog
from pondlife.cli.commands.collide import collide
from pondlife.cli.commands.explain import explain
from pondlife.cli.commands.identify import identify
from pondlife.cli.commands.lab import lab
from pondlife.cli.commands.lift import lift
from pondlife.cli.commands.list import list_automata
from pondlife.cli.commands.rules import rules
from pondlife.cli.commands.run import run
from pondlife.cli.commands.search import search
from pondlife.cli.commands.solve import solve
from pondlife.cli.commands.survey import survey
from pondlife.cli.notices import showing_notices
from pondlife.cli.output import note, say
from pondlife.system.errors import PondlifeError

# Plain help: Rich's would double the time that it takes.
app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"pondlife {__version__}")
        raise typer.Exit


@app.callback()
def _pondlife(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """A laboratory for cellular automata. With no command, it opens the lab in your browser."""


app.command()(lab)
app.command("list")(list_automata)
app.command()(run)
app.command(context_settings={"ignore_unknown_options": True})(explain)  # or -3 would be an option
app.command()(identify)
app.command()(collide)
app.command()(lift)
app.command()(survey)
app.command()(search)
app.command()(solve)
app.command()(catalog)
app.command()(rules)


def execute(arguments: Sequence[str]) -> int:
    """Carry out one command line and return its exit status."""
    try:
        with showing_notices():
            app([*arguments] or ["lab"], prog_name="pondlife")
    except (PondlifeError, OSError, MemoryError) as error:
        note(f"Error: {str(error) or 'There is not enough memory.'}")
        return 1
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0


def main() -> None:
    # Importing Numba makes over 100,000 objects that are never garbage; do not keep searching them, now or at exit.
    gc.set_threshold(200_000)
    sys.stdout, sys.stderr = (stream or io.StringIO() for stream in (sys.stdout, sys.stderr))  # None if closed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = execute(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
