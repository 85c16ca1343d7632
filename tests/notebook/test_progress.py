import re
import subprocess
import sys

import pondlife
from tests.notebook.kernel import shown

OPTIONS = {"rule": "B5/S4,5", "density": 0.18, "cube": 60, "generations": 60, "workers": 1}


def test_a_search_shows_progress_and_resumes_after_an_interrupt(kernel, tmp_path):
    call = f"import pondlife\npondlife.search(db='a.db', soups=10**6, **{OPTIONS})"
    committed = []
    for _ in range(2):
        messages = kernel.start(call)
        bar = next(data for message in messages for data in shown([message]))
        kernel.manager.interrupt_kernel()
        rest = list(messages)
        assert "<progress" in bar["text/html"]
        assert [each["content"]["ename"] for each in rest if each["msg_type"] == "error"] == ["KeyboardInterrupt"]
        assert shown(rest)[-1]["text/plain"] == "Stopped, with its results saved. Run the cell again to resume."
        reported = int(re.search(r"Searching · 0% · ([\d,]+) soup", bar["text/plain"])[1].replace(",", ""))
        committed.append(pondlife.Catalogue(tmp_path / "a.db").report().stages[0].trials)
        assert committed[-1] >= reported
    assert reported >= committed[0]
    # No trial was lost or counted twice.
    resumed = pondlife.Catalogue(tmp_path / "a.db").report()
    whole = pondlife.search(db=tmp_path / "b.db", soups=committed[-1], **OPTIONS).report()
    assert resumed.stages[0].verdicts == whole.stages[0].verdicts
    assert resumed.stages[0].generations == whole.stages[0].generations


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
