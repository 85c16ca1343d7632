import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

import pondlife
from pondlife import PondlifeError
from pondlife.automata import REGISTRY
from pondlife.cli import execute


def frames_of(path):
    with Image.open(path) as image:
        return np.array([np.asarray(frame.convert("RGBA"), int) for frame in ImageSequence.Iterator(image)])


def labels_of(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_a_strip_is_one_period_in_one_frame_and_leaves_the_world():
    world = pondlife.load("life/glider")
    pixels = np.asarray(world.strip(scale=1, caption=False))
    twin, (left, top) = world.copy(), world.bounds.start
    assert (world.generation, pixels.shape) == (0, (14, 44, 3))
    for at in range(4, 44, 10):
        expected = twin.picture(scale=1, box=((left - 1, top - 1), (left + 5, top + 5)))
        assert np.array_equal(pixels[4:10, at : at + 6], expected)
        twin.step()


@pytest.mark.parametrize(
    ("source", "options", "labels"),
    [
        ("life/glider-gun", {}, range(30)),
        ("life/glider-gun", {"every": 7, "columns": 2}, range(0, 30, 7)),
        ("life/acorn", {"phases": 3, "every": 50, "follow": True}, range(0, 150, 50)),
    ],
)
def test_a_strip_labels_its_steps(tmp_path, source, options, labels):
    pondlife.load(source).save_strip(tmp_path / "a.svg", **options)
    assert labels_of(tmp_path / "a.svg") == list(map(str, labels))


@pytest.mark.parametrize("name", REGISTRY)
def test_every_automaton_has_strips(name):
    world = pondlife.create(name, size=12, density=0.3)
    pixels = np.asarray(world.strip(4, columns=2, pixels=(64, 64), background="transparent"))
    panels = {pixels[top : top + 64, left : left + 64].tobytes() for top in (8, 80) for left in (8, 80)}
    assert (pixels.shape, len(panels), pixels[:8].max()) == ((152, 152, 4), 4, 0)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.png", {}, "how many phases"),
        ("a.png", {"phases": 257}, "1 to 256"),
        ("a.png", {"phases": 9, "side": 4000, "columns": 9}, "too large"),
        ("a.gif", {"phases": 2}, r"\.png, \.webp, \.svg"),
    ],
)
def test_a_refused_strip_leaves_no_file(tmp_path, name, options, cause):
    with pytest.raises(PondlifeError, match=cause):
        pondlife.load("life/r-pentomino").save_strip(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
@pytest.mark.parametrize("source", ["life/glider", "life3d/glider"])
def test_a_transparent_animation_leaves_no_trail(tmp_path, source, suffix):
    world = pondlife.load(source, topology="torus", size=10)
    look = {"side": 90, "background": "transparent", "box": ((0,) * len(world.size), world.size), "caption": True}
    expected = np.array([np.asarray(world.copy().step(steps).picture(**look), int) for steps in (0, 9, 18)])
    world.animate(tmp_path / f"a{suffix}", 18, every=9, **look)
    found, solid = frames_of(tmp_path / f"a{suffix}"), expected[..., 3] == 255
    assert np.array_equal(found[..., 3], expected[..., 3] if suffix == ".webp" else 255 * (expected[..., 3] >= 128))
    assert np.abs(found - expected)[solid].mean() <= (8 if "3d" in source else 0)


@pytest.mark.parametrize(
    ("name", "steps", "options", "cause"),
    [("a.mp4", 5, {"background": "transparent"}, "cannot be transparent"), ("a.csv", 10**12, {}, "too many")],
)
def test_a_refused_recording_takes_no_step(tmp_path, name, steps, options, cause):
    world = pondlife.load("life/glider")
    with pytest.raises(PondlifeError, match=cause):
        world.animate([tmp_path / "a.gif", tmp_path / name], steps, **options)
    assert (world.generation, list(tmp_path.iterdir())) == (0, [])


@pytest.mark.parametrize(("steps", "frames"), [(0, 20), (7, 8)])
def test_a_turntable_goes_evenly_round_and_keeps_the_cells_in_view(tmp_path, steps, frames):
    world = pondlife.create(
        "life3d", rule="B/S0,1,2", cells=np.ones((1, 1, 9), int), size=(9, 9, 9), topology="bounded"
    )
    world.animate(tmp_path / "a.webp", steps, turntable=1, fps=4, side=64, background="transparent")
    cubes = frames_of(tmp_path / "a.webp")[..., 3] > 200
    assert len(cubes) == frames
    assert cubes[:, 1:-1, 1:-1].sum() == cubes.sum()
    assert (cubes[0] != cubes[frames // 2]).sum() < 4 < 30 < (cubes[0] != cubes[frames // 4]).sum()


def test_a_recording_follows_between_distant_frames(tmp_path):
    pondlife.load("life/glider").animate(tmp_path / "a.gif", 4000, every=999, follow=True, side=24)
    assert (frames_of(tmp_path / "a.gif")[:, 8:16, 8:16, 1] > 0).sum(axis=(1, 2)).tolist() == [5] * 6


def test_an_advance_of_no_steps_records_nothing_twice(tmp_path):
    world, calls = pondlife.load("life/glider"), iter(range(100))
    advance = world.engine.advance
    world.engine.advance = lambda limit: next(calls) % 3 == 2 and advance(limit)
    world.animate([tmp_path / "a.csv", tmp_path / "a.gif"], 6, every=3, side=48)
    assert [row["generation"] for row in csv.DictReader((tmp_path / "a.csv").read_text().split())] == ["0", "3", "6"]
    assert len(frames_of(tmp_path / "a.gif")) == 3


def test_the_command_line_draws_what_the_library_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    look = {"box": "-3,40:90,80", "palette": "paper", "caption": "{rule} {step}", "pixels": "200x120"}
    outs = [f"--out=a.{suffix}" for suffix in ("png", "svg", "strip.svg", "gif")]
    options = [f"--{name}={value}" for name, value in look.items()]
    assert execute(["run", "life/glider-gun", "--skip=30", "--steps=2", "--phases=2", *outs, *options]) == 0
    world = pondlife.load("life/glider-gun").step(32)
    assert np.array_equal(frames_of("a.png")[0, ..., :3], world.picture(**look))
    assert np.array_equal(frames_of("a.gif")[2:], frames_of("a.png"))
    assert (tmp_path / "a.svg").read_text() == world.svg(**look)
    assert labels_of("a.strip.svg") == ["B3/S23 32", "B3/S23 33"]


@pytest.mark.parametrize("arguments", [["--out=a.svg"], ["--out=a.png", "--palette=dead=red"], ["--scale=2"]])
def test_the_command_line_refuses_a_look_before_it_writes(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert execute(["run", "life3d/glider", "--steps=1", "--out=a.pond", *arguments]) == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("make", [pondlife.pattern, pondlife.identify])
def test_patterns_and_identities_are_drawn_where_their_cells_are_and_do_not_change(tmp_path, make):
    it = make("bo$2bo$3o!")
    it = it.moved(-500, 70) if isinstance(it, pondlife.Pattern) else it
    cells = it.cells() if callable(it.cells) else it.cells
    start = cells.min(axis=0) - (2, 0)
    lit = np.argwhere(np.asarray(it.picture(box=(start, start + 6), scale=1)).any(axis=2))[:, ::-1]
    assert np.array_equal(lit + start, cells)
    before = it.svg()
    it.animate(tmp_path / "a.gif", 3, side=48).save_strip(tmp_path / "a.svg")
    assert (len(frames_of(tmp_path / "a.gif")), labels_of(tmp_path / "a.svg"), it.svg()) == (4, list("0123"), before)


@pytest.mark.parametrize(("source", "cells"), [("life/glider", "5"), ("life3d/glider", "10")])
def test_a_hashed_world_is_followed_and_counted_beyond_64_bits(tmp_path, source, cells):
    far, world = 10**24, pondlife.load(source, method="hashed")
    world.animate([tmp_path / "a.webp", tmp_path / "a.csv"], 2 * far, every=far, follow=True, side=48)
    rows = csv.DictReader((tmp_path / "a.csv").read_text().split())
    assert [(row["generation"], row["population"]) for row in rows] == [(str(n * far), cells) for n in range(3)]
    assert (frames_of(tmp_path / "a.webp")[:, 16:32, 16:32, 1] > 120).any(axis=(1, 2)).tolist() == [True] * 3
