"""RLE, and what RLE3 shares with it: the header line, comments, and our own keys for a space that Golly lacks."""

import re
from dataclasses import replace
from typing import BinaryIO

from pondlife.core.run import Run
from pondlife.core.space import BOUNDED, TORUS, UNBOUNDED, Box, Point, Space
from pondlife.formats.patterns.drawing import Drawing, golly_offset
from pondlife.formats.patterns.runs import read_runs, write_runs
from pondlife.formats.patterns.text import (
    comment_lines,
    encode_lines,
    fault_at,
    first_after,
    joined,
    line_pattern,
    lines_after,
    read_generation,
    read_point,
)
from pondlife.system.errors import PondlifeError, quote

_GAP = r"[ \t,;]*+"
_SIDE = r"[ \t]*+=[ \t]*+(-?\d{1,19})(?!\d)" + _GAP
# The rule holds commas and may hold spaces. It ends with the line, or where the cells begin if pasting joined the two.
_HEADER = re.compile(
    rf"x{_SIDE}y{_SIDE}(?:z{_SIDE})?(?:(?!rule)[a-z]++[ \t]*+=[ \t]*+-?\d++{_GAP})*+"
    rf"(?:rule[ \t]*+[=:][ \t]*+(.{{0,1000}}?)[ \t,;]{{0,200}}+(?:$|#.*|(?<=[ \t])(?=[\dbo ]{{0,200}}+[$!])))?",
    re.IGNORECASE | re.MULTILINE | re.ASCII,
)
_FIRST_LINE = line_pattern(r"(?P<header>)(?=[xX][ \t]*+=)|(?=[\dbo.A-Xp-y \t]*+[$!])(?!!)")
_FIRST_DATA = line_pattern(r"(?=[^#\n])(?!3[dD]\b|```|.*:[ \t]*+$)")  # past a code fence, or words that introduce it
_OLD_RULE_MARK = r"#r |#R (?=[ \t]*+(?:[BbSs]\d*+[/BbSs]|\d*+/))"  # a capital R otherwise gives a position
_GOLLY_REACH = 1_000_000_000


def read(text: str) -> Drawing:
    drawing, keys = read_block(text, dimensions=2)
    if "pos" not in keys:
        return drawing
    position = read_point(keys["pos"], drawing.pattern.dimensions, "Pos")
    return placed(drawing, keys, position, None)


def read_block(text: str, dimensions: int) -> tuple[Drawing, dict[str, str]]:
    """The first pattern in `text`, counted from 0, and the keys of its `#CXRLE` or `3D` line.

    A header that gives z makes it 3D.
    """
    first = _FIRST_LINE.search(text)
    declared, rule = None, ""
    if first and first["header"] is not None:
        if (header := _HEADER.match(text, first.end())) is None:
            raise fault_at(text, first.end(), "is not a header such as x = 3, y = 3, rule = B3/S23")
        declared = tuple(int(side) for side in header.groups()[:3] if side)
        rule, start, dimensions = header[4] or "", header.end(), max(dimensions, len(declared))
        if len(declared) != dimensions:
            raise fault_at(text, first.end(), "must give x, y and z")
    else:
        start = data.end() if (data := _FIRST_DATA.search(text)) else len(text)
    top = text[:start]
    settings = " ".join(lines_after(r"#CXRLE|3[dD](?= )", top))
    keys = {key.lower(): value for key, value in re.findall(r"\b(\w++) ?= ?((?:, (?=[-\d])|\S)++)", settings)}
    drawing = Drawing(
        read_runs(text, start, dimensions, declared),
        rule=rule or first_after(_OLD_RULE_MARK, top),
        unplaced_box=declared or (0,) * dimensions,
        generation=read_generation(keys.get("gen", "")),
        title=first_after("#N ", top),
        comments="\n".join(lines_after(r"#(?!CXRLE|N |r )(?:[CcDO](?= |$))?", top)),
    )
    return drawing, keys


def placed(drawing: Drawing, keys: dict[str, str], position: Point, space: Space | None) -> Drawing:
    """`drawing` at Golly's `position` in `space`, unless our own keys say better."""
    if keys.keys() >= {"sides", "edges", "corner"}:
        sides, edges = read_point(keys["sides"], len(position), "sides"), tuple(keys["edges"].split(","))
        if len(edges) != len(sides) or not set(edges) <= {TORUS, BOUNDED, UNBOUNDED}:
            raise PondlifeError(f"edges must give a topology for each axis, not {quote(keys['edges'])}.")
        position, space = read_point(keys["corner"], len(position), "corner"), Space(sides, edges)
    return replace(drawing, pattern=drawing.pattern.moved(position), space=space, unplaced_box=None)


def own_keys(space: Space, corner: Point) -> str:
    """Keys that Golly skips."""
    return f" sides={joined(space.size)} edges={joined(space.edges)} corner={joined(corner)}"


def occupied_box(run: Run) -> Box:
    return run.bounds or Box(run.space.frame.start, run.space.frame.start)


def write_block(run: Run, first_line: str, header: str, file: BinaryIO) -> None:
    title = " ".join(run.recipe.title.split())
    lines = [first_line, *comment_lines("#N ", title)[:1], *comment_lines("#C ", run.recipe.comments), header]
    file.write(encode_lines(lines))
    write_runs(run.engine.pattern(), run.automaton.states, file)


def write(run: Run, file: BinaryIO) -> list[str]:
    space, box, notes = run.space, occupied_box(run), []
    position = tuple(low - shift for low, shift in zip(box.start, golly_offset(space), strict=True))
    first_line = f"#CXRLE Pos={joined(position)}" + (f" Gen={run.generation}" if run.generation else "")
    # Golly finds a rule with more states by its name. Two states without a rule of their own are left to Life.
    rule = run.parameters.get("rule", run.automaton.name.capitalize() if run.automaton.states > 2 else "B3/S23")
    if space.topology != UNBOUNDED:
        sides = tuple(0 if edge == UNBOUNDED else side for side, edge in zip(space.size, space.edges, strict=True))
        rule += f":{'P' if BOUNDED in space.edges else 'T'}{joined(sides)}"
    if {TORUS, BOUNDED} <= set(space.edges):
        first_line += own_keys(space, box.start)
        notes.append("Golly cannot wrap one axis and bound the other, so it will bound both.")
    if max(map(abs, (*box.start, *box.stop))) > _GOLLY_REACH:
        notes.append(f"Golly cannot read RLE with cells more than {_GOLLY_REACH:,} from the origin.")
    write_block(run, first_line, f"x = {box.size[0]}, y = {box.size[1]}, rule = {rule}", file)
    return notes
