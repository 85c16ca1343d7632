"""Rule tables against a plain model and against Golly."""

import numpy as np
import pytest

import pondlife
from pondlife.automata.life.bytewise import field, lookup_backend
from tests.automata.life.bytewise.helpers import SEAMS, around, patchy, run_in_golly, size_for
from tests.reference import tables as plain

KINDS = [
    *(("vonNeumann", name) for name in ("none", "rotate4", "rotate4reflect", "reflect_horizontal", "permute")),
    *(("Moore", name) for name in ("none", "rotate4", "rotate8", "rotate4reflect", "rotate8reflect")),
    *(("Moore", name) for name in ("reflect_horizontal", "permute")),
    *(("hexagonal", name) for name in ("none", "rotate2", "rotate3", "rotate6", "rotate6reflect", "permute")),
    *(("oneDimensional", name) for name in ("none", "reflect", "permute")),
]


def random_table(kind, random, states=0, quiet=False):
    """The text of a table, and the plain model's terms for it. A quiet one leaves empty space empty."""
    states, neighbours = states or int(random.integers(2, 6)), len(plain.RINGS[kind[0]].split())
    variables = {f"any{at}": tuple(range(states)) for at in range(neighbours + 1)}
    for name in "pqr":
        variables[name] = tuple(sorted({int(state) for state in random.integers(0, states, 2 + states // 8)}))
    transitions = [(0,) * (neighbours + 2)] * quiet
    for _ in range(12):
        entries = [f"any{at}" for at in range(neighbours + 1)]
        for at in (0, *random.integers(1, neighbours + 1, 2)):
            entries[at] = [*"pqr", *map(int, random.integers(0, min(states, 5), 3))][random.integers(6)]
        results = [*map(int, random.integers(0, states, 3)), *(name for name in entries if name in ("p", "q"))]
        transitions.append((*entries, results[random.integers(len(results))]))
    lines = ["@RULE Random", "@TABLE", f"n_states:{states}", f"neighborhood:{kind[0]}", f"symmetries:{kind[1]}"]
    lines += [f"var {name}={{{','.join(map(str, members))}}}" for name, members in variables.items()]
    lines += [",".join(map(str, transition)) for transition in transitions]
    return "\n".join(lines), states, (*kind, variables, transitions)


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_random_tables_follow_the_plain_model(seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(lookup_backend, "shuffles_bytes", lambda: seed % 2 == 0)
    text, states, model = random_table(KINDS[seed], random, {0: 256, 1: 70, 2: 20}.get(seed, 0))
    topology = ["torus", "bounded", *SEAMS][seed % 12]
    grid = patchy(size_for(topology, random), states, random)
    world = pondlife.create("life", rule=text, topology=topology, cells=grid)
    for _ in range(6):
        x, y = (int(random.integers(side)) for side in world.size)
        grid = plain.table_step(grid, topology, *model)
        assert world.explain(x, y).next_state == grid[y, x]
        assert np.array_equal(world.step().to_numpy(), grid)


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_random_tables_agree_with_golly(seed, tmp_path):
    random = np.random.default_rng(100 + seed)
    text, states, _ = random_table(KINDS[seed], random, quiet=True)
    (tmp_path / "Random.rule").write_text(text)
    topology = ["unbounded", "torus", "bounded", *SEAMS][seed % 13]
    world = pondlife.create("life", rule=text, topology=topology, cells=random.integers(0, states, (76, 76)))
    steps = max(steps for steps in range(13) if world.copy().step(steps).population)
    assert steps
    assert run_in_golly(world, steps, "RuleLoader", tmp_path).digest() == world.step(steps).digest()


def test_an_unbounded_world_grows_on_every_side():
    random = np.random.default_rng(0)
    text = "@RULE Parity\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n0,1,0,0,0,0,0,0,0,1"
    grid = random.integers(0, 3, (9, 9), np.uint8)
    world, grid = pondlife.create("life", rule=text, topology="unbounded", cells=grid).step(200), np.pad(grid, 200)
    for _ in range(200):
        counts = [
            sum(plain.looking(grid == state, "bounded", way) * 1 for way in plain.RINGS["Moore"].split())
            for state in (1, 2)
        ]
        grid[(grid == 0) & (counts[0] == 1) & (counts[1] == 0)] = 1
    assert grid[0].any()
    assert np.array_equal(around(world, 200), grid)


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(field, "_TILES_PER_THREAD", 2)
    worlds = [pondlife.create("life", rule="Spirals", size=(300, 200), topology="klein", density=0.4) for _ in range(2)]
    worlds[0].engine.backend.threads, worlds[1].engine.backend.threads = 1, 3
    assert worlds[0].step(40).digest() == worlds[1].step(40).digest()


def test_only_changing_tiles_are_visited_and_a_still_world_skips_ahead():
    ant = pondlife.create("life", preset="ant").step(30_000)
    assert ant.engine.bounds.size[0] > 300
    assert ant.engine.backend.tiles.state[field.ACTIVE] <= 2
    wire = pondlife.create("life", rule="WireWorld", cells=np.full((70, 70), 3), topology="unbounded")
    assert wire.step(10**15).population == 4900


def test_a_dense_world_takes_under_two_bytes_a_cell():
    for rule in ("Spirals", "Bosco"):
        backend = pondlife.create("life", rule=rule, size=1024, density=0.5).step(2).engine.backend
        held = [*backend.tiles._replace(rim_words=0), *(array for plan in backend._plans.values() for array in plan)]
        assert sum(getattr(array, "nbytes", 0) for array in held) < 2 * 1024**2


@pytest.mark.parametrize("shrink", [1, 2, 5, 64, 100])
def test_a_shrunk_view_shows_the_lowest_state_of_each_square(shrink):
    grid = patchy((200, 200), 4, np.random.default_rng(shrink))
    world = pondlife.create("life", rule="WireWorld", cells=grid, topology="unbounded")
    box = field.Box.at((-7, 3), (shrink * (300 // shrink),) * 2)
    squares = np.pad(grid, ((0, 200), (7, 200)))[3:][: box.size[1], : box.size[0]]
    squares = (squares - np.uint8(1)).reshape(-1, shrink, 300 // shrink, shrink)
    assert np.array_equal(world.engine.view(box, shrink), squares.min(axis=(1, 3)) + np.uint8(1))
    assert world.engine.points().tolist() == np.argwhere(grid)[:, ::-1].tolist()
    assert world.engine.kind_counts() == np.bincount(grid.ravel())[1:].tolist()
