"""An object's phases side by side, all at one scale and in one frame, so that its movement shows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from PIL import Image

from pondlife.core.runs.run import Run
from pondlife.core.space import Box, times
from pondlife.render import svg
from pondlife.render.canvas import Canvas, Sizing, check_look
from pondlife.render.captions import caption_for
from pondlife.render.framing import Frame, padded, union
from pondlife.render.look import LARGEST_SIDE, Look
from pondlife.render.pictures import Tracking, occupied
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving
from pondlife.system.numbers import whole_number

MOST_PHASES = 256

_SIZINGS = {2: Sizing(200, 400, 16), 3: Sizing(200, 200)}  # of each phase, by dimensions
_MARGINS = {2: 1, 3: 0}  # in cells
_USUAL_WIDTH = 1700  # pixels, at which a strip goes on in another row


class Strip:
    """To be drawn once. It steps a copy of the world, and the look is that of each phase."""

    def __init__(self, run: Run, look: Look, phases: int, every: int = 1, columns: int | None = None) -> None:
        self._phases = whole_number("phases", phases, 1, MOST_PHASES)
        self._every = whole_number("every", every, 1, run.engine.most_steps)
        self._look = look = replace(look, caption="{step}") if look.caption is None else look
        look.check(run.space.dimensions)
        self._run, self._title = run.copy(), caption_for("{title}, from step {step}", run)
        self._tracking = Tracking(self._run, look)
        self._frame = self._tracking.frame() or Frame(
            padded(self._all_visited(run.copy()), _MARGINS[run.space.dimensions])
        )
        self._canvas = Canvas(self._run, look, self._frame, _SIZINGS[run.space.dimensions])
        width, height = self._canvas.pixels
        gap = max(4, width // 8)
        rows = -(-self._phases // max(1, _USUAL_WIDTH // (width + gap)))
        columns = -(-self._phases // rows) if columns is None else whole_number("columns", columns, 1, MOST_PHASES)
        self._corners = [
            (gap + number % columns * (width + gap), gap + number // columns * (height + gap))
            for number in range(self._phases)
        ]
        self._pixels = max(self._corners)[0] + width + gap, self._corners[-1][1] + height + gap
        if max(self._pixels) > LARGEST_SIDE:
            raise PondlifeError(
                f"A strip of {times(self._pixels)} pixels is too large: the longest side is {LARGEST_SIDE:,}. "
                "Give a smaller side, fewer phases or other columns."
            )

    def image(self) -> Image.Image:
        check_look(self._run, self._look)
        colours = self._canvas.colours
        with reserving(4 * self._pixels[0] * self._pixels[1], f"A strip of {times(self._pixels)} pixels"):
            sheet = (
                Image.new("RGBA", self._pixels)
                if colours.transparent
                else Image.new("RGB", self._pixels, colours.kinds[0])
            )
        for number, (corner, frame) in enumerate(zip(self._corners, self._frames(), strict=True)):
            turns = self._look.turntable and self._look.turntable * number / self._phases
            sheet.paste(self._canvas.image(frame, turns).convert(sheet.mode), corner)
        return sheet

    def svg(self) -> str:
        check_look(self._run, self._look, svg=True)
        places = zip(self._corners, self._frames(), strict=True)
        body = "".join(svg.group(*corner, self._canvas.svg(frame)) for corner, frame in places)
        return svg.document(self._pixels, self._title, self._canvas.colours, body)

    def _all_visited(self, run: Run) -> Box:
        boxes = [run.bounds, *(run.step(self._every).bounds for _ in range(self._phases - 1))]
        return reduce(union, [box for box in boxes if box] or [occupied(run)])

    def _frames(self) -> Iterator[Frame]:
        first = self._run.engine.steps
        for number in range(self._phases):
            while left := first + number * self._every - self._run.engine.steps:
                self._run.advance(self._tracking.allow(left))
            yield self._tracking.frame() or self._frame
