"""Other ways to run the same automata. Each runs in a process of its own, which may be another Python's."""
