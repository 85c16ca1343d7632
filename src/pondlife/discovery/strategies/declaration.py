"""What a strategy declares. The command's options, the lab's form and the maps' keys derive from it."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

from pondlife.system.errors import PondlifeError, missing_extra


class Option(NamedTuple):
    name: str
    label: str  # on the lab's form; empty if it is not offered there
    metavar: str  # empty for a switch
    help: str
    example: str = ""  # as typed; the default, where there is one
    repeatable: bool = False
    choices: (
        tuple[str, ...] | Callable[[], tuple[str, ...]]
    ) = ()  # all that it may be, the default first; the lab offers a menu of them
    prefilled: bool = False  # whether the lab's form starts with the example in it


class Verdict(NamedTuple):
    """What a trial can come to, as a map of rule space shows it. Brighter colours are more promising."""

    name: str
    label: str
    colour: tuple[int, int, int]
    replayable: bool = True  # whether a trial's density and seed are enough to make its soup again


class Extra(NamedTuple):
    name: str  # of one of Pondlife's optional parts
    module: str  # that it installs


class Strategy(NamedTuple):
    """A way of looking. Declaring one imports nothing heavy, so that `--help` stays quick."""

    name: str
    title: str
    summary: str
    plan: str  # "module:Class" of its `Plan`
    options: tuple[Option, ...]
    verdicts: tuple[Verdict, ...]  # from the least promising
    cuda: bool = False  # whether its tasks can run on that device
    minutes: float | None = None  # for one that has no end: how long it runs unless told
    trial: str = "soup"  # what to call one
    extra: Extra | None = None  # that it needs

    def lack(self) -> PondlifeError | None:
        """Why it cannot run here, if it cannot."""
        if self.extra is None or find_spec(self.extra.module):
            return None
        return missing_extra(f"The {self.title.lower()}", self.extra.name)


RULE_OPTIONS = (
    Option("birth", "Birth counts", "COUNTS", "Try every rule with births among these. Default: 5-9.", "5-9"),
    Option("survival", "Survival counts", "COUNTS", "And with survivals among these. Default: 4-10.", "4-10"),
    Option("rule", "Or just these rules", "RULES", "Try these rules instead. May be repeated.", "4555, 5766", True),
)
SEED_OPTION = Option("seed", "Seed", "N", "Default: 0.", "0")
