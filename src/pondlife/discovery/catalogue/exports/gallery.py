"""A static HTML gallery of a catalogue: animated objects, and a map of rule space. It needs no server.

A card is a small animation, which loads only when it comes into sight. A click opens that object in the viewer.
"""

import base64
import json
import zlib
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from html import escape
from importlib.resources import files
from pathlib import Path

from pondlife.discovery.catalogue.entries import Entry, RuleEntry
from pondlife.discovery.catalogue.exports import wording
from pondlife.discovery.catalogue.exports.animations import loop_of
from pondlife.discovery.catalogue.exports.files import as_file, file_name
from pondlife.discovery.catalogue.exports.recordings import recording_of
from pondlife.discovery.catalogue.reports import map_verdicts
from pondlife.discovery.objects.identity import GROWERS
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.render import loop
from pondlife.system.errors import PondlifeError
from pondlife.system.files import make_folder, replacing
from pondlife.system.threads import thread_count
from pondlife.system.words import counted
from pondlife.viewer.bundle import STATIC, script, styles
from pondlife.viewer.recorded.page import inert

_SIGNATURE = '<meta name="generator" content="Pondlife">'
_LAB = "http://127.0.0.1:8642/"  # where `pondlife lab` serves unless it is told otherwise
_PLAYER = "gallery-viewer.js"  # no object's file has a hyphen in its name
_PER_PAGE = 240
_SIDE, _GROWER_SIDE = 160, 280  # pixels


def write_gallery(entries: Sequence[Entry], rules: Sequence[RuleEntry], path: Path) -> Path:
    folder = make_folder(path)
    names = ["index.html", *(f"page-{n // _PER_PAGE + 1}.html" for n in range(_PER_PAGE, len(entries), _PER_PAGE))]
    for page in (folder / name for name in names):
        if page.is_file() and _SIGNATURE.encode() not in page.read_bytes():
            raise PondlifeError(f"{page} exists and is not a Pondlife gallery. Choose another folder.")
    pictures = make_folder(folder / "objects")
    player = f'"use strict";\n{script(STATIC / "js" / "recorded" / "gallery.js")}'.encode()
    with replacing(pictures / _PLAYER) as file:
        file.write(player)
    stamp = f"// For player {zlib.crc32(player):08x}\n".encode()
    with ThreadPoolExecutor(thread_count()) as pool:
        list(pool.map(lambda entry: _write_object(entry, pictures, stamp), entries))
    kinds = Counter(entry.kind for entry in entries)
    summary = ", ".join(counted(kinds[kind], noun) for kind, noun in wording.NOUNS.items() if kinds[kind]) or "Nothing"
    for number, name in enumerate(names):
        links = "".join(
            f'<a href="{other}"{" aria-current=page" * (other == name)}>{n}</a>' for n, other in enumerate(names, 1)
        )
        pages = f'<nav aria-label="Pages">{links}</nav>' * (len(names) > 1)
        body = (
            pages + _cards(entries[number * _PER_PAGE :][:_PER_PAGE]) + pages + (_rule_map(rules) if not number else "")
        )
        with replacing(folder / name) as file:
            file.write(_page(summary, body).encode())
    return folder / names[0]


def _write_object(entry: Entry, folder: Path, stamp: bytes) -> None:
    """A code names one object for good, so a gallery written again only adds what is new, or is for another player."""
    animation, recording = (folder / f"{file_name(entry.code)}.{suffix}" for suffix in ("webp", "js"))
    if animation.exists() and recording.exists() and recording.read_bytes().startswith(stamp):
        return
    period = loop_of(entry)
    if not animation.exists():
        with replacing(animation) as file:
            file.write(loop(period.frames, entry.displacement, _GROWER_SIDE if entry.growth else _SIDE, period.colours))
    with replacing(recording) as file:
        file.write(
            stamp + f"document.currentScript.recording = {recording_of(entry, period).model_dump_json()};".encode()
        )


