"""What the lab accepts. Each limit is stated in the manual and in the message that enforces it."""

from pondlife.core.space import Space
from pondlife.system.errors import PondlifeError

UPLOAD_BYTES = 64 << 20
MESSAGE_BYTES = 1 << 20
WORLD_CELLS = 1 << 28
OPEN_WORLDS = 32
SELECTED_CELLS = 1 << 23
IDENTIFIED_CELLS = 20_000
RECORDED_STEPS = 1000
UNDO_STEPS = 200
LABEL_LENGTH = 80
STORED_WORLDS = 64  # of each kind that the Collection does not list; those that it lists are never pruned
STORED_BYTES = 256 << 20


def check_size(space: Space) -> None:
    """Refuse a world that is larger than the lab shows."""
    if space.finite and space.frame.volume > WORLD_CELLS:
        raise PondlifeError(
            f"The lab opens worlds of up to {WORLD_CELLS:,} cells, and {space} has "
            f"{space.frame.volume:,}. Larger ones run from Python and the command line."
        )
