"""Drives any strategy on threads, a Dask cluster or a GPU."""
