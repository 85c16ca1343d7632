"""Takes the frames of a run: as a grid where cells are close, as a list where they are few, else at a coarser grain."""

from operator import add, sub

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.runs.run import Run
from pondlife.core.space import COORDINATE_LIMIT, UNBOUNDED, Box
from pondlife.system.arrays import Bytes, Ints
from pondlife.viewer import frames
from pondlife.viewer.presenter import Presenter
from pondlife.viewer.recorded.coding import Packer
from pondlife.viewer.recorded.messages import Still
from pondlife.viewer.tallies import tallied
from pondlife.viewer.updates import Picture, Region, State

_MOST_LISTED = {2: 1_000_000, 3: frames.MOST_POINTS}
_LISTED_VOLUME = 1 << 53  # JavaScript counts exactly up to here
_SPARSE = 256  # sites to a cell, beyond which a list is quicker to unpack than a grid
GRID_VOLUME = 1 << 24
_COARSE_SIDE = {2: 2048, 3: frames.VOLUME_SIDE}
_LATTICE = {2: 16, 3: 8}  # a box in unbounded space keeps to it, and so seldom changes
_PATCH = {2: 64, 3: 16}
_FURTHEST = 1 << 50  # the camera reaches no further; what lies beyond is shown here


def region(box: Box) -> Region:
    return Region(start=tuple(min(max(at, -_FURTHEST), _FURTHEST) for at in box.start), size=box.size)


def state_of(run: Run) -> State:
    """With a fixed name in place of a random one, so that equal runs give equal files."""
    return Presenter(run).state(run, playing=False, rate=None).model_copy(update={"run": "recorded"})


class Recorder:
    def __init__(self, run: Run, box: Box | None = None) -> None:
        """Only the cells in `box` are recorded, though all are counted."""
        self.packer = Packer()
        self.states: list[State] = []
        self.coarsest = 1  # the most cells along an element's side
        self._box, self._start = box, run.engine.steps
        self._edits = -1

    def take(self, run: Run, caption: str = "") -> None:
        self._note_state(run)
        window = self._window(run)
        counts = tallied(run.automaton.legend, run.engine.kind_counts())
        population, dimensions = sum(counts), run.space.dimensions
        box = window if self._box else _on_lattice(window, run.space.edges, _LATTICE[dimensions])
        listable = population <= _MOST_LISTED[dimensions] and _can_list(box)
        fits = box.volume <= GRID_VOLUME and (dimensions == 2 or max(box.size) <= frames.VOLUME_SIDE)
        listed = listable and (box.volume > _SPARSE * population or not fits) and _are_near(box, run.window)
        shrink = 1 if listed or fits else 1 << (-(-max(box.size) // _COARSE_SIDE[dimensions]) - 1).bit_length()
        if shrink > 1:
            box = _on_lattice(box, run.space.edges if self._box is None else (UNBOUNDED,) * dimensions, shrink)
        self.coarsest = max(self.coarsest, shrink)
        still = Still(
            steps=run.engine.steps - self._start,
            generation=str(run.generation),
            state=len(self.states) - 1,
            picture=picture_of(box, shrink, len(run.automaton.legend), few=listable and shrink == 1),
            window=Region(
                start=tuple(map(add, region(box).start, map(sub, window.start, box.start))), size=window.size
            ),
            counts=list(map(str, counts)),
            events=run.engine.event_counts(),
            figures=run.engine.extra_stats(),
            caption=caption,
        )
        if listed:
            add_cells(self.packer, still, _visible(run, box), box, len(run.automaton.legend))
        else:
            grid = _shaded(frames.grid_of(run, box, shrink), dimensions, len(run.automaton.legend))
            self.packer.add_grid(still, grid, run.space.edges)

    def _window(self, run: Run) -> Box:
        return self._box or (run.window if run.window.volume else run.space.frame)

    def _note_state(self, run: Run) -> None:
        """Only an edit can change the rules or the space."""
        if len(run.edits) != self._edits:
            self._edits = len(run.edits)
            state = state_of(run)
            state.window = self.states[0].window if self.states else region(self._window(run))
            state.first_generation = str(run.recipe.opening.generation + self._start)
            if [state] != self.states[-1:]:
                self.states.append(state)


def too_crowded(run: Run, box: Box | None) -> bool:
    """Whether a flat world could be recorded only at a coarser grain."""
    return (box or run.window).volume > GRID_VOLUME and run.population > _MOST_LISTED[2]


def _can_list(box: Box) -> bool:
    return box.volume < _LISTED_VOLUME and (len(box.size) == 2 or max(box.size) < frames.POINT_REACH)


def _are_near(*boxes: Box) -> bool:
    """Whether coordinates in them can be listed."""
    return all(abs(at) <= COORDINATE_LIMIT for box in boxes for at in box.start + box.stop)


def picture_of(box: Box, shrink: int, kinds: int, *, few: bool) -> Picture:
    flat = len(box.size) == 2
    return Picture(
        form="grid" if flat else "points" if few else "bits",
        start=region(box).start,
        shape=tuple(-(-side // shrink) for side in box.size),
        shrink=shrink,
        shades=[] if flat or kinds == 2 else frames.shading(kinds)[0],
    )


def add_cells(packer: Packer, still: Still, cells: CellList, box: Box, kinds: int) -> None:
    """`cells` lie in `box`, and their states are legend indexes."""
    places = np.ravel_multi_index(tuple((cells.points - box.start).T[::-1]), box.size[::-1])
    order = np.argsort(places, kind="stable")
    packer.add_list(still, places[order], _shaded(cells.states[order], len(box.size), kinds))


def _shaded(values: Bytes, dimensions: int, kinds: int) -> Bytes:
    return values if dimensions == 2 or kinds == 2 else frames.shading(kinds)[1][values]


def _on_lattice(box: Box, edges: tuple[str, ...], lattice: int) -> Box:
    """Along unbounded axes, a little more than `box`."""
    ends = [
        ((low - 1) // lattice * lattice, (high // lattice + 1) * lattice) if edge == UNBOUNDED else (low, high)
        for low, high, edge in zip(*box, edges, strict=True)
    ]
    return Box(*zip(*ends, strict=True))


def _visible(run: Run, box: Box) -> CellList:
    points = run.cells()
    points = points[((points >= box.start) & (points < box.stop)).all(axis=1)]
    return CellList.alive(points) if len(run.automaton.legend) == 2 else CellList(points, _kinds_at(run, points))


def _kinds_at(run: Run, points: Ints) -> Bytes:
    """An engine tells kinds only by the box, so ask it for all at once if that is small, and else patch by patch."""
    if not len(points):
        return np.zeros(0, np.uint8)
    low, high = points.min(axis=0), points.max(axis=0) + 1
    box = Box(tuple(low.tolist()), tuple(high.tolist()))
    if box.volume <= GRID_VOLUME:
        kinds: Bytes = run.engine.view(box)[tuple((points - low).T[::-1])]
        return kinds
    side, kinds = _PATCH[run.space.dimensions], np.empty(len(points), np.uint8)
    order = np.lexsort((points // side).T)
    for members in np.split(order, 1 + np.flatnonzero(np.diff(points[order] // side, axis=0).any(axis=1))):
        kinds[members] = _kinds_at(run, points[members])
    return kinds
