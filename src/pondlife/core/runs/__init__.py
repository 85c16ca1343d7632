"""A run: an engine with its recipe and its log of edits."""
