"""Catalogue entries as JSON, CSV and RLE3."""

import csv
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pondlife import formats
from pondlife.core.run import Run
from pondlife.discovery.catalogue.database import Location, is_catalogue
from pondlife.discovery.catalogue.entries import Entry, TrialEntry
from pondlife.discovery.catalogue.openings import cells_recipe
from pondlife.system.errors import PondlifeError
from pondlife.system.files import make_folder, replacing, user_path

_OBJECT_COLUMNS = "code kind period displacement speed population sightings rule rules rule_min rule_max soup"
_TRIAL_COLUMNS = "name rule density verdict generation population"  # the name holds the seed, which a sheet would round


def export(entries: Sequence[Entry] | Sequence[TrialEntry], path: Location, trials: bool) -> int:
    """Write to `path` by its suffix; without one, it is a folder with an RLE3 file per object."""
    target = Path(path)
    suffix, objects = target.suffix.lower(), [entry for entry in entries if isinstance(entry, Entry)]
    if suffix == ".json":
        _write(target, json.dumps([entry.to_dict() for entry in entries]).encode())
    elif suffix == ".csv":
        _write(target, _as_csv(entries, (_TRIAL_COLUMNS if trials else _OBJECT_COLUMNS).split()))
    elif trials or (suffix not in ("", ".rle3") and not user_path(target).is_dir()):
        raise PondlifeError(f"Cannot export to {path}. Use .json or .csv; or for objects, .rle3 or a folder.")
    elif suffix == ".rle3":
        if len(objects) != 1:
            raise PondlifeError(f"An RLE3 file holds one object, and {len(objects):,} are chosen. Name a folder.")
        _write(target, as_rle3(objects[0]))
    else:
        folder = make_folder(target)
        for entry in objects:
            _write(folder / f"{file_name(entry)}.rle3", as_rle3(entry))
    return len(entries)


def file_name(entry: Entry) -> str:
    """The code, which cannot name another folder even in somebody else's catalogue."""
    return re.sub(r"\W", "_", entry.code)


def as_rle3(entry: Entry) -> bytes:
    file = io.BytesIO()
    formats.write(Run(cells_recipe(entry.rule, entry.cells, entry.code)), file, "rle3")
    return file.getvalue()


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
