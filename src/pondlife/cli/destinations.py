"""The files that `pondlife run` writes: what each is, checked before the first step so that no run is wasted."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pondlife import formats
from pondlife.api.world import World
from pondlife.core.keywords import OPENING_KEYWORDS, read_keywords
from pondlife.formats.media.recording import RECORDING_FORMATS
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.files import replacing

_REPLAY, _PICTURE, _RECORDING = "pond", "picture", "recording"


class Destinations:
    def __init__(self, names: Sequence[str], world: World, steps: int, side: int | None) -> None:
        self._world, self._side = world, side
        self._kinds = {name: _kind_of(name, world, steps) for name in names}
        distinct = {_check_writable(name): name for name in self._kinds}
        self._kinds = {name: self._kinds[name] for name in distinct.values()}
        self._before = {name: _identity(name) for name in self._kinds}
        if side is not None:
            from pondlife.render.pictures import read_side

            read_side(side)
        self.recordings = [name for name, kind in self._kinds.items() if kind == _RECORDING]

    def protect(self, source: str, keywords: Mapping[str, str]) -> None:
        """Refuse to replace an input with anything but a replay that carries its whole run on."""
        settings = {name: value for name, value in keywords.items() if name != "automaton"}
        inputs = {_identity(name) for name in (source, keywords.get("cells", source))} - {None}
        for name, kind in self._kinds.items():
            if self._before[name] in inputs and (
                kind != _REPLAY or read_keywords(self._world.automaton, settings).keys() & set(OPENING_KEYWORDS)
            ):
                raise PondlifeError(
                    f"{quote(name, 200)} is this run's own input, and writing over it would lose what it holds. "
                    "Give --out another name."
                )

    def save(self) -> list[str]:
        """Write the last state, replays first. Returns what went wrong, since one failure must not stop the rest."""
        failures = []
        for name, kind in sorted(self._kinds.items(), key=lambda item: item[1] != _REPLAY):
            try:
                if kind == _PICTURE:
                    self._save_picture(name)
                elif kind != _RECORDING:
                    self._world.save(name)
            except PondlifeError as error:
                failures.append(str(error) if name in str(error) else f"Cannot write {name}. {error}")
        return failures

    def report(self) -> list[str]:
        written = [name for name, before in self._before.items() if _identity(name) not in (before, None)]
        return [f"Wrote {name} ({-(-_real(name).stat().st_size // 1000):,} kB)." for name in written]

    def _save_picture(self, name: str) -> None:
        from pondlife.render import picture

        with replacing(name) as file:
            picture(self._world, side=self._side).save(file, Path(name).suffix[1:], lossless=True)


def _kind_of(name: str, world: World, steps: int) -> str:
    suffix, staged = Path(name).suffix.lower(), bool(world.automaton.image_colours)
    if suffix == ".webp":
        if name.lower().endswith(".anim.webp") or (steps and not staged):
            return _RECORDING
    elif suffix in RECORDING_FORMATS:
        return _RECORDING
    if suffix in (".png", ".webp") and (not staged or name.lower().endswith(f".{_PICTURE}{suffix}")):
        return _PICTURE
    try:
        return formats.format_for(name, world)
    except PondlifeError as error:
        raise PondlifeError(
            f"Cannot write {quote(name, 200)}. {error} To record the run: {', '.join(RECORDING_FORMATS)}."
        ) from None


class _RehearsalError(Exception):
    """Leaves `replacing` without replacing anything."""


def _check_writable(name: str) -> Path:
    """Where `name` really is, or a refusal if it cannot be written."""
    with suppress(_RehearsalError), replacing(name):
        raise _RehearsalError
    path = _real(name)
    if path.exists() and not os.access(path, os.W_OK):
        raise PondlifeError(f"Cannot write {name}: it is read-only.")
    return path


def _real(name: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111 (pathlib's raises at "~draft.pond")


def _identity(name: str) -> tuple[int, int] | None:
    """What tells a file from every other, under whatever name; None if there is no such file."""
    try:
        status = os.fstat(0) if name == "-" else _real(name).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
