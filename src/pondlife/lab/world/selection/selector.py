"""A world's selected box and the pattern that floats over it, and what each command does to them."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np

from pondlife.api.pattern import Pattern
from pondlife.core.cells.forms import Cells
from pondlife.core.parameters import fraction
from pondlife.core.recipe import Recipe
from pondlife.core.runs.edits import Edit, Record
from pondlife.core.runs.run import Run
from pondlife.core.space import Box, Point
from pondlife.formats.replays import share
from pondlife.lab.world import commands
from pondlife.lab.world.history.timeline import Timeline
from pondlife.lab.world.selection import boxes, clipboard
from pondlife.lab.world.selection.clips import Clip, Turn
from pondlife.lab.world.updates import Floating, FloatingInfo, Selection
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted
from pondlife.viewer.commands import Sites, check_reach
from pondlife.viewer.limits import SITE_REACH
from pondlife.viewer.updates import Region, Reply

_COUNTED_UP_TO = 1 << 22  # sites of the box or cells of the world, since the count is taken after every command


class Host(Protocol):
    """The player whose world it is."""

    timeline: Timeline

    def arrive(self) -> None: ...
    def pause(self) -> None: ...
    def open(self, record: Record) -> None: ...
    def perform(self, action: Callable[[Run], object]) -> None: ...


@dataclass(frozen=True)
class Float:
    """Nothing in the world changes until it is placed."""

    clip: Clip
    title: str
    world: Callable[[], Record]  # it as a world of its own
    source: Box | None = None  # where it is being moved from
    stamp: bool = False  # whether it floats on once placed
    name: str = field(default_factory=partial(secrets.token_hex, 4))

    def turned(self, turn: Turn) -> "Float":
        return replace(self, clip=self.clip.turned(turn))


class Selector:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._box: Box | None = None
        self._float: Float | None = None
        self.floating = Floating()
        self._counted: tuple[Box | None, int | None, int | None] = None, None, None
        #: The selection before and after each gesture that moved it, under the gesture's last edit.
        self._moves: WeakKeyDictionary[Edit, tuple[Box | None, Box | None]] = WeakKeyDictionary()

    @property
    def _run(self) -> Run:
        return self._host.timeline.run

    @property
    def _fitted(self) -> Box | None:
        """The topology may have changed since it was chosen."""
        return self._box and boxes.fitted(self._box, self._run.space)

    @property
    def _selected(self) -> Box:
        if (box := self._fitted) is None:
            raise PondlifeError("Select something first, with the Select tool.")
        return box

    def forget(self) -> None:
        self._box = None
        self._hold(None)

    def put_back(self) -> None:
        """Give up any move. Call it whenever the world changes, since the lifted cells may then no longer be there."""
        if self._float and self._float.source:
            self._hold(None)

    def notice(self, revision: int | None) -> Selection:
        """The cells are counted once for each `revision` of the world, and not while it has none that lasts."""
        if (box := self._fitted) is None:
            return Selection()
        if self._counted[:2] != (box, revision):
            run = self._run
            small = (run.engine.is_hashed or box.volume <= _COUNTED_UP_TO) and run.space.holds(box)
            quick = revision is not None and (small or run.population <= _COUNTED_UP_TO)
            count = boxes.visible_in(run, box).population if quick else None
            self._counted = box, revision, None if count is None or count > SITE_REACH else count
        return Selection(region=Region(start=box.start, size=box.size), population=self._counted[2])

    def follow_history(self, undoing: bool) -> None:
        """Call it before an Undo and after a Redo, so that the selection goes where its cells do."""
        edits = self._host.timeline.history().present.edits
        if self._box and edits and edits[-1] in self._moves:
            self._box = self._moves[edits[-1]][not undoing]

    def alone(self) -> Recipe:
        """A world of just the selected cells."""
        self._host.arrive()
        return boxes.world_of(self._cells(), self._run)

    def lift(self, cells: Cells, title: str, world: Callable[[], Record], *, stamp: bool = False) -> None:
        """Float cells from outside the world."""
        self._hold(Float(Clip.of(boxes.under_laws_of(self._run, cells)), title, world, stamp=stamp))

    def handle(self, command: commands.OnSelection) -> Reply:
        self._host.arrive()
        match command:
            case commands.Outline():
                self._choose(self._box_of(command.region))
            case commands.Enclose():
                self._checked((0, 0, 0))
                self._choose(boxes.seen_between(self._run, command.eye, command.normals, self._box_of(command.within)))
            case commands.Fill():
                self._host.perform(partial(boxes.fill, self._selected, fraction("The density", command.density)))
            case commands.Reorient():
                return self._turn(Turn(command.axis, command.quarters))
            case commands.Place():
                return self._place(self._checked(command.centre), command.mode)
            case commands.UseSelection():
                return self._use(command)
        return Reply()

    def _use(self, command: commands.UseSelection) -> Reply:
        run = self._run
        match command.type:
            case "select_all":
                self._choose(run.bounds or run.space.frame)
            case "shrink":
                self._choose(boxes.visible_in(run, self._selected).bounds or self._box)
            case "copy" | "cut":
                cells = Clip.of(self._cells()).cells
                text = clipboard.write(cells, boxes.world_of(cells, run))
                if command.type == "cut":
                    self._host.perform(partial(boxes.clear_inside, self._selected))
                return Reply(text=text)
            case "clear_inside":
                self._host.perform(partial(boxes.clear_inside, self._selected))
            case "clear_outside":
                self._host.perform(partial(boxes.clear_outside, self._selected))
            case "share_selection":
                return Reply(text=share.encode(self.alone()))
            case "lift":
                self._host.pause()
                self._hold(self._lifted())
            case "let_go":
                self._hold(None)
            case "open_floating":
                self._host.open(self._held.world())
        return Reply()

    @property
    def _held(self) -> Float:
        if self._float is None:
            raise PondlifeError("Nothing is floating. Paste something, or choose a stamp.")
        return self._float

    def _hold(self, held: Float | None) -> None:
        self._float = held
        if held is None:
            self.floating = Floating()
            return
        info = FloatingInfo(
            name=held.name,
            title=held.title[:200],
            size=held.clip.size,
            population=held.clip.cells.population,
            centre=held.source and boxes.middle(held.source),
            stamp=held.stamp,
            preview=held.clip.preview(),
        )
        self.floating = Floating(pattern=info)

    def _checked(self, values: Point) -> Point:
        if len(values) != self._run.space.dimensions:
            raise PondlifeError(f"A site of this world has {self._run.space.dimensions} coordinates.")
        return values

    def _box_of(self, sites: Sites | None) -> Box | None:
        return Box.at(self._checked(sites.start), self._checked(sites.size)) if sites else None

    def _cells(self) -> Pattern:
        if not (cells := boxes.cells_in(self._run, self._selected)):
            raise PondlifeError("There are no cells in the selection.")
        return cells

    def _lifted(self) -> Float:
        box = self._selected
        cells = boxes.cells_in(self._run, box)
        return Float(Clip.of(cells, box), "The selection", lambda: Record(self.alone()), source=box)

    def _choose(self, box: Box | None) -> None:
        check_reach(*box or ())
        self._box = box
        self.put_back()

    def _turn(self, turn: Turn) -> Reply:
        if self._run.space.dimensions == 2 and (turn.axis == 2) != bool(turn.quarters):
            raise PondlifeError("In a flat world, cells turn about z, and flip along x or y.")
        if self._float:
            self._hold(self._float.turned(turn))
            return Reply()
        held, run = self._lifted(), self._run
        source, cells = self._selected, held.clip.cells
        held = held.turned(turn)
        target = boxes.around(boxes.middle(source), held.clip.size)
        if self._has_room(target, source, cells, run):
            return self._put_down(held, boxes.middle(source), "or")
        self._host.pause()
        self._hold(held)
        return Reply(notes=["Turned, the selection would reach other cells or an edge. Choose where to place it."])

    @staticmethod
    def _has_room(target: Box, source: Box, cells: Pattern, run: Run) -> bool:
        """Whether `target` is whole in the world, with no cells but the selection's own."""
        if (box := boxes.fitted(target, run.space)) is None or box.size != target.size:
            return False
        own = cells.moved(source.start).inside(*target).population
        return boxes.visible_in(run, box).population == own

    def _place(self, centre: Point, mode: commands.PasteMode) -> Reply:
        held = self._held
        reply = self._put_down(held, centre, mode)
        if not held.stamp:
            self._hold(None)
        return reply

    def _put_down(self, held: Float, centre: Point, mode: commands.PasteMode) -> Reply:
        """One Undo step. Cells beyond an edge are left out of a paste, but a move never loses any."""
        run, source, before = self._run, held.source, self._box
        check_reach(*(target := boxes.around(centre, held.clip.size)))
        if (box := boxes.fitted(target, run.space)) is None:
            raise PondlifeError("That is outside the world.")
        corner = np.where(np.equal(target.size, box.size), box.start, target.start)  # which differ across a seam
        cells = held.clip.cells.moved(corner).inside(*box)
        lost = held.clip.cells.population - cells.population
        if lost and source:
            raise PondlifeError(f"There, {counted(lost, 'cell')} would lie beyond the edge. Move it further in.")

        def action(draft: Run) -> None:
            if source and boxes.cells_in(draft, source) == cells:
                return
            if source:
                boxes.clear_inside(source, draft)
            boxes.put(draft, cells, box, mode)

        done = len(run.edits)
        self._host.perform(action)
        if not held.stamp:
            self._box = box
            if len(self._run.edits) > done:
                self._moves[self._run.edits[-1]] = before, box
        return Reply(notes=[f"Left out: {counted(lost, 'cell')} beyond the edge."] if lost else [])
