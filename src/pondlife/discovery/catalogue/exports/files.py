"""Catalogue entries as JSON, CSV and pattern files."""

import csv
import io
import json
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pondlife import formats
from pondlife.core.runs.run import Run
from pondlife.discovery.catalogue.entries import Entry, TrialEntry
from pondlife.discovery.catalogue.storage.database import Location, is_catalogue
from pondlife.formats.writing import Format, formats_for
from pondlife.system.errors import PondlifeError
from pondlife.system.files import make_folder, replacing, user_path

_OBJECT_COLUMNS = (
    "code kind period displacement speed population sightings rule rules rule_min rule_max soup "
    "automaton growth name new"
)
_LONGEST_NAME = 100
_PATTERN_SUFFIXES = (".rle3", ".rle", ".pond")
_TRIAL_COLUMNS = "name rule density verdict generation population"  # the name holds the seed, which a sheet would round


def export(entries: Sequence[Entry] | Sequence[TrialEntry], path: Location, trials: bool) -> int:
    """Write to `path` by its suffix; without one, it is a folder with a pattern file per object."""
    target = Path(path)
    suffix, objects = target.suffix.lower(), [entry for entry in entries if isinstance(entry, Entry)]
    if suffix == ".json":
        _write(target, json.dumps([entry.to_dict() for entry in entries]).encode())
    elif suffix == ".csv":
        _write(target, _as_csv(entries, (_TRIAL_COLUMNS if trials else _OBJECT_COLUMNS).split()))
    elif trials or (suffix not in ("", *_PATTERN_SUFFIXES) and not user_path(target).is_dir()):
        raise PondlifeError(f"Cannot export to {path}. Use .json or .csv; or for objects, .rle3, .rle or a folder.")
    elif suffix in _PATTERN_SUFFIXES and not user_path(target).is_dir():
        if len(objects) != 1:
            raise PondlifeError(f"A pattern file holds one object, and {len(objects):,} are chosen. Name a folder.")
        _write(target, as_file(objects[0], suffix)[1])
    else:
        folder = make_folder(target)
        for entry in objects:
            name, data = as_file(entry)
            _write(folder / name, data)
    return len(entries)


def file_name(code: str) -> str:
    """The code, which cannot name another folder even in somebody else's catalogue, nor outgrow a file's name."""
    name = re.sub(r"\W", "_", code)
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}_{zlib.crc32(name.encode()):08x}"


def as_file(entry: Entry, suffix: str = "") -> tuple[str, bytes]:
    """The name and contents of a file that opens it."""
    run, file = Run(entry.recipe()), io.BytesIO()
    suffix = suffix or whole_format(run).suffix
    formats.write(run, file, suffix)
    return file_name(entry.code) + suffix, file.getvalue()


def whole_format(run: Run) -> Format:
    """RLE or RLE3 where that loses nothing, and otherwise a replay."""
    replay, *others = formats_for(run.automaton)
    return next((each for each in others if each.is_text and not each.drops(run)), replay)


def _write(path: Path, data: bytes) -> None:
    if is_catalogue(user_path(path)):
        raise PondlifeError(f"{path} is a catalogue, and writing over it would lose what it holds. Use another name.")
    with replacing(path) as file:
        file.write(data)


def _as_csv(entries: Sequence[Entry] | Sequence[TrialEntry], columns: list[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([_cell(getattr(entry, name)) for name in columns] for entry in entries)])
    return text.getvalue().encode()


def _cell(value: Any) -> Any:
    """A value that a spreadsheet will not take for a formula."""
    if isinstance(value, tuple):
        value = " ".join(value) if all(isinstance(item, str) for item in value) else str(value)
    return "'" + value if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
