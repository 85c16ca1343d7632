"""Directions. A compass is four bits: a heading from 0 (north) clockwise to 7, plus 8 if its sense is anticlockwise."""

OFFSETS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
DIRECTIONS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")

HEADING = 7
ANTICLOCKWISE = 8

#: In an opening or a painting, state 1 draws its compass from the site's stream, and this state plus a compass sets it.
FIRST_COMPASS_STATE = 2
