"""What Pondlife shows in a notebook while it works: a live view of a world, and the progress of a search."""
