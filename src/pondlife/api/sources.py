"""Ways to get a world or a pattern."""

import io
import os
import re
import stat
import sys
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from pondlife import formats
from pondlife.api.arrays import read_array
from pondlife.api.keywords import users_keywords
from pondlife.api.pattern import Laws, Pattern
from pondlife.api.world import World, warn
from pondlife.automata import REGISTRY, find_automaton
from pondlife.core.automaton import Keywords
from pondlife.core.cells.shapes import Shape
from pondlife.core.recipe import Recipe, centre, make_recipe, revise_recipe
from pondlife.core.runs.edits import Record
from pondlife.core.runs.windows import offering
from pondlife.core.space import Point
from pondlife.discovery.catalogue.names import is_catalogue_name, recipe_for
from pondlife.formats.patterns.drawing import Note
from pondlife.formats.replays import share
from pondlife.system.errors import PondlifeError, quote, unknown
from pondlife.system.files import user_path
from pondlife.system.memory import reserving

if TYPE_CHECKING:
    from pondlife.discovery.objects.identity import Identity

Source: TypeAlias = "str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str] | Identity | Pattern"

ARRAYS = (np.ndarray, list, tuple)

_CHUNK = 16 << 20
_LONGEST_CHECKED_PERIOD = 1000
_MOST_STREAMED_BYTES = 512 << 20  # a stream has no size to check first, and may never end
_MAY_BE_HASHED = re.compile(r"x[spq]\d{1,9}_[a-z2-7]{14}")
_PASTED = re.compile(
    r"\n|\r|://|`[^`]++`|\[code|^[^/\\]*(?:\$|!\s*$)|\bx\s*=\s*\d"
    r"|^(?=\.*+[O*])[.O*]{2,}+$|^\W*+x[spq]\d++_\w++(?![^.]*+\.\w)"
)


def create(automaton: str, /, **keywords: Any) -> World:
    """A new world of `automaton`: "life", "life3d", "amoeba", "pocket" or "drift".

    The keywords are its parameters, `size`, `topology`, and an opening: `preset`, `cells`, or a soup's `density`,
    `soup_size` and `soup_seed`. Life also takes `method`, which is "auto", "tiled" or "hashed" and changes no result.
    """
    world = World(make_recipe(find_automaton(automaton), users_keywords(keywords)))
    warn(world.remarks)
    return world


def load(source: Source, /, *, db: str | os.PathLike[str] | None = None, **keywords: Any) -> World:
    """The world in `source`, with any of `create`'s keywords overriding what it says.

    `source` is a path, "-" for standard input, an open file, a pattern's text or bytes, an apgcode, a share code or
    link, a pattern, an identity, an automaton's name, "automaton/preset", or an object or trial of the catalogue `db`.
    The keyword `automaton` opens a pattern in an automaton other than Life.
    """
    given = users_keywords(keywords)
    notes: list[str] = []
    world = World.from_record(_record(source, db, given, notes.append))
    warn([*notes, *world.remarks])
    return world


def pattern(source: Any, /, *, db: str | os.PathLike[str] | None = None, **keywords: Any) -> Pattern:
    """The cells of `source` as a value that moves, turns, combines and advances.

    `source` is whatever `load` opens, a world, an array of states, or rows of coordinates. The keywords may name an
    `automaton`, a `rule` or other settings for it to run under.
    """
    given = users_keywords(keywords)
    notes: list[str] = []
    if isinstance(source, ARRAYS):
        automaton, settings, cells = read_array(source, given, notes.append)
        source = Pattern(Laws(automaton, settings), *Shape.of(cells))
        given = given if given or automaton.details is None else {"automaton": automaton.name}
    elif isinstance(source, World):
        source = Pattern.of(source)
    if given or not isinstance(source, Pattern):
        source = _pattern_in(_record(source, db, given, notes.append), _corner_of(source))
    warn(notes)
    return cast(Pattern, source)


def _corner_of(source: Any) -> Point | None:
    """Where the cells of a pattern or an identity start, which is where they stay whatever world they pass through."""
    bounds = source.bounds if isinstance(source, Pattern) else getattr(getattr(source, "drawing", None), "bounds", None)
    return bounds.start if bounds else None


def _pattern_in(record: Record, corner: Point | None) -> Pattern:
    """A plain drawing needs no engine."""
    recipe, opening, corner = record.recipe, record.recipe.opening, corner or record.drawn_at
    if opening.pattern is None or opening.generation or recipe.automaton.details or record.steps or record.edits:
        found = Pattern.of(World.from_record(record))
    else:
        with offering():
            found = Pattern(Laws(recipe.automaton, recipe.settings), *Shape.of(opening.pattern))
    return found.moved(np.subtract(corner, found.bounds.start)) if corner and found.bounds else found


