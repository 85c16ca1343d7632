"""`pondlife list`: the automata, their presets and their parameters, as they declare them."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from pondlife.cli.options import AsJson
from pondlife.cli.output import print_heading, print_json, print_paragraph, print_table, say
from pondlife.core.space import times

if TYPE_CHECKING:
    from pondlife.core.automaton import Automaton
    from pondlife.core.parameters import Value


def list_automata(
    name: Annotated[
        str | None, typer.Argument(metavar="[AUTOMATON]", help="Describe this one in full.", show_default=False)
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the automata, their presets and their parameters."""
    from pondlife.automata import all_automata, find_automaton

    if as_json:
        print_json(_described(find_automaton(name)) if name else [_described(each) for each in all_automata()])
    elif name:
        _print_in_full(find_automaton(name))
    else:
        for automaton in all_automata():
            _print_in_brief(automaton)
        say("For more about one: pondlife list AUTOMATON\nTo watch a preset:  pondlife lab AUTOMATON/PRESET")


def _described(automaton: "Automaton") -> dict[str, Any]:
    return {
        **_fields(automaton, "name", "title", "summary", "credit", "dimensions", "states", "topologies", "layouts"),
        "size": automaton.default_size,
        "presets": [_fields(preset, "name", "title", "summary", "credit") for preset in automaton.presets],
        "parameters": [
            _fields(parameter, "name", "label", "help", "group", "default", "values") | parameter.control
            for parameter in automaton.parameters
        ],
    }


def _fields(declaration: object, *names: str) -> dict[str, Any]:
    return {name: getattr(declaration, name) for name in names}


def _as_typed(value: "Value") -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def _print_in_brief(automaton: "Automaton") -> None:
    print_heading(f"{automaton.name}: {automaton.title}")
    print_paragraph(automaton.summary)
    presets = ", ".join(preset.name for preset in automaton.presets)
    parameters = ", ".join(parameter.name for parameter in automaton.parameters)
    print_table(None, [("  presets", presets), ("  parameters", parameters or "none")])
    say()


def _print_in_full(automaton: "Automaton") -> None:
    print_heading(f"{automaton.name}: {automaton.title}")
    print_paragraph(f"{automaton.summary} {automaton.credit}\n")
    presets = [(f"{automaton.name}/{each.name}", f"{each.summary} {each.credit}".strip()) for each in automaton.presets]
    print_table(("Preset", "The first is the default"), presets)
    say()
    rows = [(each.name, _as_typed(each.default), f"{each.help} [{each.values}]") for each in automaton.parameters]
    sides = f"{automaton.smallest_side:,}–{automaton.largest_side:,} a side"
    rows += [
        ("size", times(automaton.default_size).replace(" × ", "x"), f"One number, or one for each axis. [{sides}]"),
        ("topology", automaton.topologies[0], f"What happens at the edges. [{', '.join(automaton.topologies)}]"),
        ("density", "", "Open with a random soup this full. [0–1, or a percentage]"),
        ("soup_size", "", "Fill only a box of this size in the middle."),
        ("soup_seed", "0", "Which random opening."),
        ("cells", "", "Open with the cells of this file."),
    ]
    if automaton.layouts:
        rows.append(("layout", "", f"Open with a seeded layout. [{', '.join(automaton.layouts)}]"))
    print_table(("--set", "Default", "Meaning; a preset may set other defaults"), rows)
