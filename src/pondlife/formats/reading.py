"""Tells the formats apart by their content, and opens each."""

import gzip
import io
import re
from importlib import import_module
from types import MappingProxyType

from pondlife.core.automaton import Automaton, Keywords
from pondlife.core.edits import Record
from pondlife.core.recipe import Recipe, revise_recipe
from pondlife.core.run import Run
from pondlife.formats.limits import MOST_TEXT_BYTES, check_text_size, decoding
from pondlife.formats.patterns.drawing import choose_automaton, open_drawing
from pondlife.formats.patterns.life106 import PAIR
from pondlife.formats.patterns.plaintext import ROW
from pondlife.formats.patterns.text import decode_text, line_pattern
from pondlife.formats.replays import share
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.memory import reserving

_READABLE = "RLE, RLE3, plaintext, Life 1.05 and 1.06, macrocell, .npy, PNG and WebP stages, .pond and share codes"

# The first line that only one format has decides. Each group is named for that format's module.
_TELLING_LINE = line_pattern(
    r"(?P<macrocell>\[M2\])"
    r"|(?P<rle3>3[dD][ \t]++(?:\w++=|$)|3[dD]$)"
    rf"|(?P<life106>(?i:#Life[ \t]*+1\.06)|{PAIR}[ \t]*+$)"
    r"|(?P<life105>(?i:#Life[ \t]*+1\.05))"
    r"|(?P<rle>[xX][ \t]*+=|(?!!)[\dbo.A-X \t]*+[\dbo.A-Xp-y \t]{0,70}+(?:\$|(?<=[bo.A-Xxy])![ \t]*+$|(?<=o)!)"
    r"|(?=o*+[\db])[\dbo]*+(?<=[bo])[ \t]*+$)"
    rf"|(?P<plaintext>{ROW}$|(?:\.|[#@]++\.++[#@])[.#@]*+[ \t]*+$)"
)
_BLOCK_LINE = line_pattern("#P")
_FOREIGN = {
    rb"\xff\xd8\xff": "a JPEG picture, whose lossy colours cannot be a stage's",
    rb"GIF8[79]a": "a GIF picture",
    rb"(?i)\s*+<(?:!doctype|html)": "a web page, not the pattern that it shows",
    rb"\{\\rtf": "rich text, not plain text",
    rb"#MCell": "an MCell file",
    rb"\s*+https?://\S++\s*+$": "a link without a share code, and Pondlife fetches nothing",
}


def read(data: bytes, name: str = "", keywords: Keywords = MappingProxyType({})) -> Record:
    """What a file, pasted text or share code holds. `name` is for messages; the file system is never touched.

    `keywords` are `create`'s, and `automaton`. They override what the file says.
    """
    given = {key: value for key, value in keywords.items() if value is not None}
    try:
        with reserving(len(data), "The file"):
            opened = _open(_gunzip(data) if data.startswith(b"\x1f\x8b") else data, given)
    except PondlifeError as error:
        if not name:
            raise
        raise PondlifeError(f"Cannot open {quote(name, 200)}. {error}") from None
    return opened if isinstance(opened, Record) else Record(opened)


def _gunzip(data: bytes) -> bytes:
    with decoding("gzip file"), gzip.open(io.BytesIO(data)) as file:
        inflated = file.read(MOST_TEXT_BYTES + 1)
    check_text_size(len(inflated))
    return inflated


def _open(data: bytes, keywords: Keywords) -> Record | Recipe:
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
    for signature, what in _FOREIGN.items():
        if re.match(signature, data):
            raise PondlifeError(f"This is {what}. Pondlife reads {_READABLE}.")
    return open_drawing(import_module(f"pondlife.formats.patterns.{_text_format(text)}").read(text), keywords)


def _changes(own: Automaton, keywords: Keywords) -> Keywords:
    automaton, changes = choose_automaton(keywords, own.name)
    if automaton is not own:
        raise PondlifeError(f"This is a world of {own.name}. To open its cells in another automaton, save it as RLE.")
    return changes


def _text_format(text: str) -> str:
    line = _TELLING_LINE.search(text)
    if line is None or "\0" in text[:8]:  # in binary data, any short line may look like a row
        found = "There is no pattern here" if text.strip() else "It is empty"
        raise PondlifeError(f"{found}. Pondlife reads {_READABLE}.")
    if line.lastgroup == "plaintext" and _BLOCK_LINE.search(text, 0, line.start()):
        return "life105"
    return str(line.lastgroup)
