"""The Search and Catalogue screens."""
