"""Declared parameters. Validation, `--set`, the lab's panel, randomisers and the manual all derive from them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import whole_number

Value = bool | int | str
Settings = Mapping[str, Any]
Randomiser = Callable[[Random, Any], Value]  # (generator, present value) -> new value

LARGEST_SEED = (1 << 64) - 1
_SWITCH_WORDS = {
    "on": True,
    "true": True,
    "yes": True,
    "1": True,
    "off": False,
    "false": False,
    "no": False,
    "0": False,
}


def fraction(name: str, value: Any) -> float:
    """`value` as a number from 0 to 1; text may also be a percentage such as "18%"."""
    try:
        percentage = isinstance(value, str) and value.strip().endswith("%")
        number = float(value.strip()[:-1]) / 100 if percentage else float(value)
    except (TypeError, ValueError, OverflowError):
        number = None
    if number is None or not 0 <= number <= 1:
        raise PondlifeError(f"{name} must be from 0 to 1, such as 0.18 or 18%, not {quote(value)}.")
    return number


@dataclass(frozen=True, kw_only=True)
class Parameter(ABC):
    name: str
    label: str
    help: str
    group: str  # a heading in the lab, and the scope that randomises it
    default: Value

    @abstractmethod
    def check(self, value: Any) -> Value:
        """The canonical form of `value`, which may be text as typed; or a refusal that names the valid values."""

    @property
    @abstractmethod
    def values(self) -> str:
        """The valid values, in a few words."""

    @property
    @abstractmethod
    def control(self) -> dict[str, Any]:
        """What a front end needs to draw an input for it: "kind", and that kind's limits."""

    def shown(self, value: Value) -> bool | str:
        """A checked value as a front end's input holds it."""
        return value if isinstance(value, bool) else str(value)

    @property
    def randomisers(self) -> Mapping[str, Randomiser]:
        """How each scope draws it. A parameter without any is never randomised."""
        return {}


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    def check(self, value: Any) -> bool:
        word = str(value).strip().lower()
        if word not in _SWITCH_WORDS:
            raise PondlifeError(f"{self.name} must be on or off (True or False), not {quote(value)}.")
        return _SWITCH_WORDS[word]

    @property
    def values(self) -> str:
        return "on, off"

    @property
    def control(self) -> dict[str, Any]:
        return {"kind": "switch"}

    @property
    def randomisers(self) -> Mapping[str, Randomiser]:
        return {self.group: lambda random, _: random.random() < 0.5}


@dataclass(frozen=True, kw_only=True)
class Integer(Parameter):
    low: int
    high: int
    random_range: tuple[int, int] | None = None  # inclusive; the whole range if omitted
    zero_means: str = ""  # such as "unlimited"

    def check(self, value: Any) -> int:
        return whole_number(self.name, value, self.low, self.high)

    @property
    def values(self) -> str:
        return f"{self.low:,}–{self.high:,}" + (f" (0: {self.zero_means})" if self.zero_means else "")

    @property
    def control(self) -> dict[str, Any]:
        usual = self.random_range or (self.low, self.high)
        return {"kind": "integer", "low": self.low, "high": self.high, "usual": usual, "zero_means": self.zero_means}

    @property
    def randomisers(self) -> Mapping[str, Randomiser]:
        low, high = self.random_range or (self.low, self.high)
        return {self.group: lambda random, _: random.randint(low, high)}


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: tuple[str, ...]

    def check(self, value: Any) -> str:
        word = str(value).strip().lower()
        if word not in self.options:
            raise PondlifeError(f"{self.name} must be one of {self.values}, not {quote(value)}.")
        return word

    @property
    def values(self) -> str:
        return ", ".join(self.options)

    @property
    def control(self) -> dict[str, Any]:
        return {"kind": "choice", "options": self.options}

    @property
    def randomisers(self) -> Mapping[str, Randomiser]:
        return {self.group: lambda random, _: random.choice(self.options)}


@dataclass(frozen=True, kw_only=True)
class Seed(Parameter):
    """A 64-bit seed, which randomisers leave alone. JavaScript numbers cannot hold one, so send it as text."""

    def check(self, value: Any) -> int:
        return whole_number(self.name, value, 0, LARGEST_SEED)

    @property
    def values(self) -> str:
        return "0 to 2⁶⁴ − 1"

    @property
    def control(self) -> dict[str, Any]:
        return {"kind": "seed"}
