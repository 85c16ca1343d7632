"""Writing a file so that a crash or a full disk never damages the one that was there."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pondlife.core.errors import PondlifeError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write, which takes `path`'s place only once the block has finished and the bytes are on disk."""
    target = Path(path).expanduser().resolve()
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
