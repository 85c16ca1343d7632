"""The one JIT decorator: serial, GIL-free kernels with a disk cache that cannot go stale."""

import hashlib
import re
import tempfile
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event
from numba.core.runtime.nrt import rtsys
from numba.core.types import unliteral

from pondlife.kernels import compiling
from pondlife.system.errors import PondlifeWarning
from pondlife.system.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (pondlife[\w.]*) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)
_config: Any = numba.config
_FunctionCache: Any = caching.FunctionCache
_decorating = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing. Without reference counts, passing arrays around is free."""
    folder = _cache_folder(Path(function.__code__.co_filename))
    with _decorating:
        previous, _config.CACHE_DIR = _config.CACHE_DIR, str(folder or "")
        try:
            dispatcher = _compile(function, nogil=True, cache=folder is not None)
        finally:
            _config.CACHE_DIR = previous
    if folder and not _config.DISABLE_JIT:
        dispatcher._cache.__class__ = _QuickCache
    return cast(Function, dispatcher)


def inline_kernel(function: Function) -> Function:
    """Compile a small helper of other kernels, which LLVM always inlines and Python never calls."""
    return cast(Function, _compile(function, forceinline=True, no_cpython_wrapper=True))


def _compile(function: Function, **options: Any) -> Any:
    options |= {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher: Any = numba.njit(**options)(function)
    if not _config.DISABLE_JIT:  # keep Numba from compiling a callee again for each constant passed to it
        resolve = dispatcher.get_call_template
        dispatcher.get_call_template = lambda operands, keywords: resolve(tuple(map(unliteral, operands)), keywords)
    return dispatcher


class _QuickCache(_FunctionCache):  # type: ignore[misc]
    """Loads a kernel without first importing all that Numba needs to compile one, which takes 0.2 s."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk only means compiling again next time
            super().save_overload(sig, data)


@cache
def _cache_folder(source: Path) -> Path | None:
    """A folder named for `source` and all that it imports from Pondlife; None if it cannot be written.

    Numba only notices edits to a kernel's own file, so an edited callee or constant must change the folder.
    """
    digest = hashlib.sha256(f"{numba.__version__} {_config.BOUNDSCHECK}".encode())
    sources = [source]
    for path in sources:
        text, imports = _read_module(path)
        digest.update(text)
        sources += [imported for imported in imports if imported not in sources]
    folder = cache_folder() / "kernels" / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        advice = "so kernels compile at every start. Set PONDLIFE_CACHE_DIR to a folder that can be."
        warnings.warn(f"{cache_folder()} cannot be written, {advice}", PondlifeWarning, stacklevel=1)
        return None
    return folder


@cache
def _read_module(path: Path) -> tuple[bytes, list[Path]]:
    """A module's source, and the files of the Pondlife modules that it imports."""
    text = path.read_bytes()
    candidates = set()
    for module, bracketed, plain in _IMPORT.findall(text):
        base = _SOURCE_ROOT.joinpath(*module.decode().split("."))
        candidates.add(base.with_suffix(".py"))
        if base.is_dir():
            candidates.add(base / "__init__.py")
            candidates.update(base / f"{name.decode()}.py" for name in re.findall(rb"\w+", bracketed or plain))
    return text, sorted(candidate for candidate in candidates if candidate.is_file())


class _CompileListener(event.Listener):
    """Numba sends this event only on a cache miss."""

    def on_start(self, event: Any) -> None:
        compiling.announce()

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
