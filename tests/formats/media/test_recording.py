import csv
import errno
import io
import sys
import weakref

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import pondlife
from pondlife import PondlifeError
from pondlife.formats.media import animation
from pondlife.formats.media.recording import Stream, record
from pondlife.formats.media.recording_formats import RECORDING_FORMATS
from pondlife.render.look import Look
from pondlife.render.pictures import Filming

SUFFIXES = [suffix for suffix, each in RECORDING_FORMATS.items() if each.takes != "cells"]  # pages are tested apart


def soup():
    return pondlife.create("life", size=(33, 21), density=0.4)


def frames_of(path):
    if path.suffix == ".csv":
        return list(csv.DictReader(path.read_text().splitlines()))
    if path.suffix == ".mp4":
        with av.open(path) as video:
            return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    with Image.open(path) as image:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


def expected_frames(world, gaps, side):
    camera = Filming(world, Look(side=side))
    return [np.asarray((world.step(gap), camera.shoot().convert("RGB"))[1]) for gap in gaps]


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
@pytest.mark.parametrize(
    ("source", "side"), [("amoeba", 128), ("life/glider", 99), ("life/glider-gun", 50), ("2o$2o!", 48)]
)
def test_flat_animations_are_exact(tmp_path, suffix, source, side):
    world = pondlife.load(source)
    expected = expected_frames(world.copy(), [0, *[9] * 11, 1], side)
    record(world, tmp_path / f"a{suffix}", 100, every=9, look=Look(side=side))
    assert world.generation == 100
    assert np.array_equal(frames_of(tmp_path / f"a{suffix}"), expected)


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".mp4"])
def test_solid_animations_are_close(tmp_path, suffix):
    world = pondlife.load("life3d/glider", size=8, topology="torus")
    expected = np.array(expected_frames(world.copy(), [0, 1, 1], 121), int)
    record(world, tmp_path / f"a{suffix}", 2, look=Look(side=121))
    found = np.array(frames_of(tmp_path / f"a{suffix}"))[:, :121, :121]
    assert np.abs(found - expected).mean() < 3
    assert np.abs(found - expected).mean() < np.abs(found[::-1] - expected).mean()


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
def test_animations_loop_and_keep_time(tmp_path, suffix):
    record(soup(), tmp_path / f"a{suffix}", 29, fps=30, look=Look(side=33))
    with Image.open(tmp_path / f"a{suffix}") as image:
        assert image.info["loop"] == 0
        assert sum((frame.load(), frame.info["duration"])[1] for frame in ImageSequence.Iterator(image)) == 1000


def test_a_table_has_every_step_while_an_animation_is_thinned(tmp_path):
    world = pondlife.create("drift", size=16, density=0.3)
    twin = world.copy()
    record(world, [tmp_path / "a.csv", tmp_path / "a.gif"], 1001, look=Look(side=16))
    expected = [twin.stats()] + [twin.step().stats() for _ in range(1001)]
    assert [{name: int(text) for name, text in row.items()} for row in frames_of(tmp_path / "a.csv")] == expected
    assert len(frames_of(tmp_path / "a.gif")) == 502
    assert world.digest() == twin.digest()


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("failure", [None, KeyboardInterrupt, PondlifeError])
def test_a_stopped_recording_is_a_valid_file_that_ends_at_the_last_step(tmp_path, suffix, failure):
    world, path = soup(), tmp_path / f"a{suffix}"
    advance = world.engine.advance
    world.engine.advance = lambda limit: advance(1)

    def proceed():
        assert not path.exists()
        if world.generation == 7 and failure:
            raise failure
        return world.generation < 7

    if failure:
        with pytest.raises(failure):
            record(world, path, 100, every=5, look=Look(side=66), proceed=proceed)
    else:
        record(world, path, 100, every=5, look=Look(side=66), proceed=proceed)
    assert len(frames_of(path)) == 3
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_fails_is_named_and_spares_the_others(tmp_path, monkeypatch):
    world, add = soup(), animation.Gif.add

    def fill_the_disk(sink, image):
        if world.generation == 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        add(sink, image)

    monkeypatch.setattr(animation.Gif, "add", fill_the_disk)
    (tmp_path / "a.gif").write_text("earlier")
    with pytest.raises(PondlifeError, match=r"a\.gif: No space left"):
        record(world, [tmp_path / name for name in ("a.webp", "a.gif", "a.csv")], 10, look=Look(side=33))
    assert (tmp_path / "a.gif").read_text() == "earlier"
    assert len(frames_of(tmp_path / "a.csv")) == len(frames_of(tmp_path / "a.webp")) == 4
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".mp4"])
def test_frames_are_written_as_they_come_and_not_kept(monkeypatch, suffix):
    frames, lengths, shoot, file = [], [], Filming.shoot, io.BytesIO()

    def watched(camera, progress):
        assert sum(frame() is not None for frame in frames) <= 2
        lengths.append(file.tell())
        frames.append(weakref.ref(image := shoot(camera, progress)))
        return image

    monkeypatch.setattr(Filming, "shoot", watched)
    record(
        pondlife.create("life", size=128, density=0.4),
        Stream(file, RECORDING_FORMATS[suffix]),
        150,
        look=Look(side=128),
    )
    assert lengths[-1] > len(file.getvalue()) / 3


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("b.avi", {}, r"\.gif, \.webp, \.mp4, \.csv"),
        ("b.mp4", {}, "the video extra"),
        ("missing/b.gif", {}, "Cannot write"),
        ("b.gif", {"every": 0}, "every"),
        ("b.gif", {"fps": 1000}, "fps"),
    ],
)
def test_a_refusal_comes_before_any_step_or_file(tmp_path, monkeypatch, name, options, cause):
    monkeypatch.setitem(sys.modules, "av", None)
    world = soup()
    with pytest.raises(PondlifeError, match=cause):
        record(world, [tmp_path / "a.csv", tmp_path / name], 5, **options)
    assert world.generation == 0
    assert not list(tmp_path.iterdir())
