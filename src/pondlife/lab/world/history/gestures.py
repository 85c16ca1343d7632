"""Tells whether a gesture changes anything, since one that does not is no Undo step."""

from typing import Self

import numpy as np

from pondlife.core.cells.forms import bounding_box
from pondlife.core.recipe import Recipe
from pondlife.core.runs.edits import Change, Clear, Edit, Paint
from pondlife.core.runs.run import Run
from pondlife.formats.replays.recipes import describe
from pondlife.lab.limits import check_size
from pondlife.viewer.limits import BRUSH_SIDE, STROKE_SPAN

_LARGEST_COMPARED = (STROKE_SPAN + BRUSH_SIDE) ** 2


class Draft(Run):
    """The run that a gesture works on. It skips edits that change nothing, and keeps to the lab's limits."""

    __slots__ = ()

    def _open(self, recipe: Recipe) -> None:
        check_size(recipe.space)
        super()._open(recipe)

    def apply(self, edit: Edit) -> Self:
        if isinstance(edit, Change):
            check_size(edit.space)
        return super().apply(edit) if self._is_changed_by(edit) else self

    def _is_changed_by(self, edit: Edit) -> bool:
        match edit:
            case Paint() if edit.details:  # such cells replace those that were there
                return True
            case Paint():
                if (box := bounding_box(edit.points)) is None:
                    return False
                if box.volume > _LARGEST_COMPARED:  # cells far apart, whose box is not worth reading
                    return True
                return not np.array_equal(
                    self.engine.states(box)[tuple((edit.points - box.start).T[::-1])], edit.states
                )
            case Clear():
                return self.population > 0
            case Change():
                return (edit.settings, edit.space) != (self.engine.settings, self.space)


def open_alike(run: Run, other: Run) -> bool:
    """Whether two runs that have taken no step show the same world, and would after a Reset."""
    outlines = [(each.automaton, each.space, each.recipe.title, each.population) for each in (run, other)]
    if outlines[0] != outlines[1] or run.digest() != other.digest():
        return False
    return describe(run.present_recipe()) == describe(other.present_recipe())
