"""What every command checks of the files that it will write, before it starts its work."""

import os
from collections.abc import Iterable
from contextlib import suppress

from pondlife.cli.output import STANDARD_STREAM
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.files import real_path, replacing

Name = str | os.PathLike[str]


def protect_inputs(outputs: Iterable[Name], inputs: Iterable[Name | None]) -> None:
    """Refuse any output that is one of the inputs, under whatever name, or that standard input is read from."""
    read = {identity(name) for name in inputs if name} - {None}
    for name in outputs:
        if name != STANDARD_STREAM and identity(name) in read:
            raise PondlifeError(
                f"{quote(os.fspath(name), 200)} is this command's own input, and writing over it would lose what it "
                "holds. Give the output another name."
            )


class _RehearsalError(Exception):
    """Leaves `replacing` without replacing anything."""


def check_writable(name: Name) -> None:
    """Refuse a file that cannot be written."""
    with suppress(_RehearsalError), replacing(name):
        raise _RehearsalError
    if (path := real_path(name)).exists() and not os.access(path, os.W_OK):
        raise PondlifeError(f"Cannot write {name}: it is read-only.")


def identity(name: Name) -> tuple[int, int] | None:
    """What tells a file from every other, under whatever name; None if there is no such file."""
    try:
        status = os.fstat(0) if name == STANDARD_STREAM else real_path(name).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
