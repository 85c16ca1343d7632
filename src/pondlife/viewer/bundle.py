"""The viewer's modules and styles as self-contained text, for a page that has no server to ask.

Linking is all that happens: each module becomes a function that returns its exports. That covers the forms that our
modules use, which are named imports from relative paths, with no circles, and exported declarations.
"""

import re
from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")
_SHEETS = ("base", "controls", "stage", "markings", "mounted")
_IMPORT = re.compile(r'^import (?:\* as (?P<whole>\w+)|(?P<names>\{[^}]*\})) from "(?P<path>\.[^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE)
_UNLINKED = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
# Only comments that begin a line, which no string of ours can be mistaken for.
_COMMENTS = re.compile(r"^[ \t]*(?:/\*(?:(?!\*/).)*\*/|//[^\n]*)[ \t]*\n", re.MULTILINE | re.DOTALL)


@cache
def script(entry: Path) -> str:
    """One ES module that does and exports what `entry` does."""
    linked: dict[Path, str] = {}
    main = _link(entry.resolve(), linked)
    return _tight("".join(linked.values()) + main)


@cache
def styles() -> str:
    """What `mount` needs."""
    return _tight("".join((STATIC / "css" / f"{name}.css").read_text("utf-8") for name in _SHEETS))


def _link(path: Path, linked: dict[Path, str]) -> str:
    """The text of a module. Those that it imports are added to `linked`, each after its own imports."""

    def bind(match: re.Match[str]) -> str:
        imported = (path.parent / match["path"]).resolve()
        if imported not in linked:
            text = _link(imported, linked)
            exports, body = ", ".join(_EXPORT.findall(text)), _EXPORT.sub("", text)
            if unlinked := _UNLINKED.search(body):
                raise ValueError(f"Cannot link {imported.name}: {unlinked[0]}")
            linked[imported] = f"const module${len(linked)} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
        return f"const {match['whole'] or match['names'].replace(' as ', ': ')} = module${[*linked].index(imported)};"

    return _IMPORT.sub(bind, path.read_text("utf-8"))


def _tight(text: str) -> str:
    return re.sub(r"\n\s+", "\n", _COMMENTS.sub("", text))
