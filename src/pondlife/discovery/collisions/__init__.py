"""What two objects make when they meet."""
