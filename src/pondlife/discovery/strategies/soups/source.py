"""Which soups a search runs. Each is an ordinary recipe, so it can be opened, shared and replayed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from pondlife.automata import find_automaton
from pondlife.core.automaton import Automaton
from pondlife.core.engine import open_engine
from pondlife.core.keywords import read_keywords, read_size
from pondlife.core.parameters import Seed
from pondlife.core.recipe import DRAWN, Opening, Recipe, make_recipe, revise_recipe
from pondlife.core.space import UNBOUNDED, times
from pondlife.discovery.strategies.rule_lists import several
from pondlife.discovery.strategies.soups.symmetries import ASYMMETRIC, SYMMETRIES, Mirrors, read_symmetry
from pondlife.system.errors import PondlifeError, quote, unknown

_SOUP_KEYWORDS = ("soup_size", "density", "size", "topology")
_BEFORE_A_NAME = r"[\s,;]+(?=[A-Za-z_-]+\s*=)"


@dataclass(frozen=True)
class SoupSource:
    automaton: str
    keywords: tuple[tuple[str, Any], ...]  # for `make_recipe`, canonical and sorted
    symmetry: str = ASYMMETRIC

    @classmethod
    def read(cls, automaton: Automaton, options: Mapping[str, Any]) -> Self:
        """From the options `preset`, `set`, `symmetry`, and those that stand for one setting."""
        usual, symmetry = automaton.soups, read_symmetry(options.get("symmetry", ASYMMETRIC))
        given = read_keywords(automaton, _read_settings(automaton, options))
        preset = options.get("preset", "" if given.keys() & automaton.defaults.keys() else usual.preset)
        if preset:
            settings = make_recipe(automaton, {"preset": preset}).settings
            given = {name: settings[name] for name in _parameters(automaton)} | given
        sides = read_size(automaton, "soup_size", given.get("soup_size", usual.side), 1)
        if symmetry != ASYMMETRIC:
            _check_symmetry(automaton, make_recipe(automaton, given | {"soup_size": 1}), symmetry, sides)
            sides = SYMMETRIES[symmetry].size_for(sides)
        defaults = {
            "topology": UNBOUNDED if UNBOUNDED in automaton.topologies else automaton.topologies[0],
            "size": min(max(sides) + 2 * usual.margin, automaton.largest_side),
            "density": usual.density,
        }
        model = make_recipe(automaton, defaults | given | {"soup_size": sides})
        if UNBOUNDED in model.space.edges and len(set(model.space.edges)) > 1:
            raise PondlifeError("A soup search takes a world that is unbounded along every axis, or along none.")
        if model.automaton.legend != automaton.legend:  # some rules only add marks, which are no part of an object
            model = revise_recipe(model, open_engine(model).as_in_empty_space()[0])
        keywords = {name: model.settings[name] for name in _parameters(automaton)}
        keywords |= {"soup_size": sides, "density": model.opening.density}
        keywords |= {"size": model.space.size, "topology": model.space.edges}
        return cls.restore(automaton.name, keywords, symmetry)

    @classmethod
    def restore(cls, automaton: str, keywords: Mapping[str, Any], symmetry: str) -> Self:
        frozen = {name: tuple(value) if isinstance(value, list) else value for name, value in keywords.items()}
        return cls(automaton, tuple(sorted(frozen.items())), symmetry)

    @property
    def model(self) -> Recipe:
        """What all its soups have in common."""
        return _model(self)

    def recipe(self, seed: int) -> Recipe:
        """The soup with this seed, which is also that of all else that the automaton draws."""
        model = self.model
        seeds = {each.name: seed for each in model.automaton.parameters if isinstance(each, Seed)}
        opening = Opening(density=model.opening.density, soup_size=model.opening.soup_size, soup_seed=seed)
        soup = Recipe(model.automaton, model.space, {**model.settings, **seeds}, opening)
        if self.symmetry == ASYMMETRIC:
            return soup
        cells = _mirrors(self).symmetric(open_engine(soup).capture().listed())
        return replace(soup, opening=Opening(DRAWN, pattern=cells))

    def __str__(self) -> str:
        automaton, settings = self.model.automaton, self.model.settings
        shown = automaton.shown(settings)
        changed = [f"{name}={shown[name]}" for name, usual in automaton.defaults.items() if settings[name] != usual]
        laws = ", ".join(changed) or settings.get("rule") or "default settings" * bool(settings)
        soups = f"{self.symmetry} soups of {times(self.model.soup_box.size)}".removeprefix(f"{ASYMMETRIC} ")
        return f"{automaton.title}{f' ({laws})' * bool(laws)}, with {soups}"


@lru_cache(maxsize=64)
def _model(source: SoupSource) -> Recipe:
    return make_recipe(find_automaton(source.automaton), dict(source.keywords))


@lru_cache(maxsize=64)
def _mirrors(source: SoupSource) -> Mirrors:
    return Mirrors(SYMMETRIES[source.symmetry].group, source.model.soup_box)


def _parameters(automaton: Automaton) -> list[str]:
    return [each.name for each in automaton.parameters if not isinstance(each, Seed)]


def _read_settings(automaton: Automaton, options: Mapping[str, Any]) -> dict[str, Any]:
    """`set` is a mapping, or text such as "stride=0 density=0.4", or several such."""
    value = options.get("set", {})
    given = dict(value) if isinstance(value, Mapping) else {}
    for item in [] if isinstance(value, Mapping) else filter(None, several(value, _BEFORE_A_NAME)):
        if not (match := re.fullmatch(r"\s*([\w-]+)\s*=(.*)", str(item), re.DOTALL)):
            raise PondlifeError(f"A setting is given as NAME=VALUE, such as density=0.4, not {quote(item)}.")
        given[match[1].lower().replace("-", "_")] = match[2].strip()
    for name in options.keys() & {"rule", "density", "soup_size"}:
        values = options[name] if isinstance(options[name], list) else [options[name]]
        if len(values) + (name in given) != 1:
            raise PondlifeError(f"A soup search takes one {name}. Run one for each; they can share a catalogue.")
        given[name] = values[0]
    valid = [*_parameters(automaton), *_SOUP_KEYWORDS]
    for name in given.keys() - set(valid):
        if name in automaton.defaults or name in ("seed", "soup_seed"):
            raise PondlifeError(f"Each soup has a {name} of its own. Give the search a seed instead.")
        raise unknown(f"setting for {automaton.name} soups", name, valid)
    return given


def _check_symmetry(automaton: Automaton, recipe: Recipe, name: str, sides: tuple[int, ...]) -> None:
    allowed = set(automaton.symmetries(recipe.settings))
    kept = [ASYMMETRIC, *(each for each, symmetry in SYMMETRIES.items() if allowed.issuperset(symmetry.group))]
    if name not in kept:
        raise PondlifeError(f"{automaton.title} does not keep {name} under these settings. Use {', '.join(kept)}.")
    if SYMMETRIES[name].is_square and sides[0] != sides[1]:
        raise PondlifeError(f"{name} needs a square soup_size, not {times(sides)}.")
