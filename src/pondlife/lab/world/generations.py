"""Reads the generation that someone wants to go to, however they write a large number."""

import re
from fractions import Fraction

from pondlife.core.runs.run import Run
from pondlife.system.errors import PondlifeError, quote

_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹−×", "0123456789-*")
_BEFORE_RAISED = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹])")
_GROUPING = re.compile(r"(?<=\d)[,_'\s](?=\d{3}(?!\d))")
_FACTOR = r"(?P<factor>\d+(?:\.\d+)?)(?:e\+?(?P<tens>\d{1,3}))?"
_POWER = r"(?P<base>\d+)\s*(?:\^|\*\*)\s*(?P<exponent>\d{1,3})"
_NUMBER = re.compile(rf"(?P<sign>[-+]?)\s*(?=\d)(?:{_FACTOR}(?:\s*[*x]\s*(?=\d)|$))?(?:{_POWER})?", re.IGNORECASE)


def steps_to(text: str, run: Run) -> int:
    """The step at which `run` has the generation in `text`. With a sign, that counts from the present one."""
    sign, number = _read(text)
    first = run.recipe.opening.generation
    steps = run.engine.steps + sign * number if sign else number - first
    if steps < 0:
        raise PondlifeError(f"This world begins at step {first:,}.")
    if steps > run.engine.most_steps:
        raise PondlifeError(f"This world takes at most {_spelled(run.engine.most_steps)} steps.")
    return steps


def _read(text: str) -> tuple[int, int]:
    found = _NUMBER.fullmatch(_GROUPING.sub("", _BEFORE_RAISED.sub("^", text.strip()).translate(_PLAIN)))
    if found:
        factor = Fraction(found["factor"] or 1) * 10 ** int(found["tens"] or 0)
        number = factor * int(found["base"] or 1) ** int(found["exponent"] or 1)
        if number.denominator == 1:
            return {"": 0, "+": 1, "-": -1}[found["sign"]], int(number)
    raise PondlifeError(f"A step is a whole number, such as 5000, 1e12, 2^40 or +30, not {quote(text)}.")


def _spelled(number: int) -> str:
    zeros = len(str(number)) - 1
    return f"10^{zeros}" if number == 10**zeros else f"{number:,}"
