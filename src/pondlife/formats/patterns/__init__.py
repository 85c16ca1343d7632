"""Files that hold the cells of one moment."""
