"""Life 1.05: blocks of dots and stars, each with its own position."""

import re

import numpy as np

from pondlife.formats.limits import check_population
from pondlife.formats.patterns.coding.points import distinct_cells
from pondlife.formats.patterns.coding.text import (
    first_after,
    line_pattern,
    lines_after,
    read_point,
    without_trailing_prose,
)
from pondlife.formats.patterns.drawing import Drawing
from pondlife.formats.patterns.plaintext import ROW, live_points
from pondlife.system.errors import PondlifeError

_BLOCK = line_pattern(r"#[Pp](.*)")
_MOST_BLOCKS = 100_000


def read(text: str) -> Drawing:
    text = without_trailing_prose(text, ROW, "#", "a row of . (dead) and * (live)")
    if not line_pattern(ROW).search(text):
        raise PondlifeError("The Life 1.05 text has no rows of cells.")
    parts = ["", *_BLOCK.split(text, maxsplit=_MOST_BLOCKS + 1)]
    if len(parts) > 2 * (_MOST_BLOCKS + 1):
        raise PondlifeError(f"The pattern has more than {_MOST_BLOCKS:,} blocks, the limit for Life 1.05.")
    blocks = []
    for corner, lines in zip(parts[::2], parts[1::2], strict=True):
        rows = re.sub(r"(?m)^[ \t]*+(?:#.*+)?\n*+", "", lines)
        blocks.append(live_points(rows) + read_point(corner.strip() or "0 0", 2, "#P"))
    check_population(sum(map(len, blocks)))
    comments = "\n".join(lines_after("#[DC]", text))
    return Drawing(distinct_cells(np.concatenate(blocks)), rule=first_after("#[Rr]", text), comments=comments)
