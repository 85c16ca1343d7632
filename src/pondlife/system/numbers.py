"""Reading numbers as people type them."""

import operator
import re
from typing import Any

from pondlife.system.errors import PondlifeError, quote

_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹×", "0123456789*")
_BEFORE_RAISED = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹])")
_GROUPING = re.compile(r"(?<=\d)(?:_(?=\d)|[,'\s](?=\d{3}(?!\d)))")
_FACTOR = r"(?P<whole>\d{1,200})(?:\.(?P<decimals>\d{1,200}))?(?:e\+?(?P<tens>\d{1,3})|(?P<suffix>[km]))?"
_POWER = r"(?P<base>\d{1,20})\s*(?:\^|\*\*)\s*(?P<exponent>\d{1,3})"
_SPELLED = rf"(?ai)(?=\d)(?:{_FACTOR}(?:\s*[*x]\s*(?=\d)|$))?(?:{_POWER})?"
_TENS = {"": 0, "k": 3, "m": 6}


def spelled_number(text: str) -> int | None:
    """Exactly the count in text such as 1,000, 2.5M, 1e12, 2^40 or 1.67 × 10¹⁴; None if it is not a whole one."""
    found = re.fullmatch(_SPELLED, _GROUPING.sub("", _BEFORE_RAISED.sub("^", text.strip()).translate(_PLAIN)))
    if not found:
        return None
    part = found.groupdict("")
    if part["decimals"] and not (part["tens"] or part["suffix"] or part["base"]):
        return None  # to many people, 2.000 is two thousand
    scale = 10 ** int(part["tens"] or _TENS[part["suffix"].lower()]) * int(part["base"] or 1) ** int(
        part["exponent"] or 1
    )
    number, rest = divmod(int(part["whole"] + part["decimals"] or 1) * scale, 10 ** len(part["decimals"]))
    return None if rest else int(number)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`, whether it came as a number or as text."""
    try:
        if isinstance(value, str):
            number = int(re.sub(r"(?<=\d),(?=\d{3}\b)", "", value))
        else:
            number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except (TypeError, ValueError):
        number = None
    if number is None or not low <= number <= high:
        raise PondlifeError(f"{name} must be a whole number from {low:,} to {high:,}, not {quote(value)}.")
    return number
