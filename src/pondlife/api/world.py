"""The world that users hold."""

import io
import os
import warnings
from collections.abc import Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, BinaryIO, Self, cast

from pondlife import formats
from pondlife.api.keywords import users_keywords
from pondlife.core.runs.run import Run
from pondlife.core.space import Box
from pondlife.formats.media import recording
from pondlife.formats.media.recording import Location
from pondlife.formats.replays import share
from pondlife.system.errors import PondlifeError, PondlifeWarning
from pondlife.system.files import replacing

if TYPE_CHECKING:
    from PIL.Image import Image


def warn(notes: Iterable[str]) -> None:
    """Pass notes on to whoever called the public function that calls this."""
    for note in notes:
        warnings.warn(note, PondlifeWarning, stacklevel=3)


class World(Run):
    """A running automaton. Make one with `pondlife.create` or `pondlife.load`."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """A world is pickled as its replay, for instance to pass it between processes."""
        file = io.BytesIO()
        self.save(file, "pond")
        return _from_replay, (file.getvalue(),)

    def update(self, **keywords: Any) -> Self:
        """Change parameters or topology and keep the cells. A new size, soup or preset starts a new opening."""
        before = self.remarks
        super().update(**users_keywords(keywords))
        warn(remark for remark in self.remarks if remark not in before)
        return self

    def save(self, path: Location | BinaryIO, format: str | None = None) -> None:
        """Write the world in the format that the suffix picks, or in `format`. A failure leaves any old file whole.

        A .pond replay holds everything. Any other format warns of what it drops. `path` may be an open binary file.
        """
        named = isinstance(path, str | os.PathLike)
        if not named and (isinstance(path, io.TextIOBase) or not hasattr(path, "write") or format is None):
            raise PondlifeError("save takes a path, or a file opened in binary mode together with a format.")
        name = formats.format_for(cast(Location, path) if named else "", self, format)
        with replacing(cast(Location, path)) if named else nullcontext(cast(BinaryIO, path)) as file:
            notes = formats.write(self, file, name)
        warn(notes)

    def share(self) -> str:
        """A code for the opening under the present settings, which `pondlife.load`, the command line and the lab open.

        It holds what was painted before the first step, and warns if it leaves out later painting. To share the cells
        as they are now, call `make_opening` first.
        """
        code = share.encode(self.present_recipe())
        warn(share.left_out(self))
        return code

    def picture(self, *, side: int | None = None, scale: int | None = None, box: Box | None = None) -> "Image":
        """A Pillow image of the cells in `box`: at most `side` pixels a side or, in 2D, `scale` pixels to a cell."""
        from pondlife.render import picture

        return picture(self, side=side, scale=scale, box=box)

    def animate(
        self,
        paths: Location | Iterable[Location],
        steps: int,
        *,
        every: int | None = None,
        side: int | None = None,
        fps: int = 20,
    ) -> Self:
        """Take `steps` steps, streaming every `every`th to animations (.gif, .webp, .mp4) or statistics (.csv)."""
        recording.record(self, paths, steps, every=every, side=side, fps=fps)
        return self

    def _repr_png_(self) -> bytes:
        """The picture that a notebook shows."""
        file = io.BytesIO()
        formats.write(self, file, "picture")
        return file.getvalue()


def _from_replay(data: bytes) -> World:
    return World.from_record(formats.read(data))
