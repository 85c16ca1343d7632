"""Reads several rules as people list them. Commas and spaces part rules, but also the counts within one."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pondlife.automata import PLAIN_AUTOMATA
from pondlife.rules import AnyRule, Rule, parse_rule, read_rule
from pondlife.system.errors import PondlifeError, quote

_SPACED_GAP, _ANY_GAP = r"(?:\s*,)?\s+(?:(?:and|or)\s+)?", r"\s*,\s*|\s+"
_MOST_GAPS = 56  # within one rule, which has up to 54 counts
_HALF_A_RULE = re.compile(r"[bs][\d\s,.-]*", re.IGNORECASE)


def several(value: Any, separator: str) -> list[Any]:
    """The items of a collection or a lone value, with any text among them split at a regular expression."""
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [
        part for item in values for part in (re.split(separator, item.strip()) if isinstance(item, str) else [item])
    ]


def read_rules(value: Any) -> list[Rule]:
    """The distinct rules in a rule, a list as text, or a collection of either."""
    rules = [rule for item in several(value, r"\s*[;\n]\s*") if item != "" for rule in _read_item(item)]
    if not rules:
        raise PondlifeError("Give at least one rule, such as B5/S4,5.")
    return list(dict.fromkeys(rules))


def read_rules_in(value: Any, dimensions: int) -> list[AnyRule]:
    """The distinct rules, of any family, in a rule, a list as text, or a collection of either."""
    rules = [rule for item in _items(value) for rule in _read_in(item, dimensions)]
    return list(dict.fromkeys(rules))


def read_any_rules(value: Any) -> list[AnyRule]:
    """As `read_rules_in`, with each reading in 2D and in 3D: a catalogue holds both."""
    rules: list[AnyRule] = []
    for item in _items(value):
        flat = []
        with suppress(PondlifeError):
            flat = _read_in(item, 2)
        with suppress(*[PondlifeError] * bool(flat)):
            rules += _read_in(item, 3)
        rules += flat
    return list(dict.fromkeys(rules))


def _items(value: Any) -> list[Any]:
    if not (items := [item for item in several(value, r"\s*[;\n]\s*") if item != ""]):
        raise PondlifeError("Give at least one rule, such as B5/S4,5.")
    return items


def _read_in(item: Any, dimensions: int) -> list[AnyRule]:
    if isinstance(item, AnyRule) and item.dimensions != dimensions:
        raise PondlifeError(f"{item} is not a {dimensions}D rule.")
    with suppress(PondlifeError):
        return [read_rule(item, dimensions)]
    if dimensions == 3:
        return list(read_rules(item))
    return [read_rule(part, 2) for part in several(item, r"\s*,\s*|\s+(?=[bB]\d)")]


def _read_item(text: Any) -> tuple[Rule, ...]:
    try:
        return (parse_rule(text, 3),)
    except PondlifeError:
        if not isinstance(text, str):
            raise
    spaced = _readings(text, _SPACED_GAP)
    readings = spaced.get(len(text)) or _readings(text, _ANY_GAP).get(len(text))
    if not readings:
        raise _refusal(text, max(spaced))
    if len(readings) > 1:
        ways = " or as ".join("; ".join(map(str, reading)) for reading in readings[:2])
        raise PondlifeError(f"The list {quote(text)} reads as {ways}. Put semicolons between its rules.")
    return readings[0]


def _is_of_another_family(text: Any) -> bool:
    try:
        return not isinstance(read_rule(text, 3), Rule)
    except PondlifeError:
        return False


def _readings(text: str, gap: str) -> dict[int, list[tuple[Rule, ...]]]:
    """For each place in `text` up to which it is a list of rules, the readings with the fewest; two at most."""
    gaps = [match.span() for match in re.finditer(gap, text)] + [(len(text), len(text))]
    readings: dict[int, list[tuple[Rule, ...]]] = {0: [()]}
    for index, start in enumerate([0, *(stop for _, stop in gaps[:-1])]):
        for end, following in gaps[index : index + _MOST_GAPS] if start in readings else ():
            if _HALF_A_RULE.fullmatch(piece := text[start:end]):
                continue
            with suppress(PondlifeError):
                rule = parse_rule(piece, 3)
                known = dict.fromkeys([*readings.get(following, ()), *((*head, rule) for head in readings[start])])
                fewest = min(map(len, known))
                readings[following] = [reading for reading in known if len(reading) == fewest][:2]
    return readings


def _refusal(text: str, understood: int) -> PondlifeError:
    """That of the first rule that cannot be read."""
    first = re.split(r",?\s+(?=[bB]\d|\d{4})", text[understood:])[0]
    try:
        parse_rule(first, 3)
    except PondlifeError as error:
        if _is_of_another_family(first):
            return PondlifeError(f"{error} For others, give --automaton {PLAIN_AUTOMATA[3]} --plan soups.")
        return PondlifeError(f"{error}{' Semicolons may part the rules of a list.' * (first != text)}")
    return PondlifeError(f"Cannot tell the rules of {quote(text)} apart. Put semicolons between them.")
