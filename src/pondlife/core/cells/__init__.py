"""Cells outside any world: what they hold, their shape, and how they turn."""
