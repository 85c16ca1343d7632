"""Tells the formats apart by their content, and opens each."""

import gzip
import io
import re
from importlib import import_module
from pathlib import Path
from types import MappingProxyType

from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.recipe import Recipe, revise_recipe
from pondlife.core.runs.edits import Record
from pondlife.core.runs.run import Run
from pondlife.formats.limits import MOST_TEXT_BYTES, check_text_size, decoding
from pondlife.formats.pasted import cell_commands, find_pattern
from pondlife.formats.patterns.coding.text import decode_text
from pondlife.formats.patterns.drawing import Drawing, Note, choose_automaton, in_own_terms, open_drawing
from pondlife.formats.replays import share
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.memory import reserving

_READABLE = (
    "RLE, RLE3, plaintext, Life 1.05 and 1.06, macrocell, MCell, .3dlife, apgcodes, .npy, PNG and WebP stages, "
    ".pond and share codes"
)
_FOREIGN = {
    rb"\xff\xd8\xff": "a JPEG picture, whose lossy colours cannot be a stage's",
    rb"GIF8[79]a": "a GIF picture",
    rb"(?i)\s*+<(?:!doctype|html)": "a web page, not the pattern that it shows",
    rb"\{\\rtf": "rich text, not plain text",
    rb"\s*+https?://(?!\S*/x[spq]\d++_)\S++\s*+$": "a link without a share code, and Pondlife fetches nothing",
}


def _ignore(note: str) -> None:
    pass


def read(
    data: bytes,
    name: str = "",
    keywords: Keywords = MappingProxyType({}),
    note: Note = _ignore,
    beside: Path | None = None,
) -> Record:
    """What a file, pasted text or share code holds. `name` is for messages, and `beside` is where it lay.

    No file is touched but the rule file that it names.

    `keywords` are `create`'s, and `automaton`. They override what the file says. `note` is told what was left out.
    """
    given = {key: value for key, value in keywords.items() if value is not None}
    try:
        with reserving(len(data), "The file"):
            opened = _open(_gunzip(data) if data.startswith(b"\x1f\x8b") else data, given, note, beside)
    except PondlifeError as error:
        if not name:
            raise
        raise PondlifeError(f"Cannot open {quote(name, 200)}. {error}") from None
    return opened if isinstance(opened, Record) else Record(opened)


def read_drawing(text: str, note: Note = _ignore) -> Drawing:
    """The pattern in a text format, as a value. No automaton is chosen, so its rule is not checked."""
    from pondlife.formats.patterns.rule_files import take_rule_files, with_rule_file

    data = text.encode(errors="replace")
    text, files = take_rule_files(decode_text(data))
    return in_own_terms(with_rule_file(_read_text(data, text, note), files), note)


def _gunzip(data: bytes) -> bytes:
    with decoding("gzip file"), gzip.open(io.BytesIO(data)) as file:
        inflated = file.read(MOST_TEXT_BYTES + 1)
    check_text_size(len(inflated))
    return inflated


def _open(data: bytes, keywords: Keywords, note: Note, beside: Path | None) -> Record | Recipe:
    if data.startswith(b"PK\x03\x04"):
        from pondlife.formats.replays import pond

        record = pond.read(data)
        changes = _changes(record.recipe.automaton, keywords)
        return Run.from_record(record).update(**changes).to_record() if changes else record
    if data.startswith(b"\x93NUMPY"):
        from pondlife.formats.patterns import npy

        return npy.read(data, keywords)
    if data.startswith(b"\x89PNG") or (data.startswith(b"RIFF") and data.startswith(b"WEBP", 8)):
        from pondlife.formats.patterns import stage

        return stage.read(data, keywords)
    text = decode_text(data)
    if share.is_code(text):
        recipe = share.decode(text)
        changes = _changes(recipe.automaton, keywords)
        return revise_recipe(recipe, changes) if changes else recipe
    from pondlife.formats.patterns.rule_files import open_alone, take_rule_files, with_rule_file

    text, files = take_rule_files(text)
    if files and find_pattern(text) is None:
        return open_alone(next(iter(files.values())), keywords)
    drawing = with_rule_file(_read_text(data, text, note), files, beside, keywords.get("rules"))
    return open_drawing(drawing, keywords, note)


def _read_text(data: bytes, text: str, note: Note) -> Drawing:
    for signature, what in _FOREIGN.items():
        if re.match(signature, data):
            raise PondlifeError(f"This is {what}. Pondlife reads {_READABLE}.")
    if "\0" in text[:8] or (found := find_pattern(text)) is None:  # in binary data, any short line may look like a row
        fault = "There is no pattern here" if text.strip() else "It is empty"
        raise PondlifeError(f"{fault}. Pondlife reads {_READABLE}.")
    drawing: Drawing = import_module(f"pondlife.formats.patterns.{found.format}").read(found.text)
    if found.has_company:
        note("The text holds more than one pattern, and only one was opened. To open another, paste it alone.")
    if commands := cell_commands(text):
        note(f"The LifeViewer script was not run, so the cells are without its {' and '.join(commands)}.")
    return drawing


def _changes(own: Automaton, keywords: Keywords) -> Keywords:
    automaton, changes = choose_automaton(keywords, own.name)
    if automaton != own:
        raise PondlifeError(f"This is a world of {own.name}. To open its cells in another automaton, save it as RLE.")
    return changes
