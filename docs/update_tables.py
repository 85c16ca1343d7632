"""Fills the manual's parameter and preset tables from the automata's declarations: `python docs/update_tables.py`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from pondlife.automata import find_automaton
from pondlife.core.automaton import Automaton

ROOT = Path(__file__).parents[1]

_TABLE = re.compile(r"^(<!-- (parameters|presets):(\w+) -->\n).*?^(?=<!-- end -->)", re.MULTILINE | re.DOTALL)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def with_tables(text: str) -> str:
    """A page whose marked tables are up to date."""
    makers = {"parameters": _parameters, "presets": _presets}
    return _TABLE.sub(lambda found: found[1] + makers[found[2]](find_automaton(found[3])), text)


def _parameters(automaton: Automaton) -> str:
    def written(value: object) -> str:
        return ("on" if value else "off") if isinstance(value, bool) else str(value)

    rows = [(f"`{item.name}`", item.values, written(item.default), item.help) for item in automaton.parameters]
    return _table(("Parameter", "Values", "Default", "Meaning"), rows)


def _presets(automaton: Automaton) -> str:
    rows = [
        (f"`{preset.name}`" + " (default)" * (preset is automaton.presets[0]), preset.summary, preset.credit)
        for preset in automaton.presets
    ]
    columns = 3 if any(preset.credit for preset in automaton.presets) else 2
    return _table(("Preset", "What it shows", "Credit")[:columns], (row[:columns] for row in rows))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


if __name__ == "__main__":
    for page in pages():
        text = page.read_text(encoding="utf-8")
        if (updated := with_tables(text)) != text:
            page.write_text(updated, encoding="utf-8", newline="\n")
            print(f"Updated {page.relative_to(ROOT)}")
