"""Two-state birth/survival automata on square and cubic grids."""

from pondlife.automata.life.declaration import LIFE, LIFE3D

__all__ = ["LIFE", "LIFE3D"]
