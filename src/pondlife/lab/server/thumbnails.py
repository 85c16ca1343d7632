"""Short loops of real runs, for the moving thumbnails."""

import base64
from functools import cache

from pydantic import BaseModel

from pondlife.automata import find_automaton
from pondlife.core.palette import Colour
from pondlife.core.recipe import make_recipe
from pondlife.core.runs.run import Run
from pondlife.core.space import Point

_FRAMES = 72
_LEAD_IN = 12  # steps, for the noise of a soup to clear
_FLAT_SIZE = (96, 48)
_SOLID_SIDE = 12


class FlatAnimation(BaseModel):
    size: Point
    frames: list[str]  # legend indexes, row by row, in base64


class CellAnimation(BaseModel):
    frames: list[list[int]]  # x, y[, z] of each cell in turn
    displacement: Point = (0, 0, 0)  # over the whole loop, which the camera follows
    states: list[list[int]] = []  # of each frame's cells, unless they are merely alive
    colours: list[Colour] = []  # by state


@cache
def automaton_animation(name: str) -> FlatAnimation | CellAnimation:
    """The middle of the preset that the lab opens."""
    automaton = find_automaton(name)
    if automaton.dimensions == 3:
        run = Run(
            make_recipe(
                automaton, {"preset": automaton.showcase, "size": _SOLID_SIDE, "topology": automaton.topologies[0]}
            )
        )
        return CellAnimation(frames=[run.step().cells().ravel().tolist() for _ in range(_FRAMES // 2)])
    run = Run(make_recipe(automaton, {"preset": automaton.showcase})).step(_LEAD_IN)
    box = run.space.centred(_FLAT_SIZE)
    frames = [base64.b64encode(run.step().engine.view(box).tobytes()).decode() for _ in range(_FRAMES)]
    return FlatAnimation(size=_FLAT_SIZE, frames=frames)
