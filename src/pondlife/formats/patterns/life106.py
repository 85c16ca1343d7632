"""Life 1.06: the coordinates of one live cell per line."""

import io

import numpy as np

from pondlife.formats.patterns.coding.points import distinct_cells
from pondlife.formats.patterns.coding.text import first_after, line_pattern, lines_after, without_trailing_prose
from pondlife.formats.patterns.drawing import Drawing
from pondlife.system.memory import reserving

PAIR = r"[-+]?\d{1,18}+[ \t,]++[-+]?\d{1,18}+"


def read(text: str) -> Drawing:
    text = without_trailing_prose(text, PAIR, "#", "a cell's x and y, two whole numbers of up to 18 digits")
    points = np.empty((0, 2), np.int64)
    with reserving(20 * len(text), "The list of cells"):
        if line_pattern(PAIR).search(text):
            points = np.loadtxt(io.StringIO(text.replace(",", " ")), np.int64, ndmin=2)
        cells = distinct_cells(points)
    return Drawing(cells, rule=first_after("#R", text), comments="\n".join(lines_after("#[DC]", text)))
