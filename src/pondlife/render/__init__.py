"""Pictures of worlds and of small objects, drawn with no GPU or display."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pondlife.render.camera import Camera
    from pondlife.render.loops import loop
    from pondlife.render.pictures import picture

__all__ = ["Camera", "loop", "picture"]

# Imported on first use, so that the command line can read `look` without NumPy.
_MODULES = {"Camera": "camera", "loop": "loops", "picture": "pictures"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
