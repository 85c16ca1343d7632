"""One tab's world and what each command does to it. Only its session's thread touches it."""

import secrets
import time
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from pondlife.automata import REGISTRY, find_automaton
from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.engine import Engine
from pondlife.core.explanation import Phase
from pondlife.core.recipe import make_recipe
from pondlife.core.runs.edits import Change, Record
from pondlife.core.runs.run import Run
from pondlife.core.space import Box, Point
from pondlife.discovery.catalogue.names import recipe_for
from pondlife.formats.replays import share
from pondlife.lab.limits import VIEW_CELLS, check_size
from pondlife.lab.world import commands, frames, naming
from pondlife.lab.world.exports import export_choices
from pondlife.lab.world.history.timeline import Timeline
from pondlife.lab.world.history.versions import SavedWorld, Work
from pondlife.lab.world.marker import Marker
from pondlife.lab.world.pacing import Pacer
from pondlife.lab.world.selection import incoming
from pondlife.lab.world.selection.selector import Selector
from pondlife.lab.world.strokes import stroke_cells
from pondlife.lab.world.tallies import tallied, tallies
from pondlife.lab.world.updates import (
    Evidence,
    Frame,
    Inspection,
    Markings,
    OpeningInfo,
    PhaseInfo,
    Region,
    Reply,
    Selection,
    State,
    Trend,
)
from pondlife.system.errors import PondlifeError

_MOST_ARROWS = 20_000
_ARRIVAL_SECONDS = 0.5


def default_record() -> Record:
    return _preset_record(next(iter(REGISTRY)), None)


def _preset_record(name: str, preset: str | None) -> Record:
    automaton = find_automaton(name)
    return Record(make_recipe(automaton, {"preset": preset or automaton.showcase}))


def _check_sizes(record: Record) -> None:
    for space in {record.recipe.space, *(edit.space for edit in record.edits if isinstance(edit, Change))}:
        check_size(space)


def _paint(stroke: commands.Stroke, run: Run) -> None:
    traits = {trait.name: stroke.traits.get(trait.name) for trait in run.automaton.traits}
    run.paint(*stroke_cells(stroke.path, stroke.side, stroke.normal, run.space).T, state=stroke.brush, **traits)


def _randomise(command: commands.Randomise, run: Run) -> None:
    run.randomise(command.scope)
    if command.reset:
        run.reset()


