"""Reading rule files, finding them, and carrying them along with a world."""

from pathlib import Path

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.rules import read_rule

HEADING = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"
MINE = HEADING + "var a={0,1,2}\n# Sparks spread.\n0,1,0,0,0,1\n1,a,0,0,0,2\n@NAMES\n1 spark\n@COLORS\n2 9 8 7 ash\n"
PATTERN = "x = 2, y = 1, rule = Mine:T12,10\nAB!\n"
TREE = "@RULE Mine\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n"
TREE += "1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7\n"  # each cell copies the one to its north


def table_of(world):
    return read_rule(world.parameters["rule"], 2)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "Mine.rule").write_text(MINE)
    return tmp_path / "rules"


def test_a_table_is_found_beside_inside_or_in_a_named_folder(folder, monkeypatch):
    (folder / "pattern.rle").write_text(PATTERN)
    expected = pondlife.load(folder / "pattern.rle")
    assert (table_of(expected).name, expected.size, expected.step().population) == ("Mine", (12, 10), 5)
    with pytest.raises(PondlifeError, match=r"Mine\.rule"):
        pondlife.load(PATTERN)
    worlds = [
        pondlife.load(PATTERN + MINE),
        pondlife.load(f"Try this:\n[code]{MINE}[/code]\nwith\n[code]{PATTERN}[/code]"),
        pondlife.load(MINE + "\n" + PATTERN),
        pondlife.load(PATTERN, rules=folder),
        pondlife.load(PATTERN, rule=folder / "Mine.rule"),
        pondlife.load(PATTERN, rule=str(folder / "Mine.rule")),
    ]
    monkeypatch.setenv("PONDLIFE_RULES", str(folder))
    worlds.append(pondlife.load(PATTERN.replace("Mine", "mine")))
    assert {world.step().digest() for world in worlds} == {expected.digest()}


def test_a_file_that_comes_with_a_pattern_outranks_a_well_known_name():
    world = pondlife.load((PATTERN + MINE).replace("Mine", "Seeds"))
    assert world.automaton.states == 3


def test_an_edited_file_is_read_again(folder):
    before = pondlife.create("life", rule="Mine", rules=folder)
    (folder / "Mine.rule").write_text(MINE.replace("n_states:3", "n_states:4"))
    assert (before.automaton.states, pondlife.create("life", rule="Mine", rules=folder).automaton.states) == (3, 4)


def test_a_name_cannot_leave_its_folder(folder):
    (folder / "inner").mkdir()
    with pytest.raises(PondlifeError):
        pondlife.create("life", rule="../Mine", rules=folder / "inner")
    with pytest.raises(PondlifeError, match="knows no 2D rule"):
        pondlife.load(PATTERN.replace("Mine:T12,10", str(folder / "Mine.rule")))
    with pytest.raises(PondlifeError, match="not a folder"):
        pondlife.create("life", rule="Mine", rules=folder / "missing")


def test_stored_worlds_open_without_the_file(folder, tmp_path):
    world = pondlife.create("life", rule="Mine", rules=folder, size=40, density=0.05)
    code, start = world.share(), world.digest()
    world.step(2).update(rule=TREE).step(2).update(rule=folder / "Mine.rule").step(2)
    (folder / "Mine.rule").unlink()
    assert world.population
    assert pondlife.load(code).digest() == start
    for name in ("world.pond", "world.rle"):
        world.save(tmp_path / name)
        assert pondlife.load(tmp_path / name).step(3).digest() == world.copy().step(3).digest()


def test_a_stored_code_with_a_table_on_a_twisted_grid_opens_as_it_did():
    assert (
        pondlife.load((Path(__file__).with_name("stored_code.txt")).read_text()).step(5).digest()[:16]
        == "0bf555ddbff1ce53"
    )


def test_names_and_colours_make_the_legend():
    legend = read_rule(MINE, 2).palette.legend
    assert ([kind.label for kind in legend], legend[2].colour) == (["Empty", "Spark", "State 2"], (9, 8, 7))
    graded = read_rule(HEADING.replace(":3", ":4") + "@COLORS\n0 0 0 200 100 50 a gradient\n9 1 1 1\n", 2)
    assert [kind.colour for kind in graded.palette.legend[1:]] == [(0, 0, 0), (100, 50, 25), (200, 100, 50)]


