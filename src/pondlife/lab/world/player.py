"""One tab's world and what each command does to it. Only its session's thread touches it."""

import time
import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pondlife.automata import REGISTRY, find_automaton
from pondlife.core.automaton import Keywords
from pondlife.core.recipe import make_recipe
from pondlife.core.runs.edits import Change, Record
from pondlife.core.runs.run import Run
from pondlife.core.space import COORDINATE_LIMIT
from pondlife.discovery.catalogue.names import recipe_for
from pondlife.formats.replays import share
from pondlife.lab.limits import check_size
from pondlife.lab.world import commands, naming
from pondlife.lab.world.exports import export_choices
from pondlife.lab.world.generations import steps_to
from pondlife.lab.world.history.timeline import Timeline
from pondlife.lab.world.history.versions import SavedWorld, Work
from pondlife.lab.world.selection import incoming
from pondlife.lab.world.selection.selector import Selector
from pondlife.lab.world.updates import OpeningInfo, Selection, WorldState
from pondlife.system.errors import PondlifeError
from pondlife.viewer import commands as viewing
from pondlife.viewer.chart import SAMPLES_PER_RUN
from pondlife.viewer.pacing import DEFAULT_RATE, Pacer
from pondlife.viewer.presenter import Presenter
from pondlife.viewer.strokes import paint
from pondlife.viewer.updates import Inspection, Markings, Reply, Trend

_ARRIVAL_SECONDS = 0.5
_SLICE_OF_SMALL_WORLD = 64


def default_record() -> Record:
    return _preset_record(next(iter(REGISTRY)), None)


def _preset_record(name: str, preset: str | None) -> Record:
    automaton = find_automaton(name)
    return Record(make_recipe(automaton, {"preset": preset or automaton.showcase}))


def _check_sizes(record: Record) -> None:
    for space in {record.recipe.space, *(edit.space for edit in record.edits if isinstance(edit, Change))}:
        check_size(space)


def _randomise(command: commands.Randomise, run: Run) -> None:
    run.randomise(command.scope)
    if command.reset:
        run.reset()


