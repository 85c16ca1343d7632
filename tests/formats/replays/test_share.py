import base64
import json
import re
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.automata import all_automata
from pondlife.core.recipe import DRAWN, make_recipe
from pondlife.formats.replays import recipes, share
from tests.formats.helpers import AUTOMATA, edited_world, share_code

PRESETS = [(automaton, preset.name) for automaton in all_automata() for preset in automaton.presets]


@pytest.mark.parametrize(("automaton", "preset"), PRESETS, ids=lambda value: getattr(value, "name", value))
def test_every_preset_has_a_code_that_holds_all_of_it(automaton, preset):
    recipe = make_recipe(automaton, {"preset": preset})
    code = share.encode(recipe)
    assert re.fullmatch(r"pond1-[\w-]+[0-9a-f]", code, re.ASCII)
    holds_a_table = "@RULE" in recipe.settings.get("rule", "")
    assert recipe.opening.layout == DRAWN or len(code) < (800 if holds_a_table else 170)
    assert recipes.describe(share.decode(code)) == recipes.describe(recipe)


@pytest.mark.parametrize("name", AUTOMATA)
def test_a_code_is_the_opening_under_the_present_settings(name):
    world = edited_world(name)
    with pytest.warns(pondlife.PondlifeWarning, match="leaves out what was painted or cleared from step 3 on"):
        code = world.share()
    assert pondlife.load(code).step(5).digest() == world.reset().step(5).digest()
    assert pondlife.load(world.make_opening().share()).step(5).digest() == world.step(5).digest()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AUTOMATA)
def test_reset_and_a_code_both_keep_what_was_painted_at_step_0(name):
    world = pondlife.create(name, size=16, density=0.3)
    cells = world.paint(*[range(12)] * len(world.size)).paint(*[3] * len(world.size), 0).to_numpy()
    code = world.step(4).update(topology="bounded").share()
    assert (world.reset().to_numpy() == cells).all()
    assert pondlife.load(code).digest() == world.digest() == world.step(2).reset().digest()


def test_a_later_change_of_defaults_or_presets_changes_no_code(monkeypatch):
    world = pondlife.create("life")
    code, life = world.share(), world.automaton
    later = replace(life, parameters=(replace(life.parameters[0], default="B2/S"),), presets=(), default_side=9)
    monkeypatch.setattr("pondlife.automata.life.LIFE", later)
    assert share.decode(code).automaton is later
    assert pondlife.load(code).digest() == world.digest()


def test_omitted_settings_take_their_defaults():
    fields, _ = recipes.describe(pondlife.create("pocket", density=0.3, neutral_turns=9).recipe)
    recipe = share.decode(share_code(json.dumps(fields | {"settings": {"immunity": False}}).encode()))
    assert recipe.settings == recipe.automaton.defaults | {"immunity": False}


@pytest.mark.parametrize(
    "wrap",
    [
        "http://127.0.0.1:8123/#{}",
        "https://elsewhere.invalid/lab?x=1#{}",
        "localhost:80/%23{}",
        "#{}",
        " \n{}\r\n",
        "<http://[::1]:1/#{}>",
        '"{}".',
        "“{}”",
        "{} is the one I meant",
    ],
)
def test_links_and_quoted_codes_open(wrap):
    world = pondlife.create("life", size=9, density=0.4)
    assert pondlife.load(wrap.format(world.share())).digest() == world.digest()


def test_a_wrapped_code_opens_and_a_cut_or_mistyped_one_never_does():
    world = pondlife.create("life", size=20, density=0.4).make_opening()
    code = world.share()
    for at in range(6, len(code)):
        assert pondlife.load(f"{code[:at]}\n  {code[at:]}").digest() == world.digest()
        for damaged in (code[:at], code[:at] + code[at + 1 :], code[:at] + "AB"[code[at] == "A"] + code[at + 1 :]):
            with pytest.raises(PondlifeError, match="cut short or mistyped"):
                pondlife.load(damaged)


def test_keywords_override_a_code():
    world = pondlife.load(pondlife.create("life", size=9, density=0.4).share(), rule="B2/S", size=30)
    assert world.digest() == pondlife.create("life", rule="B2/S", size=30, density=0.4).digest()


def test_a_newer_version_and_an_oversized_drawing_are_refused():
    with pytest.raises(PondlifeError, match="version 4"):
        pondlife.load("pond4-abc")
    with pytest.raises(PondlifeError, match=r"too large.*\.pond"):
        pondlife.create("life", size=2600, density=0.5).make_opening().share()


def test_the_manual_is_enough_to_read_a_code():
    manual = (Path(__file__).parents[3] / "docs" / "stored-formats.md").read_text(encoding="utf-8")
    dictionary = re.search(r"without its line breaks:\s+```text(.*?)```", manual, re.DOTALL)[1].replace("\n", "")
    assert dictionary.encode() == share.DICTIONARY
    body = pondlife.load("#CXRLE Pos=-2,300\no999bo!").share()[len("pond1-") : -8]
    payload = zlib.decompressobj(-15, zdict=dictionary.encode()).decompress(base64.urlsafe_b64decode(body + "=="))
    fields, _, cells = payload.partition(b"\n")
    assert json.loads(fields)["cells"] == {"count": 2}
    gaps = [[int.from_bytes(cells[16 * axis + cell :: 2][:8], "little") for axis in (0, 1)] for cell in (0, 1)]
    assert (gaps, cells[32:]) == ([[3, 600], [2000, 0]], b"\1\1")
