"""The browser lab. The rules run here, in Python; the page in `static/` only draws."""
