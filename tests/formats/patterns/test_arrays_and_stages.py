import io

import numpy as np
import pytest
from PIL import Image

import pondlife
from pondlife import PondlifeError
from tests.formats.helpers import notes_of, saved

ORIGINAL_COLOURS = ["000000", "003b8c", "0a6ed9", "91d6ff", "820014", "cf1221", "ffa39e", "ff00ff", "ffffff"]
EDITOR_SWATCHES = ["000000", "003a8c", "096dd9", "91d5ff", "820014", "cf1322", "ffa39e", "ff00ff", "ffffff"]
STATES = np.arange(64 * 32).reshape(32, 64) % 9


def pixels(colours):
    return np.array([list(bytes.fromhex(colour)) for colour in colours], np.uint8)[STATES]


def encoded(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def npy(array, **options):
    file = io.BytesIO()
    np.save(file, array, **options)
    return file.getvalue()


@pytest.mark.parametrize("format", ["webp", "png"])
def test_stages_are_written_in_the_originals_colours(format):
    data = saved(pondlife.create("amoeba", cells=STATES), format)
    assert np.array_equal(Image.open(io.BytesIO(data)).convert("RGB"), pixels(ORIGINAL_COLOURS))
    assert format == "png" or b"VP8L" in data


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_stages_painted_elsewhere_open(mode):
    image = Image.fromarray(pixels(EDITOR_SWATCHES)).convert(mode, palette=Image.Palette.ADAPTIVE)
    assert np.array_equal(pondlife.load(encoded(image, "PNG")).to_numpy(), STATES)


def test_transparent_pixels_are_empty():
    image = Image.new("RGBA", (8, 8), (12, 200, 34, 0))
    image.putpixel((2, 1), (255, 255, 255, 255))
    assert pondlife.load(encoded(image, "PNG")).cells().tolist() == [[2, 1]]


def test_other_colours_are_refused_with_their_count_and_the_first():
    image = Image.fromarray(pixels(ORIGINAL_COLOURS))
    image.putpixel((5, 3), (10, 110, 218))  # one beyond the range that the original accepts
    image.putpixel((1, 9), (8, 0, 0))
    with pytest.raises(PondlifeError, match=r"2 of its 2,048 pixels.*x=5, y=3 \(#0a6eda\)"):
        pondlife.load(encoded(image, "PNG"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (encoded(Image.fromarray(pixels(ORIGINAL_COLOURS)), "WEBP", quality=95), "pixels have none.*first at"),
        (encoded(Image.new("RGB", (8, 8)), "WEBP", quality=50), "lossy WebP"),
        (encoded(Image.new("RGB", (8, 8)), "JPEG"), "JPEG"),
        (encoded(Image.new("I;16", (8, 8), 999), "PNG"), "16-bit"),
        (
            encoded(Image.new("RGB", (8, 8)), "PNG", save_all=True, append_images=[Image.new("RGB", (8, 8), "white")]),
            "animation",
        ),
        (encoded(Image.fromarray(pixels(ORIGINAL_COLOURS)), "PNG")[:-60], "cut short"),
        (encoded(Image.fromarray(pixels(ORIGINAL_COLOURS)), "WEBP", lossless=True)[:-9], "cut short"),
        (npy(np.array([{}]), allow_pickle=True), "never loaded"),
        (npy(np.zeros(5)), "shape"),
        (npy(np.full((3, 3), 0.5)), "0.5"),
        (npy(np.full((3, 3), 7)), "set automaton"),
        (npy(np.ones((30, 30)))[:-1], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(PondlifeError, match=cause):
        pondlife.load(data)


def test_a_size_that_the_original_cannot_open_is_noted():
    assert notes_of(pondlife.create("amoeba", cells=STATES), "webp") == ""
    assert "powers of two" in notes_of(pondlife.create("amoeba", cells=STATES[:30]), "webp")


def test_our_stages_open_beyond_pillows_own_limit(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1 << 20)
    world = pondlife.create("amoeba", size=(2100, 1100))
    assert pondlife.load(saved(world, "png")).digest() == world.digest()


def test_a_stage_too_wide_for_webp_is_refused_before_writing(tmp_path):
    world = pondlife.create("amoeba", cells=np.ones((8, 16384), np.uint8))
    with pytest.raises(PondlifeError, match=r"Use \.png"):
        world.save(tmp_path / "wide.webp")


@pytest.mark.parametrize("dtype", [bool, np.uint8, ">i4", np.float32])
def test_arrays_of_any_number_type_and_order(dtype):
    cells = (np.arange(24).reshape(2, 3, 4) % 5 == 0).astype(dtype)
    world = pondlife.load(npy(np.asfortranarray(cells)))
    assert world.automaton.name == "life3d"
    assert np.array_equal(world.to_numpy(), cells)


def test_an_empty_unbounded_world_comes_back_empty():
    world = pondlife.create("life", topology="unbounded", density=0)
    assert [pondlife.load(saved(world, format)).population for format in ("npy", "rle", "cells", "pond")] == [0] * 4
