"""A recipe is all that step 0 depends on."""

from dataclasses import dataclass, field, replace
from typing import Any

from pondlife.core.automaton import AUTO, HASHED, TILED, Automaton, Keywords
from pondlife.core.cells.forms import CellGrid, Cells
from pondlife.core.keywords import (
    RUNNING_KEYWORDS,
    default_edges,
    read_cells,
    read_keywords,
    read_settings,
    read_size,
    read_space,
)
from pondlife.core.parameters import LARGEST_SEED, Settings, fraction
from pondlife.core.space import COORDINATE_LIMIT, UNBOUNDED, Box, Point, Space, times
from pondlife.kernels.gpu import CPU
from pondlife.system.errors import PondlifeError, unknown
from pondlife.system.numbers import whole_number

SOUP, DRAWN = "soup", "drawn"

_LARGEST_SOUP_SIDE = 1 << 20


@dataclass(frozen=True)
class Opening:
    """The cells at step 0: a soup, a drawing, or one of the automaton's own seeded layouts."""

    layout: str = SOUP
    density: float = 0.3
    soup_size: Point | None = None  # centred; None fills the frame
    soup_seed: int = 0
    pattern: Cells | None = None  # the drawing, in world coordinates
    generation: int = 0  # what step 0 is called; a file may start at any number


@dataclass(frozen=True)
class Recipe:
    """Making one checks that its parts fit together, so an engine may trust it."""

    automaton: Automaton  # becomes that automaton under the settings
    space: Space
    settings: Settings  # a canonical value for every parameter
    opening: Opening
    title: str = ""  # from a preset or a file; any text
    comments: str = ""
    device: str = field(default=CPU, compare=False)  # where it runs, which changes no result and is never stored
    method: str = field(default=AUTO, compare=False)  # how it is stepped, likewise

    def __post_init__(self) -> None:
        automaton, space, opening = self.automaton.under(self.settings), self.space, self.opening
        object.__setattr__(self, "automaton", automaton)
        automaton.review(self.settings, space)
        if self.device not in automaton.devices:
            raise PondlifeError(f"{automaton.name} does not run on the {self.device} device. Use the cpu device.")
        if self.method not in automaton.methods:
            raise PondlifeError(f"{automaton.name} has no {self.method} method. Use the {AUTO} method.")
        if opening.layout not in (SOUP, DRAWN, *automaton.layouts):
            raise unknown(f"{automaton.name} layout", opening.layout, (SOUP, *automaton.layouts))
        if opening.layout == SOUP and not space.holds(self.soup_box):
            raise PondlifeError(f"A soup of {times(self.soup_box.size)} does not fit in a {space} world.")
        if opening.layout == SOUP and max(self.soup_box.size) > _LARGEST_SOUP_SIDE:
            raise PondlifeError(f"A soup's side is at most {_LARGEST_SOUP_SIDE:,}. Give a smaller soup_size.")
        if (opening.layout == DRAWN) != (opening.pattern is not None):
            raise PondlifeError("A drawn opening needs cells, and no other layout takes any.")
        if opening.pattern is not None:
            _check_pattern(opening.pattern, automaton, space, self.method)

    @property
    def running(self) -> dict[str, Any]:
        """The keywords that say how it is run."""
        return {name: getattr(self, name) for name in RUNNING_KEYWORDS}

    @property
    def soup_box(self) -> Box:
        return self.space.centred(self.opening.soup_size or self.space.size)


def make_recipe(automaton: Automaton, keywords: Keywords) -> Recipe:
    """The recipe for `create`'s keywords. An array is centred, and so is a pattern that lies outside the world."""
    given = read_keywords(automaton, keywords)
    title = comments = ""
    if "preset" in given or not given.keys() & {"cells", "density", "layout"}:
        preset = automaton.preset(given.pop("preset", automaton.presets[0].name))
        given = _overlay(automaton, read_keywords(automaton, preset.keywords), given)
        title, comments = preset.title, preset.credit
    settings, cells = read_settings(automaton, automaton.defaults, given), given.get("cells")
    automaton = automaton.under(settings)
    if cells is not None and not isinstance(cells, Cells):
        array = read_cells(automaton, cells)
        space = read_space(automaton, given, Space(array.shape[::-1], default_edges(automaton)))
        given["cells"] = CellGrid(array, space.centred(array.shape[::-1]).start)
    else:
        space = read_space(automaton, given, Space(automaton.default_size, default_edges(automaton)))
    opening = _read_opening(automaton, Opening(), space, given)
    return Recipe(automaton, space, settings, opening, title, comments, **running_among(given))


