"""RLE, and what RLE3 shares with it: the header line, comments, and our own keys for a space that Golly lacks."""

import re
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from pondlife.core.cells.forms import CellGrid, Cells
from pondlife.core.space import BOUNDED, TORUS, UNBOUNDED, Point, Space
from pondlife.core.surfaces import surface_named
from pondlife.formats.patterns.coding.runs import read_runs, write_runs
from pondlife.formats.patterns.coding.text import (
    RLE_HEADER,
    RLE_HEADER_START,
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
from pondlife.formats.patterns.drawing import Drawing, golly_offset, gollys_rule, known_rule
from pondlife.rules.family import RULE_FILE_MARK
from pondlife.rules.grids import seam_suffix, without_grid
from pondlife.rules.rule import Extension, TwoStateRule
from pondlife.system.errors import PondlifeError, quote

_FIRST_DATA = line_pattern(r"(?=[^#\n])(?!3[dD]\b)")
_FIRST_CELL = re.compile(r"(?:[\d\s$/]++|#.*+)*+(?P<two_states>[boxyz])?")
_OLD_RULE_MARK = r"#r |#R (?=[ \t]*+(?:[BbSs]\d*+[/BbSs]|\d*+/))"  # a capital R otherwise gives a position
_GOLLY_REACH = 1_000_000_000
_DEFAULT_RULE = "B3/S23"
_AS_WRITTEN = "written"  # the value of our key b0, in the file of a finite world that runs B0 without Golly's swap


def read(text: str) -> Drawing:
    drawing, keys = read_block(text, dimensions=2)
    if "pos" in keys:
        drawing = placed(drawing, keys, read_point(keys["pos"], drawing.pattern.dimensions, "Pos"), None)
    return as_meant(drawing, keys)


def as_meant(drawing: Drawing, keys: dict[str, str]) -> Drawing:
    """A drawing whose space our own keys gave, with the cells and rule that it had under B0."""
    if drawing.space is None:
        return drawing
    if keys.get("b0") == _AS_WRITTEN:
        return replace(drawing, pattern=_swapped_where_golly_does(drawing))
    return replace(drawing, rule=gollys_rule(without_grid(drawing.rule), drawing.space))


def read_block(text: str, dimensions: int) -> tuple[Drawing, dict[str, str]]:
    """The pattern that follows the comments in `text`, counted from 0, and the keys of its `#CXRLE` or `3D` line.

    A header that gives z makes it 3D.
    """
    start = first.end() if (first := _FIRST_DATA.search(text)) else len(text)
    top, declared, rule = text[:start], None, ""
    if RLE_HEADER_START.match(text, start):
        if (header := RLE_HEADER.match(text, start)) is None:
            raise fault_at(text, start, "is not a header such as x = 3, y = 3, rule = B3/S23")
        declared = tuple(int(side) for side in header.groups()[:3] if side)
        if len(declared) < dimensions:
            raise fault_at(text, start, "must give x, y and z")
        rule, start, dimensions = header[4] or "", header.end(), len(declared)
    keys = read_keys(" ".join(lines_after(r"#CXRLE|3[dD](?= )", top)))
    pattern, end = read_runs(text, start, dimensions, declared)
    if not (declared or keys) and pattern.population < (1 if end < len(text) else 2):
        raise PondlifeError("There is no pattern here: the text has neither an RLE header nor enough live cells.")
    rule = rule or first_after(_OLD_RULE_MARK, top)
    first_cell = _FIRST_CELL.match(text, start)
    drawing = Drawing(
        pattern,
        rule=rule,
        generation=read_generation(keys.get("gen", "")),
        title=first_after("#N ", top),
        comments="\n".join(lines_after(r"#(?!CXRLE|N |r )(?:[CcDO](?= |$))?", top)),
        many_states=not (first_cell and first_cell["two_states"]),
        unplaced_box=declared or (0,) * dimensions,
    )
    return drawing, keys


def read_keys(settings: str) -> dict[str, str]:
    return {key.lower(): value for key, value in re.findall(r"\b(\w++) ?= ?((?:, (?=[-\d])|\S)++)", settings)}


def placed(drawing: Drawing, keys: dict[str, str], position: Point, space: Space | None) -> Drawing:
    """`drawing` at Golly's `position` in `space`, unless our own keys say better."""
    if keys.keys() >= {"sides", "edges", "corner"}:
        sides, edges = read_point(keys["sides"], len(position), "sides"), tuple(keys["edges"].split(","))
        if len(edges) != len(sides) or not all(
            edge in (TORUS, BOUNDED, UNBOUNDED) or surface_named(edge) for edge in edges
        ):
            raise PondlifeError(f"edges must give a topology for each axis, not {quote(keys['edges'])}.")
        position, space = read_point(keys["corner"], len(position), "corner"), Space(sides, edges)
    return replace(drawing, pattern=drawing.pattern.moved(position), space=space, unplaced_box=None)


def own_keys(space: Space, corner: Point) -> str:
    """Keys that Golly skips."""
    return f" sides={joined(space.size)} edges={joined(space.edges)} corner={joined(corner)}"


def _swapped_where_golly_does(drawing: Drawing) -> Cells:
    """The cells of a finite world as Golly shows them at this generation, or back again."""
    rule, space = known_rule(drawing.rule, 2), drawing.grid
    flat = space.finite and drawing.pattern.dimensions == 2
    if not (flat and isinstance(rule, TwoStateRule) and rule.swaps_at(drawing.generation)):
        return drawing.pattern
    sites = drawing.pattern.to_grid(space.frame)
    return CellGrid(np.equal(sites, 0, out=sites, casting="unsafe"), space.frame.start)


def heading(drawing: Drawing) -> list[str]:
    """The lines for its title and comments."""
    return [*comment_lines("#N ", " ".join(drawing.title.split()))[:1], *comment_lines("#C ", drawing.comments)]


def write_block(drawing: Drawing, first_line: str, header: str, file: BinaryIO) -> None:
    cells = drawing.pattern.flattened()
    file.write(encode_lines([first_line, *heading(drawing), header]))
    write_runs(cells, drawing.many_states, file)


def for_golly(drawing: Drawing) -> tuple[Drawing, str, str, list[str]]:
    """A 2D drawing as Golly shows it, its rule with any grid, our own keys if it needs any, and notes for the user."""
    space, notes, keys = drawing.grid, [], ""
    rule = known_rule(drawing.rule, 2)
    if rule and drawing.many_states and rule.states == 2:  # an automaton that shares its name with a two-state rule
        rule = None
    spelling = rule.exported if rule else " ".join(drawing.rule.split()) or _DEFAULT_RULE
    if isinstance(rule, Extension) and rule.base.birth & 1:
        notes.append(f"Golly refuses {rule.family} rules with B0. Pondlife opens the file.")
    if isinstance(rule, TwoStateRule) and rule.birth & 1 and space.finite and not rule.swapped:
        drawing, keys = replace(drawing, pattern=_swapped_where_golly_does(drawing)), f" b0={_AS_WRITTEN}"
        if BOUNDED in space.edges:
            notes.append("Under B0, Golly takes the cells beyond an edge to be background, so its run will differ.")
    box = drawing.box
    if space.surface:
        spelling += seam_suffix(space, space.surface)
    elif space.topology != UNBOUNDED:
        sides = tuple(0 if edge == UNBOUNDED else side for side, edge in zip(space.size, space.edges, strict=True))
        spelling += f":{'P' if BOUNDED in space.edges else 'T'}{joined(sides)}"
    if mixed := {TORUS, BOUNDED} <= set(space.edges):
        notes.append("Golly cannot wrap one axis and bound the other, so it will bound both.")
    if keys or mixed:
        keys = own_keys(space, box.start) + keys
    return drawing, spelling, keys, notes


def write(drawing: Drawing, file: BinaryIO) -> list[str]:
    drawing, spelling, keys, notes = for_golly(drawing)
    space, box = drawing.grid, drawing.box
    if max(map(abs, (*box.start, *box.stop))) > _GOLLY_REACH:
        notes.append(f"Golly cannot read RLE with cells more than {_GOLLY_REACH:,} from the origin.")
    position = tuple(low - shift for low, shift in zip(box.start, golly_offset(space), strict=True))
    first_line = f"#CXRLE Pos={joined(position)}" + (f" Gen={drawing.generation}" if drawing.generation else "") + keys
    write_block(drawing, first_line, f"x = {box.size[0]}, y = {box.size[1]}, rule = {spelling}", file)
    if RULE_FILE_MARK in drawing.rule:
        file.write(f"\n{drawing.rule}".encode(errors="replace"))
    return notes
