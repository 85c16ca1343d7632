"""What a pattern file says, and the recipe that it opens as under the user's keywords."""

from dataclasses import dataclass, replace

import numpy as np

from pondlife.automata import REGISTRY, find_automaton
from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.keywords import read_keywords
from pondlife.core.patterns import Pattern, PointPattern
from pondlife.core.recipe import Recipe, centre, make_recipe, revise_recipe
from pondlife.core.space import UNBOUNDED, Point, Space
from pondlife.rules import split_grid
from pondlife.system.errors import PondlifeError

#: What a file that names no automaton opens in, by its dimensions.
PLAIN_AUTOMATA = {2: "life", 3: "life3d"}


@dataclass(frozen=True)
class Drawing:
    pattern: Pattern  # in Golly's coordinates, where 0 is the middle of a grid; in ours if `space` is given
    rule: str = ""  # as written, with any grid suffix
    space: Space | None = None
    unplaced_box: Point | None = None  # the size that an RLE without a position declares, by which Golly places it
    generation: int = 0
    title: str = ""
    comments: str = ""


def choose_automaton(keywords: Keywords, default: str) -> tuple[Automaton, Keywords]:
    """The automaton that `keywords` ask for, and the rest of them."""
    rest = dict(keywords)
    return find_automaton(rest.pop("automaton", default)), rest


def empty_recipe(automaton: Automaton, keywords: Keywords) -> Recipe:
    """A recipe without cells, which checks a space and settings."""
    return make_recipe(automaton, {**keywords, "cells": PointPattern.alive(np.empty((0, automaton.dimensions)))})


def golly_offset(space: Space) -> Point:
    """What to add to Golly's coordinates to get ours."""
    return tuple(0 if edge == UNBOUNDED else side // 2 for side, edge in zip(space.size, space.edges, strict=True))


def open_drawing(drawing: Drawing, keywords: Keywords) -> Recipe:
    dimensions = drawing.pattern.dimensions
    rule = drawing.rule.partition(":")[0].strip()
    named = "" if "rule" in keywords else _named_automaton(rule.lower(), drawing)
    automaton, keywords = choose_automaton(keywords, named or PLAIN_AUTOMATA[dimensions])
    if automaton.dimensions != dimensions:
        raise PondlifeError(f"A {dimensions}D pattern cannot open in {automaton.name}.")
    given = read_keywords(automaton, keywords)
    pattern, own = _placed(drawing, strict="rule" not in given)

    stated = {"rule": rule} if rule and not named and "preset" not in given and "rule" in automaton.defaults else {}
    blank = empty_recipe(automaton, stated | _space_keywords(automaton, pattern, own, given) | given)
    if blank.space.topology != UNBOUNDED and not _same_place(own, blank.space):
        pattern = centre(pattern, blank.space)
    if (state := pattern.highest_state) >= automaton.states:
        raise PondlifeError(f"The pattern has state {state}, but {automaton.name} has 0 to {automaton.states - 1}.")
    opening = replace(blank.opening, pattern=pattern, generation=drawing.generation)
    recipe = replace(blank, opening=opening, title=drawing.title, comments=drawing.comments)
    return revise_recipe(recipe, {"cells": given["cells"]}) if "cells" in given else recipe


def _named_automaton(name: str, drawing: Drawing) -> str:
    """The automaton of more than two states that a file's rule names, if any.

    "Amoeba" is also a nickname of a two-state rule, so it takes a grid or a third state to mean ours.
    """
    telling = name in REGISTRY and (":" in drawing.rule or drawing.pattern.highest_state > 1)
    return name if telling and find_automaton(name).states > 2 else ""


def _placed(drawing: Drawing, strict: bool) -> tuple[Pattern, Space | None]:
    """The pattern in our coordinates, and its grid if it has one. A side of 0 is unbounded."""
    if drawing.space:
        return drawing.pattern, drawing.space
    try:
        grid = split_grid(drawing.rule, drawing.pattern.dimensions)[1]
    except PondlifeError:
        if strict:
            raise
        grid = None  # the user's rule replaces this one, grid and all
    if grid is None or not any(grid[0]):
        return drawing.pattern, None
    space = Space(*grid)
    offset = golly_offset(space)
    if (box := drawing.unplaced_box) is not None:
        fits = all(0 < length <= (side or length) for length, side in zip(box, space.size, strict=True))
        offset = tuple(half - length // 2 if fits else 0 for half, length in zip(offset, box, strict=True))
    return drawing.pattern.moved(offset), space


def _space_keywords(automaton: Automaton, pattern: Pattern, own: Space | None, given: Keywords) -> dict[str, object]:
    """The file's grid, as far as the automaton has such a thing. A user who gives a size wants a finite world."""
    needed = pattern.bounds.size if pattern.bounds else automaton.default_size
    roomy = [min(max(automaton.default_side, 2 * length), automaton.largest_side) for length in needed]
    size = [side or room for side, room in zip(own.size, roomy, strict=True)] if own else roomy
    edges = own.edges if own else (UNBOUNDED,)
    if set(edges) <= set(automaton.topologies) and not ("size" in given and set(edges) == {UNBOUNDED}):
        return {"size": size, "topology": edges}
    return {"size": size}


def _same_place(own: Space | None, space: Space) -> bool:
    """Whether every finite axis of `space` is one that the file gave."""
    return own is not None and all(
        edge == UNBOUNDED or (side == own_side and own_edge != UNBOUNDED)
        for side, edge, own_side, own_edge in zip(space.size, space.edges, own.size, own.edges, strict=True)
    )
