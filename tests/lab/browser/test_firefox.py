"""The main flows in Firefox."""

import shutil

import pytest

import pondlife
from pondlife.lab.server.access import launch_page
from tests.conftest import require
from tests.lab.browser.firefox import ENTER, ESCAPE, start_firefox
from tests.lab.harness import wait_until


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    executable = shutil.which("firefox-esr")
    require(executable and shutil.which("Xvfb"), "firefox-esr and Xvfb are not both on PATH")
    with start_firefox(executable, tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture(scope="module")
def usual_port():
    """Any, since Firefox would remember the last lab's token."""
    return 0


@pytest.fixture
def tab(lab, firefox):
    with firefox.tab() as tab:
        yield tab


def enter(tab, lab, world):
    tab.go(lab.link(f"/#{world.share()}"))
    tab.says(".heading", f"{world.automaton.title}.*Step 0")
    wait_until(lambda: run_of(tab, lab).digest() == world.digest())


def run_of(tab, lab):
    return lab.run(tab.evaluate("sessionStorage.getItem('pondlife-world')"))


def is_lit(tab):
    return (tab.pixels()[..., 1] > 150).sum() > 150


def test_the_owner_comes_in_by_the_launch_page_and_picks_a_card(tab, lab):
    tab.go(lab.url)
    tab.middle(".locked h1")
    with launch_page(lab.link()) as page:
        tab.go(page)
        wait_until(lambda: len(lab.worlds))
    tab.says(".status", "Step 0")
    assert tab.evaluate("location.href") == f"{lab.url}/"
    tab.press("Collection")
    tab.middle(".card canvas")
    tab.press("Open Life")
    tab.says(".heading h1", "^Life$")


def test_a_world_is_played_drawn_in_rewound_reloaded_and_saved(tab, lab):
    enter(tab, lab, pondlife.create("life", preset="glider"))
    wait_until(lambda: is_lit(tab))
    tab.press("Step", "Step")
    x, y = tab.middle(".surface")
    tab.drag((x - 45, y + 60), (x, y + 60), (x + 45, y + 60))
    tab.says(".legend", "Live cell16$")
    tab.keys("z")
    tab.says(".legend", "Live cell5$")
    tab.keys("ysb")
    tab.says(".legend", "Live cell16$")
    tab.keys("p")
    tab.says(".status", "Playing.*Step ([5-9]|\\d\\d)")
    tab.keys("p")
    tab.says(".status", "Paused")
    run = run_of(tab, lab)
    tab.go(lab.url)
    tab.says(".status", f"Paused.*Step {run.generation}$")
    tab.press("Save", "Replay")
    saved = wait_until(lambda: [path for path in tab.downloads.glob("*.pond") if path.stat().st_size])
    assert pondlife.load(saved[0]).digest() == run.digest()


def test_a_cell_is_inspected_a_rule_refused_and_a_menu_leaves_the_keys_alone(tab, lab):
    enter(tab, lab, pondlife.create("life", preset="glider"))
    tab.evaluate("document.querySelector('.presets').focus()")
    tab.keys("rs")
    tab.says(".status", "Step 1")
    assert run_of(tab, lab).population == 5
    tab.drag(tab.middle(".panel input[type=text]"))
    tab.keys(f"9{ENTER}")
    tab.says(".complaint", "9")
    tab.press("Inspect tool")
    tab.drag(tab.middle(".surface"))
    tab.says(".sentences", "neighbour")
    tab.keys(f"?{ESCAPE}")
    wait_until(lambda: not tab.evaluate("!!document.querySelector('dialog')"))


@pytest.mark.parametrize(
    "keywords", [{"preset": "glider"}, {"size": 64, "topology": "torus", "density": 0.5}], ids=["cubes", "volume"]
)
def test_a_3d_world_is_drawn_and_turned(tab, lab, keywords):
    enter(tab, lab, pondlife.create("life3d", **keywords))
    wait_until(lambda: is_lit(tab))
    before = tab.pixels()
    x, y = tab.middle(".surface")
    tab.drag((x, y), (x + 40, y), (x + 120, y + 20))
    wait_until(lambda: (tab.pixels() != before).mean() > 0.05)


def test_a_search_fills_the_catalogue_and_its_glider_flies(tab, lab):
    tab.go(lab.link("/search"))
    tab.drag(tab.middle("label", "Or just these rules"))
    tab.keys("B6/S5,7")
    tab.press("Start")
    tab.middle(".recent button")
    tab.press("Catalogue", "Fly")
    tab.says(".heading", "3D Life.*Step 0")
    wait_until(lambda: is_lit(tab))


@pytest.mark.parametrize("name", ["life", "life3d"])
def test_a_recorded_page_plays_from_disk(tab, name, tmp_path):
    pondlife.create(name, size=24, density=0.3).animate(path := tmp_path / "run.html", 3)
    tab.go(path.as_uri())
    wait_until(lambda: (tab.pixels("main")[..., 1] > 150).sum() > 150)
