"""The files that the Save dialog offers, and the making of one."""

import io
from typing import NamedTuple

from pydantic import BaseModel

from pondlife import formats
from pondlife.core.automaton import Automaton
from pondlife.core.run import Run

_HELP = {
    "Replay": "Everything: the opening, each edit, hidden cells and clocks. It opens again at this very step.",
    "Pattern": "The cells as they are now, for this and other programs.",
    "Picture": "For looking at.",
}


class ExportInfo(BaseModel):
    name: str
    label: str
    suffix: str
    section: str
    help: str
    animated: bool = False


class Export(NamedTuple):
    name: str
    data: bytes
    notes: list[str]


def export_choices(automaton: Automaton) -> list[ExportInfo]:
    choices = []
    for index, format in enumerate(formats.formats_for(automaton)):
        section = "Replay" if index == 0 else "Picture" if format.writer.startswith("pictures") else "Pattern"
        choices.append(ExportInfo(**vars(format), section=section, help=_HELP[section]))
    return choices


def export(run: Run, format: str, frames: str) -> Export:
    file = io.BytesIO()
    notes = formats.write(run, file, format)
    return Export(f"{run.automaton.name}-{run.generation}.{format}", file.getvalue(), notes)
