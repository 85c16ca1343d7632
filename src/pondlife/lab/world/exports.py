"""The files that the Save dialog offers, and the making of one."""

import io
from collections.abc import Callable
from typing import NamedTuple

from pydantic import BaseModel

from pondlife import formats
from pondlife.core.automaton import Automaton
from pondlife.core.runs.run import Run
from pondlife.formats.media.recording import Stream, installed_recording_formats, record
from pondlife.lab.limits import RECORDED_STEPS
from pondlife.system.errors import unknown
from pondlife.system.numbers import whole_number

_REPLAY, _PATTERN, _PICTURE, _RECORDING = "Replay", "Pattern", "Picture", "Recording"
_HELP = {
    _REPLAY: "Everything: the opening, each edit, hidden cells and clocks. It opens again at this very step.",
    _PATTERN: "The cells as they are now, for this and other programs.",
    _PICTURE: "The whole world as it is now, for looking at.",
    _RECORDING: "The steps that follow this one. The world itself stays where it is.",
}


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
    rows += [(it.name, it.label, it.suffix, _RECORDING) for it in installed_recording_formats()]
    return [
        ExportInfo(name=name, label=label, suffix=suffix, section=part, help=_HELP[part], recorded=part == _RECORDING)
        for name, label, suffix, part in rows
    ]


def export(run: Run, name: str, steps: str = "", wanted: Callable[[], bool] = lambda: True) -> Export:
    """A recording steps `run`, so give it a copy. It stops once it is no longer `wanted`."""
    choices = {choice.name: choice for choice in export_choices(run.automaton)}
    if name not in choices:
        raise unknown("format", name, choices)
    file_name = f"{run.automaton.name}-{str(run.generation)[:20]}{choices[name].suffix}"
    file, notes = io.BytesIO(), []
    if recording := next((it for it in installed_recording_formats() if it.name == name), None):
        record(run, Stream(file, recording), whole_number("Steps to record", steps, 1, RECORDED_STEPS), proceed=wanted)
    else:
        notes = formats.write(run, file, name)
    return Export(file_name, file.getvalue(), notes)
