"""Times Pondlife beside its peers: `python -m benchmarks [GROUP]...`.

A group is any module in this folder with a function `cases(plan)` that yields `harness.Case`s. The first line of its
docstring heads its table. Cases are made one at a time, just before they are measured.
"""
