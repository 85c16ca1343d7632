"""A pattern among other text, and text that holds none."""

import pytest

import pondlife
from pondlife import PondlifeError, PondlifeWarning, formats
from tests.formats.helpers import GLIDER, cells_of, from_corner, saved

pytestmark = pytest.mark.filterwarnings("error::pondlife.PondlifeWarning")

WITH_HEADERS = {
    "rle": "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
    "rle3": "3D version=1 size=9 pos=1,2,3\nx=2 y=1 z=2 rule=3D5..7/6\n2o/bo!",
    "macrocell": "[M2] (golly 3.3)\n#R B36/S23\n.*$..*$***$\n4 0 0 0 1",
    "life105": "#Life 1.05\n#R 23/36\n#P 0 0\n.*\n..*\n***",
    "life106": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2",
}
OTHERS = {
    "commented rle": "#CXRLE Pos=4,5 Gen=6\n#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
    "bare rle": "bo$2bo$3o!",
    "plaintext": "!Name: Glider\n.O.\n..O\nOOO",
    "bare plaintext": ".O.\n..O\nOOO",
    "ones": " 1\n  1\n111",
    "pairs": "1 0\n2 1\n0 2\n1 2\n2 2",
    "xlockmore": "#P 0 0 0 B6/S567\n**\n\n.*",
    "apgcode": "xq4_153",
}
SURROUNDINGS = [
    "Here is what I found today:\n\n{}\n\nWhat do you think?",
    "2024-01-31\n{}",
    "==========\n{}\n----------",
    "```\n{}\n```",
    "Look at this, from x = 3, y = 4!\n```text\n{}\n```\nIt costs $5, or 1 2 3.",
    "```{}```",
    "Posted by someone: [code]{}[/code] Enjoy!",
    "<pre><code>{}</code></pre>",
]
ABOVE_A_HEADER = ["2024 01\n{}", "*****\n{}", "...\nx\n{}", "Wow!\nSo!\n{}", "My soup: {}", "1. {}", "12 34\n56 78\n{}"]


def opens_alike(text, alone):
    assert pondlife.load(text.encode()).digest() == pondlife.load(alone.encode()).digest()


@pytest.mark.parametrize("surroundings", SURROUNDINGS)
def test_words_and_code_tags_around_a_pattern_change_nothing(surroundings):
    for text in (WITH_HEADERS | OTHERS).values():
        opens_alike(surroundings.format(text), text)


@pytest.mark.parametrize("surroundings", ABOVE_A_HEADER)
def test_a_header_wins_wherever_it_stands(surroundings):
    for text in WITH_HEADERS.values():
        opens_alike(surroundings.format(text), text)


def test_a_quotation_opens():
    for text in (WITH_HEADERS | OTHERS).values():
        opens_alike("Someone wrote:\n" + "".join(f"> {line}\n" for line in text.splitlines()), text)


@pytest.mark.parametrize(
    "text",
    [
        "!x = 1, y = 1, rule = B2/S\n![M2] `o!`\n.O\n..O\nOOO",
        "#C `x = 1, y = 1, rule = B2/S o!` #Life 1.06\nbo$2bo$3o!",
    ],
)
def test_a_header_in_a_comment_is_a_comment(text):
    world = pondlife.load(text)
    assert (from_corner(cells_of(world)), world.parameters) == (GLIDER, {"rule": "B3/S23"})


def test_a_fault_keeps_its_line_number():
    with pytest.raises(PondlifeError, match="Line 5"):
        pondlife.load("Words\n*****\n```\nx = 3, y = 3\nbo$2b?o$3o!\n```")


@pytest.mark.parametrize("between", ["\n", "\n\nAnd another:\n", "\n```\nor\n```\n"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        *((first, second) for first in WITH_HEADERS.values() for second in (first, OTHERS["commented rle"])),
        (WITH_HEADERS["rle"], "2o$2o!"),
        (WITH_HEADERS["rle"], ".O.\n.O.\n.O."),
        (OTHERS["bare rle"], "3o!"),
        (OTHERS["plaintext"], "!Name: Blinker\nOOO"),
        ("xq4_153", "xs4_33"),
    ],
    ids=lambda text: text[:8],
)
def test_the_first_of_two_patterns_opens_with_a_warning(first, between, second):
    with pytest.warns(PondlifeWarning, match="more than one pattern"):
        opens_alike(first + between + second, first)


