"""The .3dlife files of David Bagley's xlockmore: planes of dots and stars, with an empty line before each new one."""

import re

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.formats.patterns.coding.text import first_after, lines_after, read_point, without_trailing_prose
from pondlife.formats.patterns.drawing import Drawing
from pondlife.formats.patterns.plaintext import live_points
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving


def read(text: str) -> Drawing:
    text = without_trailing_prose(text, r"[.*O0]++", "#", "a row of . (dead) and * (live)")
    *corner, rest = [*first_after("#P", text).split(maxsplit=3), "", "", "", ""][:4]
    origin = read_point(" ".join(corner), 3, "#P")
    rows = re.sub(r"(?m)^[ \t]*+#.*+\n?|[ \t]++", "", text).strip("\n").replace("0", "O")
    if not rows:
        raise PondlifeError("The .3dlife text has no rows of cells.")
    x, line = live_points(rows).T
    with reserving(48 * len(x) + 24 * rows.count("\n") + 2 * len(rows), f"A pattern of {len(x):,} cells"):
        line_ends = np.flatnonzero(np.frombuffer(rows.encode(), np.uint8) == ord("\n"))
        empty_lines = np.flatnonzero(np.diff(line_ends) == 1) + 1
        z = np.searchsorted(empty_lines, line)
        y = line - np.append(0, empty_lines + 1)[z]
        cells = CellList.alive(np.stack([x, y, z], axis=1) + origin)
    rule = rest if re.match(r"(?i)[bs]?[\d/]|life ?\d", rest) else first_after("#R ", text)  # or else it is a remark
    return Drawing(cells, rule=rule, comments="\n".join(lines_after("#(?![PR] )(?:[CD](?= |$))?", text)))