def _page(summary: str, body: str) -> str:
    style = files(__package__).joinpath("gallery.css").read_text(encoding="utf-8")
    style += "".join(f".{name} {{ --colour: rgb{verdict.colour}; }}\n" for name, verdict in map_verdicts().items())
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">{_SIGNATURE}'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>Pondlife catalogue</title><style>{style}</style>\n"
        f"<header><h1>A Pondlife catalogue</h1><p>{summary}. Pick a picture to play it, step it and turn it by hand. "
        "A code saves its object, and a link opens it once <code>pondlife lab</code> is running.</p></header>\n"
        f'<main>{body}</main><dialog aria-label="Viewer"></dialog>\n'
        f'<script type="application/json" id="styles">{inert(json.dumps(styles()))}</script>'
        f'<script src="objects/{_PLAYER}"></script></html>'
    )


def _cards(entries: Sequence[Entry]) -> str:
    sections = []
    for kind, noun in wording.NOUNS.items():
        if cards := "\n".join(_card(entry) for entry in entries if entry.kind == kind):
            sections.append(
                f'<h2>{noun.capitalize()}s</h2><div class="cards{" wide" * (kind in GROWERS)}">{cards}</div>'
            )
    return "".join(sections)


def _card(entry: Entry) -> str:
    name, more, (file, data) = file_name(entry.code), len(entry.rules) - 1, as_file(entry)
    facts = "".join(f"<p>{escape(line)}</p>" for line in wording.facts(entry))
    mark = (
        f'<b title="{escape(". ".join(filter(None, (entry.name, entry.credit))))}">{escape(entry.name)}</b>'
        if entry.name
        else ""
    )
    mark += "<em>New</em>" * entry.new
    others = " ".join(wording.rule_name(entry, rule) for rule in entry.rules[:40])
    rules = wording.laws(entry) + f" and {more} more" * (more > 0)
    return (
        f'<article id="{name}"><button data-recording="objects/{name}.js" title="Play it">'
        f'<img src="objects/{name}.webp" loading="lazy" alt="{escape(str(entry))}"></button>{mark}'
        f"<h3>{escape(wording.heading(entry))}</h3>{facts}"
        f'<p title="{escape(others)}">{escape(rules)}</p><a class="lab" href="{_LAB}#{entry.share}">Open in the lab</a>'
        f'<a download="{file}" href="data:application/octet-stream;base64,{base64.b64encode(data).decode()}" '
        f'title="Save it">{name}</a></article>'
    )


def _rule_map(rules: Sequence[RuleEntry]) -> str:
    """A row for each set of birth counts and a column for each set of survival counts."""
    if not rules:
        return ""
    space = RuleSpace(0, 0, tuple(entry.rule for entry in rules))
    labels, squares, verdicts = {}, [], map_verdicts()
    for entry, rule in zip(rules, space, strict=True):
        row, column = space.place(rule)
        labels[row] = f'<text x="-4" y="{10 * row + 7.5}">{str(rule).partition("/")[0]}</text>'
        outcome = counted(entry.gliders, "glider") if entry.gliders else entry.verdict
        squares.append(
            f'<rect x="{10 * column}" y="{10 * row}" width="9" height="9" '
            f'class="{escape(entry.verdict)}">'
            f"<title>{rule}: {escape(outcome)}</title></rect>"
        )
    shown = {entry.verdict for entry in rules}
    legend = "".join(
        f'<li><i class="{name}"></i>{verdicts[name].label}' for name in reversed(verdicts) if name in shown
    )
    width, height = 10 * space.shape[1] + 70, 10 * space.shape[0]
    return (
        f"<h2>Rule space</h2><p>{counted(len(rules), 'rule')}: births down, survivals across. Point at a square to "
        f'read it.</p><ul class="legend">{legend}</ul><svg viewBox="-70 0 {width} {height}" role="img" '
        f'aria-label="Map of rule space" style="max-width:{2 * width}px">{"".join([*labels.values(), *squares])}</svg>'
    )
