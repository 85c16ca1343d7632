"""The names of published objects, and whom to credit. `names.json` holds facts from the sources that it lists."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Published(NamedTuple):
    name: str
    credit: str
    rule_min: str  # of the object that is meant, where its code spells only one phase; otherwise empty


@cache
def _published() -> dict[str, Published]:
    sources = json.loads(files(__package__).joinpath("names.json").read_bytes())
    return {
        code: Published(name, f"{finder}; {source['credit']}" if finder else source["credit"], rule_min)
        for source in sources
        for code, (name, finder, rule_min) in source["objects"].items()
    }


def published(code: str, rule: str, rule_min: str) -> Published | None:
    """Objects that share a phase and a smallest rule are the same in every phase, since that rule runs both."""
    found = _published().get(f"{code}@{rule}") or _published().get(code)  # some were published in several rules
    return found if found and found.rule_min in ("", rule_min) else None
