import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import ImageColor

import pondlife
from pondlife import PondlifeError
from pondlife.automata import REGISTRY


def painted(text):
    """The pixels of an SVG with one to a cell."""
    root = ElementTree.fromstring(text)
    pixels = np.empty((int(root.get("height")), int(root.get("width")), 3), np.uint8)
    pixels[:] = ImageColor.getrgb(root.find("{*}rect").get("fill"))
    for path in root.iterfind(".//{*}path"):
        x = y = 0
        assert re.fullmatch(r"(m-?\d+ \d+h\d+)+", path.get("d"))
        for across, down, length in np.array(re.findall(r"-?\d+", path.get("d")), int).reshape(-1, 3):
            x, y = x + across + length, y + down
            pixels[y, x - length : x] = ImageColor.getrgb(path.get("stroke"))
    return pixels


@pytest.mark.parametrize("name", [name for name in REGISTRY if name != "life3d"])
@pytest.mark.parametrize("options", [{"scale": 1}, {"scale": 1, "box": "3,4:30,9", "palette": "safe"}, {"side": 17}])
def test_an_svg_shows_what_a_picture_does(name, options):
    world = pondlife.create(name, size=(70, 50), density=0.4).step(3)
    assert np.array_equal(painted(world.svg(**options)), world.picture(**options))


def test_it_is_compact_and_may_be_empty_or_transparent():
    assert len(pondlife.load("life/glider-gun").svg()) < 800
    empty = ElementTree.fromstring(pondlife.create("life", density=0).svg(background="transparent"))
    assert not empty.findall(".//{*}rect") + empty.findall(".//{*}path")


def test_titles_and_captions_stay_text():
    world = pondlife.load("#N </title><script>a & b\nx = 1, y = 1\no!")
    root = ElementTree.fromstring(world.svg(caption='Étape {step} <a href="x">\0\ud800]]>'))
    assert root.find("{*}text").text == 'Étape 0 <a href="x">]]>'
    assert root.find("{*}title").text == "</title><script>a & b, step 0"


def test_3d_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(PondlifeError, match="SVG is for 2D"):
        pondlife.load("life3d/glider").save_picture(tmp_path / "a.svg")
    assert not list(tmp_path.iterdir())
