"""The notebooks that ship. A cell tagged `parameters` is followed by smaller values, so that each runs quickly."""

import nbformat
import pytest

from docs.update_tables import ROOT
from tests.notebook.kernel import shown

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
QUICKER = "SIZE, SOUPS, STEPS = 16, 1, 100\nMINUTES, RULES = 0.01, {'rule': 'B5,6,8,9/S6,8,9,10'}"
WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_and_shows_a_widget_a_plot_and_a_table(kernel, path):
    notebook, outputs = nbformat.read(path, 4), []
    nbformat.validate(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            assert (cell.outputs, cell.execution_count) == ([], None), "clear the outputs"
            outputs += shown(kernel.run(cell.source))
            if "parameters" in cell.metadata.get("tags", ()):
                kernel.run(QUICKER)
    assert any(WIDGET in each for each in outputs)
    assert any(each["text/plain"].startswith("<Figure") for each in outputs)
    assert any("data:image/webp" in each.get("text/html", "") for each in outputs)


def test_the_manual_leads_to_each():
    manual = (ROOT / "docs" / "notebooks.md").read_text(encoding="utf-8")
    assert [f"notebooks/{path.name}" in manual for path in NOTEBOOKS] == [True] * 3
