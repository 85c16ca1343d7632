"""Finds the family of a rule as it was typed, and refuses by name the families that we do not run."""

import os
import pkgutil
import re
from functools import cache, lru_cache
from typing import Any

from pondlife.rules.family import RULE_FILE_MARK, AnyRule
from pondlife.rules.names import rival_spellings, spelling_named
from pondlife.rules.notation import EXAMPLES, packed, tidy, unquoted, wrong_dimensions
from pondlife.rules.rule import NEIGHBOURHOODS, SWAPPED, Rule, TwoStateRule
from pondlife.system.errors import PondlifeError, quote

#: Readers in this package, tried in order and imported when their turn comes. One takes text and dimensions, and gives
#: None if the notation is not its own, a refusal if the rule is faulty, or else the rule in its simplest family.
FAMILIES = (
    "notation:read_birth_survival",
    "history:read_history",
    "isotropic:read_isotropic",
    "generations:read_generations",
    "larger:read_larger",
)

_LONGEST = 1000
_NOT_RUN = [
    (r"jvn\d*|nobili32|hutton32", "one of the von Neumann automata that Golly has as code rather than as a table"),
    (r".+super", "a Super rule, with 26 states"),
    (r".+investigator", "an Investigator rule, with 21 states"),
    (r"busyboxesw?", "Busy Boxes, a different kind of automaton"),
    (r"w\d+", "a one-dimensional Wolfram rule"),
    (r"m\d+(,\d+){15}|ms,d.*", "a Margolus rule, which works on blocks"),
    (r"b[\dxyz]*/?s[\dxyz]*(/c?\d+)?l[evio]?", "a rule for the triangular grid"),
]


def read_rule(text: Any, dimensions: int) -> AnyRule:
    """The rule of any family that `text` spells for a world of `dimensions`, without a grid suffix."""
    if isinstance(text, AnyRule | int):
        text = str(text)
    is_file = RULE_FILE_MARK in text if isinstance(text, str) else isinstance(text, os.PathLike)
    if is_file and (table := _read_table(text, dimensions)):
        return table
    if not isinstance(text, str) or len(text) > _LONGEST:
        raise _unreadable(text, dimensions)
    try:
        return _read(text, dimensions)
    except PondlifeError:
        if table := _read_table(text, dimensions):
            return table
        raise


def _read_table(text: str | os.PathLike[str], dimensions: int) -> AnyRule | None:
    """Files come and go, so this is outside the cache."""
    table: AnyRule | None = _reader("tables.reading:read_table_rule")(text, dimensions)
    return table


@cache
def _reader(name: str) -> Any:
    return pkgutil.resolve_name(f"{__package__}.{name}")


def parse_rule(text: Any, dimensions: int) -> Rule:
    """As `read_rule`, for whatever needs a two-state birth/survival rule."""
    rule = read_rule(text, dimensions)
    if not isinstance(rule, Rule):
        name = quote(rule.name if RULE_FILE_MARK in str(text) else str(text))
        raise PondlifeError(
            f"{name} is of the {rule.family} family, but this takes two-state birth/survival rules only."
        )
    return rule


@lru_cache(maxsize=8192)
def _read(text: str, dimensions: int) -> AnyRule:
    words = tidy(text)
    if dimensions == 2 and words.endswith(SWAPPED) and words.count(SWAPPED) == 1:
        if not isinstance(rule := _read(unquoted(text)[: -len(SWAPPED)], dimensions), TwoStateRule):
            raise PondlifeError(f"In {quote(text)}, only a two-state rule of range 1 can be {SWAPPED}.")
        return rule.in_gollys_convention()
    spelling = spelling_named(words, dimensions) or text
    for reader in FAMILIES:
        found: AnyRule | None = _reader(reader)(spelling, dimensions)
        if found:
            return found
    for pattern, family in _NOT_RUN:
        if re.fullmatch(pattern, packed(tidy(spelling))):
            raise PondlifeError(f"{quote(text)} is {family}, which Pondlife does not run.")
    if spelling_named(words, 5 - dimensions):
        raise wrong_dimensions(text, dimensions)
    if rivals := rival_spellings(words):
        raise PondlifeError(f"Published lists give the name {quote(text)} to {' and to '.join(rivals)}. Write one out.")
    if re.search(r"[a-z]{3}", packed(words)):
        file = quote(f"{unquoted(text)}.rule")
        advice = f" If it is a table, paste {file} after the pattern, put it beside it, or name its folder as rules."
        raise PondlifeError(
            f"Pondlife knows no {dimensions}D rule by the name {quote(text)}. Write one like {EXAMPLES[dimensions]}."
            + advice * (dimensions == 2)
        )
    raise _unreadable(text, dimensions)


def _unreadable(text: Any, dimensions: int) -> PondlifeError:
    letters = ", ".join(letter for letter in NEIGHBOURHOODS[dimensions] if letter)
    return PondlifeError(
        f"{quote(text)} is not a {dimensions}D rule. Write one like {EXAMPLES[dimensions]}; "
        f"the neighbourhood letters are {letters}."
    )
