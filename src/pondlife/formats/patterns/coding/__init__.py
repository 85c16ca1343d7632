"""What the text formats share: lines and comments, lists of cells, and run lengths."""
