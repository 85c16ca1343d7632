"""The catalogue's objects as the page shows them, and as files to download."""

import shutil
import tempfile
from functools import lru_cache
from pathlib import Path

from pondlife.automata import PLAIN_AUTOMATA, find_automaton
from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.catalogue.entries import Entry
from pondlife.discovery.catalogue.exports import wording
from pondlife.discovery.catalogue.exports.animations import loop_of
from pondlife.discovery.catalogue.names import SOUP_PREFIX, object_name
from pondlife.lab.search.messages import Filters, ObjectCard, ObjectPage, PageRequest
from pondlife.lab.server.thumbnails import CellAnimation
from pondlife.lab.world.exports import Export
from pondlife.system.errors import unknown

_MOST_BEFORE = 300  # cards before the one that a page comes back to
_FORMATS = ("csv", "json", "rle3", "html")


def object_page(own: Catalogue, request: PageRequest) -> ObjectPage:
    catalogue, chosen = _listed(own, request), request.keywords()
    total = catalogue.count(**chosen)
    reached = total - catalogue.count(after=request.at, **chosen) if request.at in catalogue else 0
    skipped = max(0, reached - _MOST_BEFORE)
    wanted = reached - skipped + request.limit
    entries = catalogue.objects(after=request.after or None, offset=skipped, limit=wanted + 1, **chosen)
    automaton = chosen.get("automaton")
    return ObjectPage(
        total=total,
        skipped=skipped,
        more=len(entries) > wanted,
        kinds=catalogue.values("kind", automaton=automaton),
        automata={name: find_automaton(name).title for name in catalogue.values("automaton")},
        speeds=[speed for speed in catalogue.values("speed", kind=chosen.get("kind"), automaton=automaton) if speed],
        objects=[_card(entry) for entry in entries[:wanted]],
    )


def _listed(own: Catalogue, filters: Filters) -> Catalogue:
    return Catalogue.atlas() if filters.source == "atlas" else own


def _card(entry: Entry) -> ObjectCard:
    return ObjectCard(
        code=entry.code,
        # A rule with no range may be a whole table, which the soup's name has only where it is needed.
        name=object_name(entry.code, entry.rule) if entry.rule_min else entry.soup.removeprefix(SOUP_PREFIX),
        heading=wording.heading(entry),
        size=wording.size(entry),
        output=wording.output(entry),
        laws=wording.laws(entry),
        published=entry.name or "",
        credit=entry.credit or "",
        new=entry.new,
        variants=entry.variants or 1,
        population=entry.population,
        rule=entry.rule if entry.automaton == PLAIN_AUTOMATA[3] else "",
        rule_min=entry.rule_min,
        rule_max=entry.rule_max,
        soup=entry.soup if entry.generation else "",
        animation=_animation(entry),
    )


@lru_cache(maxsize=256)
def _animation(entry: Entry) -> CellAnimation:
    frames, colours = loop_of(entry)
    return CellAnimation(
        frames=[frame.points.ravel().tolist() for frame in frames],
        displacement=entry.displacement,
        states=[frame.states.tolist() for frame in frames] if colours else [],
        colours=colours,
    )


def list_file(own: Catalogue, filters: Filters, format: str) -> Export:
    """What `pondlife catalog` would write, with a folder zipped."""
    if format not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    catalogue, chosen = _listed(own, filters), filters.keywords()
    with tempfile.TemporaryDirectory() as scratch:
        if format == "html":
            path = catalogue.write_html(Path(scratch, "gallery"), **chosen).parent
        else:
            catalogue.export(path := Path(scratch, "patterns" if format == "rle3" else f"catalogue.{format}"), **chosen)
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", scratch, path.name))
        return Export(path.name, path.read_bytes(), [])
