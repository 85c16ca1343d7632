"""Rule tables and trees: Golly's `.rule` files."""
