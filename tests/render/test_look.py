from fractions import Fraction

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.automata import REGISTRY
from pondlife.render import Camera
from pondlife.render.captions import caption_for
from pondlife.render.look import OPTIONS, PALETTES, Look, LookKeywords

FLAT = [name for name in REGISTRY if name != "life3d"]


def soup(name):
    return pondlife.create(name, size=12, density=0.4, topology="torus").step(1)


def test_editors_offer_exactly_the_declared_options():
    assert LookKeywords.__annotations__.keys() == OPTIONS.keys()


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("pixels", "800 x 450", (800, 450)),
        ("box", "-5,0:40,30", [[-5, 0], [40, 30]]),
        ("box", "((1, 2, 3), (4, 5, 6))", ((1, 2, 3), (4, 5, 6))),
        ("box", f"0,0:{10**40},1", [["0", "0"], [str(10**40), 1]]),
        ("camera", "60,20", (60, 20)),
        ("camera", "Top, zoom=2", {"turn": 0, "tilt": 90, "zoom": 2}),
        ("camera", "target=1,2.5,-3, mirrored=yes", Camera(target=(1, 2.5, -3), mirrored=True)),
        ("palette", "red, rgb(0, 0, 255) #0f0", [(255, 0, 0), "blue", "lime"]),
        ("palette", "alive = white, empty=#000080", {"alive": (255, 255, 255), "empty": "navy"}),
        ("background", " White ", (255, 255, 255)),
        ("caption", "Step {step}", True),
        ("follow", "middle", True),
        ("follow", "3, 4.5", np.array([3, Fraction(9, 2)])),
        ("turntable", "1", True),
    ],
)
def test_text_and_values_give_the_same_look(name, text, value):
    look = Look.read(**{name: text})
    assert look == Look.read(**{name: value}) == Look.read(**vars(look)) != Look()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("life", {"pallete": "paper"}, "Did you mean 'palette'"),
        ("life", {"palette": "papr"}, "Did you mean 'paper'"),
        ("life", {"palette": {"dead": "red"}}, "empty, alive"),
        ("life", {"palette": []}, "palette is"),
        ("life", {"background": "#12345678"}, "A colour is"),
        ("life", {"background": (0, 0, 256)}, "A colour is"),
        ("life", {"pixels": 300}, "width and a height"),
        ("life", {"pixels": "90x90", "side": 90}, "in place of side"),
        ("life", {"camera": "top"}, "only a zoom and a target"),
        ("life", {"turntable": True}, "for 3D"),
        ("life", {"follow": (1, 2, 3)}, "2 coordinates"),
        ("life", {"follow": "1e999,0"}, "must be a place"),
        ("life", {"follow": True, "box": "0,0:5,5"}, "no box"),
        ("life", {"box": ((0, 0), (10**30, 5))}, "far beyond"),
        ("life", {"caption": "x" * 201}, "200 characters"),
        ("life", {"caption": "生命"}, "no '命生'"),
        ("life", {"caption": True, "font": __file__}, "Cannot use the font"),
        ("life3d", {"camera": "tilt=91"}, "-90 to 90"),
        ("life3d", {"camera": "zoom=nan"}, "zoom must be"),
        ("life3d", {"camera": "roll=5"}, "turn, tilt"),
        ("life3d", {"camera": "above"}, "corner, front"),
        ("life3d", {"camera": 5}, "A camera is"),
    ],
)
def test_refusals(name, options, cause):
    with pytest.raises(PondlifeError, match=cause):
        soup(name).picture(**options)


@pytest.mark.parametrize("name", FLAT)
def test_a_palette_colours_each_kind_and_a_background_the_rest(name):
    world = soup(name)
    kinds = world.engine.view(world.space.frame)
    colours = np.array([(250, 240, 230), *((index, 9, 99) for index in range(1, len(world.automaton.legend)))])
    assert np.array_equal(world.picture(scale=1, palette=colours[1:], background=colours[0]), colours[kinds])
    clear = np.asarray(world.picture(scale=9, palette=colours[1:], background="transparent"))
    assert np.array_equal(clear[::9, ::9, 3], 255 * (kinds != 0))
    assert np.array_equal(clear[::9, ::9, :3][kinds != 0], colours[kinds[kinds != 0]])
    assert not clear[8::9, :, 3].any()


@pytest.mark.parametrize("name", REGISTRY)
@pytest.mark.parametrize("options", [*({"palette": name} for name in PALETTES), {"background": "white"}])
def test_cells_stand_out_from_the_background(name, options):
    grey = np.asarray(soup(name).picture(pixels=(96, 48), **options).convert("L"), int)
    assert (np.abs(grey - grey[0, 0]) > 50).mean() > 0.02


def test_a_palette_may_name_some_kinds():
    world = pondlife.create("life", rule="LifeHistory", cells=[[0, 1, 2]], size=(3, 3))
    legend = world.automaton.legend
    row = np.asarray(world.picture(scale=1, palette={legend[1].name: "red"}))[1]
    assert row.tolist() == [list(legend[0].colour), [255, 0, 0], list(legend[2].colour)]


def test_merged_cells_keep_a_transparent_background():
    cells = np.zeros((300, 300), np.uint8)
    cells[:, 150:] = cells[0, 0] = 1
    alpha = np.asarray(pondlife.create("life", cells=cells).picture(side=100, background="transparent"))[..., 3]
    assert alpha[50, 20] == 0 < 128 < alpha[0, 0] < alpha[50, 80] == 255


def test_exact_pixels_centre_the_box_and_show_nothing_else():
    world = pondlife.create("life", size=40, density=1)
    image = world.picture(box="5,5:15,10", pixels=(50, 101))
    assert (image.size, image.getbbox()) == ((50, 101), (0, 38, 50, 63))


def test_a_flat_camera_zooms_in_on_its_target():
    world = pondlife.create("life", size=40, density=0.5)
    assert world.picture(camera="zoom=4, target=10.5,20.5", scale=2) == world.picture(box="5,15:15,25", scale=2)


@pytest.mark.parametrize("name", REGISTRY)
@pytest.mark.parametrize("background", [None, "white", "transparent"])
def test_a_caption_changes_with_the_step_and_covers_no_cell(name, background):
    world = soup(name)
    first, other = (np.asarray(world.picture(side=120, background=background, caption=text)) for text in (True, "Z"))
    assert max(first.shape) <= 120
    assert np.array_equal(first[:-22], other[:-22])
    assert not np.array_equal(first, other)
    assert np.array_equal(first, world.picture(side=120, background=background, caption="Step 1"))


def test_a_caption_shows_among_256_colours_and_shrinks_to_fit():
    world = pondlife.create("life", rule="B2/S/256", size=30, density=0)
    left, top, right, _ = world.picture(scale=7, caption="W" * 25).getbbox()
    assert 0 < left < 20 < 190 < right < 210 <= top


def test_a_captions_other_braces_stay_text():
    world = pondlife.load("life/glider").step(1000)
    text = caption_for("{title}\n{rule} {step} {population} {0} {step.real} {", world)
    assert text == "Glider B3/S23 1,000 5 {0} {step.real} {"
