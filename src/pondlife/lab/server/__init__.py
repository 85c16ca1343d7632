"""Starting the lab, guarding it, and the routes that every screen shares."""
