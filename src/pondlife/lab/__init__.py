"""The browser lab. The rules run here, in Python; the page in `static/` only draws.

Import nothing lazily here: Numba breaks for good if two threads import it at once, so it loads before any starts.
"""
