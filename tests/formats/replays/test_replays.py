import io
import json
import zipfile

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.core.runs.edits import Change
from tests.formats.helpers import AUTOMATA, edited_world, saved, tampered
from tests.formats.replays.test_stored import rewound


@pytest.mark.parametrize("name", AUTOMATA)
def test_saving_loading_and_stepping_on_equals_never_stopping(name):
    world = edited_world(name)
    loaded = pondlife.load(data := saved(world, "pond"))
    assert saved(loaded, "pond") == data
    for generation in (0, 3, 8):
        assert loaded.copy().rewind(generation).digest() == world.copy().rewind(generation).digest()
    assert loaded.copy().rewind(world.generation).digest() == world.digest()
    assert loaded.step(20).digest() == world.step(20).digest()


@pytest.mark.parametrize("name", AUTOMATA)
def test_a_replay_of_a_rewound_world_opens_where_it_was_and_steps_into_its_future(name, tmp_path):
    world = edited_world(name).step(2)
    data = saved(rewound(world, 5), "pond")
    loaded = pondlife.load(data)
    assert (loaded.digest(), saved(loaded, "pond")) == (world.copy().rewind(5).digest(), data)
    assert loaded.copy().step(7).digest() == world.digest()
    assert loaded.copy().animate(tmp_path / "counts.csv", 7).digest() == world.digest()
    assert loaded.clear().step(7).digest() == world.rewind(5).clear().step(7).digest()


def test_a_replay_is_a_plain_archive():
    data = saved(edited_world("life"), "pond")
    assert np.load(io.BytesIO(data))["edits"].shape[1] == 3
    assert json.loads(zipfile.ZipFile(io.BytesIO(data)).read("replay.json"))["steps"] == 10


@pytest.mark.parametrize("name", AUTOMATA)
def test_loading_does_not_replay_the_run(name):
    data = saved(pondlife.create(name, size=16, density=0.3), "pond")
    assert pondlife.load(tampered(data, manifest=lambda it: it.update(steps=10**15))).generation == 10**15


def test_a_rule_given_on_loading_becomes_a_logged_change():
    world = edited_world("life")
    loaded = pondlife.load(saved(world, "pond"), rule="B2/S", topology="unbounded")
    assert isinstance(loaded.edits[-1], Change)
    assert len(loaded.edits) == len(world.edits) + 1
    assert loaded.step(3).rewind(13).digest() == world.update(rule="B2/S", topology="unbounded").step(3).digest()
    with pytest.raises(PondlifeError, match="world of life"):
        pondlife.load(saved(world, "pond"), automaton="pocket")


def test_settings_that_recur_are_stored_once():
    world = pondlife.create("life", size=8, density=0.5)
    for _ in range(500):
        world.update(rule="B3/S23").update(rule="B36/S23")
    assert len(data := saved(world, "pond")) < 2000
    assert len(pondlife.load(data).edits) == 1000


def test_a_painted_cell_is_judged_by_the_space_of_its_time():
    world = pondlife.create("life", size=8, density=0, topology="unbounded").paint(-50, 0).step(1)
    world.update(topology="torus").paint(1, 1)
    assert pondlife.load(saved(world, "pond")).rewind(0).cells().tolist() == [[-50, 0]]


def put(index, value):
    return lambda array: array.__setitem__(index, value)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"manifest": lambda it: it.update(version=4)}, "version 4"),
        ({"manifest": lambda it: it.update(steps=4, end=4)}, "order of the edits"),
        ({"manifest": lambda it: it.update(steps=-1)}, "steps"),
        ({"manifest": lambda it: it.pop("end")}, "end"),
        ({"manifest": lambda it: it["changes"][-1].update(size=[4, 4])}, "place of a painted cell"),
        ({"manifest": lambda it: it.update(title=None)}, "title"),
        ({"manifest": lambda it: it["changes"].pop()}, "an edit"),
        ({"manifest": lambda it: it["changes"][0]["settings"].update(rule="B9")}, "outside 0–8"),
        ({"manifest": lambda it: it["changes"][0]["settings"].update(size=4)}, "no setting 'size'"),
        ({"manifest": lambda it: it["changes"][0].update(edges=["moebius"])}, "topology"),
        ({"manifest": lambda it: it["recipe"].update(automaton="os.system")}, "Unknown automaton"),
        ({"manifest": lambda it: it["recipe"].update(size=[4, 4])}, "inconsistent"),
        ({"edits": put((0, 0), 9)}, "order of the edits"),
        ({"edits": put((0, 1), 7)}, "an edit"),
        ({"edits": put((1, 2), 10**9)}, "an edit"),
        ({"edits": put((-1, 2), 1)}, "list of painted cells"),
        ({"points": put((0, 0), 16)}, "place of a painted cell"),
        ({"points": put((-1, 1), -1)}, "place of a painted cell"),
        ({"states": put(0, 2)}, "painted state"),
    ],
)
def test_an_inconsistent_replay_is_refused(change, cause):
    with pytest.raises(PondlifeError, match=cause):
        pondlife.load(tampered(saved(edited_world("life"), "pond"), **change))


def test_a_damaged_replay_never_opens_as_another_world():
    world = edited_world("life")
    data = saved(world, "pond")
    for at in range(0, len(data), 7):
        with pytest.raises(PondlifeError):
            pondlife.load(data[:at])
        try:
            loaded = pondlife.load(data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :])
        except PondlifeError:
            continue
        assert saved(loaded, "pond") == data


def test_lifes_blocks_are_laid_out_as_the_manual_says():
    world = pondlife.create("life3d", topology="unbounded", density=0).paint(-61, 10, 21)
    stored = np.load(io.BytesIO(saved(world, "pond")))
    assert stored["state/places"].tolist() == [[-1, 1, 2]]
    assert stored["state/words"].tolist() == [[8 * (row == 5 * 8 + 2) for row in range(64)]]
