import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import pondlife
from pondlife import PondlifeError
from pondlife.automata import REGISTRY
from pondlife.core.space import Box, Space
from pondlife.render import loop, picture
from pondlife.render.framing import Follower, union
from pondlife.render.look import Look
from pondlife.render.pictures import Filming

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])


def colours_of(world):
    return np.array([kind.colour for kind in world.automaton.legend], np.uint8)


def lit(image):
    """Where there are cells: the background, its rules and the floor are all dark."""
    return np.asarray(image.convert("RGB")).max(axis=2) > 70


@pytest.mark.parametrize("name", [name for name in REGISTRY if name != "life3d"])
def test_a_flat_picture_is_the_legend_colours_cell_for_cell(name):
    world = pondlife.create(name, size=(70, 50), density=0.4).step(3)
    expected = colours_of(world)[world.engine.view(world.space.frame)]
    assert np.array_equal(picture(world, scale=1), expected)
    assert np.array_equal(picture(world, scale=3), expected.repeat(3, 0).repeat(3, 1))
    assert np.array_equal(np.asarray(picture(world, side=700))[4::10, 4::10], expected)


@pytest.mark.parametrize(
    ("size", "pixels"),
    [(3, (96, 96)), ((160, 120), (800, 600)), (2000, (2000, 2000)), ((100_000, 1), (1961, 1))],
)
def test_default_sizes(size, pixels):
    assert picture(pondlife.create("life", size=size, density=0)).size == pixels


def test_a_box_picks_the_cells():
    world = pondlife.create("life", size=40, density=0.5)
    assert np.array_equal(lit(picture(world, box=((5, 10), (25, 18)), scale=1)), world.to_numpy()[10:18, 5:25])


@pytest.mark.parametrize("name", ["life", "life3d"])
def test_far_apart_cells_both_show(name):
    world = pondlife.create(name, topology="unbounded", density=0)
    dimensions = world.space.dimensions
    world.paint(*[-(10**17)] * dimensions, 1).paint(*[10**17] * dimensions, 1)
    columns = np.flatnonzero(lit(picture(world, side=400)).any(axis=0))
    assert columns.min() < 100
    assert columns.max() > 300


def test_merged_cells_are_brighter_where_there_are_more():
    cells = np.zeros((300, 300), np.uint8)
    cells[:, 150:] = cells[0, 0] = 1
    pixels = np.asarray(picture(pondlife.create("life", cells=cells), side=100)).sum(axis=2, dtype=int)
    assert pixels[50, 20] < pixels[0, 0] < pixels[50, 80]


@pytest.mark.parametrize("name", ["life", "life3d"])
@pytest.mark.parametrize("topology", ["torus", "unbounded"])
def test_an_empty_world_is_an_empty_picture(name, topology):
    world = pondlife.create(name, topology=topology, size=20, density=0)
    assert not lit(picture(world, side=64)).any()
    assert not lit(Filming(world, Look(side=64)).shoot()).any()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("life", {"side": 0}, "side in pixels"),
        ("life", {"scale": 500}, "too large"),
        ("life", {"scale": 2, "side": 100}, "in place of side"),
        ("life3d", {"scale": 2}, "for 2D"),
        ("life", {"box": ((0, 0), (0, 5))}, "greater stop"),
        ("life", {"box": 7}, "greater stop"),
        ("life3d", {"box": ((0, 0), (5, 5))}, "greater stop"),
    ],
)
def test_refusals(name, options, cause):
    with pytest.raises(PondlifeError, match=cause):
        picture(pondlife.create(name, size=20, density=0), **options)


def test_the_camera_keeps_a_travelling_glider_whole():
    world = pondlife.create("life", cells=GLIDER, topology="unbounded")
    camera = Filming(world, Look(side=48))
    for _ in range(60):
        assert lit(camera.shoot()).sum() == 5
        world.step(7)


