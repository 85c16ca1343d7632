"""Opens worlds and their plain models side by side."""

import numpy as np

from pondlife.automata import find_automaton
from pondlife.automata.nesting.declaration import with_compasses
from pondlife.core.recipe import make_recipe
from pondlife.core.runs.run import Run
from tests.reference.drift import DriftModel
from tests.reference.pocket import PocketModel

MODELS = {"pocket": PocketModel, "drift": DriftModel}
NULLABLE = ("x", "y", "host", "slot", "parent")


def world(name, **keywords):
    return Run(make_recipe(find_automaton(name), keywords))


def drawn(name, picture, **keywords):
    """A world exactly the size of its picture, in which digits and letters set compasses."""
    cells = with_compasses(picture)
    return world(name, cells=cells, size=cells.box.size, **keywords)


def picture(run):
    return " ".join("".join(".OGCV"[kind] for kind in row) for row in run.engine.kind_grid())


def table(run, fields):
    """Rows of `entities()`, with None for -1 where that means none."""
    rows = run.entities()[list(fields)].tolist()
    return [
        [None if value == -1 and name in NULLABLE else value for name, value in zip(fields, row, strict=True)]
        for row in rows
    ]


def cell(run, identity):
    """One row of `entities()`; None if that cell is gone."""
    entities = run.entities()
    return next(iter(entities[entities["id"] == identity]), None)


def assert_same(run, model):
    fields = ("id", "x", "y", "host", "slot", *model.FIELDS)
    assert table(run, fields) == [[row[name] for name in fields] for row in model.entities()]
    assert [run.population, run.stats()["stored"]] == model.counts()
    assert np.array_equal(run.engine.kind_grid(), model.kinds())


def staged(name, rows, holding=(), steps=0, **keywords):
    """A drawn world whose visible cells, by identity, hold trees given as nested lists: [[], [[]]] is two children,
    the second with a child of its own. Hidden cells are numbered level by level, and head north.
    """
    run = drawn(name, rows, **keywords)
    snapshot = dict(run.engine.snapshot())
    trees = [dict(holding).get(identity, []) for identity in snapshot["ids"].tolist()]
    for tree in trees:
        trees += tree
    children, hidden = np.array([len(tree) for tree in trees]), len(trees) - run.population
    for key in {"compasses", "timers", "parents", "ages"} & snapshot.keys():
        snapshot[key] = np.pad(snapshot[key], (0, hidden))
    snapshot |= {"ids": np.arange(1, len(trees) + 1), "last_id": np.array([len(trees)])}
    if name == "pocket":
        snapshot["slots"] = (2**children - 1).astype(np.uint8)
    else:
        snapshot["children"] = children.astype(np.uint32)
    run.engine.restore(snapshot, steps)
    return run


def leaves(count):
    return [[] for _ in range(count)]


def children_of(run, identity):
    """In the order of their slots."""
    entities = run.entities()
    return np.sort(entities[entities["host"] == identity], order="slot")["id"].tolist()


def place(run, identity):
    row = cell(run, identity)
    return (row["x"], row["y"]) if row["x"] >= 0 else None


def words(run, x, y):
    return " ".join(run.explain(x, y).sentences)
