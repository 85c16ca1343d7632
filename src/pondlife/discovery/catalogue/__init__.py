"""What have we found? The SQLite catalogue, its queries and its exports."""
