"""What one viewer is looking at in a live world, and the messages that show it."""

import math
import secrets

import numpy as np

from pondlife.core.automaton import Automaton
from pondlife.core.engine import Engine
from pondlife.core.explanation import Phase
from pondlife.core.runs.run import Run
from pondlife.core.space import Box, Point
from pondlife.system.errors import PondlifeError
from pondlife.viewer import commands, frames
from pondlife.viewer.chart import Chart
from pondlife.viewer.limits import SITE_REACH, VIEW_CELLS
from pondlife.viewer.marker import Marker
from pondlife.viewer.tallies import tallied, tallies
from pondlife.viewer.updates import Evidence, Exact, Frame, Inspection, Markings, PhaseInfo, Region, Reply, State, Trend

_MOST_ARROWS = 20_000


def region_of(run: Run) -> Region:
    box, _ = frames.whole_view(run, 1)
    return Region(start=box.start, size=box.size)


class Presenter:
    """It never changes a run, and keeps none, since a source may replace its own."""

    _framing: tuple[str, Region]  # a name for what the camera should frame, and where that is
    _framed: tuple[Automaton, Point]

    def __init__(self, run: Run) -> None:
        self.selected: Point | None = None
        self._marker = Marker()
        self._view: frames.View | None = None
        self._phases: list[Phase] = []
        self._phase = 0
        self.frame_afresh(run)

    @property
    def walking(self) -> bool:
        """Whether it shows a phase of the next step."""
        return bool(self._phases)

    def frame_afresh(self, run: Run) -> None:
        self._framing, self._framed = (secrets.token_hex(4), region_of(run)), (run.automaton, run.size)
        self._view = self.selected = None

    def resume(self, run: Run) -> None:
        """A viewer has come. It is in no walk, and may have to frame cells that have moved since the opening."""
        self._framing, self._phases = (self._framing[0], region_of(run)), []

    def changed(self, run: Run) -> bool:
        """Call after a step or an edit. Returns whether the world is so different that it was framed afresh."""
        self._phases = []
        if different := self._framed != (run.automaton, run.size):
            self.frame_afresh(run)
        return different

    def handle(self, command: commands.OnView, run: Run) -> Reply:
        match command:
            case commands.Look():
                if math.prod(-(-side // command.shrink) for side in command.size) > VIEW_CELLS:
                    raise PondlifeError(f"A view shows at most {VIEW_CELLS:,} elements.")
                if len(command.start) == len(command.size) == run.space.dimensions:  # or it was of the world before
                    self._view = Box.at(command.start, command.size), command.shrink
            case commands.LookWhole():
                self._view = None
            case commands.Measure():
                return Reply(region=region_of(run))
            case commands.Select():
                self.selected = None
                commands.check_reach(command.site or ())
                self.selected = command.site
            case commands.Walk():
                self._walk(command.phase, run)
            case _:
                return self._marker.handle(command, run, self.selected)
        return Reply()

    def _walk(self, phase: int | None, run: Run) -> None:
        if phase is None:
            self._phases = []
            return
        self._phases = self._phases or run.phases()
        if not self._phases:
            raise PondlifeError(f"A step of {run.automaton.title} is a single update, with no phases inside it.")
        self._phase = min(phase, len(self._phases) - 1)

    def state(self, run: Run, *, playing: bool, rate: float | None) -> State:
        return State(
            automaton=run.automaton.name,
            title=run.recipe.title,
            comments=run.recipe.comments[:4000],
            run=self._framing[0],
            window=self._framing[1],
            size=run.size,
            edges=run.space.edges,
            legend=run.automaton.legend,
            brushes=run.automaton.brushes,
            tallies=tallies(run.automaton.legend),
            composition=run.composition(),
            has_phases=type(run.engine).phases is not Engine.phases,
            has_identities=type(run.engine).identity_at is not Engine.identity_at,
            first_generation=str(run.recipe.opening.generation),
            playing=playing,
            rate=rate,
        )

    def frame(self, run: Run, chart: Chart, *, steps: int, end: int, goal: int | None = None, rate: float = 0) -> bytes:
        """The step's counts go into `chart` too."""
        legend = run.automaton.legend
        counts, figures = tallied(legend, run.engine.kind_counts()), run.engine.extra_stats()
        chart.add(steps, counts + run.engine.event_counts())
        if self._phases:
            picture, data = frames.phase_picture(self._phases[self._phase].kinds)
            counts, figures = tallied(legend, np.bincount(data.ravel(), minlength=len(legend))[1:].tolist()), {}
        elif run.space.dimensions == 3:
            picture, data = frames.solid_picture(run, sum(counts), self._view)
        else:
            picture, data = frames.flat_picture(run, self._view)
        heading = Frame(
            run=self._framing[0],
            picture=picture,
            whole=self._view is None,
            generation=str(run.generation),
            steps=steps,
            end=end,
            goal=goal,
            rate=rate,
            counts=counts,
            figures=figures,
        )
        if max(end, *counts) > SITE_REACH:
            last = run.recipe.opening.generation + end
            heading.exact = Exact(last_generation=str(last), counts=list(map(str, counts)))
        return frames.encode(heading, data)

    def trend(self, run: Run, chart: Chart, end: int) -> Trend:
        return chart.trend(end, len(tallies(run.automaton.legend)) if run.automaton.events else None)

    def markings(self, run: Run) -> Markings:
        """A phase shows cells that no step has, so it has none."""
        return Markings() if self._phases else self._marker.markings(run)

    def inspection(self, run: Run) -> Inspection:
        """For a world that stands still."""
        inspection, site = Inspection(), self.selected
        if site and len(site) == run.space.dimensions and run.space.holds(Box.at(site, (1,) * len(site))):
            found = run.explain(*site)
            around = np.ravel(found.neighbourhood).tolist()
            inspection.evidence = Evidence.model_validate(vars(found) | {"site": site, "neighbourhood": around})
        if self._phases:
            phase = self._phases[self._phase]
            titles = [phase.title for phase in self._phases]
            arrows = phase.arrows[:_MOST_ARROWS]
            inspection.phase = PhaseInfo(index=self._phase, titles=titles, sentence=phase.sentence, arrows=arrows)
        return inspection
