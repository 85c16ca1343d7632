"""The text on the clipboard: RLE, which any program reads.

What RLE cannot hold, such as contents and headings, goes into its comments as a world of the same cells: a share code,
or a replay in base64 where that would be too long. So the text alone is enough in any tab, and after a restart.
"""

import base64
import io
import re
from dataclasses import replace
from typing import NamedTuple

from pondlife import formats
from pondlife.api.pattern import Pattern
from pondlife.core.cells.forms import Cells
from pondlife.core.cells.shapes import Shape
from pondlife.core.recipe import Recipe
from pondlife.core.runs.run import Run
from pondlife.formats.limits import decoding
from pondlife.formats.patterns.coding.text import decode_text
from pondlife.formats.patterns.drawing import Note
from pondlife.formats.replays import share
from pondlife.system.errors import PondlifeError

_MARK = "#C pondlife "
_MARKED = re.compile(rf"{_MARK}([\w=-]++)", re.ASCII)
_LINE = 70 - len(_MARK)  # RLE keeps to 70 columns


class Pasted(NamedTuple):
    cells: Cells
    rule: str  # as written
    title: str
    world: bytes  # what opens it as a world


def write(cells: Pattern, alone: Recipe) -> str:
    """The cells start at the origin, and `alone` is a world of them."""
    text = formats.to_text(formats.Drawing.under(cells.automaton, cells.parameters, cells.listed()))
    text = text.removeprefix("#CXRLE Pos=0,0\n")  # a copy has no place, and forums are tidier without the line
    if not cells.details:
        return text
    try:
        code = share.encode(alone)
    except PondlifeError:
        formats.write(Run(alone), file := io.BytesIO(), "pond")
        code = base64.urlsafe_b64encode(file.getvalue()).decode()
    lines = (f"{_MARK}{code[start : start + _LINE]}\n" for start in range(0, len(code), _LINE))
    return f"#C {cells.automaton.title}, with its {cells.automaton.hidden_state}:\n{''.join(lines)}{text}"


def read(data: bytes, note: Note) -> Pasted | None:
    """None for a share link, and for whatever else is no pattern's text."""
    text = decode_text(data)
    if share.is_code(text):
        return None
    try:
        drawing = formats.read_drawing(text, note)
    except PondlifeError:
        return None
    visible = Pasted(drawing.pattern, drawing.rule, drawing.title, data)
    if not (code := "".join(_MARKED.findall(text))):
        return visible
    try:
        with decoding("comment"):
            world = code.encode() if share.is_code(code) else base64.urlsafe_b64decode(code)
        recipe = formats.read(world).recipe
        whole, rule = recipe.opening.pattern, str(recipe.settings.get("rule", ""))
    except PondlifeError:
        whole = None
    if whole is None or Shape.of(replace(whole.listed(), details=None))[0] != Shape.of(drawing.pattern)[0]:
        note("The text has changed since it was copied, so its cells come without what they held.")
        return visible
    return visible._replace(cells=whole, rule=rule, world=world)


def as_world(data: bytes, note: Note) -> bytes:
    """What to open for a file or text, which may be a copy with more in its comments."""
    pasted = _MARK.encode() in data and read(data, note)
    return pasted.world if pasted else data
