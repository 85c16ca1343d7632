"""How cells fare alone in empty space: what identification needs of an automaton."""
