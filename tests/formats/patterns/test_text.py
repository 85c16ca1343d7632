"""The text formats, as people really save and paste them."""

import gzip
import re

import pytest

import pondlife
from pondlife import PondlifeError, PondlifeWarning
from tests.formats.helpers import GLIDER, cells_of, from_corner, saved

GLIDERS = {
    "rle": "#N Glider\n#C a comment\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "plaintext": "!Name: Glider\n!a comment\n.O.\n..O\nOOO\n",
    "life105": "#Life 1.05\n#D a comment\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "life106": "#Life 1.06\n#D a comment\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2] (by hand)\n#C a comment\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
}
WAYS_OF_SAVING = {
    "as it is": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Latin-1 comment": lambda text: text.replace("a comment", "déjà vu \x85 ÿ").encode("latin-1"),
    "other scripts": lambda text: text.replace("a comment", "滑翔机 \u2028 планер $!").encode(),
    "blank lines around": lambda text: f"\n \n{text}\n\n\t\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "trailing text": lambda text: f"{text}\nFound by Richard Guy, 1969.\nEnjoy!\n".encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "indented": lambda text: "".join(f"    {line}" for line in text.splitlines(True)).encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("way", WAYS_OF_SAVING)
@pytest.mark.parametrize("format", GLIDERS)
def test_saving_habits_change_nothing(format, way):
    world = pondlife.load(WAYS_OF_SAVING[way](GLIDERS[format]))
    assert from_corner(cells_of(world)) == GLIDER
    assert (world.parameters, world.topology) == ({"rule": "B3/S23"}, "unbounded")


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "x=3,y=3\nbo$2bo$3o",
        "X = 3, Y = 3, Rule = b3/s23\nbob$bbo$ooo$!",
        "x = 1, y = 1\nbo$2bo$3o!",
        "x = 3, y = 3, h = 0, v = 0, rule = 23/3\n\n  bo$\n#C inside\n2bo$ 3o !",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "Code: Select all\nx = 3, y = 3, rule = Conway's Life\nbo$2bo$3o!",
        ".A$2.A$3A!",
        "My glider:\n```\nbo$2bo$3o!\n```",
        "#R -1 -1\nx = 3, y = 3\nbo$2bo$3o!",
        "bx$2by$3o!",
        "bz$2bz$3z!",
        "x = 3, y = 3,\nrule = B3/S23\nbo$2bo$3o!",
        "#N Glider #C pasted on one line x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 .A$2.A$3A!",
        "It is at x = 7, y = 9.\nx = 3, y = 3\nbo$2bo$3o!",
        "Try `bo$2bo$3o!` first",
        "*****\nbo$2bo$3o!",
        "Glider: bo$2bo$\n3o!",
        '"bo$2bo$3o!"',
        "bo\n$2bo$3o!",
        " 1\n  1\n111",
        "010\n001\n111",
        "0 1 0\n0 0 1\n1 1 1",
        "0,1,0\n0,0,1\n1,1,1",
        "0;1;0\n0;0;1\n1;1;1",
        ".1.\n..1\n111",
        ",1,\n,,1\n1,1,1",
        "\t1\t\n\t\t1\n1\t1\t1",
        "\tx\n\t\tx\nx\tx\tx",
        " #\n  #\n###",
        "-#-\n--#\n###",
        "□■□\n□□■\n■■■",
        "x = 3, y = 3\nbo$2bo$3o!\n@RULE Mine\n@TABLE\n",
        ".O\n..O\nOOO",
        "!Stars\n.*.\n..*\n***",
        ".o.\n..o\nooo",
        ".#.\n..#\n###",
        "#...\nx = 3, y = 3\nbo$2bo$3o!",
        " X\n  X\nXXX",
        ". O .\n. . O\nO O O",
        "#P\n.*\n\n..*\n***",
        "1 0\n2, 1\n\n0\t2\n+1 2\n2 2\n2 2",
        "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n#C ours starts at 0, 0\n",
    ],
)
def test_spellings_of_a_glider(text):
    world = pondlife.load(text)
    assert (from_corner(cells_of(world)), world.parameters["rule"]) == (GLIDER, "B3/S23")


def test_blank_lines_are_rows_in_plaintext_only():
    assert cells_of(pondlife.load("!\nO\n\nO\n")) == {(0, 0), (0, 2)}
    assert cells_of(pondlife.load("#Life 1.05\n#P -3 4\n*\n\n*\n.\n*\n")) == {(-3, 4), (-3, 5), (-3, 7)}


def test_a_rules_name_may_end_in_a_number_just_before_the_cells():
    world = pondlife.load("x = 3, y = 1, rule = Replicator 2 3o!")
    assert (world.population, world.parameters) == (3, {"rule": "B1357/S02468"})


def test_a_count_may_be_cut_by_a_line_break():
    assert pondlife.load("x = 12, y = 1\n1\n2o!").population == 12


