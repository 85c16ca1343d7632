"""Replays (.pond): a zip archive of a run's recipe, its log of edits and its present state."""

import io
import zipfile
from dataclasses import replace
from typing import BinaryIO

from pondlife.core.runs.edits import Record
from pondlife.core.runs.run import MOST_STEPS, Run
from pondlife.core.space import MOST_HASHED_STEPS
from pondlife.formats.limits import decoding
from pondlife.formats.patterns.npy import read_array, write_array
from pondlife.formats.replays.logs import pack_log, read_log
from pondlife.formats.replays.recipes import (
    Fields,
    describe,
    field,
    from_json,
    inconsistent,
    opens_with_tree,
    rebuild,
    to_json,
)
from pondlife.system.arrays import Array
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.memory import reserving
from pondlife.system.numbers import whole_number

VERSION = 3  # which adds trees and steps beyond 2⁶⁰. Replays without those stay at 2, so that more releases open them

_MANIFEST, _CELLS, _STATE = "replay.json", "opening.bin", "state/"
_TREE_ARRAY = "leaves"  # which no other form of state has
_MOST_MEMBERS = 1000
_BYTES_PER_JSON_BYTE = 40
_QUICK_FROM = 4 << 20  # bytes, from which saving fast matters more than the last few per cent of size


def write(run: Run, file: BinaryIO) -> list[str]:
    record = run.to_record()
    recipe, cells = describe(record.recipe)
    changes, arrays = pack_log(record.edits, record.recipe.space.dimensions)
    end, state = max(record.end, record.steps), record.snapshot or {}
    if opens_with_tree(recipe) and not record.steps and not record.edits:
        state = {}  # which would hold the same tree again
    arrays |= {_STATE + name: array for name, array in state.items()}
    manifest = {
        "format": "pondlife-replay",
        "version": 3 if opens_with_tree(recipe) or _TREE_ARRAY in state or end > MOST_STEPS else 2,
        "title": record.recipe.title,
        "comments": record.recipe.comments,
        "recipe": recipe,
        "steps": record.steps,
        "end": end,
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


def read(data: bytes) -> Record:
    manifest, cells, arrays = _read_archive(data)
    # JSON can spell half of a surrogate pair, which no terminal or page could then be sent.
    title, comments = (field(manifest, name, str).encode(errors="replace").decode() for name in ("title", "comments"))
    recipe = replace(rebuild(field(manifest, "recipe", dict), cells), title=title, comments=comments)
    steps = whole_number("The replay's steps", field(manifest, "steps", int), 0, MOST_HASHED_STEPS)
    end = steps  # version 1 has no future
    if manifest["version"] > 1:
        end = max(steps, whole_number("The replay's end", field(manifest, "end", int), 0, MOST_HASHED_STEPS))
    edits = read_log(recipe.automaton, recipe.space, range(end + 1), field(manifest, "changes", list), arrays)
    snapshot = {name.removeprefix(_STATE): array for name, array in arrays.items() if name.startswith(_STATE)}
    is_opening = manifest["version"] > 2 and not (steps or edits or snapshot)
    return Record(recipe, edits, steps, None if is_opening else snapshot, end)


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
            if manifest.get("version") not in range(1, VERSION + 1):
                raise PondlifeError(
                    f"This replay is of version {quote(manifest.get('version'))}, and this Pondlife reads up to "
                    f"{VERSION}. Update it."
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
