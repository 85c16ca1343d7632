"""One view of a user's world, and what each of its commands does.

The view and the kernel take turns, and the world moves only within one. So no thread steps it, it stands still when
nobody looks, and a busy kernel has at most one message of each view waiting.
"""

from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from pondlife.core.recipe import Recipe
from pondlife.core.runs.edits import Edit, Paint
from pondlife.core.runs.run import Run
from pondlife.system.errors import PondlifeError
from pondlife.viewer import commands
from pondlife.viewer.chart import Chart, next_sample, next_stop
from pondlife.viewer.pacing import Pacer
from pondlife.viewer.presenter import Presenter
from pondlife.viewer.strokes import paint
from pondlife.viewer.tallies import tallied
from pondlife.viewer.updates import Inspection, Notice, Reply

_TURN_SECONDS = 0.04  # of stepping, which is as long as a cell has to wait
_TREND_SECONDS = 0.25


class Moment(NamedTuple):
    """Where a run stands. Its cells follow from this."""

    recipe: Recipe
    steps: int
    edits: int
    last_edit: Edit | None

    @classmethod
    def of(cls, run: Run) -> "Moment":
        return cls(run.recipe, run.engine.steps, len(run.edits), run.edits[-1] if run.edits else None)

    def led_to(self, run: Run) -> bool:
        """Whether the run has only gone on from here."""
        logged = run.edits[self.edits - 1 : self.edits] == [self.last_edit] if self.edits else True
        went_back = any(edit.step < self.steps for edit in run.edits[self.edits : self.edits + 1])
        return run.recipe is self.recipe and run.engine.steps >= self.steps and logged and not went_back

    def is_now(self, run: Run) -> bool:
        return self.led_to(run) and (run.engine.steps, len(run.edits)) == (self.steps, self.edits)


class Answer(NamedTuple):
    """Notices travel as JSON text, since a kernel's own encoder may refuse very large numbers."""

    before: list[str]  # the frame
    frame: bytes | None
    after: list[str]
    wait: float | None  # seconds until more steps are due; None while paused


class View:
    def __init__(self, run: Run) -> None:
        self._run, self._seen = run, Moment.of(run)
        self._presenter, self._chart, self._pacer = Presenter(run), Chart({}), Pacer()
        self._playing, self._stale = False, True
        self._stroke: tuple[str, Edit] | None = None  # the name of the last one, and its edit
        self._told: dict[str, str] = {}
        self._next_trend = 0.0

    def take_turn(self, asked: list[dict[str, Any]], *, may_step: bool) -> Answer:
        """It always answers, or the view would wait for ever."""
        self._notice_others()
        replies = [self._reply_to(each) for each in asked]
        try:
            if may_step and self._playing and not any(each.get("type") == "stroke" for each in asked):
                self._play()
            answer = self._show()
        except (Exception, KeyboardInterrupt) as error:
            self._playing, self._stale = False, True
            replies.append(Reply(error=_refusal(error)))
            answer = Answer(self._news(self._state()), None, [], None)
        self._seen = Moment.of(self._run)
        answer.after.extend(each.model_dump_json() for each in replies if each.id is not None or each.error)
        return answer

    def _notice_others(self) -> None:
        """What a cell or another view has done pauses this one, so that it can be seen."""
        run, seen = self._run, self._seen
        if seen.is_now(run):
            return
        self._playing, self._stale, self._pacer.slice = False, True, 1
        if not seen.led_to(run):
            self._chart = Chart({})
        if run.recipe is not seen.recipe:
            self._presenter.frame_afresh(run)
        self._presenter.changed(run)

    def _reply_to(self, asked: dict[str, Any]) -> Reply:
        self._stale = True
        try:
            reply = self._obey(commands.COMMANDS.validate_python(asked))
        except (Exception, KeyboardInterrupt) as error:
            reply = Reply(error=_refusal(error))
        return reply.model_copy(update={"id": asked.get("id")})

    def _obey(self, command: commands.Command) -> Reply:
        match command:
            case commands.Play():
                self._playing = command.playing
                self._pacer.restart(perf_counter())
            case commands.Pace():
                self._pacer.rate = command.rate
                self._pacer.restart(perf_counter())
                return Reply()
            case commands.Step(by=1):
                self._playing = False
                self._run.step()
            case commands.Stroke():
                self._paint(command)
            case _ if isinstance(command, commands.OnView):
                reply = self._presenter.handle(command, self._run)
                self._playing &= not self._presenter.walking
                return reply
            case _:
                raise PondlifeError("A widget does not go back. Use the world's rewind or reset in a cell.")
        self._presenter.changed(self._run)
        return Reply()

    def _paint(self, stroke: commands.Stroke) -> None:
        """A stroke comes in parts, which are shown as they come and logged as one edit."""
        paint(stroke, self._run)
        edits = self._run.edits
        match edits[-2:]:
            case [Paint() as begun, Paint() as part] if (
                self._stroke == (stroke.stroke, begun) and begun.step == part.step
            ):
                points, states = np.vstack([begun.points, part.points]), np.r_[begun.states, part.states]
                edits[-2:] = [replace(begun, points=points, states=states)]
        self._stroke = (stroke.stroke, edits[-1]) if stroke.stroke else None

    def _play(self) -> None:
        run, deadline = self._run, perf_counter() + _TURN_SECONDS
        sampled = max(self._chart.samples, default=run.engine.steps)
        while (now := perf_counter()) < deadline and (due := self._pacer.due(now)):
            before = run.engine.steps
            if before >= next_sample(sampled):
                counts = tallied(run.automaton.legend, run.engine.kind_counts())
                self._chart.add(sampled := before, counts + run.engine.event_counts())
            if not run.steps_left:
                raise PondlifeError("This world has taken all the steps that it can.")
            run.advance(min(due, next_stop(before, before) - before, run.steps_left))
            self._pacer.took(run.engine.steps - before, perf_counter() - now, run.engine.is_hashed)
            if run.engine.steps > before:  # a hashed world's jump may take several calls
                self._presenter.changed(run)
                self._stale = True

    def _show(self) -> Answer:
        run, presenter, now = self._run, self._presenter, perf_counter()
        wait = max(0.0, self._pacer.wait(now)) if self._playing else None
        if not self._stale:
            return Answer([], None, [], wait)
        steps = run.engine.steps
        end, rate = max(steps, run.end), self._pacer.measure(now, steps) if self._playing else 0
        markings = presenter.markings(run)
        frame = presenter.frame(run, self._chart, steps=steps, end=end, rate=rate)
        after: list[Notice] = [Inspection() if self._playing else presenter.inspection(run)]
        if not self._playing or now >= self._next_trend:
            self._next_trend = now + _TREND_SECONDS
            after.append(presenter.trend(run, self._chart, end))
        self._stale = False
        return Answer(self._news(self._state(), markings), frame, self._news(*after), wait)

    def _state(self) -> Notice:
        return self._presenter.state(self._run, playing=self._playing, rate=self._pacer.rate)

    def _news(self, *notices: Notice) -> list[str]:
        texts: dict[str, str] = {notice.type: notice.model_dump_json() for notice in notices}
        news = [text for kind, text in texts.items() if self._told.get(kind) != text]
        self._told.update(texts)
        return news


def _refusal(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "The kernel was interrupted."
    return str(error) if isinstance(error, PondlifeError) else f"Something went wrong: {error!r}"
