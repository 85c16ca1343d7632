"""The files that the Save dialog offers, and the making of one."""

import io
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from pondlife import formats
from pondlife.core.automaton import Automaton
from pondlife.core.errors import unknown
from pondlife.core.parameters import whole_number
from pondlife.core.run import Run
from pondlife.formats.recording import record
from pondlife.lab.limits import RECORDED_STEPS

_REPLAY, _PATTERN, _PICTURE, _RECORDING = "Replay", "Pattern", "Picture", "Recording"
_HELP = {
    _REPLAY: "Everything: the opening, each edit, hidden cells and clocks. It opens again at this very step.",
    _PATTERN: "The cells as they are now, for this and other programs.",
    _PICTURE: "The whole world as it is now, for looking at.",
    _RECORDING: "The steps that follow this one. The world itself stays where it is.",
}
_RECORDINGS = {".gif": "GIF animation", ".webp": "WebP animation", ".mp4": "MP4 video", ".csv": "Counts by step"}


class ExportInfo(BaseModel):
    name: str
    label: str
    suffix: str
    section: str
    help: str
    recorded: bool


class Export(NamedTuple):
    name: str
    data: bytes
    notes: list[str]


def export_choices(automaton: Automaton) -> list[ExportInfo]:
    replay, *others = formats.formats_for(automaton)
    rows = [(replay.name, replay.label, replay.suffix, _REPLAY)]
    rows += [(it.name, it.label, it.suffix, _PICTURE if "picture" in it.label else _PATTERN) for it in others]
    rows += [
        (f"record{suffix}", label, suffix, _RECORDING)
        for suffix, label in _RECORDINGS.items()
        if suffix != ".mp4" or find_spec("av")
    ]
    return [
        ExportInfo(name=name, label=label, suffix=suffix, section=part, help=_HELP[part], recorded=part == _RECORDING)
        for name, label, suffix, part in rows
    ]


def export(run: Run, name: str, steps: str) -> Export:
    """A recording steps `run`, so give it a copy."""
    choices = {choice.name: choice for choice in export_choices(run.automaton)}
    if name not in choices:
        raise unknown("format", name, choices)
    file_name = f"{run.automaton.name}-{str(run.generation)[:20]}{choices[name].suffix}"
    if not choices[name].recorded:
        notes = formats.write(run, file := io.BytesIO(), name)
        return Export(file_name, file.getvalue(), notes)
    with tempfile.TemporaryDirectory(prefix="pondlife-") as folder:
        record(run, path := Path(folder, file_name), whole_number("Steps to record", steps, 1, RECORDED_STEPS))
        return Export(file_name, path.read_bytes(), [])
