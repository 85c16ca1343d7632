"""The formats that a run can be recorded in."""

from importlib.util import find_spec
from typing import Literal, NamedTuple


class RecordingFormat(NamedTuple):
    name: str
    suffix: str
    label: str
    media_type: str
    sink: str  # "module:Class" in this package
    takes: Literal["pictures", "cells", "figures"] = "pictures"
    needs: str = "pondlife"  # a module, which may come with an extra
    opaque: bool = False  # it cannot have a transparent background


RECORDING_FORMATS = {
    each.suffix: each
    for each in (
        RecordingFormat("page", ".html", "Web page", "text/html", "page:Page", takes="cells"),
        RecordingFormat("gif", ".gif", "GIF animation", "image/gif", "animation:Gif"),
        RecordingFormat("anim.webp", ".webp", "WebP animation", "image/webp", "animation:Webp"),
        RecordingFormat("mp4", ".mp4", "MP4 video", "video/mp4", "video:Mp4", needs="av", opaque=True),
        RecordingFormat("csv", ".csv", "Statistics", "text/csv", "statistics:Csv", takes="figures"),
    )
}


def installed_recording_formats() -> list[RecordingFormat]:
    return [each for each in RECORDING_FORMATS.values() if find_spec(each.needs)]
