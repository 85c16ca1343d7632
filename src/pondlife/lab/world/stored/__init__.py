"""Worlds on disk, and the Collection's list of them."""
