"""Worlds that are too large to list, through files, and against Golly."""

import json
import shutil
import subprocess
from random import Random

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.discovery.objects.worlds import identify_at
from pondlife.formats.replays import recipes
from tests.conftest import require
from tests.formats.helpers import saved, share_code, tampered
from tests.formats.replays.test_stored import chain
from tests.formats.test_hostile import mutant, mutate_array, mutate_json, survives


def gun(steps):
    return pondlife.load("life/glider-gun", topology="unbounded").step(steps)


@pytest.mark.parametrize("steps", [3 * 10**12, 3 * 10**30])
def test_a_gun_is_saved_edited_and_rewound_at_any_age(steps):
    world = gun(steps)
    assert world.population == 36 + steps // 6
    for format in ("pond", "mc", "mc.gz"):
        assert len(file := saved(world, format)) < 50_000
        assert pondlife.load(file).digest() == world.digest()
    assert pondlife.load(world.copy().make_opening().share()).bounds == world.bounds
    before = world.digest()
    world.step(1).paint([-9, -8, -7], 0).step(30).update(rule="LifeHistory").step(2)
    opened = pondlife.load(saved(world, "pond"))
    assert [edit.step for edit in opened.edits] == [steps + 1, steps + 31]
    assert opened.copy().rewind(world.generation).digest() == world.digest()
    assert opened.rewind(steps).digest() == before


def test_far_cells_are_shown_and_explained_but_not_listed():
    near, far = gun(600), gun(600 + 3 * 10**30)
    boxes = [(tuple(at - 5 for at in world.bounds.stop), world.bounds.stop) for world in (near, far)]
    assert near.to_numpy(boxes[0]).sum() == 5
    assert np.array_equal(near.to_numpy(boxes[0]), far.to_numpy(boxes[1]))
    ours, theirs = (world.explain(*(at - 1 for at in world.bounds.stop)) for world in (near, far))
    assert (ours.sentences, ours.neighbourhood) == (theirs.sentences, theirs.neighbourhood)
    assert json.loads(json.dumps(theirs.to_dict()))["position"] == [at - 1 for at in far.bounds.stop]
    window = ((0, 0), (150, 150))
    assert np.array_equal(near.cells(window), far.cells(window))
    assert identify_at(far, (140, 140))[0].code == "xq4_153"
    for ask in (far.cells, far.to_numpy, lambda: far.cells(boxes[1]), lambda: pondlife.pattern(far)):
        with pytest.raises(PondlifeError, match=r"to_numpy\(box\)"):
            ask()
    with pytest.raises(PondlifeError, match=r"\.mc file"):
        saved(far, "rle")
    with pytest.raises(PondlifeError, match="takes one object"):
        pondlife.identify(far)


def test_steps_are_limited_to_what_the_engine_counts():
    blinker = pondlife.pattern("3o!")
    assert blinker.after(10**100) == blinker
    last = pondlife.load(blinker).step(10**100)
    with pytest.raises(PondlifeError, match="at most"):
        last.advance(1)
    with pytest.raises(PondlifeError, match="only hashing"):
        last.update(method="tiled")
    for world in (pondlife.load(blinker, method="tiled"), pondlife.create("amoeba", size=8, density=0)):
        with pytest.raises(PondlifeError, match=f"{2**60:,}"):
            world.step(2**60 + 1)
    with pytest.raises(PondlifeError, match="only hashing"):
        pondlife.load(tampered(saved(world, "pond"), manifest=lambda it: it.update(steps=2**61)))


@pytest.mark.parametrize(
    ("rule", "algorithm"), [("B3/S23", "HashLife"), ("B36/S23:T41,30", "HashLife"), ("345/2/4:P40,31", "Generations")]
)
def test_golly_carries_on_from_our_macrocell(tmp_path, rule, algorithm):
    require(shutil.which("bgolly"), "bgolly, from the golly package, is not installed")
    world, steps = (
        (pondlife.create("life", rule=rule, density=0.4).step(3), 20) if ":" in rule else (gun(10**25), 2**20)
    )
    world.save(ours := tmp_path / "ours.mc")
    options = ["-q", "-q", "-a", algorithm, "-m", str(world.generation + steps), "-i", str(1 if ":" in rule else steps)]
    subprocess.run(
        ["bgolly", *options, "-o", tmp_path / "theirs.mc", ours], check=True, capture_output=True, timeout=60
    )
    assert pondlife.load(tmp_path / "theirs.mc").digest() == world.step(steps).digest()


def fuzz_trees(seed, rounds):
    random, outcomes = Random(seed), []
    world = pondlife.load(chain(70)).step(2**62).paint(0, 0)
    texts = [chain(70).encode(), chain(9, 3).encode(), saved(pondlife.load("x = 2, y = 2, rule = /2/9\nAB$HC!"), "mc")]
    replay, (fields, cells) = saved(world, "pond"), recipes.describe(world.recipe)
    arrays = ["steps", *(f"state/{name}" for name in world.engine.snapshot())]
    for _ in range(rounds):
        outcomes.append(survives(mutant(random.choice(texts), random)))
        outcomes.append(survives(tampered(replay, **{random.choice(arrays): lambda it: mutate_array(it, random)})))
        outcomes.append(survives(share_code(json.dumps(fields).encode() + b"\n" + mutant(cells, random))))
        mutate_json((changed := json.loads(json.dumps(fields)))["cells"], random)
        outcomes.append(survives(share_code(json.dumps(changed).encode() + b"\n" + cells)))
    return outcomes


def test_damaged_trees_give_a_world_or_a_refusal(monkeypatch):
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "64")
    outcomes = fuzz_trees(0, 10)
    assert 0 < sum(outcomes) < len(outcomes)
