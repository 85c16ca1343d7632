"""Finds the pattern in a text as people paste it: among words, in code tags or a quotation, or beside another.

A header decides the format wherever it stands. Without one, the first line of cells does, and it must be more than a
stray word or number. The readers get the pattern and its comments alone, on the lines where they stood.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pondlife.formats.patterns.apgcode import CODE
from pondlife.formats.patterns.coding.text import RLE_HEADER, RLE_HEADER_START, is_prose, line_pattern
from pondlife.formats.patterns.life106 import PAIR
from pondlife.formats.patterns.plaintext import ROW

# How far the search goes, so that no text makes it slow.
_MOST_HEADERS = 100  # of each kind, counting those that turn out to be comments or words
_MOST_LOOKS = 1000  # at code tags, and at lines of words
_LONGEST_LABEL = 10_000

_CODE_TAG = re.compile(
    r"```++(?![box]++$)[a-z][\w-]*+[ \t]*+$|`++|\[/?code(?:=\w*+)?\]|</?(?:pre|code)\b[^<>\n]*+>",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTATION = line_pattern(r"(?:> ?)++")
_COMMENT = r"!|#(?![.#@ \t]*+$)"
_UNCOMMENTED = re.compile(r"(?m)^(?![ \t]*+#).++")
_SCRIPT = re.compile(r"\[\[(.*?)(?:\]\]|\Z)", re.DOTALL)

# A key is a reader's module.
_SIGNATURES = {
    "macrocell": re.compile(r"\[M[23]\]"),
    "mcell": re.compile(r"#MCell"),
    "life105": re.compile(r"#(?i:Life)[ \t]*+1\.05"),
    "life106": re.compile(r"#(?i:Life)[ \t]*+1\.06"),
}
_SIDES = re.compile(r"=[ \t]*+-?\d{1,19}+[ \t,;]*+[yY][ \t]*+=")
_SOLID_KEY = re.compile(r"=(?<=version=)")
_RUNS_AHEAD = re.compile(r"(?:\s*+#.*+)*+[\dbo.A-Xx-z\s]*?(?:[bo.A-X]\s*+\d*+[$!/]|\n[ \t]*+!)")
_BLOCK = re.compile(r"#P(?P<solid>(?:[ \t]++[-+]?\d++){3})?.*+\s*+(?:#(?!P).*+\s*+)*+[.*O][.*O0 \t]*+$", re.MULTILINE)
_NAME = re.compile(r"!Name:")
_BLOCK_MARK = re.compile(r"#P")
_END_MARK = re.compile(r"!")

_RUN_CHARACTER = r"[\dbo.A-Xp-z \t]"
_WHOLE_RUNS = line_pattern(r"[\dbo.A-Xx-z]*+\$[\dbo.A-Xx-z$\n]{0,100000}+!|\d[\dbo]*+(?<=o)!")
_RUNS = re.compile(
    rf"{_RUN_CHARACTER}*+\$|[\dbo \t]*+(?<=[bo \t])!|(?=[.A-X]*+\d|\.)[\d.A-X]++!|(?=[bo]*+\d)[\dbo]++(?<=[bo])[ \t]*+$"
    r"|(?=[o.A-X]*+[\db])(?:[\dbo.A-X]++\n)++[\dbo.A-X]*+\$",
    re.MULTILINE,
)
_LABELLED_RUNS = re.compile(r"""(?<=[ \t:"'“‘(])(?=[\dbo$]*?(?:[bo]\d*+\$|\d[bo]))[\dbo$]++(?:!|[ \t]*+$)""")
_LABELLED_ROW = re.compile(r"[ \t:](?!\.++$)[.O*]{3,}+$|[,;\t][01][,;\t][01]$")
_SOLID_LINE = re.compile(r"3[dD][ \t]++\w++=|3[dD][ \t]*+\n")
_ORNAMENT = re.compile(r"[-=_~+# ]++|\d++[-/.:]\d[-/.:\d ]*+")  # a ruled line, a date or a time
_LINE = line_pattern(rf"(?!{_COMMENT}|$)(.++)")
_PAIRS = re.compile(rf"{PAIR}\s*+(?:#.*+\s*+)*+(?<=\s){PAIR}")
_TWO_ROWS = re.compile(rf"{ROW}\n(?:[ \t]*+[.*]|(?:.*+\n)*?[ \t]*+{ROW}$)", re.MULTILINE)
_LONE_ROW = re.compile(r"(?:\.*+[Oo*]){2,}+\.*+\s*+\Z")
_PICTURE = line_pattern(r"(?=[.O*]*[O*])(?=[O*]*+\.)[.O*]{2,}+\n[ \t]*+[.O*]{2,}+$")

# Other marks that pictures are drawn with: the live ones, and the dead ones.
_ALPHABETS = (("1", "0"), ("1", "."), ("#@█■●▪⬛◼", ".·□○▫⬜◻░_-"))


class Found(NamedTuple):
    format: str  # the module that reads it
    text: str
    has_header: bool = False
    has_company: bool = False  # whether there is another pattern besides


def find_pattern(text: str) -> Found | None:
    """The first pattern with a header, or else the first; None if there is none."""
    text = unquoted(text)
    finds = [found for passage in _passages(text) if (found := _with_header(passage) or _without_header(passage))]
    if not finds:
        return _with_header(text, in_comments=True)  # pasting may have joined all its lines
    first = next((found for found in finds if found.has_header), finds[0])
    return first._replace(has_company=True) if len(finds) > 1 else first


def unquoted(text: str) -> str:
    """Without the marks that a reply puts before each line."""
    return _QUOTATION.sub("", text) if ">" in text else text


def cell_commands(text: str) -> list[str]:
    """The commands in LifeViewer's [[ scripts ]] that change which cells are alive."""
    scripts = " ".join(_SCRIPT.findall(text)).upper() if "[" in text else ""
    commands = re.sub(r'"[^"\n]*+"|COLOU?R\s++PASTE', " ", scripts)
    return list(dict.fromkeys(re.findall(r"(?<!\S)(?:PASTE|RANDOMI[SZ]E|KILLGLIDERS)(?!\S)", commands)))


def _matches(mark: re.Pattern[str], text: str, most: int = _MOST_HEADERS) -> Iterator[re.Match[str]]:
    """The first matches of a short `mark` that starts with a fixed character.

    `find` skips the cells, which lack that character, many times faster than a regular expression does.
    """
    character, at = mark.pattern.removeprefix("\\")[0], -1
    for _ in range(_MOST_LOOKS * _MOST_HEADERS):
        if not most or (at := text.find(character, at + 1)) < 0:
            return
        if match := mark.match(text, at):
            most -= 1
            yield match


def _label(text: str, position: int) -> str:
    """What stands before `position` on its line."""
    return text[max(0, position - _LONGEST_LABEL) : position].rpartition("\n")[2].lstrip()


def _in_comment(text: str, position: int) -> bool:
    return _label(text, position).startswith(("#", "!"))


def _passages(text: str) -> Iterator[str]:
    """The stretches between code tags, each behind as many empty lines as stood before it."""
    start = lines = 0
    tagged = "`" in text or "<" in text or ("[" in text and ("[c" in text or "[C" in text))
    for tag in islice(_CODE_TAG.finditer(text), _MOST_LOOKS if tagged else 0):
        line = _label(text, tag.start()) + text[tag.end() : tag.end() + _LONGEST_LABEL].partition("\n")[0]
        if not _in_comment(text, tag.start()) and (tag[0] != "`" or "`" in line):  # a lone backtick is a slip
            yield "\n" * min(lines, _MOST_LOOKS) + text[start : tag.start()]
            start, lines = tag.end(), lines + text.count("\n", start, tag.end())
    yield "\n" * min(lines, _MOST_LOOKS) + text[start:]


def _headers(text: str, in_comments: bool) -> list[tuple[int, str]]:
    """Where each header starts and what format it is of, in order."""
    headers = [(at.start(), name) for name, mark in _SIGNATURES.items() for at in _matches(mark, text)]
    for key in _matches(_SOLID_KEY, text):
        if line := re.search(r"3[dD] +version$", label := _label(text, key.start())):
            headers.append((key.start() - len(label) + line.start(), "rle3"))
    for sides in _matches(_SIDES, text):
        label = _label(text, sides.start())
        start = sides.start() - (len(label) - len(label.rstrip())) - 1
        if not re.search(r"[^\W\d_]\w", label.rstrip()[-2:]) and (header := RLE_HEADER.match(text, max(start, 0))):
            alone = len(label.rstrip()) == 1 and text.startswith("\n", header.end())
            if header[4] or alone or _RUNS_AHEAD.match(text, header.end(), header.end() + _LONGEST_LABEL):
                headers.append((start, "rle"))
    return sorted(header for header in headers if in_comments or not _in_comment(text, header[0]))


def _with_header(text: str, in_comments: bool = False) -> Found | None:
    headers = _headers(text, in_comments)
    if not headers:
        return None
    (start, format), *others = headers
    if format == "rle3" and others and others[0][1] == "rle":  # its own second line
        others.pop(0)
    above, body = text[:start], text[start : others[0][0] if others else None]
    if _WHOLE_RUNS.search(_SCRIPT.sub("", above)) and (earlier := _without_header(above)):
        return earlier._replace(has_company=True)
    if others:  # the next one's label and comments are not this one's
        body = body.removesuffix(_label(text, others[0][0])) or body
    if format == "rle" and (solid := _LINE.search(above)) and _SOLID_LINE.match(text, solid.start(1)):
        format, above, body = "rle3", above[: solid.start()], above[solid.start() :] + body
    company = bool(others) or _holds_cells(above) or (format.startswith("rle") and _more_after_runs(body))
    comments = _UNCOMMENTED.sub("", above)
    return Found(format, comments + "\n" * bool(comments.rpartition("\n")[2].strip()) + body, True, company)


def _holds_cells(words: str) -> bool:
    words = _SCRIPT.sub("", words)
    return bool(_WHOLE_RUNS.search(words) or _PICTURE.search(words))


def _more_after_runs(text: str) -> bool:
    """Whether a pattern follows the mark that closes an RLE."""
    marks = _matches(_END_MARK, text, _MOST_LOOKS)
    end = next((mark.end() for mark in marks if not _label(text, mark.start()).startswith("#")), len(text))
    return _holds_cells(text[end:])


def _without_header(text: str) -> Found | None:
    for mark in _matches(_BLOCK_MARK, text):
        if not _label(text, mark.start()) and (block := _BLOCK.match(text, mark.start())):
            above = _UNCOMMENTED.sub("", text[: block.start()])
            return Found("xlockmore" if block["solid"] else "life105", above + text[block.start() :], True)
    names = [name.start() for name in _matches(_NAME, text) if not _label(text, name.start())]
    if len(names) > 1 and _LINE.search(text, names[0], names[1]) and (first := _without_header(text[: names[1]])):
        return first._replace(has_company=True)

    start = _first_cells(text, names[0] if names else 0)
    if start is not None:
        indent = start if _label(text, start) else text.rfind("\n", 0, start) + 1
        comments = re.sub(rf"(?m)^(?![ \t]*+(?:{_COMMENT})).++", "", text[:indent])
        if found := _by_first_line(comments, text[indent:], start - indent):
            return found
    codes = [code for code in islice(CODE.finditer(text), _MOST_LOOKS) if not _in_comment(text, code.start())]
    return Found("apgcode", codes[0][0], has_company=len({code["code"] for code in codes}) > 1) if codes else None


def _first_cells(text: str, start: int) -> int | None:
    """Where the first line from `start` on begins that is neither a comment, words nor an ornament."""
    for line in islice(_LINE.finditer(text, start), _MOST_LOOKS):
        at = line.start(1)
        if any(data.match(text, at) for data in (_RUNS, RLE_HEADER_START, _SOLID_LINE)) or _respelt(text, at):
            return at
        if runs := _LABELLED_RUNS.search(line[1]):
            return at + runs.start()
        if not (is_prose(line[1]) or _ORNAMENT.fullmatch(line[1])) or _LABELLED_ROW.search(line[1].rstrip()):
            runs = None if "$" not in text else _WHOLE_RUNS.search(text, at)
            # Above a whole RLE, a row of stars or numbers is an ornament too.
            return runs.start() if runs and not re.search(r"[A-Za-z]", text[at : runs.start()]) else at
    return None


def _by_first_line(comments: str, cells: str, start: int) -> Found | None:
    start += len(cells[start : start + _LONGEST_LABEL]) - len(cells[start : start + _LONGEST_LABEL].lstrip())
    if _SOLID_LINE.match(cells, start):
        return Found("rle3", comments + cells)
    if RLE_HEADER_START.match(cells, start) or _RUNS.match(cells, start):
        return Found("rle", _UNCOMMENTED.sub("", comments) + cells, has_company=_more_after_runs(cells))
    if marks := _respelt(cells, start):
        return Found("plaintext", comments + _in_dots(cells, *marks))
    if _PAIRS.match(cells, start):
        return Found("life106", comments + cells)
    if re.match(ROW, cells[start : start + 1]):
        titled = "!" in comments
        lone = _LONE_ROW.match(cells, start) and not comments.strip(" \n") and len(comments) < 3
        if titled or lone or (_TWO_ROWS.match(cells, start) and re.search(r"(?m)^[. \t]*+[OoXx*]", cells)):
            return Found("plaintext", comments + cells)
    return Found("plaintext", comments + cells) if _PICTURE.search(cells) else None  # to name the line at fault


def _respelt(text: str, start: int) -> tuple[str, str] | None:
    """The live and dead marks, if a picture in other marks than plaintext's begins at `start`."""
    for live, dead in _ALPHABETS:
        marks = re.escape(live + dead)
        row = rf"[{marks},;][{marks},; \t]*+"
        rows = re.compile(rf"{row}(?:\n\s*+{row}$)++", re.MULTILINE).match(text, start)
        if rows and any(mark in rows[0] for mark in live):
            listed = "0" in rows[0] and re.fullmatch(rf"(?:{PAIR}\s*+)++", rows[0])
            drawn_on = re.compile(rf"\s*+(?:{ROW}|{PAIR}[ \t]*+)$", re.MULTILINE).match(text, rows.end())
            return None if listed or drawn_on else (live, dead)
    return None


def _in_dots(text: str, live: str, dead: str) -> str:
    table = str.maketrans(dict.fromkeys(live, "O") | dict.fromkeys(dead, ".") | dict.fromkeys(",;", "\t"))
    rows = line_pattern(rf"[{re.escape(live + dead)},; \t]++$")
    return rows.sub(lambda row: row[0].translate(table), text)
