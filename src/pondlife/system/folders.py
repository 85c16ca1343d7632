"""Where Pondlife keeps things between runs. Neither folder need exist yet."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def cache_folder() -> Path:
    """Compiled kernels; safe to delete."""
    return Path(os.environ.get("PONDLIFE_CACHE_DIR") or user_cache_path("pondlife", appauthor=False))


def data_folder() -> Path:
    """The default catalogue and the lab's open worlds."""
    return Path(os.environ.get("PONDLIFE_DATA_DIR") or user_data_path("pondlife", appauthor=False))
