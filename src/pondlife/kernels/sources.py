"""Finds the source files that a kernel's machine code depends on, so that an edit to any of them is noticed."""

import re
import sys
from functools import cache
from pathlib import Path

_KERNELS = Path(__file__).parent
_SOURCE_ROOT = _KERNELS.parents[1]
_OUR_IMPORT = re.compile(rb"^from (pondlife[\w.]*) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)
_ANY_IMPORT = re.compile(rb"^\s*(?:from|import) (.*)", re.MULTILINE)


def source_texts(module: str, file: Path) -> list[bytes]:
    """The text of a module's `file`, and of all else that its kernels may take functions or constants from."""
    package = module.partition(".")[0]
    files = [file] if package == "pondlife" else [file, *_own_files(package, file), *sorted(_KERNELS.glob("*.py"))]
    for path in files:
        files += [imported for imported in _read(path)[1] if imported not in files]
    return [_read(path)[0] for path in files]


def _own_files(package: str, file: Path) -> list[Path]:
    """Other people import in any style, so take their whole package, or all that a script names in its folder."""
    if folders := getattr(sys.modules.get(package), "__path__", None):
        return sorted(path for folder in folders for path in Path(folder).rglob("*.py") if path.is_file())
    files = [file]
    for path in files:
        for word in re.findall(rb"\w+", b" ".join(_ANY_IMPORT.findall(_read(path)[0]))):
            beside = file.parent / word.decode()
            found = beside.rglob("*.py") if (beside / "__init__.py").is_file() else [beside.with_suffix(".py")]
            files += sorted(each for each in found if each.is_file() and each not in files)
    return files[1:]


@cache
def _read(path: Path) -> tuple[bytes, list[Path]]:
    """A module's source, and the files of the Pondlife modules that it imports."""
    text = path.read_bytes()
    candidates = set()
    for module, bracketed, plain in _OUR_IMPORT.findall(text):
        base = _SOURCE_ROOT.joinpath(*module.decode().split("."))
        candidates.add(base.with_suffix(".py"))
        if base.is_dir():
            candidates.add(base / "__init__.py")
            candidates.update(base / f"{name.decode()}.py" for name in re.findall(rb"\w+", bracketed or plain))
    return text, sorted(candidate for candidate in candidates if candidate.is_file())
