"""A run as a web page that plays it, with the share code and patterns for carrying on."""

import io
from dataclasses import replace
from typing import BinaryIO

from pondlife.core.runs.run import Run
from pondlife.core.space import times
from pondlife.formats.replays import share
from pondlife.formats.writing import Format, formats_for, write
from pondlife.render.captions import caption_for
from pondlife.render.colours import along, colours_for
from pondlife.render.look import MIDDLE, Look
from pondlife.system.errors import PondlifeError
from pondlife.viewer.declarations import describe
from pondlife.viewer.recorded import budget
from pondlife.viewer.recorded.coding import packed
from pondlife.viewer.recorded.messages import Aim, Keepsake, Recording, Theme
from pondlife.viewer.recorded.page import page_of
from pondlife.viewer.recorded.recorder import Recorder
from pondlife.viewer.updates import State

_KEPT_CELLS = 500_000
_KEPT_CHARACTERS = 300_000  # for each file, and for the share code
_RAMP_COLOURS = 4


class Shoot:
    """The recording of one run, for any number of pages. It refuses at once if it would be too large."""

    def __init__(self, run: Run, look: Look, steps: int, every: int) -> None:
        look.check(run.space.dimensions)
        self._run, self._look, self._every, self._first = run, look, every, run.generation
        self._theme, self._aim = _theme(run, look), _aim(run, look)
        budget.check_ahead(run, steps, every, look.box)
        self._recorder = Recorder(run, look.box)
        self._share, self._share_notes = _share(run)
        self._notation = str(run.automaton.shown(run.parameters).get("rule", ""))
        self._keepsakes = pattern_keepsakes(run)
        self._recording: Recording | None = None

    def take(self) -> "Shoot":
        self._recorder.take(self._run, caption_for(self._look.caption, self._run) if self._look.caption else "")
        self._check_size()
        return self

    def _check_size(self) -> None:
        if budget.share_taken(self._recorder.packer) > 1:
            raise budget.outgrown(self._run.generation - self._first)

    def recording(self, fps: int) -> Recording:
        self._check_size()  # so that a page which has been refused is not written
        run, recorder, box = self._run, self._recorder, self._look.box
        notes = [f"This page has one step in every {self._every:,}."] * (self._every > 1)
        if box:
            notes.append(f"It shows the {times(box.size)} sites from {box.start}. The figures are the whole world's.")
        if recorder.coarsest > 1:
            notes.append(
                f"The world is large, so what looks like a cell may stand for {recorder.coarsest:,} to a side."
            )
        latest = pattern_keepsakes(run) if run.generation != self._first else []
        self._recording = self._recording or Recording(
            automaton=describe(run.automaton),
            states=[self._styled(state) for state in recorder.states],
            streams=recorder.packer.finish(),
            fps=fps,
            aim=self._aim,
            theme=self._theme,
            notation=self._notation,
            notes=notes,
            share=self._share,
            share_notes=self._share_notes,
            keepsakes=[*self._keepsakes, *latest, *_keepsake(run, formats_for(run.automaton)[0], "Replay")],
        )
        return self._recording

    def _styled(self, state: State) -> State:
        state.stride = self._every
        if self._theme:
            colours = colours_for(state.legend, len(state.size), self._look).kinds
            state.legend = tuple(replace(kind, colour=it) for kind, it in zip(state.legend, colours, strict=True))
        return state


class Page:
    def __init__(self, file: BinaryIO, fps: int) -> None:
        self._file, self._fps = file, fps

    def add(self, shoot: Shoot) -> None:
        self._shoot = shoot

    def finish(self) -> None:
        self._file.write(page_of(self._shoot.recording(self._fps)).encode())


def _theme(run: Run, look: Look) -> Theme | None:
    """A page cannot be seen through, so a transparent background leaves it its own."""
    if look.palette is None and not isinstance(look.background, tuple):
        return None
    legend = run.automaton.legend
    colours = colours_for(legend, run.space.dimensions, look)
    ramp = along(colours.ramp or colours.kinds[1:2], _RAMP_COLOURS).round().astype(int).tolist()
    ink = colours._replace(transparent=False).ink
    return Theme(background=colours.kinds[0], ink=ink, light=colours.on_light, ramp=ramp)


def _aim(run: Run, look: Look) -> Aim:
    aim, camera = Aim(turns=look.turntable or 0), look.camera
    if camera:
        aim.zoom, aim.target = camera.zoom, [float(at) for at in camera.target] if camera.target else None
        aim.turn, aim.tilt, aim.distance = camera.turn, camera.tilt, camera.distance
    if look.follow:
        window = run.bounds or run.space.frame
        middle = (at + side // 2 for at, side in zip(window.start, window.size, strict=True))
        aim.follow, aim.followed = True, tuple(map(int, middle if look.follow == MIDDLE else look.follow))
    elif look.box or aim.target or aim.zoom != 1:
        aim.follow = False
    elif run.space.dimensions == 2:
        aim.follow = not run.space.finite
    return aim


def _share(run: Run) -> tuple[str, list[str]]:
    try:
        code = share.encode(run.present_recipe())
    except PondlifeError:
        code = ""
    if not 0 < len(code) <= _KEPT_CHARACTERS:
        return "", ["The opening is too large for a share code."]
    opening = run.recipe.opening.generation
    later = [f"It opens at step {opening:,}, and this page starts at {run.generation:,}."] * (run.generation != opening)
    return code, [*later, *(note.partition(" Make the")[0] for note in share.left_out(run))]


def _small(run: Run) -> bool:
    return run.population <= _KEPT_CELLS


def pattern_keepsakes(run: Run) -> list[Keepsake]:
    """In the first text format that holds its cells."""
    texts = [each for each in formats_for(run.automaton) if each.is_text]
    return _keepsake(run, texts[0], "Pattern") if texts else []


def _keepsake(run: Run, format: Format, noun: str) -> list[Keepsake]:
    """Nothing if it would be large, or if the format cannot hold these cells."""
    file = io.BytesIO()
    try:
        notes = write(run, file, format.name) if _small(run) else []
    except PondlifeError:
        return []
    if not file.tell() or len(data := packed(file.getvalue())) > _KEPT_CHARACTERS:
        return []
    name, label = f"{run.automaton.name}-{run.generation}{format.suffix}", f"{noun} at step {run.generation:,}"
    return [Keepsake(label=label, name=name, is_text=format.is_text, notes=notes, data=data)]
