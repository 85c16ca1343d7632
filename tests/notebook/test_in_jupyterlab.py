import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from pondlife.automata import all_automata
from tests.lab.harness import wait_until
from tests.notebook.jupyterlab import Notebook, running_jupyterlab

BLINKER = "world = pondlife.create('life', size=16, density=0).paint([7, 8, 9], 8)\nworld.widget(height=400)"


@pytest.fixture(scope="module")
def lasting_notebook(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jupyterlab")
    with running_jupyterlab(folder) as (address, token):
        notebook = Notebook(browser, address, token, folder / "test.ipynb")
        yield notebook
        notebook.close()


@pytest.fixture
def notebook(lasting_notebook):
    lasting_notebook.clear()
    lasting_notebook.run("import pondlife")
    return lasting_notebook


@pytest.mark.parametrize("automaton", all_automata(), ids=lambda automaton: automaton.name)
def test_it_plays_steps_paints_and_inspects_the_world_that_cells_read(notebook, automaton):
    view = notebook.widget(f"world = pondlife.create({automaton.name!r}, size=16, density=0.3)\nworld.widget()")
    wait_until(lambda: view.pixels().max() > 150)
    view.press("Step")
    view.status("Step 1$")
    view.press("Play")
    wait_until(lambda: view.generation > 2)
    view.press("Pause")
    view.status("Paused")
    assert notebook.value("before = world.clear().digest()\nworld.generation") == view.generation
    view.says(".legend", r"^\D*0(\D+0)*$")

    view.press("Draw tool")
    view.drag((-50, 0), (0, 10), (30, 10), (50, -20))
    wait_until(lambda: notebook.value("world.population") > 3)
    replayed = "world.copy().rewind(world.generation).digest() == world.digest()"
    assert notebook.value(f"[type(edit).__name__ for edit in world.edits] + [{replayed}]") == ["Clear", "Paint", True]

    view.press("Inspect tool")
    view.surface.press("ArrowLeft")
    site = view.element.locator(".specimen .help").inner_text().split("at ")[-1]
    expect(view.element.locator(".panel")).to_contain_text(notebook.value(f"world.explain({site}).sentences[0]"))

    view.press("Move tool")
    unmoved = view.pixels()
    view.drag((0, 0), (40, 20), (90, 40))  # which turns it, in 3D
    wait_until(lambda: np.abs(view.pixels() - unmoved).mean() > 2)
    assert notebook.value("len(world.edits)") == 2


def test_playing_waits_for_a_cell_or_a_stroke_and_a_change_pauses_it(notebook):
    view = notebook.widget(BLINKER)
    view.press("Play")
    wait_until(lambda: view.generation > 0)
    assert notebook.value("import time\nbefore = world.generation\ntime.sleep(0.4)\nworld.generation - before") == 0
    view.element.scroll_into_view_if_needed()
    reached = view.generation
    wait_until(lambda: view.generation > reached + 1)
    view.press("Draw tool")
    view.drag(*((x, -40) for x in range(-60, 61, 12)))
    reached = view.generation
    wait_until(lambda: view.generation > reached + 1)
    generation, edits = notebook.value("[world.step(1000).generation, len(world.edits)]")
    assert edits == 2
    view.status(f"Paused.*Step {generation:,}$")


def test_two_widgets_share_a_world_and_keys_stay_in_the_one_in_use(notebook):
    first, second = notebook.widget(BLINKER), notebook.widget("world.widget(height=400)")
    other = notebook.widget("pondlife.create('amoeba', size=16, density=0.3).widget(height=400)")
    cells = notebook.cells.count()
    first.surface.click()
    first.keys("a", "b", "x", "d", "d", "m", "s")  # to JupyterLab: add, cut and delete cells, and make one text
    for view in (first, second):
        view.status("Step 1$")
    other.status("Step 0$")
    assert notebook.cells.count() == cells
    assert notebook.value("len(world.edits)") == 1
    first.surface.click()
    first.keys("Shift+Enter")  # runs its cell again
    first.status("Step 0$")


def test_closed_views_free_their_contexts_and_one_that_lost_its_own_comes_back(notebook):
    view = notebook.widget(BLINKER.replace("world.widget(height=400)", "widget = world.widget()\nwidget"))
    canvas = view.element.locator("canvas.cells")
    canvas.evaluate("(canvas) => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()")
    notebook.page.mouse.move(0, 0)
    view.element.hover()
    view.status("Step 0")
    wait_until(lambda: view.pixels().max() > 150)
    for close in (lambda: notebook.command("notebook:clear-all-cell-outputs"), lambda: notebook.run("widget.close()")):
        context = view.element.locator("canvas.cells").evaluate_handle("(canvas) => canvas.getContext('webgl2')")
        assert not context.evaluate("(context) => context.isContextLost()")
        close()
        notebook.page.wait_for_function("(context) => context.isContextLost()", arg=context)
        view = notebook.widget("widget = world.widget()\nwidget")


def test_tables_keep_text_as_text(notebook):
    text = "bo$2bo$3o! <b>x</b>"
    cell = notebook.run(f"display(pondlife.Table([{{'text': {text!r}}}]), pondlife.identify('3o!'))")
    typeset = notebook.run("from IPython.display import HTML\nHTML('$x$')")
    expect(typeset.locator("mjx-container")).to_be_visible()
    expect(cell.locator("td").first).to_have_text(text)
    expect(cell.locator("img")).to_have_js_property("naturalWidth", 256)


def test_a_saved_notebook_shows_the_world_as_it_was_left(notebook):
    view, still = notebook.widget(BLINKER), notebook.page.get_by_alt_text("generation 1,")
    view.press("Step")
    expect(still).to_be_attached()
    expect(still).to_be_hidden()
    notebook.command("docmanager:save")
    saved = wait_until(lambda: nbformat.read(notebook.path, 4).cells[2:])[-1]
    assert "image/png" in saved.outputs[-1].data
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notebook.page.reload()
    expect(still).to_be_visible()
    notebook.wait_for_kernel()
