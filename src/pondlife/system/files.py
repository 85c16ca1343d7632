"""Writing a file so that a crash or a full disk never damages the one that was there."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pondlife.system.errors import PondlifeError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write, which takes `path`'s place only once the block has finished and the bytes are on disk."""
    if "\0" in (name := os.fsdecode(path)):
        raise PondlifeError(f"Cannot write {name!r}: a file's name holds no NUL.")
    target = Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111 (pathlib raises for a name like ~draft)
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        if target.exists() and not target.is_file():
            raise PondlifeError(f"Cannot write {path}: it is not a regular file.")
        with draft.open("x+b") as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
            except BaseException:
                with suppress(OSError):
                    file.close()
                draft.unlink(missing_ok=True)
                raise
    except OSError as error:
        raise PondlifeError(f"Cannot write {path}: {error.strerror or error}.") from None


def make_folder(path: str | os.PathLike[str]) -> Path:
    """The folder at `path`, made if need be."""
    folder = Path(os.path.expanduser(path))  # noqa: PTH111
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise PondlifeError(f"Cannot make the folder {path}: {getattr(error, 'strerror', None) or error}.") from None
    return folder
