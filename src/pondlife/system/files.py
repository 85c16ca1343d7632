"""Writing a file so that a crash or a full disk never damages the one that was there."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pondlife.system.errors import PondlifeError

_DRAFT_CHARACTERS = 32  # of up to four bytes each, where a name has 255 bytes and on some encrypted disks 143


def user_path(name: str | os.PathLike[str]) -> Path:
    """`name` with a leading ~ expanded, as a shell does it: "~draft.rle" names no user, so it stays as it is."""
    return Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises there)


def real_path(name: str | os.PathLike[str]) -> Path:
    """Where `name` leads, through ~ and links."""
    return Path(os.path.realpath(user_path(name)))


@contextmanager
def replacing(path: str | os.PathLike[str], *, keep_draft: bool = True) -> Iterator[BinaryIO]:
    """A file to write, which takes `path`'s place only once the block has finished and the bytes are on disk.

    If only that last step fails, the finished draft stays and the error names it. A caller that will try again can
    turn that off with `keep_draft`.
    """
    if "\0" in (name := os.fsdecode(path)):
        raise PondlifeError(f"Cannot write {name!r}: a file's name holds no NUL.")
    kept = ""
    try:
        target = real_path(name)
        if target.exists() and not target.is_file():
            raise PondlifeError(f"Cannot write {path}: it is not a regular file.")
        draft = target.with_name(f".{target.name[:_DRAFT_CHARACTERS]}.{secrets.token_hex(4)}.part")
        with draft.open("x+b") as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                if keep_draft:
                    kept = f" The finished output is kept as {draft}; rename it."
                with suppress(OSError):  # there is no old file, or the disk has no permissions to keep
                    shutil.copymode(target, draft)
                draft.replace(target)
            except BaseException:
                with suppress(OSError):
                    file.close()
                if not kept:
                    draft.unlink(missing_ok=True)
                raise
    except OSError as error:
        raise PondlifeError(f"Cannot write {path}: {error.strerror or error}.{kept}") from None


def make_folder(path: str | os.PathLike[str]) -> Path:
    """The folder at `path`, made if need be."""
    folder = user_path(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise PondlifeError(f"Cannot make the folder {path}: {getattr(error, 'strerror', None) or error}.") from None
    return folder
