"""The world that users hold."""

from pondlife.core.run import Run


class World(Run):
    """A running automaton. Make one with `pondlife.create` or `pondlife.load`."""
