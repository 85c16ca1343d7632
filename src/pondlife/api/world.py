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
from pondlife.formats.media.figures import Pictured, Pose
from pondlife.formats.media.recording import Location
from pondlife.formats.replays import share
from pondlife.system.errors import PondlifeError, PondlifeWarning
from pondlife.system.files import replacing

if TYPE_CHECKING:
    from pondlife.notebook.widget import WorldWidget


def warn(notes: Iterable[str]) -> None:
    """Pass notes on to whoever called the public function that calls this."""
    for note in notes:
        warnings.warn(note, PondlifeWarning, stacklevel=3)


class World(Run, Pictured):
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

    def _pose(self) -> Pose:
        return Pose(self)

    def _period(self) -> int:
        from pondlife.discovery.objects.worlds import identify_world

        return identify_world(self).period

    def widget(self, *, height: int = 560) -> "WorldWidget":
        """A live view for a notebook, `height` pixels tall, that plays, paints and inspects this very world."""
        from pondlife.notebook.widget import WorldWidget

        return WorldWidget(self, height)

    def _repr_png_(self) -> bytes:
        """The picture that a notebook shows."""
        file = io.BytesIO()
        formats.write(self, file, "picture")
        return file.getvalue()


def _from_replay(data: bytes) -> World:
    return World.from_record(formats.read(data))
