"""The files that the Save dialog offers, and the making of one."""

import io
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Json

from pondlife import formats
from pondlife.core.automaton import Automaton
from pondlife.core.palette import Colour
from pondlife.core.runs.run import Run
from pondlife.core.space import Box
from pondlife.formats.media.recording import Stream, record
from pondlife.formats.media.recording_formats import RecordingFormat, installed_recording_formats
from pondlife.lab.limits import RECORDED_STEPS
from pondlife.render.look import Look
from pondlife.system.errors import unknown
from pondlife.system.numbers import whole_number
from pondlife.viewer.presenter import region_of

_REPLAY, _PATTERN, _PICTURE, _RECORDING = "Replay", "Pattern", "Picture", "Recording"
_NAMED_STEPS = 10**20  # a longer number is left out of a file's name
_HELP = {
    _REPLAY: "Everything: the opening, each edit, hidden cells and clocks. It opens again at this very step.",
    _PATTERN: "The cells as they are now, for this and other programs.",
    _PICTURE: "The world as it is now, for looking at.",
    _RECORDING: "The steps that follow this one, while the world stays where it is. A web page plays in any browser.",
}


class ExportInfo(BaseModel):
    name: str
    label: str
    suffix: str
    section: str
    help: str
    recorded: bool


class OnScreen(BaseModel):
    """The page's view, in the options of a picture."""

    box: tuple[list[int], list[int]] | None = None
    pixels: tuple[int, int] | None = None
    camera: dict[str, bool | float | list[float]] | None = None
    palette: list[Colour] | None = None
    follow: list[float] | Literal["all"] | None = None  # what the camera is following


class Order(BaseModel):
    """What the Save dialog asks for, besides a format."""

    steps: str = ""
    every: str = ""
    turntable: bool = False
    view: Json[OnScreen] | None = None  # None is the whole world


_PLAIN = Order()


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


def export(run: Run, name: str, order: Order = _PLAIN, wanted: Callable[[], bool] = lambda: True) -> Export:
    """A recording steps `run`, so give it a copy. It stops once it is no longer `wanted`."""
    choices = {choice.name: choice for choice in export_choices(run.automaton)}
    if name not in choices:
        raise unknown("format", name, choices)
    file_name = run.automaton.name + f"-{run.generation}" * (run.generation < _NAMED_STEPS) + choices[name].suffix
    file, notes, view = io.BytesIO(), [], order.view or OnScreen()
    if recording := next((it for it in installed_recording_formats() if it.name == name), None):
        steps = whole_number("Steps to record", order.steps, 0 if order.turntable else 1, RECORDED_STEPS)
        every = whole_number("Steps to a frame", order.every, 1, RECORDED_STEPS) if order.every.strip() else None
        look = Look.read(**_moving(view, run, recording), turntable=int(order.turntable))
        record(run, Stream(file, recording), steps, every=every, look=look, proceed=wanted)
    elif choices[name].section == _PICTURE:
        from pondlife.formats.media.pictures import write_picture

        write_picture(run, file, choices[name].suffix[1:], Look.read(**view.model_dump(exclude={"follow"})))
    else:
        notes = formats.write(run, file, name)
    return Export(file_name, file.getvalue(), notes)


def _moving(view: OnScreen, run: Run, recording: RecordingFormat) -> dict[str, Any]:
    """The options of a recording that starts as the view is, and follows what it follows."""
    options = view.model_dump()
    if view.follow:
        camera = view.camera and view.camera | {"target": None}
        return options | {"box": None, "camera": camera, "follow": None if view.follow == "all" else view.follow}
    if view.box and not view.camera and recording.takes == "cells":  # so that a visitor can zoom out to the rest
        box = Box(*map(tuple, view.box))
        zoom = max(whole / max(part, 1) for whole, part in zip(region_of(run).size, box.size, strict=False))
        target = [(low + high) / 2 for low, high in zip(*box, strict=False)]
        return options | {"box": None, "camera": {"zoom": min(max(zoom, 0.01), 1000), "target": target}}
    return options
