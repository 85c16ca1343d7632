import json
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import pondlife
from pondlife.automata.amoeba import AMOEBA
from pondlife.automata.amoeba.rule import RULE, deciding_line
from pondlife.core.cells.forms import CellGrid
from tests.reference import amoeba as reference


def test_every_line_is_named_when_the_model_uses_it():
    random = np.random.default_rng(0)
    mixes = random.multinomial(8, random.dirichlet([1, 1, 0.4, 0.2, 0.5, 0.2, 0.2, 0.1, 0.2], 1500)).tolist()
    cases = [*zip(random.integers(9, size=1500).tolist(), mixes, strict=True)]
    # Three lines that chance seldom reaches.
    cases += [(3, [1, 1, 0, 0, 6, 0, 0, 0, 0]), (1, [1, 2, 2, 0, 0, 0, 0, 0, 3]), (0, [1, 7, 0, 0, 0, 0, 0, 0, 0])]
    used = set()
    for state, counts in cases:
        section, index, following = deciding_line(state, counts)
        assert (index + 1, following) == reference.decide(state, tuple(counts))
        used.add((section.title, index))
    assert len(used) == sum(len(section.lines) for section in RULE)


@given(st.integers(1, 4), st.integers(1, 4), st.sampled_from(["torus", "bounded"]), st.integers(0, 1000))
def test_forecasts_come_true_and_change_nothing(width, height, topology, seed):
    grid = np.random.default_rng(seed).choice([0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8], (height, width))
    world = pondlife.create("amoeba", cells=grid, topology=topology)
    before = world.digest()
    forecasts = [[world.explain(x, y).next_state for x in range(width)] for y in range(height)]
    assert world.digest() == before
    assert forecasts == world.step().to_numpy().tolist()


def test_an_explanation_counts_by_kind_and_colour_and_quotes_the_line():
    world = pondlife.create("amoeba", cells=CellGrid.drawn("cC. pp# .C.", ".pcmPCMV#").grid)
    explanation = world.explain(1, 1)
    assert explanation.sentences == (
        "Neighbours: blue plasm 1, blue core 1, red core 2, wall 1.",
        "Plasm, line 2: With exactly three cores, it becomes a core of the colour that has more of them.",
        "Next step: red core.",
    )
    assert [mark.position for mark in explanation.marks] == [(0, 0), (1, 0), (0, 1), (2, 1), (1, 2)]
    facts = json.loads(json.dumps(explanation.to_dict()))["facts"]
    assert (facts["section"], facts["line"], facts["neighbours"]["red_core"]) == ("Plasm", 2, 2)


def test_the_brushes():
    assert AMOEBA.brushes[0].name == "blue-plasm"
    assert sorted(brush.states for brush in AMOEBA.brushes[:9]) == [(state,) for state in range(9)]
    world = pondlife.create("amoeba", cells=np.full((2, 100), 8))
    world.paint(np.arange(100), 0, "random-blue").paint(np.arange(100), 1, "random-red")
    assert [set(row) for row in world.to_numpy().tolist()] == [{0, 1, 2, 3}, {0, 4, 5, 6}]


def test_the_manual_states_the_lines_that_run():
    page = " ".join((Path(__file__).parents[3] / "docs" / "amoeba.md").read_text(encoding="utf-8").split())
    for section in RULE:
        lines = (f"{number}. {line.wording}" for number, line in enumerate(section.lines, 1))
        assert " ".join([f"**{section.title}**", *lines]) in page
