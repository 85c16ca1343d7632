"""The public API, which joins runs to files, pictures and searches."""
