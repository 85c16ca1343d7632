"""`pondlife lab`: serve the browser lab."""

from pathlib import Path
from typing import Annotated

import typer


def lab(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SOURCE]", help="What to open: a file, share code, automaton or automaton/preset."),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to try first; a busy one gives way to the next.")
    ] = 8642,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="The catalogue to search into and browse.")] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to serve on. Loopback keeps it to this machine.")
    ] = "127.0.0.1",
) -> None:
    """Open the lab in a browser: play, draw, inspect, rewind and search."""
    from pondlife.api.sources import load
    from pondlife.lab.server.serve import serve

    first = None if source is None else load(source, db=db).to_record()
    serve(first=first, host=host, port=port, catalogue=db, browser=not no_browser)
