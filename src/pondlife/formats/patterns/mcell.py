"""MCell (.mcl), Mirek Wojtowicz's format, read as Golly reads it."""

import re

import numpy as np

from pondlife.core.cells.forms import CellList, Cells
from pondlife.formats.patterns.coding.runs import read_runs
from pondlife.formats.patterns.coding.text import first_after, lines_after
from pondlife.formats.patterns.drawing import Drawing, known_rule
from pondlife.system.errors import PondlifeError, quote

_GAMES = ("", "life", "generations", "larger than life")
_AS_IN_RLE = str.maketrans("abcdefghij", "pqrstuvwxy")
_NOT_CELLS = re.compile(r"(?m)^(?:[ \t]*+#L |.++)")
_STRAY = re.compile(r"[^\s\d.$A-Xa-j]|[a-j](?![A-X])", re.ASCII)

# LifeHistory began as this table of MCell's. A longer version numbers its marks differently.
_HISTORY_TABLE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
_LONGER_HISTORY_STATES = {3: 5, 5: 3, 8: 4}


def read(text: str) -> Drawing:
    written = first_after("#RULE", text)
    rule = first_after("#GOLLY", text) or ("LifeHistory" if written.startswith(_HISTORY_TABLE) else "")
    if not rule and (game := first_after("#GAME", text)).lower() not in _GAMES:
        raise PondlifeError(f"This MCell file is of the family {quote(game)}, which Pondlife does not run.")
    rule = rule or written
    renumbered = _LONGER_HISTORY_STATES if written.startswith(f"{_HISTORY_TABLE},") else {}
    cells = _within_states(_cells(text), rule or "B3/S23", renumbered)
    comments = "\n".join(lines_after("#D", text))
    if not (board := first_after("#BOARD", text)):
        return Drawing(cells, rule, comments=comments)
    if not (match := re.fullmatch(r"(\d{1,10}) ?[xX] ?(\d{1,10})", board, re.ASCII)):
        raise PondlifeError(f"#BOARD must give a width and height such as 60x40, not {quote(board)}.")
    sides = int(match[1]), int(match[2])
    size = cells.bounds.size if cells.bounds else (0, 0)
    cells = cells.moved(tuple((side + 1 - length) // 2 - side // 2 for side, length in zip(sides, size, strict=True)))
    shape = "P" if first_after("#WRAP", text) in ("", "0") else "T"
    return Drawing(cells, f"{rule or 'B3/S23'}:{shape}{sides[0]},{sides[1]}", comments=comments)


def _cells(text: str) -> Cells:
    runs = _NOT_CELLS.sub("", text)  # which keeps every line in its place, for messages
    if not runs.strip():
        raise PondlifeError("The MCell file has no #L lines of cells: it is empty or cut short.")
    if stray := _STRAY.search(runs):
        raise PondlifeError(f"An #L line has {quote(stray[0])}, but cells are counts, dots, $ and the states A to jO.")
    return read_runs(runs.translate(_AS_IN_RLE) + "!", 0, 2, None)[0]


def _within_states(pattern: Cells, rule: str, renumbered: dict[int, int]) -> Cells:
    """MCell colours cells by their age, so a state that the rule lacks is a live cell."""
    known = known_rule(rule, 2)
    if known is None or (pattern.highest_state < known.states and not renumbered):
        return pattern
    states = [renumbered.get(state, state) for state in range(256)]
    cells = pattern.listed()
    return CellList(cells.points, np.array([it if it < known.states else 1 for it in states], np.uint8)[cells.states])
