"""The World screen: each world, its history and its thread."""
