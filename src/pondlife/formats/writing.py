"""The table of formats that a world can be saved in, and what each of them drops."""

import gzip
import io
import os
import pkgutil
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import PurePath
from typing import BinaryIO, cast

from pondlife.automata import PLAIN_AUTOMATA
from pondlife.core.automaton import HASHED, Automaton
from pondlife.core.runs.run import Run
from pondlife.core.runs.windows import offering
from pondlife.core.space import UNBOUNDED, times
from pondlife.formats.limits import LARGEST_WEBP_SIDE, MOST_CELLS, MOST_TEXT_BYTES, MOST_WEBP_PIXELS
from pondlife.formats.media.recording_formats import RECORDING_FORMATS
from pondlife.formats.patterns.drawing import Drawing
from pondlife.rules.family import MOST_STATES
from pondlife.system.errors import PondlifeError, quote, unknown

_TREES_HOLD_MORE = "A .mc file or a .pond replay holds a world of any size."
_GZIP = ".gz"
_SYNONYMS = {"plaintext": "cells", "txt": "cells", "replay": "pond", "macrocell": "mc"}


@dataclass(frozen=True)
class Format:
    name: str
    suffix: str
    label: str
    media_type: str
    writer: str  # "module:function" here, which takes a run (for text, a Drawing) and a file, and may return notes
    suits: Callable[[Automaton], bool] = lambda automaton: True
    drops: Callable[[Run], list[str]] = lambda run: []  # what would be missing if the file were opened again

    @property
    def is_text(self) -> bool:
        return self.media_type == "text/plain"

    @property
    def holds_pattern(self) -> bool:
        return self.writer.startswith("patterns.")

    def write(self, subject: Run | Drawing, file: BinaryIO) -> list[str]:
        return pkgutil.resolve_name(f"pondlife.formats.{self.writer}")(subject, file) or []


def _dropped(run: Run, *, automaton: bool, settings: bool, topology: object) -> list[str]:
    """What a format loses if it drops these parts and opens again with `topology`."""
    name, parts = run.automaton.name, [run.automaton.hidden_state]
    if automaton and name not in PLAIN_AUTOMATA.values():
        parts.append(f"the automaton (open it with automaton={name})")
    if settings and run.parameters != run.automaton.defaults:
        parts.append("the rule" if run.parameters.keys() == {"rule"} else "the settings")
    if run.topology != topology:
        parts.append(f"the topology ({run.space})")
    return [part for part in parts if part]


def _rle_drops(run: Run) -> list[str]:
    besides_rule = run.parameters.keys() != {"rule"}
    return _dropped(run, automaton=run.automaton.states == 2, settings=besides_rule, topology=run.topology)


def _plaintext_drops(run: Run) -> list[str]:
    return _dropped(run, automaton=True, settings=True, topology=UNBOUNDED)


def _array_drops(run: Run) -> list[str]:
    return _dropped(run, automaton=True, settings=True, topology=run.automaton.topologies[0])


def _stage_drops(run: Run) -> list[str]:
    return _dropped(run, automaton=False, settings=True, topology=run.automaton.topologies[0])


def _flat(states: int) -> Callable[[Automaton], bool]:
    return lambda automaton: automaton.dimensions == 2 and automaton.states <= states


def _solid(automaton: Automaton) -> bool:
    return automaton.dimensions == 3


def _staged(automaton: Automaton) -> bool:
    return bool(automaton.image_colours)


def _unstaged(automaton: Automaton) -> bool:
    return not automaton.image_colours


_FORMATS = (
    Format("pond", ".pond", "Replay", "application/zip", "replays.pond:write"),
    Format("rle", ".rle", "RLE", "text/plain", "patterns.rle:write", _flat(MOST_STATES), _rle_drops),
    Format(
        "rle3", ".rle3", "RLE3", "text/plain", "patterns.rle3:write", lambda it: _solid(it) and "rule" in it.defaults
    ),
    Format("mc", ".mc", "Macrocell", "text/plain", "patterns.macrocell:write", lambda it: HASHED in it.methods),
    Format("rule", ".rule", "Rule table", "text/x-rule", "patterns.rule_files:write", lambda it: bool(it.rule_file)),
    Format("cells", ".cells", "Plaintext", "text/plain", "patterns.plaintext:write", _flat(2), _plaintext_drops),
    Format("npy", ".npy", "NumPy array", "application/octet-stream", "patterns.npy:write", drops=_array_drops),
    Format("webp", ".webp", "WebP stage", "image/webp", "patterns.stage:write_webp", _staged, _stage_drops),
    Format("png", ".png", "PNG stage", "image/png", "patterns.stage:write_png", _staged, _stage_drops),
    Format("picture", ".png", "PNG picture", "image/png", "media.pictures:write_png", _staged),
    Format("png", ".png", "PNG picture", "image/png", "media.pictures:write_png", _unstaged),
    Format("webp", ".webp", "WebP picture", "image/webp", "media.pictures:write_webp", _unstaged),
    Format("svg", ".svg", "SVG picture", "image/svg+xml", "media.pictures:write_svg", lambda it: it.dimensions == 2),
    Format("obj", ".obj", "OBJ mesh", "model/obj", "media.mesh:write_obj", _solid),
    Format("stl", ".stl", "STL mesh", "model/stl", "media.mesh:write_stl", _solid),
)