def test_a_rule_file_alone_opens_with_a_patch_of_every_state(folder):
    assert np.unique(pondlife.load(folder / "Mine.rule").to_numpy()).tolist() == [0, 1, 2]
    assert pondlife.load(folder / "Mine.rule", density=1, size=10).population == 100


def test_line_ends_icons_and_a_byte_order_mark_change_nothing():
    untidy = "\ufeff" + (MINE + '@ICONS\nXPM\n"7 7 2 1"\n').replace("\n", " \r\n")
    assert read_rule(untidy, 2) == read_rule(MINE, 2) == read_rule(str(read_rule(MINE, 2)), 2)


def test_an_explanation_quotes_the_transition():
    world = pondlife.load(PATTERN + MINE)
    x, y = world.cells()[0]
    explanation = world.explain(x - 1, y)
    assert (explanation.next_state, explanation.facts["transition"]) == (1, 1)
    assert {"0,1,0,0,0,1", "spread."} <= set(" ".join(explanation.sentences).split())
    assert "No transition" in world.explain(0, 0).sentences[-1]


def test_a_tree_runs():
    grid = np.random.default_rng(0).integers(0, 2, (9, 70))
    world = pondlife.create("life", rule=TREE, cells=grid)
    assert world.explain(5, 5).next_state == grid[4, 5]
    assert np.array_equal(world.step(2).to_numpy(), np.roll(grid, 2, axis=0))


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        (TREE, 2),
        (MINE, 8),
        ("Ant", 1),
        (HEADING.replace(":3", ":99") + "0,1,2,0,0,1", 4),
        (HEADING.replace("vonNeumann", "hexagonal").replace("e4", "e3") + "0,1,2,0,0,0,0,1", 3),
    ],
)
def test_turning_commutes_with_stepping_under_each_symmetry(rule, count):
    pattern = pondlife.pattern(np.random.default_rng(1).integers(0, 2 if rule == TREE else 3, (8, 8)), rule=rule)
    assert len(read_rule(rule, 2).symmetries) == len(pattern.orientations()) == count
    assert len({turned.after(5).population for turned in pattern.orientations()}) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADING + "0,1,0,0,0,3", "Line 6.*no state 3"),
        (HEADING + "0,1,0,0,1", "has 6 entries"),
        (HEADING + "0,x,0,0,0,1", "neither a state nor a variable"),
        (HEADING + "var a={1,2}\n0,1,0,0,0,a", "must also appear"),
        (HEADING + "__import__('os').system('true'),0,0,0,0,1", "neither a state"),
        (HEADING.replace("vonNeumann", "triangularMoore"), "triangularMoore"),
        (HEADING.replace("rotate4", "rotate8"), "rotate4reflect"),
        (HEADING.replace(":3", ":257"), "2 to 256 states"),
        ("@RULE Mine\n@TABLE\n0,1,0,0,0,1", "n_states"),
        ("@RULE Mine\n@COLORS\n1 2 3 4", "no @TABLE or @TREE"),
        ("@RULE ../Mine\n@TABLE", "name of letters"),
        (TREE.replace("5 6 7", "5 6 8"), "earlier nodes"),
        (TREE.replace("5 6 7", "4 4 5"), "root"),
        (TREE.replace("=9", "=10"), "promises"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(PondlifeError, match=message):
        read_rule(text, 2)


def test_tables_past_the_limits_are_refused():
    every = "".join(f"var {name}={{{','.join(map(str, range(256)))}}}\n" for name in "abcd")
    for text, message in [
        (HEADING + "#" * 2_000_000, "2,000,000 characters"),
        (HEADING + "010001\n" * 50_001, "50,000 transitions"),
        (
            "@RULE Big\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n" + every + "a,a,b,b,c,c,d,d,0,1",
            "branches",
        ),
    ]:
        with pytest.raises(PondlifeError, match=message):
            read_rule(text, 2)


def test_a_table_that_fills_empty_space_needs_a_finite_world():
    filling = HEADING + "000001"
    assert pondlife.create("life", rule=filling, size=(200, 70), density=0).step().population == 14_000
    with pytest.raises(PondlifeError, match="fill an unbounded world"):
        pondlife.create("life", rule=filling, topology="unbounded")
