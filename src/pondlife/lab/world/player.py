"""One tab's world and what each command does to it. Only its session's thread touches it."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pondlife.automata import find_automaton
from pondlife.core.edits import Record
from pondlife.core.engine import Engine
from pondlife.core.explanation import Phase
from pondlife.core.keywords import OPENING_KEYWORDS, read_keywords
from pondlife.core.recipe import make_recipe, revise_recipe
from pondlife.core.run import Run
from pondlife.core.space import Box, Point
from pondlife.discovery.catalogue.names import recipe_for
from pondlife.discovery.objects.worlds import can_identify
from pondlife.formats.replays import share
from pondlife.lab.limits import VIEW_CELLS, check_size
from pondlife.lab.world import commands, frames, naming
from pondlife.lab.world.pacing import Pacer
from pondlife.lab.world.strokes import stroke_cells
from pondlife.lab.world.timeline import Timeline
from pondlife.lab.world.updates import Evidence, Frame, Inspection, OpeningInfo, PhaseInfo, Region, Reply, State, Trend
from pondlife.system.errors import PondlifeError

_MOST_ARROWS = 20_000


def open_timeline(record: Record) -> Timeline:
    """A record with no stored state is replayed as a seek, which the user can watch and stop."""
    check_size(record.recipe)
    if record.snapshot is not None:
        return Timeline(Run.from_record(record))
    timeline = Timeline(Run(record.recipe))
    timeline.adopt(record.edits, record.steps)
    return timeline


class Player:
    _framing: tuple[str, Region]  # a name for what the camera should frame, and where that is

    def __init__(self, record: Record, catalogue: Path | None) -> None:
        self.timeline = open_timeline(record)
        self._catalogue = catalogue
        self.pacer = Pacer()
        self.playing = False
        self.revision = 0  # rises whenever there is something new to save
        self._former: Timeline | None = None  # before the latest new opening, so that it too can be undone
        self._latter: Timeline | None = None
        self._view: frames.View | None = None
        self._selected: Point | None = None
        self._phases: list[Phase] = []
        self._phase = 0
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

    def pause(self) -> None:
        self.playing, self.timeline.goal = False, None

    def resume(self) -> None:
        """A page has come, and may have to frame cells that have moved since the opening."""
        self._framing = self._framing[0], self._region()
        self.pacer.restart(time.perf_counter())

    def open(self, record: Record) -> None:
        self._replace(open_timeline(record))
        self.playing = False
        self._frame_afresh()

    def handle(self, command: commands.Command) -> Reply:
        match command:
            case commands.Look():
                if command.size[0] * command.size[1] > VIEW_CELLS * command.shrink**2:
                    raise PondlifeError(f"A view shows at most {VIEW_CELLS:,} elements.")
                self._view = Box.at(command.start, command.size), command.shrink
            case commands.Play():
                self.pause()
                self.playing, self._phases = command.playing, []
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
                points = stroke_cells(command.path, command.side, command.normal, self.run.space)
                if len(points):
                    self._edit(lambda run: run.paint(*points.T, state=command.brush), command.stroke)
            case commands.Update():
                if read_keywords(self.run.automaton, command.keywords).keys() & set(OPENING_KEYWORDS):
                    check_size(revise_recipe(self.run.present_recipe(), command.keywords))
                self._edit(lambda run: run.update(**command.keywords))
                self.playing = False
            case commands.Randomise():
                self._edit(lambda run: run.randomise(command.scope))
                self.playing = False
            case commands.Create():
                self.open(Record(make_recipe(find_automaton(command.automaton), {"preset": command.preset})))
            case commands.Recall():
                self.open(Record(recipe_for(command.name, self._catalogue)))
            case commands.Select():
                self._selected = command.site
            case commands.Walk():
                self._walk(command.phase)
            case commands.Act():
                return self._act(command)
        return Reply()

    def _act(self, command: commands.Act) -> Reply:
        match command.type:
            case "share":
                return Reply(text=share.encode(self.run.present_recipe()))
            case "measure":
                return Reply(region=self._region())
            case "identify":
                return naming.name_object(self.run, self._selected)
            case "clear":
                self._edit(Run.clear)
            case "reset":
                self._edit(Run.reset)
            case "make_opening":
                self._edit(Run.make_opening)
            case "undo" if self._former and not self.timeline.can_undo:
                self._latter, self._former = self._switch(self._former), None
            case "redo" if self._latter and not self.timeline.can_redo:
                self._former, self._latter = self._switch(self._latter), None
            case "undo":
                self.timeline.undo()
            case "redo":
                self.timeline.redo()
        self.playing = False
        self._changed()
        return Reply()

    def _seek(self, steps: int) -> None:
        self.playing = False
        self.timeline.seek(steps)
        self._changed()

    def _edit(self, action: Callable[[Run], object], stroke: str | None = None) -> None:
        """Carry out either an edit, which the timeline logs, or a new opening, which starts another timeline."""
        twin = Run.alias(self.run)
        action(twin)
        if twin.engine is self.run.engine:
            self.timeline.note_edit(stroke)
            self._latter = None
            self._changed()
        else:
            self._replace(Timeline(twin))

    def _replace(self, timeline: Timeline) -> None:
        self._former, self._latter = self._switch(timeline), None

    def _switch(self, timeline: Timeline) -> Timeline:
        """Show another timeline, and return the one that was shown."""
        shown, self.timeline = self.timeline, timeline
        shown.drop_checkpoints()
        self.pacer.slice = 1
        if (shown.run.automaton, shown.run.size) != (self.run.automaton, self.run.size):
            self._frame_afresh()
        self._changed()
        return shown

    def _frame_afresh(self) -> None:
        self._framing = secrets.token_hex(4), self._region()
        self._view = self._selected = None

    def _region(self) -> Region:
        box, _ = frames.whole_view(self.run, 1)
        return Region(start=box.start, size=box.size)

    def _changed(self) -> None:
        self._phases = []
        self.revision += 1

    def _walk(self, phase: int | None) -> None:
        self.pause()
        self._phases = [] if phase is None else self._phases or self.run.phases()
        if phase is not None and not self._phases:
            raise PondlifeError(f"A step of {self.run.automaton.title} is a single update, with no phases inside it.")
        self._phase = min(phase or 0, len(self._phases) - 1)

    # What the page is told

    def state(self) -> State:
        run, opening = self.run, self.run.recipe.opening
        return State(
            automaton=run.automaton.name,
            title=run.recipe.title,
            comments=run.recipe.comments[:4000],
            run=self._framing[0],
            window=self._framing[1],
            size=run.size,
            edges=run.space.edges,
            settings={name: value if isinstance(value, bool) else str(value) for name, value in run.parameters.items()},
            opening=OpeningInfo(
                layout=opening.layout, density=opening.density, seed=str(opening.soup_seed), soup_size=opening.soup_size
            ),
            composition=run.composition(),
            remarks=run.remarks,
            scopes=run.scopes,
            has_phases=type(run.engine).phases is not Engine.phases,
            identifiable=can_identify(run.automaton),
            playing=self.playing,
            rate=self.pacer.rate,
            can_undo=self.timeline.can_undo or self._former is not None,
            can_redo=self.timeline.can_redo or self._latter is not None,
        )

    def frame(self, now: float) -> bytes:
        run, timeline = self.run, self.timeline
        counts, figures = run.engine.kind_counts(), run.engine.extra_stats()
        timeline.chart.add(timeline.steps, counts)
        if self._phases:
            picture, data = frames.phase_picture(self._phases[self._phase].kinds)
            counts, figures = np.bincount(data.ravel(), minlength=len(counts) + 1)[1:].tolist(), {}
        elif run.space.dimensions == 3:
            picture, data = frames.solid_picture(run, sum(counts))
        else:
            picture, data = frames.flat_picture(run, self._view)
        heading = Frame(
            run=self._framing[0],
            picture=picture,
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
        samples = sorted(self.timeline.chart.samples.items())
        return Trend(steps=[steps for steps, _ in samples], counts=[counts for _, counts in samples])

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
