"""What can be painted on a cell besides its state, such as a heading."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError, quote


class Option(NamedTuple):
    value: int  # as `entities` shows it
    name: str
    short: str  # an abbreviation
    sign: str  # one character, for a button


@dataclass(frozen=True)
class Trait:
    name: str  # its keyword in `paint`
    label: str
    options: tuple[Option, ...]

    def read(self, given: Any, count: int) -> Ints:
        """A value for each of `count` cells, from one for all or one for each, as numbers or names."""
        known = {_plain(spelling): option.value for option in self.options for spelling in option}
        distinct, which = np.unique(np.ravel(given).astype(str), return_inverse=True)
        if len(which) not in (1, count):
            raise PondlifeError(f"Paint takes one {self.name}, or one per cell.")
        for spelling in distinct.tolist():
            if _plain(spelling) not in known:
                valid = ", ".join(f"{option.name} ({option.value})" for option in self.options)
                raise PondlifeError(f"{quote(spelling)} is no {self.name}. Choose from: {valid}.")
        values = np.array([known[_plain(spelling)] for spelling in distinct], np.int64)
        return np.broadcast_to(values[which], count)


Traits = Mapping[str, Ints]  # by name, a value for each of some cells


def _plain(spelling: object) -> str:
    """Without capitals, or the spaces and hyphens between words."""
    text = str(spelling).strip().lower().removeprefix("+")
    return text[:1] + "".join(letter for letter in text[1:] if letter not in " -_")
