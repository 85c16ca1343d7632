"""What is this? Identification and the census."""
