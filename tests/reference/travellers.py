"""Checks objects of Pocket Life and Nested Drift against the plain models, on a torus. A state is {site: tree}."""

from itertools import combinations

from tests.reference.drift import DriftModel
from tests.reference.pocket import PocketModel

MODELS = {"drift": DriftModel, "pocket": PocketModel}
MOST_LAPS = 8


def model_of(world, sites=None, **settings):
    """A world's cells with all that they hold, or only those at `sites`."""
    model = MODELS[world.automaton.name]([[0]], **{**world.parameters, **settings})
    (model.width, model.height), table = world.space.size, world.entities()
    rows = [dict(zip(table.dtype.names, row, strict=True)) for row in table.tolist()]
    cells = {row["id"]: model.Cell(row["id"], **{"sense": 1} | {n: row[n] for n in model.FIELDS}) for row in rows}
    for row in sorted(rows, key=lambda row: row["slot"]):
        if row["host"] >= 0:
            cells[row["host"]].children[row["slot"] : row["slot"] + 1] = [cells[row["id"]]]
        elif sites is None or (row["x"], row["y"]) in sites:
            model.grid[row["x"], row["y"]] = cells[row["id"]]
    model.last_id = max(cells)
    return model


def state_of(model, moved=(0, 0), compasses=True):
    """Without identities, or clocks that nothing heeds."""
    settings = model.settings

    def tree(cell, visible=False):
        if isinstance(model, DriftModel):
            own = (min(cell.age, settings["birth_delay"]) if visible else cell.trapped) * settings["aging"]
        else:
            own = visible and (cell.timer * settings["neutral"], cell.marker and settings["immunity"])
        compass = (cell.heading, cell.sense) if compasses else ()
        return own, compass, tuple(child and tree(child) for child in cell.children)

    sites = (((x + moved[0]) % model.width, (y + moved[1]) % model.height) for x, y in model.grid)
    return {site: tree(cell, True) for site, cell in zip(sites, model.grid.values(), strict=True)}


def repeats(world, period, displacement, laps=1, compasses=True, **settings):
    """Whether the whole state is back, so moved, after each of `laps` periods."""
    model = model_of(world, **settings)
    for _ in range(laps):
        expected = state_of(model, displacement, compasses)
        for _ in range(period):
            model.step()
        if state_of(model, compasses=compasses) != expected:
            return False
    return True


def falls_apart(world, period, every_phase=True):
    """Whether a Nested Drift world's clusters fall into two sides that run alone just as they do together.

    It tries every division of every phase, or else of the phase that has the most clusters.
    """
    model, phases = model_of(world), []
    for _ in range(period):
        phases.append(model.clusters())
        model.step()
    for phase in range(period) if every_phase else [max(range(period), key=lambda at: len(phases[at]))]:
        clusters = phases[phase]
        later = world.copy().step(phase) if len(clusters) > 1 else None
        for size in range(1, len(clusters) // 2 + 1):
            for chosen in combinations(clusters, size):
                one = {site for cluster in chosen for site in cluster}
                other = {site for cluster in clusters for site in cluster} - one
                if _add_up(model_of(later), model_of(later, one), model_of(later, other), MOST_LAPS * period):
                    return True
    return False


def _add_up(whole, one, other, steps):
    for _ in range(steps):
        for model in (whole, one, other):
            model.step()
        if len(one.grid) + len(other.grid) != len(whole.grid) or state_of(one) | state_of(other) != state_of(whole):
            return False
    return True
