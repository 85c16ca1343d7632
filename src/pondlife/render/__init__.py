"""Pictures of worlds and of small objects, drawn with no GPU or display."""

from pondlife.render.loops import loop
from pondlife.render.pictures import Camera, picture

__all__ = ["Camera", "loop", "picture"]