def test_position_generation_rule_and_credits_are_kept():
    text = f"#CXRLE Pos=-2,-9 Gen={10**30}\n#N Name\n#O Someone\n#C Words\n#r 23/36\nx = 1, y = 1\no!"
    for world in (first := pondlife.load(text), pondlife.load(saved(first, "rle"))):
        assert (cells_of(world), world.generation, world.parameters) == ({(-2, -9)}, 10**30, {"rule": "B36/S23"})
        assert (world.recipe.title, world.recipe.comments) == ("Name", "Someone\nWords")


@pytest.mark.parametrize("text", ["#R B36/S23\no!", "#R 23/36\nx=1,y=1\no!", "#Life 1.05\n#r 23/36\n*"])
def test_older_ways_to_give_a_rule(text):
    assert pondlife.load(text).parameters == {"rule": "B36/S23"}


def test_macrocell_position_generation_and_grid():
    assert cells_of(pondlife.load("[M2]\n*$\n4 0 0 0 1\n")) == {(0, 1)}
    world = pondlife.load("[M2]\n#R B36/S23:T20,10\n#G 7\n*$\n4 0 0 0 1\n")
    assert (cells_of(world), world.generation, world.size) == ({(10, 6)}, 7, (20, 10))


def test_rle3_and_its_relative():
    world = pondlife.load("3D version=1 size=9 pos=1,2,3 gen=5 new=1\n# hi\nx=2 y=2 z=4 rule=3D5..7/6\no$bo3/o!")
    assert (cells_of(world), world.generation) == ({(1, 2, 3), (2, 3, 3), (1, 2, 6)}, 5)
    assert (world.size, world.topology, world.parameters) == ((9, 9, 9), "torus", {"rule": "B6/S5,6,7"})
    world = pondlife.load("3D version=1\no/o!")
    assert (world.size, world.parameters) == ((100, 100, 100), {"rule": "B6/S5,6,7"})
    world = pondlife.load("#CXRLE Pos=-1,0,2\nx = 1, y = 1, z = 2, rule = 4555\no/o!")
    assert (cells_of(world), world.topology) == ({(-1, 0, 2), (-1, 0, 3)}, "unbounded")


def test_xlockmores_planes():
    world = pondlife.load("# a comment\n#P -1 0 5 B6/S567\n*.\n.*\n\n.\n*\n\n\n.*\n")
    assert cells_of(world) == {(-1, 0, 5), (0, 1, 5), (-1, 1, 6), (0, 0, 8)}
    assert (world.parameters, world.topology) == ({"rule": "B6/S5,6,7"}, "unbounded")
    world = pondlife.load("#P -2 -2 -1  the first glider\n.**.\n*..*\n*..*\n\n....\n.**.\n.**.\n")
    assert (world.parameters, pondlife.identify(world).kind) == ({"rule": "B5/S4,5"}, "glider")


@pytest.mark.parametrize(
    ("text", "population", "rule"),
    [
        ("xq4_153", 5, "B3/S23"),
        ("xs4_33", 4, "B3/S23"),
        ("xp15_4r4z4r4", 12, "B3/S23"),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 72, "B3/S23"),
        ("xp30_w33z8kqrqk8zzzx33", 24, "B3/S23"),
        ("The glider (xq4_153) is the commonest.\n", 5, "B3/S23"),
        ("xq4_153/b36s23", 5, "B36/S23"),
        ("xq4_153 in B36/S23", 5, "B36/S23"),
        ("https://catagolue.example/object/xq4_153/b38s23", 5, "B38/S23"),
    ],
)
def test_an_apgcode_opens_as_the_object_that_it_names(text, population, rule):
    world = pondlife.load(text)
    assert (world.population, world.parameters["rule"]) == (population, rule)
    assert pondlife.identify(world).code == re.search(r"x[spq]\w+", text)[0]


def test_an_apgcode_skips_columns():
    assert cells_of(pondlife.load("xs4_1w1x1y11")) == {(0, 0), (3, 0), (7, 0), (13, 0)}


@pytest.mark.parametrize(
    ("text", "automaton", "rule"),
    [
        ("x = 3, y = 1, rule = Amoeba\n3o!", "life", "B357/S1358"),
        ("x = 3, y = 1, rule = Amoeba:T20,20\n3o!", "life", "B357/S1358"),
        ("[M2]\n#R Amoeba:T20,20\n***$\n4 0 0 0 1\n", "life", "B357/S1358"),
        ("x = 3, y = 1, rule = Amoeba:T20,20\n3A!", "amoeba", None),
        ("x = 0, y = 0, rule = Amoeba:T20,20\n!", "amoeba", None),
        ("x = 3, y = 1, rule = Amoeba\n3A!", "amoeba", None),
        ("x = 3, y = 1, rule = Amoeba\n2AB!", "amoeba", None),
    ],
)
def test_the_cells_tell_which_amoeba_is_meant(text, automaton, rule):
    world = pondlife.load(text)
    assert (world.automaton.name, world.parameters.get("rule")) == (automaton, rule)


