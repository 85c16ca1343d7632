"""`pondlife catalog`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.cli.guard import protect_inputs
from pondlife.cli.options import AsJson
from pondlife.cli.options import Catalogue as CatalogueFile
from pondlife.cli.output import note, print_json, print_table, say
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.discovery.catalogue.entries import Entry

_ROWS_SHOWN = 50


def catalog(
    db: CatalogueFile = None,
    atlas: Annotated[bool, typer.Option("--atlas", help="List the atlas of finds that ships with Pondlife.")] = False,
    trials: Annotated[bool, typer.Option("--trials", help="List the trials that survived, not objects.")] = False,
    kind: Annotated[
        str | None, typer.Option(metavar="KIND", help="Only glider, gun, rake, puffer, stretcher, oscillator or still.")
    ] = None,
    automaton: Annotated[str | None, typer.Option(metavar="NAME", help="Only this automaton's.")] = None,
    rule: Annotated[
        list[str] | None, typer.Option(metavar="RULES", help="Only what these rules' soups gave. May be repeated.")
    ] = None,
    flies_in: Annotated[
        list[str] | None, typer.Option(metavar="RULES", help="Only what works in one of these, wherever it was found.")
    ] = None,
    period: Annotated[str | None, typer.Option(metavar="N", help="Only this period.")] = None,
    speed: Annotated[str | None, typer.Option(metavar="SPEED", help="Only such as c/4, or diagonal.")] = None,
    max_population: Annotated[str | None, typer.Option(metavar="N", help="Only up to this many cells.")] = None,
    families: Annotated[bool, typer.Option("--families", help="Only the lightest glider of each family.")] = False,
    family: Annotated[str | None, typer.Option(metavar="CODE", help="Only this glider's family.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Only what is neither published nor in the atlas.")] = False,
    order: Annotated[
        str | None, typer.Option(metavar="BY", help="population (the default), period, speed, rule, sightings, newest.")
    ] = None,
    limit: Annotated[
        str | None, typer.Option(metavar="N", help=f"At most so many. A table shows {_ROWS_SHOWN}.")
    ] = None,
    out: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Export to .json, .csv, .rle3, .rle or a folder.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write a gallery with animations.")] = None,
    merge: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="First add this other catalogue.")] = None,
    as_json: AsJson = False,
) -> None:
    """List, filter, export and merge what searches have found."""
    from pondlife.discovery.catalogue.catalogue import Catalogue

    if atlas and (db or merge):
        raise PondlifeError("--atlas lists the atlas, so it goes with neither --db nor --merge.")
    catalogue = Catalogue.atlas() if atlas else Catalogue(db)
    given = {"kind": kind, "period": period, "speed": speed, "max_population": max_population, "order": order}
    narrower = {"automaton": automaton, "flies_in": flies_in or None, "family": family}
    chosen: dict[str, Any] = {name: value for name, value in (given | narrower).items() if value is not None}
    chosen |= {name: True for name, wanted in (("families", families), ("new", new)) if wanted}
    if trials and (chosen or html):
        raise PondlifeError("--trials goes with --rule, --limit, --out and --json. The other options are for objects.")
    chosen |= {"rule": rule or None, "limit": limit}
    protect_inputs([*(out or ()), *([html] if html else ())], [catalogue.path, *(merge or ())])
    for other in merge or ():
        catalogue.merge(other)
    if db and not catalogue.path.exists():
        raise PondlifeError(f"There is no catalogue at {db}. `pondlife search --db` makes one.")
    for path in out or ():
        written = catalogue.export(path, trials=trials, **chosen)
        note(f"Wrote {counted(written, 'trial' if trials else 'object')} to {path}.")
    if html:
        note(f"Wrote {catalogue.write_html(html, **chosen)}.")
    if as_json:
        print_json([entry.to_dict() for entry in (catalogue.trials if trials else catalogue.objects)(**chosen)])
    elif out or html:
        return
    elif trials:
        chosen["limit"] = limit or _ROWS_SHOWN
        rows = [
            (t.name, t.rule, f"{t.density:.2%}", t.verdict, t.generation, t.population)
            for t in catalogue.trials(**chosen)
        ]
        if rows:
            print_table(["trial", "rule", "density", "verdict", "step", "cells"], rows)
        total = catalogue.count_trials(rule=chosen["rule"])
        say(f"{len(rows):,} of {counted(total, 'trial')}.{' Watch one with: pondlife lab TRIAL' * bool(total)}")
    else:
        chosen["limit"] = limit or _ROWS_SHOWN
        entries = catalogue.objects(**chosen)
        print_objects(entries)
        total = catalogue.count(**{name: value for name, value in chosen.items() if name not in ("order", "limit")})
        hint = "Fly one with: pondlife lab CODE" if total else "`pondlife search` finds some; --atlas lists ours."
        say(f"{len(entries):,} of {counted(total, 'object')}. {hint}")


def print_objects(entries: Sequence["Entry"]) -> None:
    """A column that would be empty is left out."""
    from pondlife.discovery.catalogue.exports import wording

    columns: dict[str, list[Any]] = {
        "code": [entry.code for entry in entries],
        "cells": [entry.population for entry in entries],
        "motion": [" ".join(filter(None, (wording.motion(entry), wording.output(entry)))) for entry in entries],
        "seen": [entry.sightings for entry in entries],
        "rules": [wording.laws(entry) + f" +{len(entry.rules) - 1}" * (len(entry.rules) > 1) for entry in entries],
        "family": [entry.variants for entry in entries],
        "name": ["(new)" if entry.new else entry.name or "" for entry in entries],
    }
    shown = {heading: cells for heading, cells in columns.items() if any(cells)}
    if entries:
        print_table(list(shown), zip(*shown.values(), strict=True))
