"""The one JIT decorator: serial, GIL-free kernels with a disk cache that cannot go stale."""

import hashlib
import re
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.types import unliteral

from pondlife.core import compiling
from pondlife.core.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (pondlife[\w.]*) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)
_config: Any = numba.config
_decorating = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing. Without reference counts, passing arrays around is free."""
    return _compile(function, _nrt=False)


def inline_kernel(function: Function) -> Function:
    """Compile a small helper of other kernels, which LLVM always inlines and Python never calls."""
    options: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, _ignoring_literals(numba.njit(forceinline=True, error_model="numpy", **options)(function)))


def allocating_kernel(function: Function) -> Function:
    """Compile a function that creates or returns arrays."""
    return _compile(function, _nrt=True)


def _compile(function: Function, **options: Any) -> Function:
    folder = _cache_folder(Path(function.__code__.co_filename))
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "cache": folder is not None}
    with _decorating:
        previous, _config.CACHE_DIR = _config.CACHE_DIR, str(folder or "")
        try:
            return cast(Function, _ignoring_literals(numba.njit(**options)(function)))
        finally:
            _config.CACHE_DIR = previous


def _ignoring_literals(dispatcher: Any) -> Any:
    """Keep Numba from compiling a callee again for each constant that a kernel passes to it."""
    if not _config.DISABLE_JIT:
        resolve = dispatcher.get_call_template
        dispatcher.get_call_template = lambda operands, keywords: resolve(tuple(map(unliteral, operands)), keywords)
    return dispatcher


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
