"""A pattern file's contents as a value, and the recipe that it opens as under the user's keywords."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from pondlife.automata import PLAIN_AUTOMATA, REGISTRY, find_automaton
from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.cells.forms import CellList, Cells
from pondlife.core.keywords import read_keywords
from pondlife.core.parameters import Settings
from pondlife.core.recipe import Recipe, centre, make_recipe, revise_recipe
from pondlife.core.runs.edits import Record
from pondlife.core.runs.run import Run
from pondlife.core.space import UNBOUNDED, Box, Point, Space
from pondlife.rules import AnyRule, read_rule, split_grid
from pondlife.rules.grids import without_grid
from pondlife.rules.rule import TwoStateRule
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted

#: Takes a sentence that the user should see.
Note = Callable[[str], object]


@dataclass(frozen=True)
class Drawing:
    """What the text formats hold. Readers give one and writers take one.

    A reader's may be in Golly's terms: a grid at the end of `rule`, with 0 in its middle. `in_own_terms` converts it.
    """

    pattern: Cells
    rule: str = ""  # as written, or the name of an automaton with more states; empty if there is none
    space: Space | None = None  # None is unbounded
    generation: int = 0
    title: str = ""
    comments: str = ""
    many_states: bool = False  # whether its cells are spelt . A B and so on, rather than as dead and live
    unplaced_box: Point | None = None  # the size that an RLE without a position declares, by which Golly places it

    @classmethod
    def of(cls, run: Run) -> "Drawing":
        """The visible cells of `run` as they are now."""
        drawing, recipe = cls.under(run.automaton, run.parameters, run.engine.pattern()), run.recipe
        drawing = replace(drawing, title=recipe.title, comments=recipe.comments)
        return replace(drawing, space=run.space, generation=run.generation)

    @classmethod
    def under(cls, automaton: Automaton, settings: Settings, cells: Cells) -> "Drawing":
        many_states = automaton.states > 2
        rule = settings.get("rule", automaton.name.capitalize() if many_states else "")
        return cls(cells, rule, many_states=many_states)

    @property
    def grid(self) -> Space:
        """`space`, or an unbounded one."""
        dimensions = self.pattern.dimensions
        return self.space or Space((1,) * dimensions, (UNBOUNDED,) * dimensions)

    @property
    def box(self) -> Box:
        """The smallest box around the cells, or an empty one at the origin."""
        origin = (0,) * self.pattern.dimensions
        return self.pattern.bounds or Box(origin, origin)


def choose_automaton(keywords: Keywords, default: str) -> tuple[Automaton, Keywords]:
    """The automaton that `keywords` ask for, and the rest of them."""
    rest = dict(keywords)
    return find_automaton(rest.pop("automaton", default)), rest


def empty_recipe(automaton: Automaton, keywords: Keywords) -> Recipe:
    """A recipe without cells, which checks a space and settings."""
    return make_recipe(automaton, {**keywords, "cells": CellList.alive(np.empty((0, automaton.dimensions)))})


def golly_offset(space: Space) -> Point:
    """What to add to Golly's coordinates to get ours."""
    return tuple(0 if edge == UNBOUNDED else side // 2 for side, edge in zip(space.size, space.edges, strict=True))


def in_own_terms(drawing: Drawing, note: Note) -> Drawing:
    """A reader's drawing in our coordinates, with any grid as its `space` and a rule that means what it did."""
    pattern, space = _placed(drawing, strict=True)
    rule = without_grid(drawing.rule)
    if space and not drawing.space:
        pattern, rule = _cropped(pattern, space, note), gollys_rule(rule, space)
    many_states = pattern.highest_state > 1 or bool(_named_automaton(rule.lower(), drawing))
    return replace(drawing, pattern=pattern, rule=rule, space=space, many_states=many_states, unplaced_box=None)


def open_drawing(drawing: Drawing, keywords: Keywords, note: Note) -> Record:
    dimensions = drawing.pattern.dimensions
    rule = without_grid(drawing.rule)
    named = "" if "rule" in keywords else _named_automaton(rule.lower(), drawing)
    automaton, keywords = choose_automaton(keywords, named or PLAIN_AUTOMATA[dimensions])
    if automaton.dimensions != dimensions:
        raise PondlifeError(f"A {dimensions}D pattern cannot open in {automaton.name}.")
    given = read_keywords(automaton, keywords)
    pattern, own = _placed(drawing, strict="rule" not in given)

    stated = {"rule": rule} if rule and not named and "preset" not in given and "rule" in automaton.defaults else {}
    blank = empty_recipe(automaton, stated | _space_keywords(automaton, pattern, own, given) | given)
    settled = drawing.space is not None and drawing.space.finite  # its rule then says which convention it follows
    if stated and "rule" not in given and not settled and (meant := gollys_rule(rule, blank.space)) != rule:
        blank = revise_recipe(blank, {"rule": meant})
    drawn_at = None
    if blank.space.topology != UNBOUNDED and not _same_place(own, blank.space):
        drawn_at, pattern = pattern.bounds and pattern.bounds.start, centre(pattern, blank.space)
    elif not drawing.space and blank.space.topology != UNBOUNDED:
        pattern = _cropped(pattern, blank.space, note)
    if "rule" in given and pattern.highest_state >= blank.automaton.states:
        pattern = _in_fewer_states(pattern, rule, blank, note)
    if (state := pattern.highest_state) >= (states := blank.automaton.states):
        raise PondlifeError(f"The pattern has state {state}, but {blank.automaton.name} has 0 to {states - 1}.")
    opening = replace(blank.opening, pattern=pattern, generation=drawing.generation)
    recipe = replace(blank, opening=opening, title=drawing.title, comments=drawing.comments)
    if "cells" in given:
        return Record(revise_recipe(recipe, {"cells": given["cells"]}))
    return Record(recipe, drawn_at=drawn_at)


def _in_fewer_states(pattern: Cells, rule: str, blank: Recipe, note: Note) -> Cells:
    """The cells of a file as they would be after a change from its `rule` to the recipe's."""
    own = known_rule(rule, pattern.dimensions)
    if own is None or pattern.highest_state >= own.states or blank.automaton.palette_for is None:
        return pattern
    note(f"The file's rule, {own.name}, has more states. Its live cells are kept, and states with no match go.")
    return pattern.carried(blank.automaton.under({**blank.settings, "rule": str(own)}), blank.automaton)


def _named_automaton(name: str, drawing: Drawing) -> str:
    """The automaton of more than two states that a file's rule names, if any.

    A two-state rule may have the same name, so it takes a third state, or the letters for more states.
    """
    telling = drawing.many_states or drawing.pattern.highest_state > 1
    return name if telling and name in REGISTRY and find_automaton(name).states > 2 else ""


def gollys_rule(rule: str, space: Space) -> str:
    """A spelling that runs in `space` as `rule` does in Golly, which swaps live and dead under B0 on any grid."""
    written = known_rule(rule, 2) if space.finite and space.dimensions == 2 else None
    return str(written.in_gollys_convention()) if isinstance(written, TwoStateRule) and written.birth & 1 else rule


def known_rule(rule: str, dimensions: int) -> AnyRule | None:
    """The rule that a file spells, if we run it. Any other is refused by whoever is to run it."""
    with suppress(PondlifeError):
        return read_rule(without_grid(rule), dimensions)
    return None


def _cropped(pattern: Cells, space: Space, note: Note) -> Cells:
    """`pattern` without the cells beyond the ends of a finite axis, which Golly drops."""
    if (bounds := pattern.bounds) is None or space.holds(bounds):
        return pattern
    spans = [
        (low, high) if edge == UNBOUNDED else (0, side)
        for edge, side, low, high in zip(space.edges, space.size, *bounds, strict=True)
    ]
    inside = pattern.cropped(Box(*zip(*spans, strict=True)))
    if dropped := pattern.population - inside.population:
        note(
            f"As in Golly, the {counted(dropped, 'cell')} outside the file's grid ({space}) "
            f"{'is' if dropped == 1 else 'are'} left out. Give a larger size to keep all {pattern.population:,}."
        )
    return inside


def _placed(drawing: Drawing, strict: bool) -> tuple[Cells, Space | None]:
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


def _space_keywords(automaton: Automaton, pattern: Cells, own: Space | None, given: Keywords) -> dict[str, object]:
    """The file's grid, as far as the automaton has such a thing. A user who gives a size wants a finite world."""
    roomy = list(automaton.room_for(pattern.bounds.size if pattern.bounds else automaton.default_size))
    size = [side or room for side, room in zip(own.size, roomy, strict=True)] if own else roomy
    edges = own.edges if own else (UNBOUNDED,)
    if all(map(automaton.has_edge, edges)) and not ("size" in given and set(edges) == {UNBOUNDED}):
        return {"size": size, "topology": edges}
    return {"size": size}


def _same_place(own: Space | None, space: Space) -> bool:
    """Whether every finite axis of `space` is one that the file gave."""
    return own is not None and all(
        edge == UNBOUNDED or (side == own_side and own_edge != UNBOUNDED)
        for side, edge, own_side, own_edge in zip(space.size, space.edges, own.size, own.edges, strict=True)
    )
