"""`pondlife rules`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.cli.options import AsJson, Catalogue
from pondlife.cli.output import note, print_json, print_paragraph, print_table, say

if TYPE_CHECKING:
    from pondlife.discovery.profiles.profile import RuleProfile


def rules(
    chosen: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RULE]...", help="By default, those whose random soups have given gliders."),
    ] = None,
    automaton: Annotated[str | None, typer.Option(metavar="NAME", help="life3d (the default) or life.")] = None,
    soups: Annotated[str | None, typer.Option(metavar="N", help="Soups at each density: 8.")] = None,
    side: Annotated[str | None, typer.Option(metavar="N", help="The side of a soup: 100.")] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="For other soups.")] = None,
    limit: Annotated[str | None, typer.Option(metavar="N", help="How many of the catalogue's rules: 20.")] = None,
    db: Catalogue = None,
    as_json: AsJson = False,
) -> None:
    """Measure settling time and critical density, and rank rules by their likeness to Life."""
    from pondlife.api.rules import rank_rules

    given = {"automaton": automaton, "soups": soups, "side": side, "seed": seed, "limit": limit, "db": db}
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    profiles = rank_rules(chosen or None, progress=_report_progress, **options)
    if as_json:
        print_json([profile.to_dict() for profile in profiles])
    elif len(profiles) == 1:
        _print_profile(profiles[0])
    else:
        _print_ranking(profiles)


def _report_progress(done: int, total: int) -> None:
    if total > 1 and not done % 5:
        note(f"Measuring rule {done + 1:,} of {total:,}…")


def _figure(number: int | None) -> str:
    return "-" if number is None else f"{number:,}"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.3g}%"


def _print_profile(profile: "RuleProfile") -> None:
    print_paragraph(str(profile))
    say()
    rows = [
        (
            _percent(it.density),
            it.soups,
            it.settled,
            it.exploded,
            *map(_figure, (it.settling_time, it.population)),
            it.gliders,
        )
        for it in profile.densities
    ]
    print_table(["density", "soups", "settled", "exploded", "settling time", "cells left", "gliders"], rows)


def _print_ranking(profiles: list["RuleProfile"]) -> None:
    rows = [
        (
            *(it.rule, round(it.likeness), f"{it.settles:.0%}", _figure(it.settling_time), _percent(it.density)),
            *(f"{it.gliders_per_soup:.2f}", _percent(it.critical_density)),
        )
        for it in profiles
    ]
    print_table(["rule", "likeness", "settle", "time", "at", "gliders", "explodes from"], rows)
