import sqlite3
from contextlib import closing


def contents(path):
    """Every row of a catalogue but for its timings, with each search named by its plan."""
    with closing(sqlite3.connect(path)) as database:
        plans = dict(database.execute("SELECT id, plan FROM searches"))
        tables = {"stages": "search, stage, done", "tallies": "*", "trials": "*", "sightings": "*", "origins": "*"}
        tables["proofs"] = "*"
        return {"objects": sorted(database.execute("SELECT * FROM objects"))} | {
            table: sorted((plans[row[0]], *row[1:]) for row in database.execute(f"SELECT {columns} FROM {table}"))
            for table, columns in tables.items()
        }
