"""Finding and naming objects of Life and 3D Life. Import from the modules, which load only what they need.

- `worlds`: identify a world, take its census, or identify the object under a cell.
- `searching.Search`: run, watch and stop a plan (`plans.make_plan` reads its options).
- `catalogue.Catalogue`: objects, trials, the map of rule space, reports and recipes (`entries` has their types).
"""
