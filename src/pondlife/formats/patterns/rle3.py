"""RLE3, the format of Golly's 3D.lua, whose worlds are cubic tori."""

from dataclasses import replace
from typing import BinaryIO

from pondlife.automata import plain_automaton
from pondlife.core.space import COORDINATE_LIMIT, TORUS, Space, times
from pondlife.formats.patterns.coding.text import joined, read_point
from pondlife.formats.patterns.drawing import Drawing
from pondlife.formats.patterns.rle import own_keys, placed, read_block, write_block
from pondlife.rules import Rule, read_rule
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.numbers import whole_number

_GOLLY_SMALLEST, _GOLLY_LARGEST = 3, 100
_GOLLY_RULE = "3D5..7/6"


def _cube(side: int) -> Space:
    return Space((side,) * 3, (TORUS,) * 3)


def read(text: str) -> Drawing:
    drawing, keys = read_block(text, dimensions=3)
    if keys.get("version", "1") != "1":
        raise PondlifeError(f"This is RLE3 version {quote(keys['version'])}, and Pondlife reads version 1.")
    side = whole_number("size", keys.get("size", _GOLLY_LARGEST), 1, COORDINATE_LIMIT)
    drawing = replace(drawing, rule=drawing.rule or _GOLLY_RULE)
    return placed(drawing, keys, read_point(keys.get("pos", "0,0,0"), 3, "pos"), _cube(side))


def write(drawing: Drawing, file: BinaryIO) -> list[str]:
    space, box, notes = drawing.grid, drawing.box, []
    side, position, keys = space.size[0], box.start, ""
    if space != _cube(side):  # Golly gets the cells in the middle of its largest world
        side, keys = _GOLLY_LARGEST, own_keys(space, box.start)
        position = tuple(max(0, (side - length) // 2) for length in box.size)
    if not _GOLLY_SMALLEST <= side <= _GOLLY_LARGEST or max(box.size) > side:
        notes.append(
            f"Golly's 3D worlds are {_GOLLY_SMALLEST} to {_GOLLY_LARGEST} cells a side, so it cannot open this one "
            f"({times(space.size if space.finite else box.size)}) as it is. Pondlife can."
        )
    rule = read_rule(drawing.rule or plain_automaton(3).defaults["rule"], 3)
    if not isinstance(rule, Rule):
        notes.append("Golly's 3D worlds have two states, so it refuses this rule. Pondlife opens the file.")
    elif rule.birth & 1:
        notes.append("Golly refuses 3D rules with B0. Pondlife opens the file.")
    first_line = f"3D version=1 size={side} pos={joined(position)}"
    first_line += (f" gen={drawing.generation}" if drawing.generation else "") + keys
    write_block(drawing, first_line, "x={} y={} z={} rule={}".format(*box.size, rule.exported), file)
    return notes
