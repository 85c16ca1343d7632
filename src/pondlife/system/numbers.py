"""Reading numbers as people type them."""

import operator
import re
from typing import Any

from pondlife.system.errors import PondlifeError, quote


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
