"""Where Pondlife keeps things between runs. Neither folder need exist yet."""

import os
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from pondlife.system.errors import PondlifeError
from pondlife.system.files import user_path


def cache_folder() -> Path:
    """Compiled kernels; safe to delete."""
    return _folder("PONDLIFE_CACHE_DIR", user_cache_path)


def data_folder() -> Path:
    """The default catalogue and the lab's open worlds."""
    return _folder("PONDLIFE_DATA_DIR", user_data_path)


def _folder(variable: str, usual: Callable[..., Path]) -> Path:
    if setting := os.environ.get(variable):
        return user_path(setting)
    try:
        return usual("pondlife", appauthor=False)
    except RuntimeError:  # as for a container's user who is only a number
        raise PondlifeError(f"This user has no home folder. Set {variable} to a folder that can be written.") from None