@pytest.mark.parametrize("grid", ["P4,4", "T4,4", "T4,0"])
def test_cells_outside_the_grid_are_dropped_with_a_warning(grid):
    text = f"x = 9, y = 1, rule = B3/S23:{grid}\n9o!"
    with pytest.warns(PondlifeWarning, match="5 cells outside"):
        assert cells_of(pondlife.load(text)) == {(x, 0) for x in range(4)}
    assert pondlife.load(text, size=12).population == 9


def test_comments_cannot_become_cells():
    world = pondlife.load("#C one\x0b3o$3o!\x0cx = 9\n#N a\x1cOOO\nx = 3, y = 3\nbo$2bo$3o!")
    for format in ("rle", "cells"):
        assert cells_of(pondlife.load(saved(world, format))) == GLIDER


def test_keywords_override_the_file():
    for rule in ("B4/S456L", "B3/S23:Q30,20", "LifeSuper"):
        text = f"x = 3, y = 3, rule = {rule}\nbo$2bo$3o!"
        with pytest.raises(PondlifeError, match=r"triangular|must be like|Super"):
            pondlife.load(text)
        assert pondlife.load(text, rule="HighLife").parameters == {"rule": "B36/S23"}
    centred = {(x + 4, y + 4) for x, y in GLIDER}
    for keywords in ({"size": 11}, {"rule": "B3/S23:T11"}, {"size": 11, "automaton": "pocket"}):
        world = pondlife.load("bo$2bo$3o!", **keywords)
        assert (cells_of(world), world.size, world.topology) == (centred, (11, 11), "torus")
    corner = "#CXRLE Pos=-4,-4\nx = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!"
    assert cells_of(pondlife.load(corner, topology="bounded", rule="B2/S")) == GLIDER
    assert pondlife.load("o998bo!", topology="torus").size[0] >= 1000


def test_the_b0_convention_is_announced():
    with pytest.warns(PondlifeWarning, match="B0"):
        pondlife.load("x = 1, y = 1, rule = B01/S2\no!")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\n", "empty"),
        ("Dear diary,\nnothing today.\n", "no pattern here"),
        ("#C only a comment\n", "no pattern here"),
        ("<!DOCTYPE html>\n<pre>\nbo$2bo$3o!", "web page"),
        ("https://example.org/glider.rle", "fetches nothing"),
        ("x = 3, y = 3\nbo$2b", "cut short: it has 2 of 3 rows"),
        ("x = 3, y = 3\nbo$2bo$", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3", "middle of a run"),
        ("x = 3, y = 3, rule = B3/S2", "cut short"),
        ("x = 3, y\nbo!", "Line 1.*header"),
        ("x = 3, y = 3\nbo$\n2b?o$3o!", r"Line 3.*'\?'"),
        ("x = 3, y = 3\nbo\0$2bo$3o!", "Line 2"),
        ("x = 3, y = 3\no/o!", "'/'"),
        ("x = 3, y = 3\nBpA!", "state 25"),
        ("x = 3, y = 3, rule = 345/2/4\nAD!", "has state 4, but life has 0 to 3"),
        ("x = 3, y = 3, rule = 345/2/256\nAyP!", "beyond yO"),
        ("x = 3, y = 3, rule = Life 4546\nbo$2bo$3o!", "triangular"),
        ("x = 3, y = 3, rule = Virus\nbo$2bo$3o!\n@RULE Virus\n@TABLE\n", "rule file Virus"),
        ("x = 0, y = 0", "cut short"),
        ("xs5_33", "spells 4 cells"),
        ("\nxq4_15y", "cut short"),
        ("#P 0 0 0\n.*\n. *", "Line 3"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", "Pos must be 2"),
        ("#CXRLE Gen=-4\nx = 1, y = 1\no!", "generation"),
        ("3D version=1 size=40\n", "cut short"),
        ("3D version=2\nx=1 y=1 z=1\no!", "version"),
        ("3D version=1 size=4 pos=3,0,0\nx=2 y=1 z=1\n2o!", "does not fit"),
        ("3D version=1\nx=2 y=1\n2o!", "x, y and z"),
        (".O.\n..Q\nOOO", "Line 2"),
        ("Glider: .O.\n..O\nOOO", "Line 1"),
        ("NaN,1,0\n0,0,1\n1,1,1", "no pattern here"),
        ("0.0,1.0\n1.0,1.0", "no pattern here"),
        ("about 0,1,0\n0,0,1\n1,1,1", "no pattern here"),
        (".O.\n..O`\nOOO", "Line 2"),
        (".O.\nsome words\nOOO", "Line 2"),
        (".O.\n..O\nOO0", "Line 3"),
        ("#Life 1.05\n#P 1\n*", "#P must be 2"),
        ("#Life 1.05\n#D nothing", "no rows"),
        ("#Life 1.06\n1 2\n3", "Line 3"),
        ("[M2]\n*$\n4 0 0 0 2", "Line 3"),
        ("[M2]\n*$\n5 0 0 0 1", "Line 3"),
        ("[M2]\n*********$\n", "Line 2"),
        ("[M2]\n*$\n**$\n4 0 0 0 2", "cut short"),
        ("[M2]\n#R B3/S23\n", "cut short"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(PondlifeError, match=cause):
        pondlife.load(text)
