"""A run as a recording that the viewer plays with no Python behind it."""
