"""Says, once each, what the library warns of, and that kernels are compiling."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from pondlife.cli.output import note
from pondlife.kernels.compiling import on_compile
from pondlife.system.errors import PondlifeWarning

COMPILING = "Compiling kernels for this machine. Once they are cached, runs start at once."


@contextmanager
def showing_notices() -> Iterator[None]:
    note_once = cache(note)
    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if issubclass(category, PondlifeWarning):
            note_once(f"Note: {message}")
        else:
            show_others(message, category, *where, **more)

    with warnings.catch_warnings(action="always", category=PondlifeWarning), on_compile(lambda: note_once(COMPILING)):
        warnings.showwarning = show
        yield
