"""The names by which a catalogue's entries open as worlds. Telling a name from a path imports nothing heavy."""

import os
import re

from pondlife.core.recipe import Recipe

TRIAL_PREFIX, SOUP_PREFIX = "trial-", "soup-"
_NAME = re.compile(rf"{TRIAL_PREFIX}\d{{1,20}}|(?:{SOUP_PREFIX})?3x[spq]\d{{1,6}}_[a-z2-7]{{1,14}}")


def is_catalogue_name(text: str) -> bool:
    """Whether `text` has the form of an object's code, of "soup-" and a code, or of "trial-" and a seed."""
    return _NAME.fullmatch(text.strip().lower()) is not None


def recipe_for(text: str, db: str | os.PathLike[str] | None = None) -> Recipe:
    from pondlife.discovery.catalogue.queries import Catalogue

    return Catalogue(db).recipe(text)
