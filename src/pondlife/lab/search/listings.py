"""The catalogue's objects as the page shows them, and as files to download."""

import shutil
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.catalogue.entries import Entry
from pondlife.discovery.catalogue.names import object_name
from pondlife.lab.search.messages import Filters, ObjectCard, ObjectPage, PageRequest
from pondlife.lab.server.thumbnails import SolidAnimation
from pondlife.lab.world.exports import Export
from pondlife.system.errors import unknown

_MOST_BEFORE = 300  # cards before the one that a page comes back to
_FORMATS = ("csv", "json", "rle3", "html")


def object_page(catalogue: Catalogue, request: PageRequest) -> ObjectPage:
    chosen: dict[str, Any] = request.keywords()
    total = catalogue.count(**chosen)
    reached = total - catalogue.count(after=request.at, **chosen) if request.at in catalogue else 0
    skipped = max(0, reached - _MOST_BEFORE)
    wanted = reached - skipped + request.limit
    entries = catalogue.objects(after=request.after or None, offset=skipped, limit=wanted + 1, **chosen)
    return ObjectPage(
        total=total,
        skipped=skipped,
        more=len(entries) > wanted,
        speeds=[speed for speed in catalogue.values("speed", kind=chosen.get("kind")) if speed],
        objects=[_card(entry) for entry in entries[:wanted]],
    )


def _card(entry: Entry) -> ObjectCard:
    own: dict[str, Any] = {"name": object_name(entry.code, entry.rule), "soup": entry.soup if entry.generation else ""}
    return ObjectCard(**vars(entry) | own, speed=entry.speed, animation=_animation(entry))


@lru_cache(maxsize=256)
def _animation(entry: Entry) -> SolidAnimation:
    return SolidAnimation(frames=[cells.ravel().tolist() for cells in entry.phases()], displacement=entry.displacement)


def list_file(catalogue: Catalogue, filters: Filters, format: str) -> Export:
    """What `pondlife catalog` would write, with a folder zipped."""
    if format not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    chosen: dict[str, Any] = filters.keywords()
    with tempfile.TemporaryDirectory() as scratch:
        if format == "html":
            path = catalogue.write_html(Path(scratch, "gallery"), **chosen).parent
        else:
            catalogue.export(path := Path(scratch, "patterns" if format == "rle3" else f"catalogue.{format}"), **chosen)
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", scratch, path.name))
        return Export(path.name, path.read_bytes(), [])
