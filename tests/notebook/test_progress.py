import re
import subprocess
import sys
from dataclasses import replace

import pondlife
from tests.notebook.kernel import shown

OPTIONS = {"rule": "B5/S4,5", "density": 0.18, "soups": 300, "cube": 60, "generations": 60, "workers": 1}
# However fast the machine, this search is still at work when the interrupt comes.
DAWDLING = f"""
import time, pondlife
def clock():
    time.sleep(0.1)
    return time.monotonic()
pondlife.search(db="a.db", clock=clock, **{OPTIONS})
"""


def test_a_search_shows_progress_and_resumes_after_an_interrupt(kernel, tmp_path):
    messages = kernel.start(DAWDLING)
    bar = next(data for message in messages for data in shown([message]))
    kernel.manager.interrupt_kernel()
    rest = list(messages)
    assert "<progress" in bar["text/html"]
    assert [each["content"]["ename"] for each in rest if each["msg_type"] == "error"] == ["KeyboardInterrupt"]
    assert shown(rest)[-1]["text/plain"] == "Stopped, with its results saved. Run the cell again to resume."
    reported = int(re.match(r"Searching · \d+% · (\d+) soup", bar["text/plain"])[1])
    assert reported <= pondlife.Catalogue(tmp_path / "a.db").report().stages[0].trials < 300

    kernel.run(f"pondlife.search(db='a.db', **{OPTIONS});")
    resumed, whole = pondlife.Catalogue(tmp_path / "a.db").report(), pondlife.search(**OPTIONS).report()
    assert replace(resumed.stages[0], seconds=0) == replace(whole.stages[0], seconds=0)
    assert resumed.rows() == whole.rows()


def test_a_bar_keeps_text_as_text_and_goes_when_done(kernel):
    code = """
import time
from pondlife.notebook.progress import NotebookProgress
with NotebookProgress("<b>") as bar:
    while not bar._output:
        bar.update(0.5, "<i>", 300)
        time.sleep(0.05)
"""
    first, last = shown(kernel.run(code))
    assert first["text/plain"] == "<b> · 50% · <i> · 5 minutes left"
    assert not re.search("<[bi]>", first["text/html"])
    assert last == {"text/plain": "", "text/html": ""}


def test_nothing_of_notebooks_is_loaded_outside_one():
    code = (
        "import sys, pondlife; pondlife.World, pondlife.search, pondlife.census, pondlife.survey; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "pondlife.notebook.progress" in loaded
    assert not {"IPython", "anywidget", "pandas", "pondlife.discovery.tabular.markup"} & set(loaded)