def revise_recipe(recipe: Recipe, keywords: Keywords) -> Recipe:
    """`recipe` with some keywords changed. A drawing is centred anew in a new size."""
    automaton = recipe.automaton
    given = recipe.running | read_keywords(automaton, keywords)
    if "preset" in given:
        return make_recipe(automaton, given)
    space = read_space(automaton, given, recipe.space)
    opening, settings = recipe.opening, read_settings(automaton, recipe.settings, given)
    automaton = automaton.under(settings)
    if opening.pattern is not None:
        opening = replace(opening, pattern=opening.pattern.carried(recipe.automaton, automaton))
    if "cells" in given and not isinstance(given["cells"], Cells):
        array = read_cells(automaton, given["cells"])
        given["cells"] = CellGrid(array, space.centred(array.shape[::-1]).start)
    if given.keys() & {"cells", "density", "layout", "soup_size"}:
        recipe, opening = replace(recipe, title="", comments=""), replace(opening, pattern=None, generation=0)
    elif (pattern := opening.pattern) and pattern.bounds:
        stays = space.size == recipe.space.size and space.holds(pattern.bounds, pattern.furthest)
        opening = opening if stays else replace(opening, pattern=centre(pattern, space))
    if "size" in given:
        opening = replace(opening, soup_size=_shrunk(opening.soup_size, space.size))
    opening = _read_opening(automaton, opening, space, given)
    return replace(recipe, space=space, settings=settings, opening=opening, **running_among(given))


def running_among(given: Keywords) -> dict[str, Any]:
    return {name: given[name] for name in RUNNING_KEYWORDS if name in given}


def centre(pattern: Cells, space: Space) -> Cells:
    """`pattern` moved to the middle of the space's frame."""
    if pattern.bounds is None:
        return pattern
    target = space.centred(pattern.bounds.size).start
    return pattern.moved(tuple(new - old for new, old in zip(target, pattern.bounds.start, strict=True)))


def _overlay(automaton: Automaton, preset: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """A preset's keywords under the user's, whose opening replaces the preset's and whose size it adapts to."""
    if given.keys() & {"cells", "density", "layout", "soup_size"}:
        preset.pop("cells", None)
        preset.pop("layout", None)
    if "cells" in given:
        for name in ("density", "soup_size", "size"):
            preset.pop(name, None)
    space = read_space(automaton, preset | given, Space(automaton.default_size, default_edges(automaton)))
    if "cells" in preset:
        old, new = (read_settings(automaton, automaton.defaults, it) for it in (preset, preset | given))
        preset["cells"] = centre(preset["cells"].carried(automaton.under(old), automaton.under(new)), space)
    if "soup_size" in preset:
        preset["soup_size"] = _shrunk(read_size(automaton, "soup_size", preset["soup_size"], 1), space.size)
    return preset | given


def _shrunk(size: Point | None, frame: Point) -> Point | None:
    return size and tuple(map(min, size, frame))


def _read_opening(automaton: Automaton, opening: Opening, space: Space, given: Keywords) -> Opening:
    if "cells" in given and given.keys() & {"density", "soup_size"}:
        raise PondlifeError("Give either cells or a soup (density, soup_size), not both.")
    if "cells" in given:
        cells = given["cells"].suited_to(automaton).readable_by(automaton.details)
        astray = cells.dimensions == space.dimensions and cells.bounds and not space.holds(cells.bounds)
        opening = replace(opening, layout=DRAWN, pattern=centre(cells, space) if astray and space.finite else cells)
    if "density" in given:
        opening = replace(opening, layout=SOUP, density=fraction("density", given["density"]))
    if "soup_size" in given:
        opening = replace(opening, layout=SOUP, soup_size=read_size(automaton, "soup_size", given["soup_size"], 1))
    if "soup_seed" in given:
        opening = replace(opening, soup_seed=whole_number("The seed", given["soup_seed"], 0, LARGEST_SEED))
    if "layout" in given:
        opening = replace(opening, layout=str(given["layout"]).strip().lower())
    return opening


def _check_pattern(pattern: Cells, automaton: Automaton, space: Space, method: str) -> None:
    if pattern.dimensions != automaton.dimensions:
        raise PondlifeError(f"A {pattern.dimensions}D pattern cannot open in {automaton.name}.")
    if pattern.highest_state >= max(automaton.states, automaton.opening_states):
        raise PondlifeError(
            f"The pattern has state {pattern.highest_state}, but {automaton.name} has 0 to {automaton.states - 1}."
        )
    may_hash = space.topology == UNBOUNDED and HASHED in automaton.methods and method != TILED
    limit = pattern.furthest if may_hash else COORDINATE_LIMIT
    if pattern.bounds and not space.holds(pattern.bounds, limit):
        if space.topology == UNBOUNDED:
            raise PondlifeError(f"The pattern lies more than {limit:,} cells from the origin.")
        raise PondlifeError(
            f"A pattern of {times(pattern.bounds.size)} cells at {pattern.bounds.start} does not fit "
            f"in a {space} world. Give a larger size."
        )
