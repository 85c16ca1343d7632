"""What the lab accepts. Each limit is stated in the manual and in the message that enforces it."""

from pondlife.core.recipe import Recipe
from pondlife.system.errors import PondlifeError

UPLOAD_BYTES = 64 << 20
MESSAGE_BYTES = 1 << 20
WORLD_CELLS = 1 << 28
OPEN_WORLDS = 32
VIEW_CELLS = 1 << 24
STROKE_SPAN = 8192
BRUSH_SIDE = 27
RECORDED_STEPS = 1000
STORED_WORLDS = 64
STORED_BYTES = 256 << 20


def check_size(recipe: Recipe) -> Recipe:
    """`recipe`, unless its world is larger than the lab shows."""
    if recipe.space.finite and recipe.space.frame.volume > WORLD_CELLS:
        raise PondlifeError(
            f"The lab opens worlds of up to {WORLD_CELLS:,} cells, and {recipe.space} has "
            f"{recipe.space.frame.volume:,}. Larger ones run from Python and the command line."
        )
    return recipe
