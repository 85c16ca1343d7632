"""What the browser unpacks, in any order, is what the engine showed."""

import random

import numpy as np
import pytest

import pondlife
from pondlife.core.space import Box
from pondlife.viewer import frames
from pondlife.viewer.bundle import STATIC, script
from pondlife.viewer.recorded import recorder
from tests.viewer.pages import recording_in, stills_of

UNPACK = """async ([modules, recording, order]) => {
    const load = (text) => import(URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
    const [{ Frames }, { pictureOf }] = await Promise.all(modules.map(load));
    const frames = await Frames.open(recording.streams, recording.states);
    return order.map((index) => {
        const { picture, data } = pictureOf(frames.stills[index], frames.at(index), null);
        return [picture, Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join("")];
    });
}"""


def edited():
    """Its future changes the rule, and with it the legend."""
    world = pondlife.create("life", size=40, density=0.4).step(10).update(rule="B2/S/C5").step(20)
    record = world.to_record()
    return pondlife.World.from_record(type(record)(record.recipe, record.edits, 0, None, 30))


def far_apart(name, rule, gap):
    world = pondlife.create(name, rule=rule, topology="unbounded", size=6, density=0.5)
    return world.place(pondlife.pattern(world).moved(*[gap] * world.space.dimensions))


WORLDS = {
    "pocket": lambda: pondlife.create("pocket", size=40, density=0.3),
    "drift": lambda: pondlife.create("drift", size=40, density=0.3),
    "amoeba": lambda: pondlife.create("amoeba", size=48),
    "bounded": lambda: pondlife.create("life", size=(37, 21), topology="bounded", density=0.4),
    "growing": lambda: pondlife.create("life", rule="B2/S", size=8, topology="unbounded", density=0.4),
    "many states": lambda: pondlife.create("life", rule="B2/S23/C40", size=33, density=0.3),
    "dying": lambda: pondlife.load("2o!"),
    "edited": edited,
    "far apart": lambda: far_apart("life", "B2/S/C3", -(10**6)),
    "3d": lambda: pondlife.create("life3d", rule="B5,8/S4,5", size=(13, 16, 9), density=0.3),
    "3d growing": lambda: pondlife.create("life3d", rule="B5,8/S4,5", size=10, topology="unbounded", density=0.3),
    "3d far apart": lambda: far_apart("life3d", "B4/S4/C5", 10**4),
    "3d volume": lambda: pondlife.create("life3d", rule="B5,8/S4,5", size=(13, 16, 9), density=0.3),
    "3d shaded volume": lambda: pondlife.create("life3d", rule="B4/S4/C20", size=12, density=0.2),
}


def expected(world, picture):
    """The bytes that `Picture` describes."""
    if picture["form"] == "points":
        cells = world.engine.pattern().listed()
        shades = [frames.shading(len(world.automaton.legend))[1][cells.states]] if picture["shades"] else []
        return np.column_stack([cells.points - picture["start"], *shades]).astype("<i4")
    size = tuple(side * picture["shrink"] for side in picture["shape"])
    grid = world.engine.view(Box.at(tuple(picture["start"]), size), picture["shrink"])
    if picture["form"] == "grid":
        return grid
    grid = frames.shading(len(world.automaton.legend))[1][grid] if picture["shades"] else grid
    planes = range(4 if picture["shades"] else 1)
    return np.stack([np.packbits(grid >> bit & 1, axis=2, bitorder="little") for bit in planes], axis=3)


@pytest.fixture(scope="module")
def blank(browser):
    page = browser.new_page()
    yield page
    page.close()


@pytest.mark.parametrize("name", WORLDS)
def test_every_frame_is_the_engines(name, blank, tmp_path, monkeypatch):
    if "volume" in name:
        monkeypatch.setitem(recorder._MOST_LISTED, 3, 0)
    steps = 2 if name == "far apart" else 30
    world = WORLDS[name]()
    world.copy().animate(path := tmp_path / "run.html", steps)
    recording, worlds = recording_in(path), [world.copy().step(step) for step in range(steps + 1)]
    assert any(still["predicted"] for still in stills_of(recording)) == ("far" not in name and name != "dying")
    assert len(recording["states"]) == 1 + (name == "edited")
    order = random.Random(1).sample(range(steps + 1), steps + 1)
    modules = [script(STATIC / "js" / "recorded" / f"{module}.js") for module in ("frames", "pictures")]
    for step, (picture, data) in zip(order, blank.evaluate(UNPACK, [modules, recording, order]), strict=True):
        shown, wanted = np.frombuffer(bytes.fromhex(data), np.uint8), expected(worlds[step], picture)
        if picture["shrink"] > 1:  # an element may show any of its cells
            shown, wanted = shown > 0, wanted > 0
        assert shown.tobytes() == wanted.tobytes()
        assert shown.any() == bool(worlds[step].population)
        assert "volume" not in name or picture["form"] == "bits" or not worlds[step].population
