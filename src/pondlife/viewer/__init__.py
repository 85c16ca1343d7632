"""Draws frames from any source: the lab's socket, a notebook's kernel, or a recording.

`static/` is the part that runs in a browser. It knows no rule: Python steps the world and sends what is to be seen.
"""
