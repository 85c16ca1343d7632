"""What both automata share: painting, openings, snapshots, presets, memory and very large trees."""

import time

import numpy as np
import pytest

from pondlife.automata import find_automaton
from pondlife.automata.nesting.walk import MOST_ARROWS, MOST_WAVES
from pondlife.core.runs.run import Run
from pondlife.system.errors import PondlifeError
from tests.automata.nesting.helpers import MODELS, assert_same, cell, leaves, staged, world

BUSY = {"pocket": {"rule": "B3/S0123", "neutral_turns": 5}, "drift": {"aging": True, "directions": 2, "stride": 0}}
each_automaton = pytest.mark.parametrize("name", BUSY)
DEEP = 100_000


def busy(name, **keywords):
    return world(name, **{"size": (23, 17), "density": 0.3, "seed": 4} | BUSY[name] | keywords)


@each_automaton
def test_painting_makes_a_fresh_cell_or_removes_a_whole_tree(name):
    run = staged(name, "... .0. ...", {1: [[[]], []]})
    digest = run.digest()
    assert run.paint(1, 1, 1).paint(0, 0, 0).digest() == digest
    assert len(run.paint(1, 1, 0).entities()) == run.stats()["stored"] == 0
    assert run.paint(1, 1, 1).entities()[["id", "x", "y", "host", "slot", "contents"]].tolist() == [
        (5, 1, 1, -1, -1, 0)
    ]


@each_automaton
def test_reset_rebuilds_the_opening_with_its_identities_and_streams(name):
    run = busy(name)
    opening, later = run.digest(), run.step(30).digest()
    assert run.paint(1, 1).reset().digest() == opening
    assert run.step(30).digest() == later


@each_automaton
def test_the_compass_seed_keeps_the_picture(name):
    first, second = busy(name, seed=1), busy(name, seed=2**64 - 1)
    assert np.array_equal(first.to_numpy(), second.to_numpy())
    assert not np.array_equal(first.entities()["heading"], second.entities()["heading"])


@pytest.mark.parametrize("size", [(32768, 3), (3, 32768), (1021, 1023)])
def test_site_streams_hold_in_the_far_corners(size):
    run, model = world("drift", size=size, density=0, seed=5), MODELS["drift"]([[]], seed=5)
    model.width, model.height = size
    for x, y in [(size[0] - 1, 0), (0, size[1] - 1), (size[0] - 1, size[1] - 1)]:
        run.paint(x, y)
        model.paint(x, y, 1)
    assert_same(run, model)


@each_automaton
def test_making_an_opening_keeps_the_visible_compasses(name):
    run = busy(name, **({"stride": 1} if name == "drift" else {})).step(3)
    fields = [field for field in ("y", "x", "heading", "sense") if field in run.entities().dtype.names]
    visible = sorted(row for row in run.entities()[fields].tolist() if row[0] >= 0)
    assert run.make_opening().entities()[fields].tolist() == visible


@each_automaton
def test_saving_and_going_on_equals_never_stopping(name):
    run = busy(name).step(21)
    for twin in (Run.from_record(run.to_record()), run.copy()):
        assert np.array_equal(twin.engine.kind_grid(), run.engine.kind_grid())
        assert twin.step(200).digest() == run.copy().step(200).digest()
    empty = Run.from_record(run.clear().to_record())
    assert empty.step(2).population == len(empty.entities()) == 0


SHARED_ARRAYS = {"sites": "uint8", "created": "uint64", "last_id": "int64", "ids": "int64", "compasses": "uint8"}


@pytest.mark.parametrize(
    ("name", "arrays", "digest"),
    [
        ("pocket", {"slots": "uint8", "timers": "uint8", "parents": "int64", "markers": "uint8"}, "05fbe4cf3bb648eb"),
        ("drift", {"children": "uint32", "ages": "int64"}, "0e0b764bd829579d"),
    ],
)
def test_the_stored_layout_never_changes(name, arrays, digest):
    run = busy(name).step(25)
    assert {key: array.dtype.name for key, array in run.engine.snapshot().items()} == SHARED_ARRAYS | arrays
    assert run.digest()[:16] == digest


