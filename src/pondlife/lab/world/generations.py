"""Reads the generation that someone wants to go to, however they write a large number."""

from pondlife.core.runs.run import Run
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import spelled_number

_SIGNS = {"+": 1, "-": -1, "−": -1}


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
    sign = _SIGNS.get(text.lstrip()[:1], 0)
    if (number := spelled_number(text.lstrip()[abs(sign) :])) is None:
        raise PondlifeError(f"A step is a whole number, such as 5000, 1e12, 2^40 or +30, not {quote(text)}.")
    return sign, number


def _spelled(number: int) -> str:
    zeros = len(str(number)) - 1
    return f"10^{zeros}" if number == 10**zeros else f"{number:,}"
