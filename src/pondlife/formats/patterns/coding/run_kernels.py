"""The inner loops of run-length text, as RLE and RLE3 share it."""

from typing import Any

import numpy as np

from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.system.arrays import Bytes, Ints

#: Why `scan` stopped.
END_OF_TEXT, END_MARK, STRAY_CHARACTER, TOO_FAR, TOO_MANY, LOOSE_COUNT, NO_STATE = range(7)
#: The slots of its report: that reason, the last character's index, the live cells, and three sets of x, y, z.
REASON, AT, POPULATION, LOW, HIGH, CURSOR, REPORT_LENGTH = 0, 1, 2, 3, 6, 9, 12

LINE_WIDTH = 70
MOST_BYTES_PER_CELL = 4 * 23  # a run each of planes, rows, dead and live cells: a line end, 20 digits and two letters

_FARTHEST = 1 << 61
_NEWLINE, _HASH, _ZERO, _CAPITAL_A, _SMALL_P = b"\n#0Ap"
_ROW_LETTER, _PLANE_LETTER, _END_LETTER = b"$/!"

# A character's meaning: a state, or one of these.
_DIGIT, _BLANK, _PREFIX, _STRUCTURE = 256, 257, 258, 259
_MEANINGS = np.full(256, _STRUCTURE, np.uint16)
_MEANINGS[list(b"b.")] = 0
_MEANINGS[list(b"oz")] = 1  # published syntheses mark live cells with x, y and z
_MEANINGS[list(b"ABCDEFGHIJKLMNOPQRSTUVWX")] = range(1, 25)
_MEANINGS[list(b"0123456789")] = _DIGIT
_MEANINGS[list(b" \t\n")] = _BLANK
_MEANINGS[list(b"pqrstuvwxy")] = _PREFIX


@kernel
def scan(text: Bytes, solid: bool, most: int, report: Ints, sites: Bytes, strides: Ints, points: Ints) -> None:
    """Walk over run-length text, measuring it into `report`.

    A first walk has no `sites`. The second stores each state there: by `strides` (the first cell's index, then a row's
    and a plane's length) if there are no `points`, or else in step with the coordinates that it writes to them.
    """
    x = y = z = count = population = high_x = high_y = high_z = 0
    low_x = low_y = low_z = _FARTHEST
    reason, counted, at = END_OF_TEXT, False, 0
    while at < len(text):
        character: Any = np.int64(text[np.uint64(at)])
        meaning: Any = np.int64(_MEANINGS[np.uint64(character)])
        if meaning == _DIGIT:
            count, counted = 10 * min(count, _FARTHEST // 8) + character - _ZERO, True
        elif meaning != _BLANK:
            length, count, counted = max(count, 1), 0, False
            if meaning == _PREFIX:  # alone it is a live cell; before a capital, a state above 24
                following = np.int64(text[at + 1]) - _CAPITAL_A if at + 1 < len(text) else -1
                meaning = 1
                if 0 <= following < 24:
                    meaning, at = 24 * (character - _SMALL_P + 1) + following + 1, at + 1
                    if meaning > 255:
                        reason = NO_STATE
                        break
            if meaning != _STRUCTURE:
                if meaning:
                    if population + length > most:
                        reason = TOO_MANY
                        break
                    if len(points):
                        for cell in range(length):
                            sites[population + cell] = meaning
                            points[population + cell, 0], points[population + cell, 1] = x + cell, y
                            if solid:
                                points[population + cell, 2] = z
                    elif len(sites):
                        first = strides[0] + x + y * strides[1] + z * strides[2]
                        for cell in range(length):
                            sites[np.uint64(first + cell)] = meaning
                    population += length
                    low_x, low_y, low_z = min(low_x, x), min(low_y, y), min(low_z, z)
                    high_x, high_y, high_z = max(high_x, x + length), max(high_y, y + 1), z + 1
                x += length
            elif character == _ROW_LETTER:
                x, y = 0, y + length
            elif character == _PLANE_LETTER and solid:
                x, y, z = 0, 0, z + length
            elif character == _HASH:
                while at + 1 < len(text) and text[at + 1] != _NEWLINE:
                    at += 1
            else:
                reason = END_MARK if character == _END_LETTER else STRAY_CHARACTER
                break
            if max(x, y, z) > _FARTHEST:
                reason = TOO_FAR
                break
        at += 1
    report[REASON], report[AT], report[POPULATION] = LOOSE_COUNT if counted else reason, at, population
    report[LOW], report[LOW + 1], report[LOW + 2] = low_x, low_y, low_z
    report[HIGH], report[HIGH + 1], report[HIGH + 2] = high_x, high_y, high_z
    report[CURSOR], report[CURSOR + 1], report[CURSOR + 2] = x, y, z


@inline_kernel
def _put_run(text: Bytes, end: int, line_start: int, length: int, letter: Any) -> tuple[int, int]:
    """Append a run, on a new line if it would not fit. Returns the text's new end and its last line's start.

    A `letter` above 255 is two, the first in its higher byte.
    """
    digits, rest, prefixed = int(length > 1), length, int(letter > 255)
    while rest >= 10:
        digits, rest = digits + 1, rest // 10
    if end + digits + prefixed - line_start >= LINE_WIDTH - 1:  # leaves room for a closing "!"
        text[end] = _NEWLINE
        end = line_start = end + 1
    text[end] = _ZERO + rest
    for place in range(digits - 1, 0, -1):
        text[end + place], length = _ZERO + length % 10, length // 10
    text[end + digits] = letter >> 8
    text[end + digits + prefixed] = letter & 255
    return end + digits + prefixed + 1, line_start


@kernel
def spell(points: Ints, states: Bytes, letters: Ints, cursor: Ints, text: Bytes) -> int:
    """Write cells, sorted and counted from their box's corner, into `text`, and return its length.

    `cursor` carries x, y, z and the length of the last line from one batch to the next.
    """
    x, y, z, line_start = cursor[0], cursor[1], cursor[2], -cursor[3]
    end = first = 0
    while first < len(points):
        to_x, to_y, to_z = points[first, 0], points[first, 1], points[first, 2] if points.shape[1] == 3 else 0
        stop = first + 1
        while stop < len(points) and points[stop, 0] == to_x + stop - first and states[stop] == states[first]:
            if points[stop, 1] != to_y or points[stop, -1] != points[first, -1]:
                break
            stop += 1
        if to_z > z:
            end, line_start = _put_run(text, end, line_start, to_z - z, _PLANE_LETTER)
            x = y = 0
        if to_y > y:
            end, line_start = _put_run(text, end, line_start, to_y - y, _ROW_LETTER)
            x = 0
        if to_x > x:
            end, line_start = _put_run(text, end, line_start, to_x - x, np.int64(letters[0]))
        end, line_start = _put_run(text, end, line_start, stop - first, np.int64(letters[states[first]]))
        x, y, z, first = to_x + stop - first, to_y, to_z, stop
    cursor[0], cursor[1], cursor[2], cursor[3] = x, y, z, end - line_start
    return end