class Player:
    def __init__(self, world: SavedWorld, catalogue: Path | None, set_aside: Callable[[SavedWorld, Run], None]) -> None:
        """`set_aside` stores a world and its run under a name of their own."""
        self.timeline = Timeline(world)
        self._label, self._work = world.label, world.work
        self._catalogue, self._set_aside = catalogue, set_aside
        self.pacer = Pacer()
        self._presenter = Presenter(self.run)
        self.playing = False
        self.revision = 0  # rises whenever there is something new to save
        self.selector = Selector(weakref.proxy(self))  # a circle would keep a closed world in memory

    @property
    def run(self) -> Run:
        return self.timeline.run

    @property
    def seeking(self) -> bool:
        return self.timeline.goal is not None

    @property
    def can_leap(self) -> bool:
        return self.run.engine.most_steps > COORDINATE_LIMIT

    @property
    def in_mid_leap(self) -> bool:
        return self.playing and self.pacer.in_mid_leap

    def advance(self, now: float) -> bool:
        """Work at the steps that are due, for at most one slice. Returns whether any were taken."""
        if (goal := self.timeline.goal) is not None:
            # The engine chooses whether to hash by how far it is asked to go.
            limit = goal - self.timeline.steps if self.can_leap else self.pacer.slice
        elif not self.playing or not (limit := self.pacer.due(now, self.timeline.steps)):
            return False
        engine, far = self.run.engine, self.seeking or self.in_mid_leap
        # Trying hashing stalls a large world, and seldom pays in a finite one. Only a far goal is worth that.
        engine.steady = not far and (engine.space.finite or self.pacer.slice < _SLICE_OF_SMALL_WORLD)
        try:
            taken = self.timeline.advance(limit, self._horizon(limit))
        finally:
            engine.steady = False
        self.pacer.took(taken, time.perf_counter() - now, self.run.engine.is_hashed)
        if taken:
            self._changed()
        return taken > 0

    def _horizon(self, limit: int) -> int:
        """A hashed leap is cut up for the chart. Cuts would mislead an engine that is still finding its pace."""
        if self.run.engine.is_hashed:
            return self.timeline.steps + limit * (1 if self.in_mid_leap else SAMPLES_PER_RUN)
        return self.timeline.steps + limit * SAMPLES_PER_RUN if self.in_mid_leap else 0

    def arrive(self) -> None:
        """Finish a short seek, so that what follows happens where it was meant to. A long one stays under way."""
        deadline = time.perf_counter() + _ARRIVAL_SECONDS
        while self.seeking and not self.timeline.venturing and (now := time.perf_counter()) < deadline:
            self.advance(now)

    def pause(self) -> None:
        self.playing, self.timeline.goal = False, None
        self._changed()

    def resume(self) -> None:
        self._presenter.resume(self.run)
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
        self._stop_leaping()
        self._changed()
        self._frame_afresh()

    def handle(self, command: commands.Command) -> Reply:
        match command:
            case viewing.Play():
                self.pause()
                self.playing = command.playing
                self.pacer.restart(time.perf_counter())
            case viewing.Pace():
                if command.power and not self.can_leap:
                    raise PondlifeError("This world cannot be hashed, so it goes no faster than flat out.")
                self.pacer.rate, self.pacer.stride = command.rate, 1 << command.power
                self.pacer.restart(time.perf_counter())
            case viewing.Step():
                self._step(command.by)
            case commands.GoTo():
                self._seek(steps_to(command.generation, self.run))
            case viewing.Seek():
                self._seek(min(command.steps, self.timeline.end))
            case viewing.Stroke():
                self.perform(partial(paint, command), command.stroke)
            case commands.Update():
                self._update(command.keywords)
            case commands.Randomise():
                self.perform(partial(_randomise, command))
                self._stop_leaping()
                self.playing = False
            case commands.Create():
                self.open(_preset_record(command.automaton, command.preset))
            case commands.Recall():
                self.open(Record(recipe_for(command.name, self._catalogue)))
            case viewing.Walk(phase=int()) if not self._presenter.walking:
                self.arrive()
                self.pause()
                return self._presenter.handle(command, self.run)
            case _ if isinstance(command, viewing.OnView):
                return self._presenter.handle(command, self.run)
            case viewing.Act() | commands.Manage():
                return self._act(command)
            case commands.Stamp():
                return incoming.stamp(command, self._catalogue, self)
            case _ if isinstance(command, commands.OnSelection):
                return self.selector.handle(command)
        return Reply()

    def _act(self, command: viewing.Act | commands.Manage) -> Reply:
        match command.type:
            case "share":
                return Reply(text=share.encode(self.run.present_recipe()), notes=share.left_out(self.run))
            case "identify":
                return naming.name_object(self.run, self._presenter.selected)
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

    def _step(self, by: int) -> None:
        """To the next multiple of the stride, either way. Presses add up, but not on to a goal that is far off."""
        goal, stride = self.timeline.goal, self.pacer.stride
        start = self.timeline.steps if goal is None or (self.timeline.venturing and stride == 1) else goal
        self._seek(by * (by * start // stride + 1) * stride)

    def _stop_leaping(self) -> None:
        """A leap that suited one world may never end in another."""
        if self.pacer.stride > 1:
            self.pacer.rate, self.pacer.stride = DEFAULT_RATE, 1
            self.pacer.restart(time.perf_counter())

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
        self._presenter.frame_afresh(self.run)
        self.selector.forget()

    def _changed(self) -> None:
        self.revision += 1
        self.selector.put_back()
        if not self.can_leap:
            self._stop_leaping()
        if self._presenter.changed(self.run):
            self.selector.forget()

    # What the page is told

    def state(self) -> WorldState:
        run, opening = self.run, self.run.recipe.opening
        shown = self._presenter.state(run, playing=self.playing, rate=self.pacer.rate)
        shown.title, shown.stride, shown.can_leap = self._label or shown.title, self.pacer.stride, self.can_leap
        return WorldState(
            **dict(shown),
            settings=run.automaton.shown(run.parameters),
            exports=export_choices(run.automaton),
            opening=OpeningInfo(
                layout=opening.layout, density=opening.density, seed=str(opening.soup_seed), soup_size=opening.soup_size
            ),
            remarks=run.remarks,
            scopes=run.scopes,
            can_undo=self.timeline.can_undo,
            can_redo=self.timeline.can_redo,
        )

    def frame(self, now: float) -> bytes:
        timeline = self.timeline
        rate = self.pacer.measure(now, timeline.steps) if self.playing else 0
        return self._presenter.frame(
            self.run, timeline.chart, steps=timeline.steps, end=timeline.end, goal=timeline.goal, rate=rate
        )

    def trend(self) -> Trend:
        return self._presenter.trend(self.run, self.timeline.chart, self.timeline.end)

    def markings(self) -> Markings:
        return self._presenter.markings(self.run)

    def selection(self) -> Selection:
        return self.selector.notice(None if self.playing or self.seeking else self.revision)

    def inspection(self) -> Inspection:
        """Evidence exists only while the world stands still."""
        return Inspection() if self.playing or self.seeking else self._presenter.inspection(self.run)
