"""Counts over a long range. A cell's count is that of the cell above plus a *change*, which depends on the shape."""
