"""Selecting a box of a world, and what can be done with it: the clipboard, moving, turning, filling and stamps."""
