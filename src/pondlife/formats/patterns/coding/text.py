"""What the text formats share. Their patterns never match across lines, so hostile text costs linear time."""

import io
import json
import re
from itertools import islice

from pondlife.core.space import COORDINATE_LIMIT, Point
from pondlife.formats.limits import MOST_GENERATION_DIGITS, check_text_size
from pondlife.system.errors import PondlifeError, quote

_MOST_COMMENT_LINES = 10_000
_PROSE = re.compile(r"[ \t]*+(?![.*]\S).*?(?:[^\W\d_oxOX]{2}|[^\x00-\x7f]|--)")

_GAP = r"[ \t,;]*+"
_SIDE = r"[ \t]*+=[ \t]*+(-?\d{1,19})(?!\d)" + _GAP
RLE_HEADER_START = re.compile(r"[xX][ \t]*+=")
#: Its groups are x, y, z and the rule. The rule holds commas and may hold spaces. It ends with the line, or where the
#: cells begin if pasting joined the two.
RLE_HEADER = re.compile(
    rf"x{_SIDE}y{_SIDE}(?:z{_SIDE})?(?:(?!rule)[a-z]++[ \t]*+=[ \t]*+-?\d++{_GAP}){{0,20}}+"
    r"(?:\n?[ \t]*+rule[ \t]*+[=:][ \t]*+(.{0,1000}?)[ \t,;]{0,200}+"
    r"(?:$|#(?!\d).*|(?<=[ \t])(?=[\dbo]{0,200}+[$!]|(?-i:[\d.A-X]{1,200}+[$!])|[\dbo]{20})))?",
    re.IGNORECASE | re.MULTILINE | re.ASCII,
)


def decode_text(data: bytes) -> str:
    """Text with plain line ends and spaces. Only comments can hold a byte that does not decode."""
    check_text_size(len(data))
    text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data[:4]), errors="replace").read()
    # Web pages put in non-breaking and zero-width spaces, and DOS editors a Ctrl-Z.
    return text.replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "").rstrip("\x1a")


def line_pattern(pattern: str) -> re.Pattern[str]:
    """`pattern` at the start of any line, after its indentation."""
    return re.compile(rf"^[ \t]*+(?:{pattern})", re.MULTILINE | re.ASCII)


def lines_after(mark: str, text: str) -> list[str]:
    """What follows `mark` on each line that starts with it."""
    found = islice(line_pattern(rf"(?:{mark}) ?(.*)").finditer(text), _MOST_COMMENT_LINES)
    return [match[1].rstrip() for match in found]


def first_after(mark: str, text: str) -> str:
    match = line_pattern(rf"(?:{mark})(.*)").search(text)
    return match[1].strip() if match else ""


def fault_at(text: str, position: int, fault: str) -> PondlifeError:
    """A refusal that quotes the line around `position`."""
    start = text.rfind("\n", 0, position) + 1
    line = text[max(start, position - 20) : position + 60].partition("\n")[0]
    number = text.count("\n", 0, position) + 1
    return PondlifeError(f"Line {number}, {quote(line.strip())}, {fault}.")


def is_prose(line: str) -> bool:
    """Whether `line` is words, rather than a row of cells with a slip in it."""
    return _PROSE.match(line) is not None


def without_trailing_prose(text: str, data: str, comment: str, expected: str) -> str:
    """`text` up to any words that follow the pattern. All lines before must be blank, `data` or a `comment`."""
    stray = line_pattern(rf"(?!{comment}|(?:{data})?[ \t]*+$)").search(text)
    if stray is None:
        return text
    if not _PROSE.match(text, stray.start()) or line_pattern(rf"(?:{data})[ \t]*+$").search(text, stray.end()):
        raise fault_at(text, stray.end(), f"is not {expected}")
    return text[: stray.start()]


def read_generation(digits: str) -> int:
    plain = digits.replace(",", "") or "0"
    if not re.fullmatch(rf"[0-9]{{1,{MOST_GENERATION_DIGITS}}}", plain):
        raise PondlifeError(
            f"The generation must be a whole number of up to {MOST_GENERATION_DIGITS:,} digits, not {quote(digits)}."
        )
    return int(plain)


def read_point(text: str, dimensions: int, what: str) -> Point:
    numbers = re.split(r"[\s,]+", text.strip(), maxsplit=dimensions)
    if len(numbers) == dimensions and all(re.fullmatch(r"[-+]?[0-9]{1,19}", number) for number in numbers):
        point = tuple(map(int, numbers))
        if max(map(abs, point)) <= COORDINATE_LIMIT:
            return point
    raise PondlifeError(f"{what} must be {dimensions} whole numbers between −2⁶⁰ and 2⁶⁰, not {quote(text)}.")


def joined(values: tuple[object, ...]) -> str:
    return ",".join(map(str, values))


def comment_lines(mark: str, text: str, width: int = 500) -> list[str]:
    """`text` as comments. No line break in it can start a line of data, and no line overflows Golly's buffer."""
    lines = text.splitlines()
    return [f"{mark}{line[at : at + width]}".rstrip() for line in lines for at in range(0, len(line) or 1, width)]


def encode_lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")