@given(st.lists(st.tuples(*[st.integers(-300, 300)] * 2, *[st.integers(1, 200)] * 2), min_size=1, max_size=20))
def test_a_follower_holds_the_cells_never_shrinks_and_comes_to_rest(moves):
    far = 1 << 59
    boxes = [Box.at((far + x, y), (width, height)) for x, y, width, height in moves]
    follower = Follower(Space((9, 9), ("unbounded",) * 2), boxes[0], 16)
    frames = [follower.box]
    for bounds in boxes + boxes[-1:] * 40:
        frames.append(follower.follow(bounds))
        assert union(frames[-1], bounds) == frames[-1]
        assert all(np.greater_equal(frames[-1].size, frames[-2].size))
    assert frames[-1] == frames[-2]


def test_a_follower_shows_all_of_a_finite_axis():
    follower = Follower(Space((30, 30), ("torus", "unbounded")), None, 16)
    box = follower.follow(Box((3, 500), (6, 503)))
    assert (box.start[0], box.stop[0]) == (0, 30)
    assert box.start[1] <= 500 < 503 <= box.stop[1]


@pytest.mark.parametrize("source", ["life/glider", "life3d/glider"])
def test_a_loop_has_a_frame_per_phase_and_joins_up(source):
    world = pondlife.load(source, topology="unbounded")
    phases = [world.cells()] + [world.step().cells() for _ in range(7)]
    displacement = phases[4].min(axis=0) - phases[0].min(axis=0)
    data = loop(phases, 2 * displacement, side=96)
    animation = Image.open(io.BytesIO(data))
    frames = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(animation)]
    assert (animation.size, len(frames), animation.info["loop"]) == ((96, 96), 8, 0)
    assert np.abs(frames[4] - frames[0]).mean() < np.abs(frames[1] - frames[0]).mean() / 4
    for frame in frames:
        cells = frame.max(axis=2) > 70
        assert cells[1:-1, 1:-1].sum() == cells.sum() > 400
    assert len(data) < 20_000


@pytest.mark.parametrize(("phases", "displacement"), [([], (0, 0)), ([[]], (0, 0)), ([[[1, 2]]], (0, 0, 0))])
def test_a_loop_needs_cells(phases, displacement):
    with pytest.raises(PondlifeError, match="phases"):
        loop(phases, displacement)


@pytest.mark.parametrize("options", [{"scale": 9}, {"side": 16}])
def test_all_256_states_have_their_colours(options):
    world = pondlife.create("life", rule="B2/S/256", cells=np.arange(256).reshape(16, 16).repeat(3, 0).repeat(3, 1))
    pixels = np.asarray(world.picture(**options))
    stride = len(pixels) // 16
    assert pixels[::stride, ::stride].reshape(-1, 3).tolist() == [list(kind.colour) for kind in world.automaton.legend]


def test_live_cells_show_above_their_traces_when_a_pixel_stands_for_many():
    cells = np.full((48, 48), 2)
    cells[0, 0] = 1
    world = pondlife.create("life", rule="LifeHistory", cells=cells)
    assert world.picture(side=16).getpixel((0, 0)) == world.automaton.legend[1].colour


@given(st.integers(2_000, 10**17), st.integers(16, 60))
def test_cells_in_the_very_corners_of_a_vast_box_show(far, side):
    world = pondlife.create("life", topology="unbounded", density=0).paint([0, far], [0, far], 1)
    cells = np.asarray(picture(world, box=((0, 0), (far + 1, far + 1)), side=side)).any(axis=2)
    assert cells[:2, :2].any()
    assert cells[-2:, -2:].any()
    assert not cells[2:-2].any()


def test_a_world_that_cannot_be_listed_is_drawn_at_zooms_that_its_tree_gives_quickly(monkeypatch):
    world = pondlife.load("o!", rule="B1357/S1357", method="hashed").step(2**70 - 1)
    view, shrinks = world.engine.view, []
    monkeypatch.setattr(world.engine, "view", lambda box, shrink: shrinks.append(shrink) or view(box, shrink))
    assert lit(picture(world, side=90))[20:-20, 20:-20].any()
    assert [shrink.bit_count() for shrink in shrinks] == [1]
    corner = world.bounds.start
    assert lit(picture(world, box=(np.subtract(corner, 1), np.add(corner, 1)), scale=1)).tolist() == [[0, 0], [0, 1]]
