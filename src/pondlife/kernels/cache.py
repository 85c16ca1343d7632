"""The disk cache of compiled kernels, which cannot go stale and for which any damage costs one recompile.

It stands in for Numba's, which notices edits only to a kernel's own file, trusts whatever it finds on disk, and keeps
an index that two processes can muddle. Here a file's path says all that its code depends on, and a checksum guards it.
"""

import hashlib
import pickle
import sys
import tempfile
import warnings
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, serialize

from pondlife.kernels.native import processor
from pondlife.kernels.sources import source_texts
from pondlife.system.errors import PondlifeError, PondlifeWarning
from pondlife.system.folders import cache_folder

_config: Any = numba.config
_NoCache: Any = caching.NullCache


def cache_for(function: Any) -> Any:
    """Where Numba should keep `function`: nowhere if it has no file, as in a notebook, or captures variables."""
    file = Path(function.__code__.co_filename)
    folder = None if function.__closure__ or not file.is_file() else _folder_for(function.__module__, file)
    return KernelCache(function, folder) if folder else _NoCache()


class KernelCache(_NoCache):  # type: ignore[misc]
    """One file for each set of argument types. Unlike Numba's, loading one does not import the compiler first."""

    def __init__(self, function: Any, folder: Path) -> None:
        self._function, self._folder = function, folder

    def _file(self, signature: Any) -> Path:
        key = _digest(self._function.__qualname__, self._function.__code__.co_firstlineno, signature)
        return self._folder / f"{self._function.__name__}-{key}.bin"

    def read(self, signature: Any) -> bytes | None:
        try:
            whole = self._file(signature).read_bytes()
        except OSError:
            return None
        checksum, content = whole[:4], whole[4:]
        return content if content and checksum == _checksum(content) else None

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        content = self.read(signature)
        return content and pickle.loads(content).loaded()

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.executable.portable:
            return
        content = serialize.dumps(compiled.library.executable)
        with suppress(OSError):  # a full disk only means compiling again next time
            file = self._file(signature)
            file.unlink(missing_ok=True)  # it may be unreadable, or another user's
            file.write_bytes(_checksum(content) + content)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def _folder_for(module: str, file: Path) -> Path | None:
    """A folder named for the processor, the compiler and a module's sources; None if it cannot be written."""
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
    texts = (hashlib.sha256(text).digest() for text in source_texts(module, file))
    machine, sources = processor(), _digest(*versions, _config.BOUNDSCHECK, module, *texts)
    try:
        folder = cache_folder() / "kernels" / f"{machine.name}-{_digest(*machine)}" / sources
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, PondlifeError) as error:
        place = "The cache" if isinstance(error, PondlifeError) else cache_folder()
        advice = "so kernels compile at every start. Set PONDLIFE_CACHE_DIR to a folder that can be."
        warnings.warn(f"{place} cannot be written, {advice}", PondlifeWarning, stacklevel=1)
        return None
    return folder