@pytest.mark.parametrize(
    ("name", "array", "values", "complaint"),
    [
        ("drift", "children", [0, 0, 1, 1], "hold each other"),
        ("drift", "children", [0, 0, 2, 0], "hold each other"),
        ("drift", "children", [1, 0, 0, 0], "not those that the hosts hold"),
        ("drift", "children", [2**32 - 1] * 4, "not those that the hosts hold"),
        ("drift", "children", [2, 0, 0], "wrong type or shape"),
        ("drift", "ages", [0, 0, -1, 0], "an age"),
        ("drift", "ages", [0, 0, 1 << 40, 0], "an age"),
        ("drift", "compasses", [0, 0, 16, 0], "a compass"),
        ("drift", "ids", [1, 2, 2, 4], "same identity"),
        ("drift", "ids", [0, 2, 3, 4], "an identity"),
        ("drift", "ids", [1, 2, 3, 5], "an identity"),
        ("drift", "last_id", [2**63 - 1], "a counter"),
        ("drift", "created", [[2**64 - 1] * 3] * 3, "a counter"),
        ("drift", "sites", [[1] * 3] * 3, "number of cells"),
        ("drift", "sites", [[4, 0, 1], [0] * 3, [0] * 3], "means nothing"),
        ("pocket", "sites", [[9, 0, 1], [0] * 3, [0] * 3], "means nothing"),
        ("pocket", "compasses", [0, 0, 8, 0], "a compass"),
        ("pocket", "slots", [0, 0, 64, 128], "hold each other"),
        ("pocket", "slots", [255, 0, 0, 0], "not those that the hosts hold"),
        ("pocket", "timers", [65, 0, 0, 0], "a timer"),
        ("pocket", "parents", [5, 0, 0, 0], "a parent"),
        ("pocket", "markers", [2, 0], "a marker"),
    ],
)
def test_an_inconsistent_snapshot_is_refused_and_changes_nothing(name, array, values, complaint):
    run = staged(name, "0.0 ... ...", {1: leaves(2)}, steps=5)
    snapshot, digest = dict(run.engine.snapshot()), run.digest()
    with pytest.raises(PondlifeError, match=complaint):
        run.engine.restore(snapshot | {array: np.array(values, snapshot[array].dtype)}, 5)
    assert run.digest() == digest


@each_automaton
def test_a_damaged_snapshot_is_refused_or_runs_soundly(name):
    random, source, accepted = np.random.default_rng(0), busy(name, size=9).step(12), 0
    for _ in range(300):
        run, snapshot = source.copy(), dict(source.engine.snapshot())
        array = snapshot[random.choice(sorted(snapshot))].reshape(-1)
        first, second = random.integers(0, len(array), 2)
        array[first], array[second] = array[second], array[first] + random.choice([0, 0, 1, 99])
        try:
            run.engine.restore(snapshot, 12)
        except PondlifeError:
            continue
        accepted += 1
        assert all(np.array_equal(stored, snapshot[key]) for key, stored in run.engine.snapshot().items())
        assert len(set(run.step(12).entities()["id"])) == run.population + run.stats()["stored"]
    assert 30 < accepted < 290


@each_automaton
def test_counters_pass_32_bits_unharmed(name):
    early, late, far = busy(name).step(9), busy(name), 2**40
    snapshot = dict(early.engine.snapshot())
    snapshot["last_id"] += far
    late.engine.restore(snapshot, 9 + far)
    assert np.array_equal(early.step(40).engine.kind_grid(), late.step(40).engine.kind_grid())
    assert late.entities()["id"].max() == early.entities()["id"].max() + far
    snapshot["created"][:] = 2**32 - 1
    late.engine.restore(snapshot, 9)
    assert late.step(40).engine.snapshot()["created"].max() > 2**32


@each_automaton
def test_memory_stays_flat(name):
    run = busy(name, size=32, **({"stride": 1, "trapped_timeout": 2} if name == "drift" else {})).step(2000)
    pool = len(run.engine.board.cells)
    assert len(run.step(30_000).engine.board.cells) <= pool * 3 // 2
    assert len(run.entities()) == run.population + run.stats()["stored"]


