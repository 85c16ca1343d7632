import re

import numpy as np
import pytest
from PIL import Image

import pondlife
from pondlife.discovery.catalogue.exports.animations import loop_of
from tests.discovery.catalogue.filling import catalogue_of, one_of_each_sort


def sites(points):
    return set(map(tuple, np.asarray(points).tolist()))


@pytest.mark.parametrize("kind", ["gun", "rake", "puffer", "stretcher"])
def test_a_growers_loop_is_its_real_run_near_the_core_and_joins_up(kind):
    (it,) = pondlife.Catalogue.atlas().objects(kind=kind, limit=1)
    frames, laps = loop_of(it).frames, 300 // it.period + 1
    assert frames[0].population > it.population + it.growth / 2
    late = pondlife.pattern(it).after(laps * it.period)
    run = [late.after(generation) for generation in range(it.period + 1)]
    shown = [*frames, frames[0].moved(it.displacement)]

    def fits(frame, whole):
        middle = whole.inside(tuple(frame.points.min(axis=0) + 1), tuple(frame.points.max(axis=0)))
        return sites(middle.cells()) <= sites(frame.points) <= sites(whole.cells())

    shifts = {tuple(lap * step for step in it.displacement) for lap in range(laps)}
    assert any(all(map(fits, (frame.moved(shift) for frame in shown), run)) for shift in shifts)


def test_the_gallery_draws_any_object_in_its_own_colours_and_links_to_it(tmp_path):
    catalogue = catalogue_of(one_of_each_sort(), tmp_path / "a.db")
    page = catalogue.write_html(tmp_path / "site").read_text(encoding="utf-8")
    cards = dict(re.findall(r'<article id="(\w+)">.*?<a class="lab" href="([^"]+)"', page))
    assert {code: pondlife.identify(link).code for code, link in cards.items()} == {
        it.code: it.code for it in one_of_each_sort()
    }
    assert "Fires c/4 diagonal" in page
    brain = one_of_each_sort()[2]
    with Image.open(tmp_path / "site" / "objects" / f"{brain.code}.webp") as picture:
        shown = {colour for _, colour in picture.convert("RGB").getcolors()}
    assert {kind.colour for kind in pondlife.load(brain).automaton.legend[1:]} <= shown
