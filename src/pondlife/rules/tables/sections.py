"""The sections of a rule file, and the colours and names that it gives to states."""

import colorsys
import re

from pondlife.core.palette import Brush, Colour, Kind, Palette
from pondlife.rules.family import EMPTY, ERASER, LIVE_COLOURS, RULE_FILE_MARK
from pondlife.system.errors import PondlifeError

RULE, TABLE, TREE, COLOURS, NAMES = RULE_FILE_MARK, "@TABLE", "@TREE", "@COLORS", "@NAMES"
MOST_CHARACTERS = 2_000_000

Lines = list[tuple[int, str]]  # with their numbers in the file

_LONGEST_LABEL = 40
_GOLDEN_TURN = 0.381966  # of the colour wheel, which keeps any run of hues far apart


def is_rule_file(text: str) -> bool:
    return re.match(rf"[\s\ufeff]*{RULE}\b", text) is not None


def split_sections(text: str) -> dict[str, Lines]:
    """Each section's lines, in the file's order. The first line of one is what follows its keyword."""
    if len(text) > MOST_CHARACTERS:
        raise PondlifeError(f"A rule file may have {MOST_CHARACTERS:,} characters.")
    sections: dict[str, Lines] = {}
    lines: Lines = []
    for number, line in enumerate(text.replace("\ufeff", "").splitlines(), 1):
        if keyword := re.match(r"\s*(@[A-Z]+)\b", line):
            lines = []
            sections.setdefault(keyword[1], lines)
        lines.append((number, line[keyword.end() :].strip() if keyword else line.rstrip()))
    return sections


def join_sections(sections: dict[str, Lines]) -> str:
    parts = (f"{keyword} " + "\n".join(line for _, line in lines) for keyword, lines in sections.items())
    return "\n\n".join(part.replace(" \n", "\n", 1).rstrip() for part in parts) + "\n"


def read_palette(sections: dict[str, Lines], states: int) -> Palette:
    """As in Golly, a line that says nothing about one of the rule's states is ignored."""
    colours = [EMPTY.colour, LIVE_COLOURS[2], *map(_default_colour, range(2, states))]
    for _, line in sections.get(COLOURS, ()):
        numbers = [int(number) for number in re.findall("[0-9]+", re.split(r"[^0-9\s,]|[0-9]{4}", line)[0])]
        if len(numbers) >= 6:
            colours[1:] = (_blend(numbers, step / max(1, states - 2)) for step in range(states - 1))
        elif len(numbers) >= 4 and numbers[0] < states:
            colours[numbers[0]] = _blend(numbers[1:4] * 2, 0)
    labels = [EMPTY.label, *(f"State {state}" for state in range(1, states))]
    for _, line in sections.get(NAMES, ()):
        if (named := re.fullmatch(r"\s*([0-9]{1,3})\s+([^#\s][^#]*)(?:#.*)?", line)) and int(named[1]) < states:
            label = "".join(filter(str.isprintable, " ".join(named[2].split())))[:_LONGEST_LABEL]
            labels[int(named[1])] = label[:1].upper() + label[1:] or labels[int(named[1])]
    names = [EMPTY.name, *(f"state_{state}" for state in range(1, states))]
    brushes = (Brush(f"state-{state}", labels[state], (state,), state) for state in range(1, states))
    mixed = [Brush("random", "Random states", tuple(range(states)), 1)] if states > 2 else []
    return Palette(tuple(map(Kind, names, labels, colours)), (*brushes, ERASER, *mixed))


def _blend(ends: list[int], share: float) -> Colour:
    """The colour part of the way from the first three numbers to the next three."""
    red, green, blue = (min(255, round(ends[at] + share * (ends[at + 3] - ends[at]))) for at in range(3))
    return red, green, blue


def _default_colour(state: int) -> Colour:
    channels = colorsys.hsv_to_rgb((0.44 + (state - 1) * _GOLDEN_TURN) % 1, 0.7, 1 - 0.15 * (state // 8 % 3))
    return _blend([round(255 * channel) for channel in channels] * 2, 0)