def test_a_forest_that_outgrows_memory_stops_with_its_state_intact(monkeypatch):
    run = world("drift", preset="frost", size=64, soup_size=64, trapped_timeout=10**9, birth_delay=0)
    opening = run.copy()
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "17")
    with pytest.raises(PondlifeError, match=r"room for [\d,]+ cells needs"):
        run.step(20_000)
    monkeypatch.delenv("PONDLIFE_MEMORY_MB")
    assert run.stats()["stored"] > 100_000
    assert run.step(3).digest() == opening.step(run.generation).digest()


def test_a_world_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "100")
    with pytest.raises(PondlifeError, match="A 9000 × 9000 world needs"):
        world("pocket", size=9000)


@each_automaton
def test_nesting_100_000_deep(name):
    tree = []
    for _ in range(DEEP):
        tree = [tree]
    rules = {"rule": "B/S012345678"} if name == "pocket" else {"directions": 1, "stride": 0}
    run = staged(name, "... ... .0.", {1: tree}, topology="bounded", **rules)
    assert cell(run, 1)["contents"] == DEEP
    assert len(run.explain(1, 2).trees[0].lines()) < 20
    assert run.step(3).population + run.stats()["stored"] == DEEP + 1
    assert Run.from_record(run.to_record()).digest() == run.digest()
    assert run.copy().clear().stats()["stored"] == 0
    run.update(**({"rule": "B/S", "immunity": False} if name == "pocket" else {"aging": True, "trapped_timeout": 2}))
    assert run.step().stats()["stored"] < 3


def serpentine(width, rows):
    """One chain, in which every cell but the ends has two neighbours."""
    cells = np.zeros((2 * rows - 1, width), np.uint8)
    cells[::2, 1:-1] = cells[1::4, -1] = cells[3::4, 0] = 1
    return world("drift", cells=cells, topology="bounded", directions=1)


def test_a_chain_folds_100_000_deep_in_one_step_and_in_linear_time():
    def seconds(run):
        twin, start = run.copy(), time.thread_time()
        twin.step()
        return time.thread_time() - start

    short, long = serpentine(163, 79), serpentine(643, 315)
    assert long.population > 2 * DEEP
    folded = long.phases()[MOST_WAVES - 1]
    assert folded.title.endswith(f" to {long.population // 2:,}")
    assert np.count_nonzero(folded.kinds) == 1
    # Sixteen times the cells: a quadratic step would take 256 times as long.
    assert min(seconds(long) for _ in range(3)) < 100 * max(1e-3, *(seconds(short) for _ in range(3)))


def test_the_walk_and_the_forecast_stay_readable_on_a_long_chain():
    run = serpentine(403, 51)
    phases = run.phases()
    assert phases[MOST_WAVES - 1].title == f"Ingestion, waves {MOST_WAVES} to {run.population // 2:,}"
    assert len(phases[MOST_WAVES - 1].arrows) == MOST_ARROWS
    assert len(phases) <= 3 * MOST_WAVES + 1
    assert len(run.explain(201, 50).sentences) < 20


def test_arrows_across_a_seam_point_out_of_the_world():
    (arrow,) = staged("drift", "6... .... ....", {1: [[]]}, distance=0).explain(0, 0).arrows
    assert (arrow.start, arrow.end) == ((0, 0), (-1, 0))


FROM_DESCRIPTIONS = ("soup", "pocket-trios", "nested-chains", "gathering")
SOUPS = [
    (name, preset.name)
    for name in BUSY
    for preset in find_automaton(name).presets
    if preset.name not in FROM_DESCRIPTIONS
]


@pytest.mark.parametrize(("name", "preset"), SOUPS)
def test_presets_stay_lively(name, preset):
    run = world(name, preset=preset, size=80).step(1000)
    before = run.to_numpy()
    assert 50 < run.population < 0.6 * before.size
    assert run.stats()["stored"] > 25
    assert np.count_nonzero(run.step(5).to_numpy() != before) > 50
