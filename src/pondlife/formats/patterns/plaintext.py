"""Plaintext (.cells): a picture in dots and letters."""

import re
from typing import BinaryIO

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.core.space import Box, times
from pondlife.formats.limits import MOST_TEXT_BYTES, check_population
from pondlife.formats.patterns.coding.text import (
    comment_lines,
    encode_lines,
    first_after,
    lines_after,
    without_trailing_prose,
)
from pondlife.formats.patterns.drawing import Drawing
from pondlife.system.arrays import Ints
from pondlife.system.errors import PondlifeError
from pondlife.system.memory import reserving

ROW = r"[.OoXx*][.OoXx* \t]*+"
_COMMENT = r"!|#(?![.OoXx*])"


def live_points(rows: str) -> Ints:
    """The x and y of the live cells in lines of dots, blanks and live marks."""
    characters = np.frombuffer(rows.encode(), np.uint8)
    live = (characters > ord(".")) | (characters == ord("*"))
    check_population(population := int(np.count_nonzero(live)))
    with reserving(56 * population + 16 * rows.count("\n"), f"A pattern of {population:,} cells"):
        index = np.flatnonzero(live)
        line_starts = np.append(0, np.flatnonzero(characters == ord("\n")) + 1)
        y = np.searchsorted(line_starts, index, side="right") - 1
        return np.stack([index - line_starts[y], y], axis=1)


def read(text: str) -> Drawing:
    text = without_trailing_prose(text, ROW, _COMMENT, "a row of . (dead) and O (live)")
    rows = re.sub(rf"(?m)^[ \t]*+(?:{_COMMENT}).*\n?", "", text).lstrip("\n")
    if not rows.strip():
        raise PondlifeError("The text has comments but no cells.")
    if not re.search(r"\S\S", rows):
        if re.search(r"\S *+\t[ \t]*+\S", rows):  # copied from a spreadsheet, where a dead cell may be left empty
            rows = re.sub(r"(?m)(?:^|(?<=\t))(?=\t)", ".", rows.replace(" ", "")).replace("\t", "")
        elif "." in rows:  # typed with a space between the cells
            rows = rows.replace(" ", "").replace("\t", "")
    comments = "\n".join(lines_after("!(?!Name:)", text))
    return Drawing(CellList.alive(live_points(rows)), title=first_after("!Name:", text), comments=comments)


def write(drawing: Drawing, file: BinaryIO) -> list[str]:
    box = drawing.pattern.bounds or Box((0, 0), (1, 1))
    if drawing.pattern.highest_state > 1:
        raise PondlifeError("Plaintext has only dead and live cells, and the pattern has more states. Save as .rle.")
    width, height = box.size
    if (width + 1) * height > MOST_TEXT_BYTES:
        raise PondlifeError(f"Plaintext spells out every dead cell, and {times(box.size)} is too many. Save as .rle.")
    title = comment_lines("!Name: ", " ".join(drawing.title.split()))[:1] or ["!Name:"]
    file.write(encode_lines([*title, *comment_lines("!", drawing.comments)]))
    rows = np.full((height, width + 1), ord("\n"), np.uint8)
    rows[:, :width] = drawing.pattern.to_grid(box) * np.uint8(ord("O") - ord(".")) + np.uint8(ord("."))
    file.write(rows.reshape(-1).data)
    return []
