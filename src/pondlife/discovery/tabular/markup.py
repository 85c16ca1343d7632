"""A listing as HTML. It has no script and sets no colour, so it suits any theme and an untrusted notebook."""

from base64 import b64encode
from html import escape
from numbers import Integral, Real
from typing import Any

import numpy as np

from pondlife.core.cells.forms import CellList
from pondlife.discovery.tabular.listing import Line, Listing, Sketch
from pondlife.render.loops import loop
from pondlife.system.words import counted

_SIDE, _LONE_SIDE = 64, 128  # of a thumbnail on the page; it has twice as many pixels
_MOST_SITES = 120  # along a thumbnail's side, beyond which cells are merged
_MOST_COLUMNS = 12  # beyond which those that hold one value are given once, below
_LONGEST_TEXT, _LONGEST_WORD = 160, 40
_CELL = "padding:0.3em 0.6em;text-align"  # not every front end styles tables
_NO_MATHS = "tex2jax_ignore mathjax_ignore"  # or a notebook typesets whatever lies between two dollar signs


def as_html(listing: Listing) -> str:
    lines = list(listing.lines)
    columns, common = _columns(lines)
    side = _LONE_SIDE if listing.total == 1 else _SIDE
    pictures = ["".join(_thumbnail(sketch, side) for sketch in line.sketches()) for line in lines]
    sides = {name: "right" if any(_is_number(line.row.get(name)) for line in lines) else "left" for name in columns}
    head = "<th></th>" * any(pictures)
    head += "".join(f'<th style="{_CELL}:{sides[name]}">{escape(str(name))}</th>' for name in columns)
    body = [
        f'<td style="{_CELL}:left;white-space:nowrap">{picture}</td>' * any(pictures)
        + "".join(_cell(_spelt(name, line.row.get(name)), sides[name]) for name in columns)
        for line, picture in zip(lines, pictures, strict=True)
    ]
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(f'<tr>{row}</tr>' for row in body)}</tbody></table>"
    parts = [_paragraph(listing.caption), table * bool(lines), _paragraph(_footnote(listing, len(lines), common))]
    return f'<div class="pondlife-table {_NO_MATHS}" style="overflow-x:auto">{"".join(parts)}</div>'


def _columns(lines: list[Line]) -> tuple[list[str], dict[str, str]]:
    """Those that have something to show, and the text of any that are given once instead."""
    names = dict.fromkeys(name for line in lines for name in line.row if name not in line.unshown)
    texts = {name: {_spelt(name, line.row.get(name)) for line in lines} for name in names}
    filled = [name for name in names if any(texts[name])]
    if len(filled) <= _MOST_COLUMNS or len(lines) == 1:
        return filled, {}
    common = {name: min(texts[name]) for name in filled if len(texts[name]) == 1}
    return [name for name in filled if name not in common], common


def _footnote(listing: Listing, shown: int, common: dict[str, str]) -> str:
    notes = []
    if shown < listing.total:
        notes.append(f"The first {shown} of {counted(listing.total, 'row')}; rows() gives them all.")
    if common:
        notes.append(f"In each row shown: {', '.join(f'{name} {_cut(text)}' for name, text in common.items())}.")
    return " ".join(notes) if shown or listing.caption else "No rows."


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _spelt(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not _is_number(value) or str(name).endswith("seed"):
        return "" if value is None else str(value)
    return f"{value:,}" if isinstance(value, Integral) else f"{float(value):,.6g}"


def _cut(text: str) -> str:
    most = _LONGEST_TEXT if " " in text else _LONGEST_WORD
    return text if len(text) <= most else f"{text[:most]}…"


def _cell(text: str, side: str) -> str:
    brief = text if side == "right" else _cut(text)  # a number is never cut
    title = f' title="{escape(text[: 10 * _LONGEST_TEXT])}"' * (brief != text)
    wrapping = "min-width:14em" if len(text) > _LONGEST_WORD and " " in text else "white-space:nowrap"
    return f'<td style="{_CELL}:{side};{wrapping}"{title}>{escape(brief)}</td>'


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" * bool(text)


def _thumbnail(sketch: Sketch, side: int) -> str:
    cells = sketch.cells
    if not cells.population:
        return ""
    points = cells.points - cells.points.min(axis=0)
    merged = CellList(points // (np.max(points) // _MOST_SITES + 1), cells.states)
    picture = b64encode(loop([merged], (0,) * cells.dimensions, 2 * side, sketch.colours)).decode()
    style = "max-width:none;display:inline;margin:0 2px;border-radius:4px;vertical-align:middle"
    label = counted(cells.population, "cell")
    return f'<img src="data:image/webp;base64,{picture}" width="{side}" height="{side}" alt="{label}" style="{style}">'
