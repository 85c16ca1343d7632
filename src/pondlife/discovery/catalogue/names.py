"""The names by which a catalogue's entries open as worlds. Telling a name from a path imports nothing heavy."""

import os
import re

from pondlife.core.recipe import Recipe

TRIAL_PREFIX, SOUP_PREFIX = "trial-", "soup-"
_NAME = re.compile(rf"{TRIAL_PREFIX}\d{{1,20}}|(?:{SOUP_PREFIX})?3x[spq]\d{{1,6}}_[a-z2-7]{{1,14}}(?:@.+)?")


def is_catalogue_name(text: str) -> bool:
    """Whether `text` has the form of an object's name, of "soup-" and one, or of "trial-" and a seed."""
    return _NAME.fullmatch(text.strip().lower()) is not None


def object_name(code: str, rule: str | None = None) -> str:
    """With no rule, it stands for the one in which the object was first found."""
    return code if rule is None else f"{code}@{rule}"


def recipe_for(name: str, db: str | os.PathLike[str] | None = None) -> Recipe:
    from pondlife.discovery.catalogue import database, openings

    path, (start, at, rule) = database.catalogue_path(db), name.strip().partition("@")
    start = start.lower()
    if start.startswith(TRIAL_PREFIX):
        return openings.open_trial(path, start.removeprefix(TRIAL_PREFIX))
    opening = openings.open_soup if start.startswith(SOUP_PREFIX) else openings.open_object
    return opening(path, start.removeprefix(SOUP_PREFIX), rule if at else None)
