"""Patterns that never come back to one shape: those that settle, and those that grow for ever."""
