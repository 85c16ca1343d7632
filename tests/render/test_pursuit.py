import numpy as np
import pytest

import pondlife
from pondlife.render.framing import kinds_in
from pondlife.render.look import Look
from pondlife.render.pictures import Tracking

GLIDER = np.array([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
BLOCK = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


def follow(world, place, steps, every):
    """The frame at every `every`th step, and how often the world had to pause."""
    tracking, frames, pauses = Tracking(world, Look.read(follow=place)), [], 0
    for goal in range(0, steps + 1, every):
        while world.generation < goal:
            world.step(tracking.allow(goal - world.generation))
            pauses += 1
        frame = tracking.frame()
        frames.append((frame, kinds_in(world.engine, frame)))
    return frames, pauses


def centred_cells(kinds):
    middle = np.argwhere(kinds).mean(axis=0) + 0.5
    return np.count_nonzero(kinds) if np.abs(middle - np.array(kinds.shape) / 2).max() < 3 else None


@pytest.mark.parametrize(("source", "cells"), [("life/glider", 5), ("life3d/glider", 10)])
@pytest.mark.parametrize("topology", ["torus", "unbounded"])
@pytest.mark.parametrize("every", [1, 37])
def test_a_glider_stays_in_the_middle_across_seams(source, cells, topology, every):
    frames, _ = follow(pondlife.load(source, topology=topology, size=26), True, 148, every)
    assert {centred_cells(kinds) for _, kinds in frames} == {cells}


@pytest.mark.parametrize(("place", "cells"), [((0, 3), 5), ((1000, -1000), 4)])
def test_the_place_picks_the_object(place, cells):
    world = pondlife.create("life", topology="unbounded", density=0).paint(GLIDER).paint(BLOCK + np.array([40, 0]))
    frames, _ = follow(world, place, 400, 200)
    assert {centred_cells(kinds) for _, kinds in frames} == {cells}


def test_a_steady_object_needs_few_looks():
    frames, pauses = follow(pondlife.load("life/glider"), True, 100_000, 100_000)
    assert centred_cells(frames[-1][1]) == 5
    assert pauses < 40


def test_the_frame_glides():
    frames, _ = follow(pondlife.load("life/glider"), True, 80, 1)
    moves = np.diff([frame.box.start[0] + frame.slip[0] for frame, _ in frames[40:]])
    assert moves == pytest.approx(0.25, abs=0.2)


def test_a_gun_is_held_steady_and_not_left_for_its_gliders():
    gun = (world := pondlife.load("life/glider-gun")).bounds
    frames, _ = follow(world, True, 600, 5)
    assert all(frame.box.overlap(gun) == gun and max(frame.box.size) < 100 for frame, _ in frames[6:])
    assert np.ptp([frame.box.start for frame, _ in frames[30:]], axis=0).max() <= 2


@pytest.mark.parametrize("cells", [[], [(5, 5)]])
def test_with_nothing_to_follow_the_frame_waits(cells):
    world = pondlife.create("life", topology="unbounded", density=0).paint(np.array(cells, int).reshape(-1, 2))
    frames, _ = follow(world, True, 50, 10)
    assert len({frame for frame, _ in frames}) == 1


def test_the_fastest_glider_is_whole_in_every_frame():
    frames, _ = follow(world := pondlife.load("life3d/light-speed"), True, 30, 1)
    world.rewind()
    assert [np.count_nonzero(kinds) for _, kinds in frames[1:]] == [world.step().population for _ in frames[1:]]
