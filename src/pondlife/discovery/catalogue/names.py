"""The names by which a catalogue's entries open as worlds. Telling a name from a path imports nothing heavy."""

import os
import re
from contextlib import suppress

from pondlife.core.recipe import Recipe
from pondlife.system.errors import PondlifeError

TRIAL_PREFIX, SOUP_PREFIX = "trial-", "soup-"
_HASHED = r"(?:3x[spq]|3?y[grps])\d{1,6}_[a-z2-7]{1,14}"
_LIKE_APGCODE = r"x[spq]\d{1,6}_[a-z0-9]+"
_NAME = re.compile(
    rf"{TRIAL_PREFIX}\d{{1,20}}|(?:{SOUP_PREFIX}(?:{_HASHED}|{_LIKE_APGCODE})|{_HASHED})(?:@.+)?|{_LIKE_APGCODE}@.+"
)


def is_catalogue_name(text: str, db: str | os.PathLike[str] | None = None) -> bool:
    """Whether `text` has the form of an object's name, of "soup-" and one, or of "trial-" and a seed.

    An apgcode needs no catalogue, and means Conway's Life unless `db` is given and has it. The hashed codes of objects
    with more states look like apgcodes, so the default catalogue is asked about whatever could be one.
    """
    name = text.strip().lower()
    if not re.fullmatch(_LIKE_APGCODE, name):
        return _NAME.fullmatch(name) is not None
    if not db and not re.search(r"_[a-z2-7]{14}$", name):
        return False
    from pondlife.discovery.catalogue.storage.database import catalogue_path, transaction

    with transaction(catalogue_path(db)) as database:
        query = "SELECT 1 FROM objects WHERE code = ? AND (? OR states IS NOT NULL)"
        return database.execute(query, [name, bool(db)]).fetchone() is not None


def object_name(code: str, rule: str | None = None) -> str:
    """With no rule, it stands for the one in which the object was first found."""
    return f"{code}@{rule}" if rule else code


def recipe_for(name: str, db: str | os.PathLike[str] | None = None) -> Recipe:
    """What the catalogue `db` lacks is looked for in the atlas."""
    from pondlife.discovery.catalogue import openings
    from pondlife.discovery.catalogue.storage import database

    path, (start, at, rule) = database.catalogue_path(db), name.strip().partition("@")
    start = start.lower()
    if start.startswith(TRIAL_PREFIX):
        return openings.open_trial(path, start.removeprefix(TRIAL_PREFIX))
    opening = openings.open_soup if start.startswith(SOUP_PREFIX) else openings.open_object
    wanted = start.removeprefix(SOUP_PREFIX), rule if at else None
    try:
        return opening(path, *wanted)
    except PondlifeError:
        if not openings.holds_several(path, wanted[0]):
            with suppress(PondlifeError):
                return opening(database.ATLAS_PATH, *wanted)
        raise
