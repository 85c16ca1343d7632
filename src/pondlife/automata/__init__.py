"""The registry: a line for each of our automata, and those that other packages add."""

import pkgutil
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cache

from pondlife.core.automaton import NAME, Automaton
from pondlife.system.errors import PondlifeError, PondlifeWarning, quote, unknown

ENTRY_POINTS = "pondlife.automata"

#: By dimensions, what pattern files and arrays open in unless they name another.
PLAIN_AUTOMATA = {2: "life", 3: "life3d"}

_OURS = {
    "pocket": "pondlife.automata.pocket:POCKET",
    "drift": "pondlife.automata.drift:DRIFT",
    "amoeba": "pondlife.automata.amoeba:AMOEBA",
    "life": "pondlife.automata.life:LIFE",
    "life3d": "pondlife.automata.life:LIFE3D",
}
_LONGEST_INSTALLED_NAME = 32  # so that opening a share code, which is longer, reads no packages
_registered: dict[str, Automaton] = {}


def _could_be_installed(name: str) -> bool:
    return len(name) <= _LONGEST_INSTALLED_NAME and bool(re.fullmatch(NAME, name))


@cache
def _installed() -> dict[str, str]:
    from importlib.metadata import entry_points

    places = {}
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        if _could_be_installed(point.name) and point.name not in _OURS:
            places[point.name] = f"{point.module}:{point.attr or ''}"
        else:
            message = (
                f"The automaton at {point.value} is left out. Its entry point, {quote(point.name)}, must be a "
                f"lower-case word of up to {_LONGEST_INSTALLED_NAME} characters that Pondlife does not use itself."
            )
            warnings.warn(message, PondlifeWarning, stacklevel=1)
    return places


class _Registry(Mapping[str, Automaton | str]):
    """Each name's declaration, or where to import it from. Installed packages are only read when they may matter."""

    def __getitem__(self, name: str) -> Automaton | str:
        if known := _OURS.get(name) or _registered.get(name):
            return known
        if not _could_be_installed(name):
            raise KeyError(name)
        return _installed()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_OURS | _installed() | _registered)

    def __len__(self) -> int:
        return sum(1 for _ in self)


REGISTRY = _Registry()


def register(automaton: Automaton) -> Automaton:
    """Make `automaton` known by its name in this process, in place of any that was registered under it before."""
    if not isinstance(automaton, Automaton):
        raise PondlifeError(f"register takes an Automaton, not {quote(automaton)}.")
    if automaton.name in _OURS:  # replays and share codes rely on what these names mean
        raise PondlifeError(f"{automaton.name} is one of Pondlife's own automata. Give yours another name.")
    _registered[automaton.name] = automaton
    return automaton


def find_automaton(name: str) -> Automaton:
    if (wanted := str(name).strip().lower()) not in REGISTRY:
        raise unknown("automaton", name, REGISTRY)
    if isinstance(place := REGISTRY[wanted], Automaton):
        return place
    try:
        automaton = pkgutil.resolve_name(place)
    except Exception as error:  # another package's code may fail in any way
        raise PondlifeError(f"The automaton {wanted} cannot be imported from {place}: {error!r}.") from error
    if not isinstance(automaton, Automaton) or automaton.name != wanted:
        raise PondlifeError(f"The entry point {wanted} leads to {place}, which is not an Automaton of that name.")
    return automaton


def plain_automaton(dimensions: int) -> Automaton:
    return find_automaton(PLAIN_AUTOMATA[dimensions])


def all_automata() -> list[Automaton]:
    """All that work. One package's broken automaton gets a warning, and spares the rest."""
    automata = []
    for name in REGISTRY:
        try:
            automata.append(find_automaton(name))
        except PondlifeError as error:
            warnings.warn(str(error), PondlifeWarning, stacklevel=2)
    return automata
