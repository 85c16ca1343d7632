"""Pictures and recordings are of the view on screen."""

import io
import math

import numpy as np
import pytest
from PIL import Image

import pondlife
from tests.viewer.pages import recording_in, stills_of


def save(tab, folder, name, *presses):
    tab.settle()
    tab.press("Save", *presses)
    tab.page.get_by_label("Steps to record").fill("4")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name=name).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def lit(picture):
    return np.asarray(Image.open(picture).convert("RGB")).max(axis=2) > 110


def test_a_flat_world_is_saved_as_far_in_as_it_is_zoomed(visit, tmp_path):
    tab = visit(pondlife.create("life", size=64, density=0).paint([[31, 31], [32, 31], [31, 32], [32, 32]]))
    whole = lit(save(tab, tmp_path, "PNG picture")).mean()
    tab.press("Zoom in", "Zoom in")
    assert lit(save(tab, tmp_path, "PNG picture")).mean() > 4 * whole
    assert lit(save(tab, tmp_path, "GIF")).mean() > 4 * whole
    assert "<path" in save(tab, tmp_path, "SVG").read_text("utf-8")
    aim = recording_in(save(tab, tmp_path, "Web page"))["aim"]
    assert aim["zoom"] == pytest.approx(4, rel=0.3)
    assert lit(save(tab, tmp_path, "PNG picture", "Whole world")).mean() == whole


def test_a_solid_world_is_saved_from_where_it_is_seen(visit, tmp_path):
    tab = visit(pondlife.create("life3d", size=16, density=0).paint([[x, 3, 8] for x in range(12)] + [[0, 4, 8]]))
    tab.page.locator(".surface").focus()
    tab.keys("Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowDown")
    hidden = ".heading, .legend, .stage-tools"
    tab.page.locator(hidden).evaluate_all("parts => parts.forEach((part) => (part.style.opacity = 0))")
    saved = lit(save(tab, tmp_path, "PNG picture"))
    shown = lit(io.BytesIO(tab.page.locator(".surface").screenshot()))[: saved.shape[0], : saved.shape[1]]
    assert (saved & shown).sum() > 0.7 * (saved | shown).sum()

    tab.press("Save")
    tab.page.get_by_label("Turntable").check()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Web page").click()
    recording = recording_in(download.value.path())
    assert (recording["aim"]["turns"], len(stills_of(recording))) == (1, 101)
    assert math.radians(recording["aim"]["turn"]) == pytest.approx(0.62 - 96 / 160)
