"""What a viewer accepts. Each limit is stated in the manual and in the message that enforces it."""

VIEW_CELLS = 1 << 24
STROKE_SPAN = 8192
BRUSH_SIDE = 27
