"""Where a command writes its world: what each --out is, checked before the first step so that no work is wasted."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

from pondlife import formats
from pondlife.api.world import World
from pondlife.cli.guard import Name, check_writable, identity, protect_inputs
from pondlife.cli.output import STANDARD_STREAM, standard_output
from pondlife.formats.media.figures import PICTURE_SUFFIXES
from pondlife.formats.media.recording_formats import RECORDING_FORMATS
from pondlife.render.look import PLAIN, Look
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.files import real_path

_REPLAY, _PICTURE, _STRIP, _RECORDING = "pond", "picture", "strip", "recording"


class Destinations:
    def __init__(
        self,
        names: Sequence[str],
        world: World,
        steps: int = 0,
        look: Look = PLAIN,
        strip: Mapping[str, Any] | None = None,
    ) -> None:
        self._world, self._look, self._strip = world, look, strip or {}
        self._piped = _piped_format(world) if STANDARD_STREAM in names else None
        kinds = {
            name: _kind_of(name, world, bool(steps or look.turntable)) for name in names if name != STANDARD_STREAM
        }
        for name in kinds:
            check_writable(name)
        self._kinds = {name: kinds[name] for name in {real_path(name): name for name in kinds}.values()}
        self._before = {name: identity(name) for name in self._kinds}
        look.check(world.space.dimensions)
        if drawn := [name.lower() for name, kind in self._kinds.items() if kind in (_PICTURE, _STRIP)]:
            from pondlife.render.canvas import check_look

            for svg in {name.endswith(".svg") for name in drawn}:
                check_look(world, look, svg=svg)
        self.recordings = [name for name, kind in self._kinds.items() if kind == _RECORDING]

    def protect(self, inputs: Sequence[Name | None], *, carried_on: Name | None = None) -> None:
        """Refuse to replace an input. Only a replay may replace the one whose whole run it has `carried_on`."""
        for name, kind in self._kinds.items():
            protect_inputs([name], [*inputs, None if kind == _REPLAY else carried_on])

    def save(self) -> list[str]:
        """Write the last state, replays first. Returns what went wrong, since one failure must not stop the rest."""
        failures = []
        for name, kind in sorted(self._kinds.items(), key=lambda item: item[1] != _REPLAY):
            try:
                if kind == _PICTURE:
                    self._world.save_picture(name, **vars(self._look))
                elif kind == _STRIP:
                    self._world.save_strip(name, **self._strip, **vars(self._look))
                elif kind != _RECORDING:
                    self._world.save(name)
            except PondlifeError as error:
                failures.append(str(error) if name in str(error) else f"Cannot write {name}. {error}")
        if self._piped:
            try:
                with standard_output() as file:
                    self._world.save(file, self._piped)
            except PondlifeError as error:
                failures.append(str(error))
        return failures

    def reporting(self) -> AbstractContextManager[object]:
        """A block in which to print results. They go to standard error if the pattern has standard output."""
        return redirect_stdout(sys.stderr) if self._piped else nullcontext()

    def report(self) -> list[str]:
        written = [name for name, before in self._before.items() if identity(name) not in (before, None)]
        return [f"Wrote {name} ({-(-real_path(name).stat().st_size // 1000):,} kB)." for name in written]


def _piped_format(world: World) -> str:
    """The first text format that holds the world's cells."""
    with standard_output():  # which refuses if it is closed
        texts = [each.name for each in formats.formats_for(world.automaton) if each.media_type == "text/plain"]
    if not texts:
        raise PondlifeError(f"No text format holds a world of {world.automaton.name}. Give --out a .pond file.")
    return texts[0]


def _kind_of(name: str, world: World, moving: bool) -> str:
    suffix, staged = Path(name).suffix.lower(), bool(world.automaton.image_colours)
    if suffix in PICTURE_SUFFIXES and name.lower().endswith(f".{_STRIP}{suffix}"):
        return _STRIP
    if suffix == ".svg" or (suffix in PICTURE_SUFFIXES and name.lower().endswith(f".{_PICTURE}{suffix}")):
        return _PICTURE
    if suffix == ".webp":
        if name.lower().endswith(".anim.webp") or (moving and not staged):
            return _RECORDING
    elif suffix in RECORDING_FORMATS:
        return _RECORDING
    if suffix in PICTURE_SUFFIXES and not staged:
        return _PICTURE
    try:
        return formats.format_for(name, world)
    except PondlifeError as error:
        raise PondlifeError(
            f"Cannot write {quote(name, 200)}. {error} To record the run: {', '.join(RECORDING_FORMATS)}."
        ) from None
