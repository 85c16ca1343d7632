"""The pictures, strips and recordings that worlds, patterns and identities all offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple, Self, Unpack

from pondlife.core.runs.run import Run
from pondlife.core.space import Point
from pondlife.formats.media.recording import Location, record
from pondlife.render.look import Look, LookKeywords
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.files import replacing
from pondlife.system.numbers import whole_number

if TYPE_CHECKING:
    from PIL.Image import Image

    from pondlife.render.strips import Strip

PICTURE_SUFFIXES = (".png", ".webp", ".svg")

_USUAL_PHASES = 64  # at most, unless they are asked for


class Pose(NamedTuple):
    run: Run
    close_up: bool = False  # whether the cells are the subject, rather than the world around them
    corner: Point | None = None  # where the cells start for their owner, if the run has them elsewhere


class Pictured(ABC):
    """Every method takes the keywords of a look: side, pixels, scale, box, camera, palette, background, caption, font,
    follow and turntable."""

    __slots__ = ()

    @abstractmethod
    def _pose(self) -> Pose: ...

    @abstractmethod
    def _period(self) -> int:
        """0 unless it is one object."""

    def picture(self, **look: Unpack[LookKeywords]) -> "Image":
        """A Pillow image: RGB, or RGBA on a transparent background."""
        from pondlife.render.pictures import still

        pose, read = self._posed(look)
        return still(pose.run, read, close_up=pose.close_up)

    def svg(self, **look: Unpack[LookKeywords]) -> str:
        """A 2D picture as the text of an SVG file."""
        from pondlife.render.pictures import still_svg

        pose, read = self._posed(look)
        return still_svg(pose.run, read, close_up=pose.close_up)

    def save_picture(self, path: Location, **look: Unpack[LookKeywords]) -> None:
        """Write a picture as .png, .webp or, in 2D, .svg."""
        from pondlife.formats.media.pictures import write_picture

        format, (pose, read) = _format_of(path), self._posed(look)
        with replacing(path) as file:
            write_picture(pose.run, file, format, read, close_up=pose.close_up)

    def strip(
        self,
        phases: int | None = None,
        *,
        every: int | None = None,
        columns: int | None = None,
        **look: Unpack[LookKeywords],
    ) -> "Image":
        """A Pillow image of so many `phases` side by side, `every` steps apart: by default, one period."""
        return self._strip(phases, every, columns, look).image()

    def save_strip(
        self,
        path: Location,
        phases: int | None = None,
        *,
        every: int | None = None,
        columns: int | None = None,
        **look: Unpack[LookKeywords],
    ) -> None:
        """Write a strip as .png, .webp or, in 2D, .svg."""
        from pondlife.formats.media.pictures import write_strip

        format = _format_of(path)
        with replacing(path) as file:
            write_strip(self._strip(phases, every, columns, look), file, format)

    def animate(
        self,
        paths: Location | Iterable[Location],
        steps: int,
        *,
        every: int | None = None,
        fps: int = 20,
        **look: Unpack[LookKeywords],
    ) -> Self:
        """Record every `every`th of `steps` steps in animations (.gif, .webp, .mp4), a page that plays them (.html) or
        statistics (.csv). A world takes the steps itself; a pattern or an identity stays as it is."""
        pose, read = self._posed(look)
        record(pose.run, paths, steps, every=every, look=read, fps=fps)
        return self

    def _posed(self, keywords: LookKeywords) -> tuple[Pose, Look]:
        look, pose = Look.read(**keywords), self._pose()
        if pose.corner and (bounds := pose.run.bounds):
            look = look.moved(tuple(at - own for at, own in zip(bounds.start, pose.corner, strict=True)))
        return pose, look

    def _strip(self, phases: int | None, every: int | None, columns: int | None, keywords: LookKeywords) -> "Strip":
        from pondlife.render.strips import MOST_PHASES, Strip

        pose, look = self._posed(keywords)
        if phases is None:
            if not (period := self._period()):
                raise PondlifeError("These cells are not one object with a period, so say how many phases to show.")
            every = -(-period // _USUAL_PHASES) if every is None else every
            every = whole_number("every", every, 1, pose.run.engine.most_steps)
            phases = min(-(-period // every), MOST_PHASES)
        return Strip(pose.run, look, phases, 1 if every is None else every, columns)


def _format_of(path: Location) -> str:
    if (suffix := PurePath(path).suffix.lower()) not in PICTURE_SUFFIXES:
        raise PondlifeError(f"Cannot draw to {quote(str(path), 200)}. Choose from: {', '.join(PICTURE_SUFFIXES)}.")
    return suffix[1:]
