"""`pondlife catalog`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.cli.options import AsJson, Catalogue
from pondlife.cli.output import note, print_json, print_table, say
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.discovery.catalogue.entries import Entry

_ROWS_SHOWN = 50


def catalog(
    db: Catalogue = None,
    trials: Annotated[bool, typer.Option("--trials", help="List the trials that survived, not objects.")] = False,
    kind: Annotated[str | None, typer.Option(metavar="KIND", help="Only glider, oscillator or still.")] = None,
    rule: Annotated[str | None, typer.Option(metavar="RULE", help="Only what this rule's soups gave.")] = None,
    period: Annotated[str | None, typer.Option(metavar="N", help="Only this period.")] = None,
    speed: Annotated[str | None, typer.Option(metavar="SPEED", help="Only such as c/4, or diagonal.")] = None,
    max_population: Annotated[str | None, typer.Option(metavar="N", help="Only up to this many cells.")] = None,
    order: Annotated[
        str | None, typer.Option(metavar="BY", help="population (the default), period, speed, rule, sightings, newest.")
    ] = None,
    limit: Annotated[
        str | None, typer.Option(metavar="N", help=f"At most so many. A table shows {_ROWS_SHOWN}.")
    ] = None,
    out: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Export to .json, .csv, .rle3 or a folder of RLE3.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write a gallery with animations.")] = None,
    merge: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="First add this other catalogue.")] = None,
    as_json: AsJson = False,
) -> None:
    """List, filter, export and merge what searches have found."""
    from pondlife.discovery.catalogue.queries import Catalogue as Shelf

    shelf = Shelf(db)
    given = {"kind": kind, "period": period, "speed": speed, "max_population": max_population, "order": order}
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if trials and (chosen or html):
        raise PondlifeError("--trials goes with --rule, --limit, --out and --json. The other options are for objects.")
    chosen |= {"rule": rule, "limit": limit}
    for other in merge or ():
        shelf.merge(other)
    if db and not shelf.path.exists():
        raise PondlifeError(f"There is no catalogue at {db}. `pondlife search --db` makes one.")
    for path in out or ():
        note(
            f"Wrote {counted(shelf.export(path, trials=trials, **chosen), 'trial' if trials else 'object')} to {path}."
        )
    if html:
        note(f"Wrote {shelf.write_html(html, **chosen)}.")
    if as_json:
        print_json([entry.to_dict() for entry in (shelf.trials if trials else shelf.objects)(**chosen)])
    elif out or html:
        return
    elif trials:
        rows = [
            (t.name, t.rule, f"{t.density:.2%}", t.verdict, t.generation, t.population) for t in shelf.trials(**chosen)
        ]
        if rows:
            print_table(["trial", "rule", "density", "verdict", "step", "cells"], rows)
        say(f"{counted(len(rows), 'trial')}. Watch one with: pondlife lab TRIAL")
    else:
        chosen["limit"] = limit or _ROWS_SHOWN
        entries = shelf.objects(**chosen)
        print_objects(entries)
        total = shelf.count(**{name: value for name, value in chosen.items() if name not in ("order", "limit")})
        hint = "Fly one with: pondlife lab CODE" if total else "`pondlife search` finds some."
        say(f"{len(entries):,} of {counted(total, 'object')}. {hint}")


def print_objects(entries: Sequence["Entry"]) -> None:
    rows = [
        (
            entry.code,
            entry.population,
            entry.speed or entry.kind,
            entry.sightings,
            entry.rules[0] + f" +{len(entry.rules) - 1}" * (len(entry.rules) > 1),
        )
        for entry in entries
    ]
    if rows:
        print_table(["code", "cells", "motion", "seen", "rules"], rows)
