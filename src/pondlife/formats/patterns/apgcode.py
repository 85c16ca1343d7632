"""Adam P. Goucher's apgcodes, such as xq4_153: an object's kind and period, then its cells in strips five rows high."""

import re

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.formats.patterns.drawing import Drawing
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.words import counted

#: A code, and the rule that follows it in an address at Catagolue or in a sentence.
CODE = re.compile(
    r"(?<![^\W_])(?P<code>x(?P<kind>[spq])(?P<number>\d{1,9}+)_(?P<strips>[0-9a-z_]++))"
    r"(?:(?:/|,? ++(?:in ++)?\(?(?=[Bb]\d*+/?[Ss]))(?P<rule>[\w/+-]++))?",
    re.ASCII,
)
_STRIP_HEIGHT = 5
_LONGEST = 100_000


def read(text: str) -> Drawing:
    if (found := CODE.search(text)) is None or not re.fullmatch(r"(?:[0-9a-xz]|y[0-9a-z])++", found["strips"]):
        raise PondlifeError(f"{quote(text.strip())} is not the apgcode of a two-state object, or is cut short.")
    if len(found["strips"]) > _LONGEST:
        raise PondlifeError(f"The apgcode has more than {_LONGEST:,} characters, the limit.")
    points = _cells(found["strips"])
    if not points or (found["kind"] == "s" and len(points) != int(found["number"])):
        raise PondlifeError(
            f"The apgcode {quote(found['code'])} is mistyped or cut short: it spells {counted(len(points), 'cell')}."
        )
    return Drawing(CellList.alive(np.array(points)), rule=(found["rule"] or "").rstrip("/"), title=found["code"])


def _cells(strips: str) -> list[tuple[int, int]]:
    """A digit in base 32 is a column, top cell lowest; w, x and y skip empty columns, and z starts the next strip."""
    points: list[tuple[int, int]] = []
    x = top = 0
    for mark in re.findall(r"y.|.", strips):
        if mark == "z":
            x, top = 0, top + _STRIP_HEIGHT
        elif mark[0] in "wxy":
            x += {"w": 2, "x": 3}.get(mark) or 4 + int(mark[1], 36)
        else:
            points += [(x, top + row) for row in range(_STRIP_HEIGHT) if int(mark, 32) >> row & 1]
            x += 1
    return points
