"""The owner's token, and the private files that hold it."""

import html
import os
import re
import secrets
import stat
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pondlife.system.errors import PondlifeWarning
from pondlife.system.folders import data_folder

_TOKEN_BYTES = 24
_TOKEN = re.compile(rf"[0-9a-f]{{{2 * _TOKEN_BYTES}}}")


def token_file() -> Path:
    return data_folder() / "lab-token"


def owner_token() -> str:
    """The token of earlier starts, so that open tabs stay in, unless another account could have seen or chosen it."""
    path = token_file()
    with suppress(OSError, ValueError):
        if _is_private(path) and _TOKEN.fullmatch(token := path.read_text("ascii").strip()):
            return token
    token = secrets.token_hex(_TOKEN_BYTES)
    try:
        _write_private(path, token)
    except OSError as error:
        message = f"Cannot keep the lab's token in {path}: {error.strerror or error}. It lasts until the lab stops."
        warnings.warn(message, PondlifeWarning, stacklevel=2)
    return token


@contextmanager
def launch_page(address: str) -> Iterator[str]:
    """The address of a private file that forwards to `address`. Any account can read a browser's command line."""
    link = html.escape(address)
    page = (
        f'<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url={link}">'
        f'<title>Pondlife</title><a href="{link}">Open the lab</a>'
    )
    with tempfile.TemporaryDirectory(prefix="pondlife-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "open-the-lab.html")
        _write_private(path, page)
        yield path.as_uri()


def _is_private(path: Path) -> bool:
    status = path.stat()
    # Windows has no such bits. There the user's data folder is closed to other accounts.
    return os.name == "nt" or (status.st_uid == os.getuid() and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO))


def _write_private(path: Path, text: str) -> None:
    """The file is the owner's alone from its first byte, whatever was at `path` before."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
