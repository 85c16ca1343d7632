"""Steps a world while streaming it to animations, pages and tables, in memory that does not grow with the run."""

import math
import os
import pkgutil
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import PurePath
from typing import Any, BinaryIO, NamedTuple, Protocol

from pondlife.core.runs.run import Run
from pondlife.formats.media.recording_formats import RECORDING_FORMATS, RecordingFormat
from pondlife.render.look import PLAIN, Look
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.files import replacing
from pondlife.system.numbers import whole_number

Location = str | os.PathLike[str]

_USUAL_FRAMES = 1000  # at most, after the first, unless `every` is given
_USUAL_ROWS = 10**9  # at most, unless `every` is given
_SECONDS_A_TURN = 5  # of a turntable that has no steps to take
_FASTEST_FPS = 50  # browsers slow down a GIF that asks for more


class Stream(NamedTuple):
    """An open, seekable file to record into, in place of a path."""

    file: BinaryIO
    format: RecordingFormat


class Sink(Protocol):
    """Made from a file and a frame rate."""

    def add(self, item: Any) -> None: ...

    def finish(self) -> None:
        """Make what has been added a valid file."""


def record(
    run: Run,
    paths: Location | Stream | Iterable[Location | Stream],
    steps: int,
    *,
    every: int | None = None,
    look: Look = PLAIN,
    fps: int = 20,
    proceed: Callable[[], bool] = lambda: True,
) -> None:
    """Take `steps` steps, recording the first state, every `every`th and the last in the files of RECORDING_FORMATS.

    By default a table has every step, and an animation has up to 1,000, evenly spread. `proceed` is asked between
    steps, many times a second, and ends the run by answering False. However the run ends, each file holds what was
    recorded so far; only one that could not be written is left as it was.
    """
    start = run.engine.steps
    steps = whole_number("steps", steps, 0, run.steps_left)
    every = None if every is None else whole_number("every", every, 1, run.engine.most_steps)
    fps = whole_number("fps", fps, 1, _FASTEST_FPS)
    outputs = [_Output(path) for path in ([paths] if isinstance(paths, str | os.PathLike | Stream) else paths)]
    tracks = []
    if tables := [output for output in outputs if output.format.takes == "figures"]:
        if steps > _USUAL_ROWS and not every:
            raise PondlifeError(
                f"A row for each of {steps:,} steps is too many. Say with every how far apart they are."
            )
        tracks.append(_Track(tables, run.stats, every or 1))
    stride = every or -(-steps // _USUAL_FRAMES) or 1
    if films := [output for output in outputs if output.format.takes == "pictures"]:
        tracks.append(_Film(films, run, look, steps, stride, fps, proceed))
    if pages := [output for output in outputs if output.format.takes == "cells"]:
        from pondlife.formats.media.page import Shoot

        tracks.append(_Track(pages, Shoot(run, look, steps, stride).take, stride))
    with ExitStack() as stack:
        for output in outputs:
            output.open(fps)
            stack.push(output.close)
        done = 0
        try:
            while True:
                for track in tracks:
                    if done % track.every == 0 and track.last != done:  # a hashed world may have taken no step
                        track.capture(done)
                if done == steps or not proceed():
                    break
                run.advance(min([steps - done, *(track.allowance(done) for track in tracks)]))
                done = run.engine.steps - start
        finally:
            for track in tracks:
                if track.last is not None and track.last != run.engine.steps - start:
                    track.capture(run.engine.steps - start)


class _Output:
    """One file. It has an exit stack of its own, so that its failure is reported in its name and spares the others."""

    def __init__(self, path: Location | Stream) -> None:
        self._opening: AbstractContextManager[BinaryIO]
        if isinstance(path, Stream):
            self._opening, self.format = nullcontext(path.file), path.format
        elif format := RECORDING_FORMATS.get(PurePath(path).suffix.lower()):
            self._opening, self.format = replacing(path), format
        else:
            raise PondlifeError(
                f"Cannot record to {quote(str(path), 200)}. Choose from: {', '.join(RECORDING_FORMATS)}."
            )
        self._worth_keeping = False

    def open(self, fps: int) -> None:
        make_sink = pkgutil.resolve_name(f"pondlife.formats.media.{self.format.sink}")
        with ExitStack() as stack:
            self._sink: Sink = make_sink(stack.enter_context(self._opening), fps)
            self._stack = stack.pop_all()

    def add(self, item: object) -> None:
        try:
            self._sink.add(item)
        except OSError:
            self._worth_keeping = False
            with self._stack:
                raise
        self._worth_keeping = True

    def close(self, *failure: Any) -> None:
        if self._worth_keeping:
            with self._stack:
                self._sink.finish()
        else:
            self._stack.__exit__(*failure)


class _Track:
    """The files that take the same items at the same steps."""

    def __init__(self, outputs: list[_Output], observe: Callable[[], object], every: int) -> None:
        self._outputs, self._observe, self.every = outputs, observe, every
        self.last: int | None = None  # the step last captured

    def allowance(self, step: int) -> int:
        """How many steps may pass before it needs the world again."""
        return self.every - step % self.every

    def capture(self, step: int) -> None:
        self.last = step
        item = self._observe()
        for output in self._outputs:
            output.add(item)


class _Film(_Track):
    """The animations. A turntable stops one frame short of where it began, so that they loop with no pause."""

    def __init__(
        self,
        outputs: list[_Output],
        run: Run,
        look: Look,
        steps: int,
        every: int,
        fps: int,
        proceed: Callable[[], bool],
    ) -> None:
        from pondlife.render.pictures import Filming

        if look.transparent and (opaque := [output.format.suffix for output in outputs if output.format.opaque]):
            raise PondlifeError(f"A {opaque[0]} file cannot be transparent. Give a colour, or write .webp or .gif.")
        super().__init__(outputs, self._shoot, every)
        self._filming, self._proceed = Filming(run, look, standing=not steps), proceed
        self._repeats = 1 if steps else min(math.ceil(abs(look.turntable or 0) * _SECONDS_A_TURN * fps), _USUAL_FRAMES)
        self._frames, self._shot = -(-steps // every) + max(self._repeats, 1), 0

    def allowance(self, step: int) -> int:
        return self._filming.tracking.allow(super().allowance(step))

    def capture(self, step: int) -> None:
        super().capture(step)
        while self._shot < self._repeats and self._proceed():
            super().capture(step)

    def _shoot(self) -> object:
        self._shot += 1
        return self._filming.shoot((self._shot - 1) / self._frames)
