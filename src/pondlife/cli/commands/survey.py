"""`pondlife survey`: sort an automaton's settings by what soups do under them."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.cli.interrupts import deferring_interrupts
from pondlife.cli.options import AsJson, read_assignments, read_steps
from pondlife.cli.output import note, print_json, print_table, say
from pondlife.cli.progress import ProgressBar
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.words import counted

if TYPE_CHECKING:
    from pondlife.discovery.behaviour.survey import Survey

_RANGE = re.compile(r"(\d{1,20})\s*(?:\.\.|-)\s*(\d{1,20})")
_VARY_HELP = "Values to try, such as capacity=1..8 or rule=B3/S23,B36/S23. Repeat it to try every combination."
_SAMPLES_HELP = "How many times to draw the other settings at random. With no --vary or preset, 100."
_LISTED = 5
_MOST_TABULATED = 40


def survey(
    automaton: Annotated[
        str, typer.Argument(metavar="AUTOMATON", help="Such as drift, or a preset such as drift/reef.")
    ],
    vary: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUES", help=_VARY_HELP)] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Hold a parameter, size or density fixed. May be repeated."),
    ] = None,
    samples: Annotated[str | None, typer.Option(metavar="N", help=_SAMPLES_HELP)] = None,
    soups: Annotated[str, typer.Option(metavar="N", help="Soups for each set of settings.")] = "1",
    steps: Annotated[str | None, typer.Option(metavar="N", help="Steps for each soup, if not 400.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Decides the random settings and the soups.")] = 0,
    out: Annotated[Path | None, typer.Option("--out", "-o", metavar="FILE", help="Write the table as .csv.")] = None,
    as_json: AsJson = False,
) -> None:
    """Sort settings by what soups do under them.

    The verdicts are dying, freezing, cycling, travelling, boiling and lively. Ctrl-C stops, and still gives the table
    so far.
    """
    if out and (out.suffix.lower() != ".csv" or not out.parent.is_dir()):
        raise PondlifeError(f"--out takes a .csv file in a folder that exists, not {quote(str(out), 200)}.")
    from pondlife.automata import find_automaton
    from pondlife.discovery.behaviour.survey import Survey, SurveyPlan
    from pondlife.discovery.behaviour.trials import STEPS

    name, _, preset = automaton.partition("/")
    plan = SurveyPlan(
        find_automaton(name),
        {"preset": preset or None, **read_assignments(assignments)},
        _read_varied(vary or []),
        None if samples is None else read_steps(samples, "--samples", 1),
        read_steps(soups, "--soups", 1),
        STEPS if steps is None else read_steps(steps),
        seed,
    )
    table = Survey()
    with deferring_interrupts() as interruption:
        with ProgressBar("Surveying", plan.total) as bar, closing(plan.rows()) as rows:
            for row in rows:
                table.append(row)
                bar.update(len(table))
                if interruption:
                    note(f"Interrupted after {len(table):,} of {counted(plan.total, 'soup')}.")
                    break
        if out:
            table.save(out)
    if as_json:
        print_json(table)
    else:
        _report(table, [name for name in plan.vary if name in table[0]])
    interruption.exit_if_stopped()


def _read_varied(options: Sequence[str]) -> dict[str, Any]:
    """Values are parted by commas, or by semicolons if they have commas in them, as 3D rules do."""
    if wrong := [option for option in options if not option.partition("=")[2].strip()]:
        raise PondlifeError(f"--vary takes NAME=VALUES, such as capacity=1..8, not {quote(wrong[0])}.")
    return {
        name: range(int(ends[1]), int(ends[2]) + 1)
        if (ends := _RANGE.fullmatch(text))
        else [value.strip() for value in text.split(";" if ";" in text else ",") if value.strip()]
        for name, text in read_assignments(options).items()
    }


def _report(table: "Survey", varied: list[str]) -> None:
    if varied and len(table) <= _MOST_TABULATED:
        columns = [*varied, "verdict", "liveliness"]
        print_table(columns, ([row[name] for name in columns] for row in table))
        say()
    verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in table.counts.items() if count)
    say(f"{counted(len(table), 'soup')}: {verdicts}.")
    if liveliest := table.liveliest(_LISTED):
        say("\nThe liveliest. To watch one, give its code to pondlife lab.")
    for row in liveliest:
        say(f"{row['liveliness']:.2f}  {row['share']}")
