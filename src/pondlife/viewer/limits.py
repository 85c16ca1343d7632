"""What a viewer accepts. Each limit is stated in the manual and in the message that enforces it."""

VIEW_CELLS = 1 << 24
STROKE_SPAN = 8192
BRUSH_SIDE = 27
SITE_REACH = 1 << 52  # a page's numbers hold every place and size up to here
LONGEST_LEAP = 100  # as a power of two
