"""Still pictures of a world, and the filming of one."""

from dataclasses import replace
from typing import Unpack

from PIL import Image

from pondlife.core.runs.run import Run
from pondlife.core.space import Box
from pondlife.render import svg
from pondlife.render.canvas import Canvas, Sizing, check_look
from pondlife.render.captions import caption_for
from pondlife.render.framing import Follower, Frame, around, padded, whole_where_finite
from pondlife.render.look import PLAIN, Look, LookKeywords

_STILL, _FILM = Sizing(800, 2048), Sizing(512, 1024)
_SMALLEST_FILMED = {2: 48, 3: 10}  # cells along an unbounded axis, by dimensions


def picture(run: Run, **look: Unpack[LookKeywords]) -> Image.Image:
    """The world as it is now: RGB, or RGBA on a transparent background. The keywords are those of `Look`."""
    return still(run, Look.read(**look))


def still(run: Run, look: Look = PLAIN, *, close_up: bool = False) -> Image.Image:
    """By default it shows all of a finite 2D world, and otherwise, or if it is a `close_up`, the occupied part."""
    check_look(run, look)
    frame = _subject(run, look, close_up)
    return Canvas(run, look, frame, _STILL).image(frame).convert("RGBA" if look.transparent else "RGB")


def still_svg(run: Run, look: Look = PLAIN, *, close_up: bool = False) -> str:
    check_look(run, look, svg=True)
    frame = _subject(run, look, close_up)
    canvas = Canvas(run, look, frame, _STILL)
    return svg.document(canvas.pixels, caption_for("{title}, step {step}", run), canvas.colours, canvas.svg(frame))


class Tracking:
    """The frames that a look asks for while a world runs: its box, one round the object that it follows, or none."""

    def __init__(self, run: Run, look: Look) -> None:
        self._run, self._box, self._pursuit = run, look.box, None
        if look.follow:
            from pondlife.render.pursuit import Pursuit  # with its kernels

            self._pursuit = Pursuit(run, look.follow if isinstance(look.follow, tuple) else None)

    def frame(self) -> Frame | None:
        if self._pursuit:
            self._pursuit.look()
            return self._pursuit.frame
        return Frame(self._box) if self._box else None

    def allow(self, steps: int) -> int:
        """How many of these steps the world may take now without an object being lost. Ask before every advance."""
        if not self._pursuit:
            return steps
        if self._run.engine.steps >= self._pursuit.due:
            self._pursuit.look()
        return min(steps, self._pursuit.due - self._run.engine.steps)


class Filming:
    """Takes pictures of one size while a world runs: by default all of a finite axis, and the cells on the others."""

    def __init__(self, run: Run, look: Look = PLAIN, *, standing: bool = False) -> None:
        """A `standing` world, which takes no steps, is framed as in a still picture."""
        check_look(run, look)
        if standing and not look.follow:
            look = replace(look, box=_subject(run, look, close_up=False).box)
        self._run, self._turns, space = run, look.turntable, run.space
        self.tracking = Tracking(run, look)
        self._follower = Follower(space, None if space.finite else run.bounds, _SMALLEST_FILMED[space.dimensions])
        roaming = bool(look.follow) or not (look.box or space.finite)
        self._canvas = Canvas(run, look, self.tracking.frame() or Frame(self._follower.box), _FILM, roaming=roaming)

    def shoot(self, progress: float = 0.0) -> Image.Image:
        """The world as it is now, this far from 0 to 1 through the film: paletted in 2D, RGB or RGBA in 3D."""
        run = self._run
        frame = self.tracking.frame() or Frame(self._follower.follow(None if run.space.finite else run.bounds))
        return self._canvas.image(frame, self._turns and self._turns * progress)


def occupied(run: Run) -> Box:
    return run.bounds or around(run.space.frame, (8,) * run.space.dimensions)


def _subject(run: Run, look: Look, close_up: bool) -> Frame:
    if frame := Tracking(run, look).frame():
        return frame
    if run.space.dimensions == 2 and run.space.finite and not close_up:
        return Frame(run.space.frame)
    bounds = occupied(run)
    if close_up or run.space.dimensions == 3:
        return Frame(padded(bounds, close_up))
    return Frame(whole_where_finite(padded(bounds, 2 + max(bounds.size) // 40), run.space))
