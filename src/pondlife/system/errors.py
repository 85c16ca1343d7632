"""The one exception and the one warning that users meet."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class PondlifeError(Exception):
    """A refusal. The message names the cause and, where it can, the valid values."""


class PondlifeWarning(UserWarning):
    """Something worked, but with a loss or convention that the user should know about."""


def quote(value: object, limit: int = 60) -> str:
    """A user's value for a message: escaped, and cut short if it is long."""
    text = "a huge number" if isinstance(value, int) and value.bit_length() > 4 * limit else repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def missing_extra(feature: str, extra: str) -> PondlifeError:
    """Whoever installed a wheel or a git URL has no clone, and is given the extra's own requirements."""
    from importlib.metadata import distributions

    listed = (line.partition(";") for it in distributions(name="pondlife") for line in it.requires or ())
    needed = dict.fromkeys(
        f'"{name.strip()}"' for name, _, marker in listed if re.search(f"extra == .{extra}.", marker)
    )
    ways = f'In your clone of Pondlife, run: pip install ".[{extra}]"'
    ways += f"\nWithout a clone, run: pip install {' '.join(needed)}" * bool(needed)
    return PondlifeError(f"{feature} needs the {extra} extra. {ways}")


def unknown(what: str, name: object, choices: Iterable[str]) -> PondlifeError:
    """The refusal of a name that is not among `choices`, with a guess at what was meant."""
    valid = list(choices)
    guesses = get_close_matches(str(name)[:80].lower(), valid, n=1)
    guess = f" Did you mean {guesses[0]!r}?" if guesses else ""
    return PondlifeError(f"Unknown {what} {quote(name)}.{guess} Choose from: {', '.join(valid) or 'none'}.")
