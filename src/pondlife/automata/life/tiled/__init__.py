"""The CPU backend: bit planes in linked tiles, which sleep where nothing changes."""