def _record(source: Source, db: str | os.PathLike[str] | None, keywords: Keywords, note: Note) -> Record:
    if isinstance(source, os.PathLike):
        return _read_path(os.fsdecode(source), keywords, note)
    if isinstance(source, bytes | bytearray | memoryview):
        return formats.read(bytes(source), "", keywords, note)
    if isinstance(source, str):
        return _named(source, db, keywords, note)
    if isinstance(source, Pattern):
        return Record(source.recipe(keywords))
    if not hasattr(source, "read"):
        return Record(_identity_recipe(source, keywords))
    name = getattr(source, "name", "")
    return _read_stream(cast(IO[Any], source), name if isinstance(name, str) else "", keywords, note)


def _identity_recipe(source: object, keywords: Keywords) -> Recipe:
    from pondlife.discovery.objects.identity import Identity

    if not isinstance(source, Identity):
        raise PondlifeError(
            f"load takes a path, file, text, bytes, pattern or identity, not {type(source).__name__}. "
            "An array is create's cells=."
        )
    laws = Laws(find_automaton(source.automaton).under(source.parameters), source.parameters)
    recipe = Pattern(laws, *Shape.of(source.drawing)).recipe(keywords)
    if recipe.space.finite and recipe.opening.pattern:
        recipe = replace(recipe, opening=replace(recipe.opening, pattern=centre(recipe.opening.pattern, recipe.space)))
    return replace(recipe, title=source.code)


def _named(text: str, db: str | os.PathLike[str] | None, keywords: Keywords, note: Note) -> Record:
    if text == "-":
        if sys.stdin is None:
            raise PondlifeError("Standard input is closed. Give a file, or pipe a pattern in.")
        return _read_stream(sys.stdin, "standard input", keywords, note)
    name, slash, preset = text.strip().partition("/")
    # os.path answers False where pathlib would raise, as for pasted text that is too long to be a name.
    is_file = os.path.exists(path := user_path(text)) and not os.path.isdir(path)  # noqa: PTH110, PTH112
    if not (slash and (is_file or "." in preset or "/" in preset)) and name.lower() in REGISTRY:
        return Record(make_recipe(find_automaton(name), {"preset": preset or None, **keywords}))
    if not is_file and is_catalogue_name(text, db):
        recipe = recipe_for(text, db)
        return Record(revise_recipe(recipe, keywords) if keywords else recipe)
    if not is_file and (share.is_code(text) or _PASTED.search(text) or not text.strip()):
        record = formats.read(text.encode(errors="replace"), "", keywords, note)
        return _unless_hashed(text.strip(), record) if _MAY_BE_HASHED.fullmatch(text.strip()) else record
    if not is_file and re.fullmatch(r"[\w -]{1,40}", text):
        raise unknown("file or automaton", text, REGISTRY)
    return _read_path(text, keywords, note)


def _unless_hashed(code: str, record: Record) -> Record:
    """A hash may spell cells as an apgcode does, but not cells that repeat, under the rule given or in plain Life."""
    period = 1 if code[1] == "s" else int(code[2 : code.index("_")])
    for read in (formats.read(code.encode()), record):
        cells = _pattern_in(read, None)
        if period > _LONGEST_CHECKED_PERIOD or np.array_equal(cells.after(period).to_numpy(), cells.to_numpy()):
            return record
    raise PondlifeError(
        f"{code} spells no object of this rule. If it is an apgcode, give its rule. The code of an object with more "
        "states is a hash, which opens only from a catalogue that holds it."
    )


def _read_path(name: str, keywords: Keywords, note: Note) -> Record:
    try:
        with user_path(name).open("rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return _read_stream(file, name, keywords, note)
            with reserving(status.st_size, f"The file {quote(name, 200)}"):
                data = file.read()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise PondlifeError(f"Cannot open {quote(name, 200)}: {cause}.") from None
    return formats.read(data, name, keywords, note, user_path(name).parent)


def _read_stream(file: IO[Any], name: str, keywords: Keywords, note: Note) -> Record:
    if file is sys.stdin:  # whose bytes may be a picture or a replay
        file = getattr(file, "buffer", file)
    data = io.BytesIO()
    try:
        with reserving(0, "The input"):
            while chunk := file.read(_CHUNK):
                data.write(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
                if data.tell() > _MOST_STREAMED_BYTES:
                    raise PondlifeError(f"A stream may bring {_MOST_STREAMED_BYTES >> 20} MB. Give a file's path.")
    except (OSError, ValueError) as error:
        raise PondlifeError(f"Cannot read {quote(name or 'the file', 200)}: {error}.") from None
    return formats.read(data.getvalue(), name, keywords, note)