@pytest.mark.parametrize(
    ("text", "opened"),
    [
        ("x = 3, y = 1\n3o\nx = 1, y = 1\no!", "3o!"),
        ("bo$2bo$3o!\nx = 1, y = 1, rule = B2/S\no!", "bo$2bo$3o!"),
        ("Unlike `3o!`, this moves:\n```\nx = 3, y = 3\nbo$2bo$3o!\n```", "bo$2bo$3o!"),
        ("```\n.O.\n..O\nOOO\n```\n```\nOO\nOO\n```", "bo$2bo$3o!"),
    ],
)
def test_which_of_two_patterns_opens(text, opened):
    with pytest.warns(PondlifeWarning, match="more than one pattern"):
        opens_alike(text, opened)


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("#C [[ RLE g bo$2bo$3o! PASTE g 10 10 ]]\n{}", "PASTE"),
        ("{}\n[[ ZOOM 4\nRLE g\nbo$2bo$3o!\npaste g 10 10 ]]", "PASTE"),
        ("#C [[ RANDWIDTH 9\n#C RANDOMIZE ]]\n{}", "RANDOMIZE"),
        ("{} [[ KILLGLIDERS ]]", "KILLGLIDERS"),
    ],
)
def test_a_script_that_changes_cells_gets_a_warning(text, command):
    with pytest.warns(PondlifeWarning, match=f"LifeViewer.*{command}"):
        opens_alike(text.format(WITH_HEADERS["rle"]), WITH_HEADERS["rle"])


def test_a_script_that_changes_only_the_view_gets_none():
    script = '#C PASTE this [[ ZOOM 4 COLOR PASTE Red LABEL 0 0 8 "now PASTE it" ]] and RANDOMIZE\n'
    opens_alike(script + WITH_HEADERS["rle"], WITH_HEADERS["rle"])


@pytest.mark.parametrize(
    "text",
    [
        *(
            "x",
            "X",
            "o",
            "O",
            "*",
            ".",
            "...",
            "... ...",
            "...\n...",
            "xxx",
            "xoxo",
            "* * *",
            "1",
            "111",
            "12 34",
            "1,000",
        ),
        *("b", "bob", "b!", "$", "5$", "A$", "!", "!!!", "...!", "too!", "sorry!", "Hello!", "#", "###", "---", "3D"),
        *("x = 3", "x = 3, y = 4", "x\nmarks the spot", "Dear all,\n***\nBye", "12 34\nis my number", "!hello\nworld"),
    ],
)
def test_junk_is_no_pattern(text):
    with pytest.raises(PondlifeError, match=r"no pattern here|cut short|not a header"):
        formats.read(text.encode())


@pytest.mark.parametrize(
    ("text", "population"),
    [
        *(
            ("o!", 1),
            ("3o", 3),
            ("3o!", 3),
            ("2o$2o", 4),
            ("3A!", 3),
            ("OOO", 3),
            ("***", 3),
            ("OO\nOO", 4),
            ("O\nO\nO", 3),
        ),
        *(
            ("!\nO", 1),
            ("#Life 1.06\n12 34", 1),
            ("0 0\n1 0", 2),
            ("0 0\n1 0\n0 1\n1 1", 4),
            ("11\n11", 4),
            ("1 1\n11 1", 5),
        ),
        *(("x = 0, y = 0\n!", 0), ("x = 0, y = 0, rule = B3/S23\nb!", 0), ("#Life 1.06\n", 0), ("!Name:\n...\n...", 0)),
    ],
)
def test_small_patterns_are_no_junk(text, population):
    assert pondlife.load(text.encode()).population == population


@pytest.mark.parametrize(
    ("name", "format"), [("life", "rle"), ("life", "cells"), ("life3d", "rle3"), ("amoeba", "rle")]
)
@pytest.mark.parametrize("population", [0, 1])
def test_a_saved_world_of_one_cell_or_none_opens(name, format, population):
    world = pondlife.create(name, size=16, density=0)
    if population:
        world.paint(*[3] * world.space.dimensions, 1)
    again = pondlife.load(saved(world, format))
    assert (again.automaton.name, again.population) == (name, population)


def test_a_quoted_post_brings_its_rule_table():
    post = "x = 2, y = 1, rule = Pair\nAB!\n@RULE Pair\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
    post += "1,0,2,0,0,2\n"
    reply = "".join(f"> {line}\n" for line in post.splitlines())
    assert pondlife.load(reply).step().to_numpy().tolist() == [[2, 2]]
    assert pondlife.load(reply).digest() == pondlife.load(post).digest()
