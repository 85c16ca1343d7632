"""Pictures, films, meshes and tables, which are written and never read."""
