"""Objects as people see them: in words, as animations, in a gallery and as files."""