def formats_for(automaton: Automaton) -> list[Format]:
    """The formats that its worlds can be saved in, the replay first."""
    return [format for format in _FORMATS if format.suits(automaton)]


def format_for(path: str | os.PathLike[str], run: Run, format: str | None = None) -> str:
    """The name of the format that `path`'s suffix or else `format` picks, or a refusal if `run` cannot be saved so.

    The name ends in ".gz" if either of them does.
    """
    name = PurePath(path).name
    packed = name.lower().endswith(_GZIP)
    wanted = PurePath(name[: -len(_GZIP)] if packed else name).suffix if format is None else _tidy(format)
    chosen, packed = _find(run, wanted + _GZIP if packed and not wanted.endswith(_GZIP) else wanted)
    return chosen.name + _GZIP * packed


def write(run: Run, file: BinaryIO, format: str) -> list[str]:
    """Write `run` as it is now. Returns notes for the user: what the file drops, and what cannot open it."""
    chosen, packed = _find(run, format)
    subject = Drawing.of(run) if chosen.is_text else run
    flat = chosen.holds_pattern and chosen.name != "mc"
    with offering(_TREES_HOLD_MORE) if flat and HASHED in run.automaton.methods else nullcontext():
        notes = _write_packed(chosen, subject, file) if packed else chosen.write(subject, file)
    if flat and chosen.is_text and run.population > MOST_CELLS:
        notes.append(f"Pondlife opens pattern files of up to {MOST_CELLS:,} live cells. A .pond replay holds more.")
    if dropped := chosen.drops(run):
        return [f"A {chosen.suffix} file drops {'; '.join(dropped)}. A .pond replay keeps everything.", *notes]
    return notes


def to_text(drawing: Drawing, format: str = "rle") -> str:
    """`drawing` as "rle", "rle3", "plaintext" or "macrocell". In 3D, "rle" means RLE3."""
    wanted = _tidy(format)
    names = {"rle": "rle3", "rle3": "rle3"} if drawing.pattern.dimensions == 3 else {"rle": "rle", "cells": "cells"}
    names["mc"] = "mc"
    if (name := names.get(_SYNONYMS.get(wanted, wanted))) is None:
        raise unknown(f"text format for a {drawing.pattern.dimensions}D pattern", format, names)
    file = io.BytesIO()
    next(format for format in _FORMATS if format.name == name).write(drawing, file)
    return file.getvalue().decode()


def _write_packed(format: Format, subject: Run | Drawing, file: BinaryIO) -> list[str]:
    """With no name or time in the gzip header, so that equal worlds give equal bytes."""
    with gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=file, mtime=0) as packed:
        notes = format.write(subject, cast(BinaryIO, packed))
        if packed.tell() > MOST_TEXT_BYTES:
            notes.append(f"Pondlife undoes gzip up to {MOST_TEXT_BYTES >> 20} MB. A .pond replay holds more.")
    return notes


def _tidy(name: str) -> str:
    return str(name).strip().lower().removeprefix(".")


def _find(run: Run, name: str) -> tuple[Format, bool]:
    """The format of this name, and whether it is to be compressed."""
    packed = (whole := f".{_tidy(name)}").endswith(_GZIP)
    wanted = whole.removesuffix(_GZIP).removeprefix(".")
    wanted = _SYNONYMS.get(wanted, wanted)
    formats = {format.name: format for format in formats_for(run.automaton)}
    if wanted == "picture":
        wanted = "picture" if "picture" in formats else "png"
    if wanted not in formats:
        if f".{wanted}" in RECORDING_FORMATS:
            raise PondlifeError(f"A .{wanted} file records many steps. Write it with animate(path, steps).")
        asked = f"as {quote(name)}" if wanted else "to a name without a suffix"
        suffixes = ", ".join(dict.fromkeys(format.suffix for format in formats.values()))
        raise PondlifeError(f"A world of {run.automaton.name} cannot be saved {asked}. Choose from: {suffixes}.")
    too_large = max(run.size) > LARGEST_WEBP_SIDE or run.space.frame.volume > MOST_WEBP_PIXELS
    if wanted == "webp" and _staged(run.automaton) and too_large:
        raise PondlifeError(
            f"A WebP stage has at most {LARGEST_WEBP_SIDE:,} pixels a side and {MOST_WEBP_PIXELS:,} in all, "
            f"not {times(run.size)}. Use .png."
        )
    if packed and not formats[wanted].holds_pattern:
        suffixes = ", ".join(format.suffix for format in formats.values() if format.holds_pattern)
        raise PondlifeError(f"Only pattern files ({suffixes}) are saved with gzip. Leave out the {_GZIP}.")
    return formats[wanted], packed
