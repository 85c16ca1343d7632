"""Studies of what the searches find, as opposed to how fast. Each module is a command."""