class Player:
    _framing: tuple[str, Region]  # a name for what the camera should frame, and where that is
    _framed: tuple[Automaton, Point]

    def __init__(self, world: SavedWorld, catalogue: Path | None, set_aside: Callable[[SavedWorld, Run], None]) -> None:
        """`set_aside` stores a world and its run under a name of their own."""
        self.timeline = Timeline(world)
        self._label, self._work = world.label, world.work
        self._catalogue, self._set_aside = catalogue, set_aside
        self.pacer = Pacer()
        self._marker = Marker()
        self.playing = False
        self.revision = 0  # rises whenever there is something new to save
        self._view: frames.View | None = None
        self._selected: Point | None = None
        self._phases: list[Phase] = []
        self._phase = 0
        self.selector = Selector(weakref.proxy(self))  # a circle would keep a closed world in memory
        self._frame_afresh()

    @property
    def run(self) -> Run:
        return self.timeline.run

    @property
    def seeking(self) -> bool:
        return self.timeline.goal is not None

    def advance(self, now: float) -> bool:
        """Take the steps that are due, for at most one slice. Returns whether there were any."""
        steps = self.pacer.slice if self.seeking else self.pacer.due(now) if self.playing else 0
        if steps:
            self.pacer.took(self.timeline.advance(steps), time.perf_counter() - now)
            self._changed()
        return steps > 0

    def arrive(self) -> None:
        """Finish a short seek, so that what follows happens where it was meant to. A long one stays under way."""
        deadline = time.perf_counter() + _ARRIVAL_SECONDS
        while self.seeking and (now := time.perf_counter()) < deadline:
            self.advance(now)

    def pause(self) -> None:
        self.playing, self.timeline.goal = False, None
        self._changed()

    def resume(self) -> None:
        """A page has come. It is in no walk, and may have to frame cells that have moved since the opening."""
        self._framing, self._phases = (self._framing[0], self._region()), []
        self.pacer.restart(time.perf_counter())

    def saved(self) -> SavedWorld:
        return SavedWorld(self.timeline.history(), self._label, self._work)

    def relabel(self, label: str) -> None:
        self._label, self._work = label, Work.OWN
        self.revision += 1

    def open(self, record: Record) -> None:
        """An edited world stays in the Collection, with any name that it has, besides being one Undo step away."""
        _check_sizes(record)
        former, run = self.saved(), self.run
        if self.timeline.open(record) and former.work == Work.OWN:
            self._set_aside(former, run)
            self._label, self._work = "", Work.SET_ASIDE
        self.playing, self.pacer.slice = False, 1
        self._changed()
        self._frame_afresh()

    def handle(self, command: commands.Command) -> Reply:
        match command:
            case commands.Look():
                if command.size[0] * command.size[1] > VIEW_CELLS * command.shrink**2:
                    raise PondlifeError(f"A view shows at most {VIEW_CELLS:,} elements.")
                self._view = Box.at(command.start, command.size), command.shrink
            case commands.LookWhole():
                self._view = None
            case commands.Play():
                self.pause()
                self.playing = command.playing
                self.pacer.restart(time.perf_counter())
            case commands.Pace():
                self.pacer.rate = command.rate
                self.pacer.restart(time.perf_counter())
            case commands.Step():
                goal = self.timeline.goal
                self._seek((self.timeline.steps if goal is None else goal) + command.by)
            case commands.Seek():
                self._seek(min(command.steps, self.timeline.end))
            case commands.Stroke():
                self.perform(partial(_paint, command), command.stroke)
            case commands.Update():
                self._update(command.keywords)
            case commands.Randomise():
                self.perform(partial(_randomise, command))
                self.playing = False
            case commands.Create():
                self.open(_preset_record(command.automaton, command.preset))
            case commands.Recall():
                self.open(Record(recipe_for(command.name, self._catalogue)))
            case commands.Select():
                self._selected = command.site
            case commands.Walk():
                self._walk(command.phase)
            case commands.PointOut() | commands.Track():
                return self._marker.handle(command, self.run, self._selected)
            case commands.Act():
                return self._act(command)
            case commands.Stamp():
                return incoming.stamp(command, self._catalogue, self)
            case _ if isinstance(command, commands.OnSelection):
                return self.selector.handle(command)
        return Reply()

    def _act(self, command: commands.Act) -> Reply:
        match command.type:
            case "share":
                return Reply(text=share.encode(self.run.present_recipe()), notes=share.left_out(self.run))
            case "measure":
                return Reply(region=self._region())
            case "identify":
                return naming.name_object(self.run, self._selected)
            case "clear":
                self.perform(Run.clear)
            case "reset":
                self.perform(Run.reset, work=False)
            case "make_opening":
                self.perform(Run.make_opening)
            case "undo" if self.timeline.can_undo:
                self.selector.follow_history(undoing=True)
                self.timeline.undo()
            case "redo" if self.timeline.can_redo:
                self.timeline.redo()
                self.selector.follow_history(undoing=False)
        self.playing, self.pacer.slice = False, 1
        self._changed()
        return Reply()

    def _seek(self, steps: int) -> None:
        self.playing = False
        self.timeline.seek(steps)
        self._changed()

    def perform(self, action: Callable[[Run], object], gesture: str | None = None, *, work: bool = True) -> None:
        """One gesture, or part of one. It is `work` if it makes the world its user's own."""
        self.arrive()
        recipe = self.run.recipe
        if self.timeline.perform(action, gesture) and work:
            self._work = Work.OWN
        if self.run.recipe is not recipe:
            self.pacer.slice = 1
        self._changed()

    def _update(self, keywords: Keywords) -> None:
        self.arrive()
        recipe, bounds = self.run.recipe, self.run.bounds
        self.perform(lambda run: run.update(**keywords))
        self.playing = False
        if self.run.recipe is recipe and self.run.bounds != bounds:  # a new space has moved the cells
            self._frame_afresh()

    def _frame_afresh(self) -> None:
        self._framing, self._framed = (secrets.token_hex(4), self._region()), (self.run.automaton, self.run.size)
        self._view = self._selected = None
        self.selector.forget()

    def _region(self) -> Region:
        box, _ = frames.whole_view(self.run, 1)
        return Region(start=box.start, size=box.size)

    def _changed(self) -> None:
        self._phases = []
        self.revision += 1
        self.selector.put_back()
        if self._framed != (self.run.automaton, self.run.size):
            self._frame_afresh()

    def _walk(self, phase: int | None) -> None:
        if phase is None:
            self._phases = []
            return
        if not self._phases:
            self.arrive()
            self.pause()
            self._phases = self.run.phases()
        if not self._phases:
            raise PondlifeError(f"A step of {self.run.automaton.title} is a single update, with no phases inside it.")
        self._phase = min(phase, len(self._phases) - 1)

    # What the page is told

    def state(self) -> State:
        run, opening = self.run, self.run.recipe.opening
        return State(
            automaton=run.automaton.name,
            title=self._label or run.recipe.title,
            comments=run.recipe.comments[:4000],
            run=self._framing[0],
            window=self._framing[1],
            size=run.size,
            edges=run.space.edges,
            settings=run.automaton.shown(run.parameters),
            legend=run.automaton.legend,
            brushes=run.automaton.brushes,
            exports=export_choices(run.automaton),
            tallies=tallies(run.automaton.legend),
            opening=OpeningInfo(
                layout=opening.layout, density=opening.density, seed=str(opening.soup_seed), soup_size=opening.soup_size
            ),
            composition=run.composition(),
            remarks=run.remarks,
            scopes=run.scopes,
            has_phases=type(run.engine).phases is not Engine.phases,
            has_identities=type(run.engine).identity_at is not Engine.identity_at,
            playing=self.playing,
            rate=self.pacer.rate,
            can_undo=self.timeline.can_undo,
            can_redo=self.timeline.can_redo,
        )

    def frame(self, now: float) -> bytes:
        run, timeline = self.run, self.timeline
        legend = run.automaton.legend
        counts, figures = tallied(legend, run.engine.kind_counts()), run.engine.extra_stats()
        timeline.chart.add(timeline.steps, counts + run.engine.event_counts())
        if self._phases:
            picture, data = frames.phase_picture(self._phases[self._phase].kinds)
            counts, figures = tallied(legend, np.bincount(data.ravel(), minlength=len(legend))[1:].tolist()), {}
        elif run.space.dimensions == 3:
            picture, data = frames.solid_picture(run, sum(counts))
        else:
            picture, data = frames.flat_picture(run, self._view)
        heading = Frame(
            run=self._framing[0],
            picture=picture,
            whole=self._view is None,
            generation=str(run.generation),
            steps=timeline.steps,
            end=timeline.end,
            goal=timeline.goal,
            rate=self.pacer.measure(now, timeline.steps) if self.playing else 0,
            counts=counts,
            figures=figures,
        )
        return frames.encode(heading, data)

    def trend(self) -> Trend:
        automaton = self.run.automaton
        return self.timeline.chart.trend(
            self.timeline.end, len(tallies(automaton.legend)) if automaton.events else None
        )

    def markings(self) -> Markings:
        """A phase shows cells that no step has, so it has none."""
        return Markings() if self._phases else self._marker.markings(self.run)

    def selection(self) -> Selection:
        return self.selector.notice(None if self.playing or self.seeking else self.revision)

    def inspection(self) -> Inspection:
        """Evidence exists only while the world stands still."""
        inspection, site = Inspection(), self._selected
        if self.playing or self.seeking:
            return inspection
        if site and len(site) == self.run.space.dimensions and self.run.space.holds(Box.at(site, (1,) * len(site))):
            found = self.run.explain(*site)
            around = np.ravel(found.neighbourhood).tolist()
            inspection.evidence = Evidence.model_validate(vars(found) | {"site": site, "neighbourhood": around})
        if self._phases:
            phase = self._phases[self._phase]
            titles = [phase.title for phase in self._phases]
            arrows = phase.arrows[:_MOST_ARROWS]
            inspection.phase = PhaseInfo(index=self._phase, titles=titles, sentence=phase.sentence, arrows=arrows)
        return inspection
