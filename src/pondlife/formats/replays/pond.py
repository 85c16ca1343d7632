"""Replays (.pond): a zip archive of a run's recipe, its log of edits and its present state."""

import io
import zipfile
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from pondlife.core.edits import Change, Clear, Edit, Paint, Record
from pondlife.core.engine import stored_array
from pondlife.core.patterns import bounding_box
from pondlife.core.recipe import Recipe, read_rules
from pondlife.core.run import MOST_STEPS, Run
from pondlife.core.space import Space
from pondlife.formats.limits import decoding
from pondlife.formats.patterns.npy import read_array, write_array
from pondlife.formats.replays.recipes import (
    Fields,
    describe,
    field,
    from_json,
    inconsistent,
    rebuild,
    stored_rules,
    to_json,
    typed,
)
from pondlife.system.arrays import Array
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.memory import reserving
from pondlife.system.numbers import whole_number

VERSION = 1

_MANIFEST, _CELLS, _STATE = "replay.json", "opening.bin", "state/"
_PAINT, _CLEAR, _CHANGE = range(3)
_MOST_MEMBERS = 1000
_BYTES_PER_EDIT = 600
_BYTES_PER_JSON_BYTE = 40
_QUICK_FROM = 4 << 20  # bytes, from which saving fast matters more than the last few per cent of size


def write(run: Run, file: BinaryIO) -> list[str]:
    record = run.to_record()
    recipe, cells = describe(record.recipe)
    changes, arrays = _pack_log(record)
    arrays |= {_STATE + name: array for name, array in (record.snapshot or {}).items()}
    manifest = {
        "format": "pondlife-replay",
        "version": VERSION,
        "title": record.recipe.title,
        "comments": record.recipe.comments,
        "recipe": recipe,
        "steps": record.steps,
        "changes": changes,
    }
    level = 1 if sum(array.nbytes for array in arrays.values()) > _QUICK_FROM else 6
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=level) as archive:
        # Members opened by name carry no date, so equal runs give equal files.
        for name, content in ((_MANIFEST, to_json(manifest)), (_CELLS, cells)):
            with archive.open(name, "w", force_zip64=len(content) > 1 << 30) as member:
                member.write(content)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=array.nbytes > 1 << 30) as member:
                write_array(member, array)
    return []


def _pack_log(record: Record) -> tuple[list[Fields], dict[str, Array]]:
    """The distinct settings that the run changed to, and the log as arrays."""
    changes: dict[bytes, tuple[int, Fields]] = {}
    rows = []
    points, states = [np.empty((0, record.recipe.space.dimensions), np.int64)], [np.empty(0, np.uint8)]
    for edit in record.edits:
        match edit:
            case Paint():
                rows.append((edit.step, _PAINT, len(edit.points)))
                points.append(edit.points)
                states.append(edit.states)
            case Clear():
                rows.append((edit.step, _CLEAR, 0))
            case Change():
                fields = {"settings": dict(sorted(edit.settings.items())), "edges": edit.edges}
                rows.append((edit.step, _CHANGE, changes.setdefault(to_json(fields), (len(changes), fields))[0]))
    return [fields for _, fields in changes.values()], {
        "edits": np.array(rows, np.int64).reshape(-1, 3),
        "points": np.concatenate(points, dtype=np.int64),
        "states": np.concatenate(states, dtype=np.uint8),
    }


def read(data: bytes) -> Record:
    manifest, cells, arrays = _read_archive(data)
    # JSON can spell half of a surrogate pair, which no terminal or page could then be sent.
    title, comments = (field(manifest, name, str).encode(errors="replace").decode() for name in ("title", "comments"))
    recipe = replace(rebuild(field(manifest, "recipe", dict), cells), title=title, comments=comments)
    steps = whole_number("The replay's steps", field(manifest, "steps", int), 0, MOST_STEPS)
    edits = _read_log(recipe, steps, field(manifest, "changes", list), arrays)
    snapshot = {name.removeprefix(_STATE): array for name, array in arrays.items() if name.startswith(_STATE)}
    return Record(recipe, edits, steps, snapshot)


def _read_archive(data: bytes) -> tuple[Fields, bytes, dict[str, Array]]:
    with decoding("replay"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if _MANIFEST not in archive.namelist():
            raise PondlifeError("This is a zip archive but not a .pond replay. Unpack it, and open a file from it.")
        # zipfile holds only these two methods to the declared size as it goes.
        methods = {member.compress_type for member in members}
        if len(members) > _MOST_MEMBERS or not methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise inconsistent("the archive")
        size = 2 * sum(member.file_size for member in members)
        with reserving(size + _BYTES_PER_JSON_BYTE * archive.getinfo(_MANIFEST).file_size, "The replay"):
            manifest = from_json(_read_member(archive, _MANIFEST), "replay")
            if manifest.get("version") != VERSION:
                raise PondlifeError(
                    f"This replay is of version {quote(manifest.get('version'))}, and this Pondlife reads {VERSION}. "
                    "Update it."
                )
            arrays = {}
            for member in members:
                if member.filename.endswith(".npy"):
                    with archive.open(member) as file:
                        arrays[member.filename.removesuffix(".npy")] = read_array(file, member.file_size)
                        if file.read(1):  # reaching the end is also what checks the CRC
                            raise inconsistent(quote(member.filename))
            return manifest, _read_member(archive, _CELLS), arrays


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as file:
        return file.read(archive.getinfo(name).file_size + 1)  # without a size, it would inflate all there is


def _read_log(recipe: Recipe, steps: int, stored_changes: list[Fields], arrays: dict[str, Array]) -> tuple[Edit, ...]:
    automaton, space = recipe.automaton, recipe.space
    rows = stored_array(arrays, "edits", np.int64, (None, 3))
    points = stored_array(arrays, "points", np.int64, (None, space.dimensions))
    states = stored_array(arrays, "states", np.uint8, (len(points),))
    if states.max(initial=0) >= automaton.states:
        raise inconsistent("a painted state")
    if len(rows) and (rows[0, 0] < 0 or rows[-1, 0] > steps or (rows[1:, 0] < rows[:-1, 0]).any()):
        raise inconsistent("the order of the edits")
    changes = [
        read_rules(automaton, automaton.defaults, space, stored_rules(automaton, typed(fields, dict, "a change")))
        for fields in stored_changes
    ]
    edits: list[Edit] = []
    painted = checked = 0
    with reserving(_BYTES_PER_EDIT * len(rows), f"A log of {len(rows):,} edits"):
        for step, kind, number in rows.tolist():
            if kind == _PAINT and 0 <= number <= len(points) - painted:
                edits.append(Paint(step, points[painted : painted + number], states[painted : painted + number]))
                painted += number
            elif kind == _CLEAR:
                edits.append(Clear(step))
            elif kind == _CHANGE and 0 <= number < len(changes):
                _check_inside(points[checked:painted], space)
                settings, space = changes[number]
                edits.append(Change(step, settings, space.edges))
                checked = painted
            else:
                raise inconsistent("an edit")
    _check_inside(points[checked:], space)
    if painted != len(points):
        raise inconsistent("the list of painted cells")
    return tuple(edits)


def _check_inside(points: Array, space: Space) -> None:
    if (box := bounding_box(points)) and not space.holds(box):
        raise inconsistent("the place of a painted cell")
