"""The SQLite file: its tables, its versions, and what is stored of each object."""
