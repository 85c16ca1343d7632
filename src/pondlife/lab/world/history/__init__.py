"""A world's one history: its versions, the steps of each, and the ways back to any of them."""
