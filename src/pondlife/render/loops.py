"""Short, seamless animations of small objects, as in a gallery of gliders."""

from collections.abc import Iterator, Sequence
from io import BytesIO

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from pondlife.core.cells.forms import CellList
from pondlife.core.palette import Colour
from pondlife.core.space import Box
from pondlife.render.camera import Camera
from pondlife.render.colours import NIGHT, SPECTRUM, Colours
from pondlife.render.flat import draw_cells
from pondlife.render.look import read_side
from pondlife.system.arrays import Array
from pondlife.system.errors import PondlifeError

_LIVE = (94, 224, 200)
_PHASE_MILLISECONDS = 200
_SHORTEST_PHASE_MILLISECONDS = 50
_LOOP_MILLISECONDS = 4000  # long periods play faster, to come near this


def loop(
    phases: Sequence[ArrayLike | CellList],
    displacement: Sequence[int],
    side: int = 160,
    colours: Sequence[Colour] = (),
) -> bytes:
    """An animated WebP, `side` pixels square, of one period of an object.

    Each phase has a row of x, y[, z] per cell, where the cells really are at that step: one step after the last phase
    comes the first again, moved by `displacement`. The camera travels at the object's mean speed, so the loop is
    seamless and the grid slides by. Phases that are patterns are drawn in the `colours` of their states.
    """
    side = read_side(side)
    drawings = [phase if isinstance(phase, CellList) else CellList.alive(phase) for phase in phases]
    cells = [drawing.points for drawing in drawings]
    shapes = {phase.shape[1:] if phase.size else None for phase in cells}
    if len(displacement) not in (2, 3) or shapes != {(len(displacement),)}:
        raise PondlifeError("A loop needs phases of one or more cells, with 2 or 3 coordinates like its displacement.")
    drawings = [drawing.moved(tuple(-cells[0][0])) for drawing in drawings]
    palette = Colours((NIGHT, *(colours[1:] or [_LIVE])), () if len(colours) > 2 else SPECTRUM)
    travel = np.outer(np.arange(len(cells)) / len(cells), displacement)
    flat = len(displacement) == 2
    first, *others = (_flat_frames if flat else _solid_frames)(drawings, travel, side, palette)
    duration = max(min(_PHASE_MILLISECONDS, _LOOP_MILLISECONDS // len(cells)), _SHORTEST_PHASE_MILLISECONDS)
    file = BytesIO()
    # With kmax=0 there are no key frames, each of which would be encoded twice to see which way is smaller.
    options = {"lossless": flat, "quality": 20 if flat else 78, "method": 2, "kmin": 0, "kmax": 0}
    first.save(file, "WEBP", save_all=True, append_images=others, duration=duration, loop=0, **options)
    return file.getvalue()


def _steadied(cells: list[CellList], travel: Array) -> Array:
    """Every phase's cells as the travelling camera sees them."""
    return np.concatenate([phase.points - offset for phase, offset in zip(cells, travel, strict=True)])


def _flat_frames(cells: list[CellList], travel: Array, side: int, colours: Colours) -> Iterator[Image.Image]:
    seen = _steadied(cells, travel)
    middle = (seen.min(axis=0) + seen.max(axis=0) + 1) / 2
    span = max(float(np.ptp(seen, axis=0).max()) + 3, 7)
    zoom = max(int(side / span), 1)
    shrink = int(np.ceil(span / side))
    for phase, offset in zip(cells, travel, strict=True):
        corner, inset = np.divmod(np.rint((middle + offset) * zoom / shrink - side / 2).astype(int), zoom)
        grid = CellList(phase.points // shrink, phase.states).to_grid(
            Box.at(tuple(corner.tolist()), (side // zoom + 2,) * 2)
        )
        left, top = inset.tolist()
        yield draw_cells(grid, colours, zoom).crop((left, top, left + side, top + side)).convert("RGB")


def _solid_frames(cells: list[CellList], travel: Array, side: int, colours: Colours) -> Iterator[Image.Image]:
    from pondlife.render import solid

    scene = solid.stage(solid.corners_of(_steadied(cells, travel)), (side, side), Camera())
    scene = scene._replace(tile=1.0)  # any other would jump where the loop joins
    for phase, offset in zip(cells, travel, strict=True):
        box = phase.bounds
        assert box is not None
        origin = -np.array(box.start)
        moved = solid.shifted(scene, offset + origin)._replace(tile_corner=origin)
        yield solid.draw_cubes(phase.to_grid(box), colours, moved, (side, side))
