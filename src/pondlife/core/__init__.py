"""What every automaton shares. Nothing here knows an automaton by name."""
