"""Turns a question into clauses."""
