import math

import numpy as np
import pytest

import pondlife
from pondlife.render import Camera, picture, raster, solid
from pondlife.render.colours import Colours

PRIMARIES = Colours(((0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)), transparent=True)


def first_cubes(cells, starts, directions):
    """For each ray, the nearest cube or -1, and its distance, by trying the ray against every cube."""
    crossings = (np.stack([cells, cells + 1])[:, None] - starts[..., None, :]) / directions[..., None, :]
    entering, leaving = crossings.min(axis=0).max(axis=2), crossings.max(axis=0).min(axis=2)
    distances = np.where((entering < leaving) & (entering > 0), entering, np.inf)
    return np.where(np.isfinite(distances.min(axis=1)), distances.argmin(axis=1), -1), distances.min(axis=1)


def rays_through(scene, pixels, across=0.5, down=0.5):
    rows, columns = np.indices(pixels[::-1]).reshape(2, -1)
    return np.stack([columns + across, rows + down, np.ones(len(rows))], axis=1) @ scene.rays.T


def staged(grid, pixels, camera):
    return solid.stage(solid.corners_of(np.argwhere(grid)[:, ::-1]), pixels, camera)


@pytest.mark.parametrize(
    "camera",
    ["corner", "200, -40", "turn=91, tilt=89, zoom=2", "turn=300, mirrored=on", "distance=1, target=9.3,5.2,4.4"],
)
def test_each_sample_shows_the_cube_that_its_ray_meets_first(camera):
    random, pixels = np.random.default_rng(1), (70, 24)
    grid = (random.integers(1, 4, (9, 11, 19)) * (random.random((9, 11, 19)) < 0.08)).astype(np.uint8)
    scene = staged(grid, pixels, Camera.read(camera))
    cells = np.argwhere(grid)[:, ::-1]
    depths = (solid.corners_of(cells) - scene.eye) @ np.linalg.inv(scene.rays)[2]
    cells = cells[depths.reshape(-1, 8).min(axis=1) >= 0.1]
    expected = np.zeros((math.prod(pixels), 4), bool)
    for line, across in enumerate(raster.SAMPLES_ACROSS):
        hits, _ = first_cubes(cells, scene.eye, rays_through(scene, pixels, across, (line + 0.5) / 4))
        expected[np.arange(len(hits)), np.where(hits < 0, 0, grid[tuple(cells[hits].T[::-1])])] = True
    found = np.asarray(solid.draw_cubes(grid, PRIMARIES, scene, pixels)).reshape(-1, 4)
    assert expected[:, 1:].sum() > 100
    assert np.array_equal(found[:, :3] > 0, expected[:, 1:])
    assert np.array_equal(found[:, 3] == 255, ~expected[:, 0])


@pytest.mark.parametrize("turn", [33, 160, 250])
def test_shadows_fall_where_the_sun_is_hidden(turn):
    slab, pixels = np.zeros((7, 12, 12), np.uint8), (120, 120)
    slab[0] = 1
    roofed = slab.copy()
    roofed[6, 4:8, 4:8] = 2
    scene = staged(roofed, pixels, Camera(turn=turn))
    bare, shaded = (np.asarray(solid.draw_cubes(it, PRIMARIES, scene, pixels)).reshape(-1, 4) for it in (slab, roofed))
    rays = rays_through(scene, pixels)
    spots = scene.eye + rays * (1 - scene.eye[2]) / rays[:, 2:]
    on_top = (np.abs(spots[:, :2] - 6) < 5.5).all(axis=1) & (shaded[:, 1] == 0)
    sunwards = -solid._axes(turn + solid._SUN_TURN, solid._SUN_TILT, False)[2]
    hidden = first_cubes(np.argwhere(roofed == 2)[:, ::-1], spots[on_top], sunwards)[0] >= 0
    darker = shaded[on_top, 0] < 0.89 * bare[on_top, 0]
    assert (darker != hidden).sum() < hidden.sum() / 10 > 10


def test_a_cube_shows_three_faces_with_the_top_brightest():
    pixels = np.asarray(picture(pondlife.create("life3d", cells=[[[1]]]), side=100)).sum(axis=2, dtype=int)
    top, left, right, background = pixels[28, 50], pixels[55, 38], pixels[55, 68], pixels[2, 2]
    assert top > left > right > 2 * background


def test_threads_and_position_do_not_change_the_cubes(monkeypatch):
    world = pondlife.create("life3d", size=12, density=0.3, topology="unbounded")
    far = pondlife.create("life3d", density=0, topology="unbounded").paint(*(world.cells() + (1 << 59)).T, 1)
    monkeypatch.setenv("PONDLIFE_THREADS", "1")
    alone = picture(world, side=400)
    monkeypatch.setenv("PONDLIFE_THREADS", "3")
    assert picture(far, side=400) == alone


@pytest.mark.parametrize(("yaw", "pitch"), [(0.62, 0.46), (-2.0, -0.7), (4.0, 1.55)])
def test_the_labs_camera_puts_a_cube_where_the_lab_does(yaw, pitch):
    cell, target, distance, (width, height) = np.array([40, 25, 36]), np.array([33, 30.5, 31]), 60, (300, 200)
    right = np.array([math.cos(yaw), -math.sin(yaw), 0])
    up = np.array([-math.sin(yaw) * math.sin(pitch), -math.cos(yaw) * math.sin(pitch), math.cos(pitch)])
    forward = np.array([-math.sin(yaw) * math.cos(pitch), -math.cos(yaw) * math.cos(pitch), -math.sin(pitch)])
    offset = cell + 0.5 - (target - distance * forward)
    scale = 2.9 * height / 2 / (offset @ forward)
    camera = {"turn": math.degrees(yaw), "tilt": math.degrees(pitch), "target": target, "distance": distance}
    world = pondlife.create("life3d", density=0).paint(*cell, 1)
    image = picture(world, pixels=(width, height), camera={**camera, "mirrored": True}, background="transparent")
    middle = np.argwhere(np.asarray(image)[..., 3] == 255).mean(axis=0) + 0.5
    assert middle == pytest.approx([height / 2 - scale * offset @ up, width / 2 + scale * offset @ right], abs=0.6)


def test_a_box_leaves_out_the_other_cubes():
    world = pondlife.create("life3d", size=16, density=0.3, soup_size=16)
    box, cells = ((2, 3, 4), (9, 9, 9)), world.cells()
    inner = world.copy().paint(cells[~((cells >= box[0]) & (cells < box[1])).all(axis=1)], 0)
    assert picture(world, box=box, side=64) == picture(inner, box=box, side=64) != picture(world, side=64)


@pytest.mark.parametrize("camera", ["distance=1e150", "target=1e100,0,1e100"])
def test_a_camera_far_from_the_cells_sees_none(camera):
    image = picture(pondlife.load("life3d/glider"), camera=camera, side=16, background="transparent")
    assert image.getchannel("A").getextrema()[1] < 255
