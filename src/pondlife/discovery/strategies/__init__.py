"""Ways of looking for objects, one folder each."""
