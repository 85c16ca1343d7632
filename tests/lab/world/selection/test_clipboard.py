"""Cells on their way in and out: the clipboard, stamps, and the selection as a file, a link or a named object."""

import pytest

import pondlife
from pondlife import formats
from pondlife.automata import all_automata
from pondlife.formats.replays import share
from tests.lab.search.filling import add_gliders
from tests.lab.world.helpers import digest, restart, upload
from tests.lab.world.selection.helpers import GLIDER, floating, nested_world, outline, paste, selected, show


def cells(lab, client):
    return pondlife.Pattern.of(lab.run(client.world))


def at_origin(pattern):
    return pattern.moved([-at for at in pattern.bounds.start])


def test_a_copy_is_plain_rle_wherever_the_cells_lie(lab, join):
    client = join()
    show(lab, client, pondlife.load(pondlife.pattern(GLIDER).moved(-40, 7)))
    outline(client, [-50, 0], [30, 30])
    assert client.do("copy")["text"] == GLIDER + "\n"


def test_a_forum_post_floats_and_can_be_opened_instead(lab, join):
    client, world = join(), pondlife.load("2o$2o!")
    show(lab, client, world)
    reply = paste(
        lab, client, "Try this:\r\n[code]\r\n#N Flier\r\nx = 3, y = 3, rule = B36/S23\r\nbo$2bo$3o!\r\n[/code]"
    )
    assert reply["notes"] == ["Its own rule is B36/S23. Placed here, it follows this world's."]
    assert (floating(client)["title"], floating(client)["population"]) == ("Flier", 5)
    assert digest(lab, client) == world.digest()
    client.do("open_floating")
    assert (lab.run(client.world).parameters["rule"], floating(client)) == ("B36/S23", None)
    client.do("undo")
    assert digest(lab, client) == world.digest()
    assert paste(lab, client, GLIDER.replace("B3/S23", "23/3"))["notes"] == []


def test_a_pattern_with_a_history_is_pasted_as_its_live_cells(lab, join):
    client = join()
    show(lab, client, pondlife.create("life", density=0))
    paste(lab, client, "x = 3, y = 3, rule = LifeHistory\nBAB$2BC$3A!")
    client.do("place", centre=[1, 1])
    assert cells(lab, client) == pondlife.pattern(GLIDER)


def test_what_cannot_float_opens_and_what_is_no_pattern_changes_nothing(lab, join):
    client, world = join(), pondlife.create("drift", size=16)
    assert paste(lab, client, f"http://localhost:1/#{world.share()}")["notes"] == []
    assert (digest(lab, client), floating(client)) == (world.digest(), None)
    assert "no pattern here" in paste(lab, client, "Dear reader, there is nothing in this.")["error"]
    assert digest(lab, client) == world.digest()
    assert "It is 3D" in paste(lab, client, pondlife.pattern("life3d/glider").text())["notes"][0]
    assert lab.run(client.world).automaton.name == "life3d"


def test_a_paste_is_cut_off_at_a_wall_and_says_so(lab, join):
    client = join()
    show(lab, client, pondlife.create("life", size=8, topology="bounded", density=0))
    assert "larger than this world" in paste(lab, client, "11o!")["notes"][0]
    assert client.do("place", centre=[4, 2])["notes"] == ["Left out: 3 cells beyond the edge."]
    assert selected(client) == ([0, 2], [8, 1])


@pytest.mark.parametrize(("name", "longest_code"), [("pocket", share.MOST_CHARACTERS), ("drift", 10)])
def test_the_text_alone_keeps_nested_cells_whole(lab, join, monkeypatch, name, longest_code):
    monkeypatch.setattr(share, "MOST_CHARACTERS", longest_code)
    client, world = join(), nested_world(name, 24)
    whole = at_origin(pondlife.pattern(world).inside((3, 3), (20, 20)))
    assert len(whole.details.records) > whole.population
    show(lab, client, world)
    outline(client, [3, 3], [17, 17])
    text = client.do("cut")["text"]
    assert formats.read_drawing(text).pattern.listed().points.tolist() == whole.cells().tolist()
    assert max(map(len, text.splitlines()[1:])) <= 70

    restart(lab)
    client = join()
    show(lab, client, pondlife.create(name, size=40, density=0))
    assert paste(lab, client, text.replace("\n", "\r\n"))["notes"] == []
    client.do("place", centre=[20, 20])
    assert at_origin(cells(lab, client)) == whole
    assert not upload(lab, client, text.encode())
    assert at_origin(cells(lab, client)) == whole

    edited = text[: text.index("\nx = ")] + "\nx = 2, y = 1\n2o!"
    assert "has changed" in paste(lab, client, edited)["notes"][0]
    assert floating(client)["population"] == 2


@pytest.mark.parametrize("automaton", all_automata(), ids=lambda automaton: automaton.name)
def test_every_preset_is_a_stamp(lab, join, automaton):
    client = join()
    for preset in automaton.presets:
        world = pondlife.create(automaton.name, preset=preset.name)
        if not (wanted := pondlife.pattern(world)):
            continue
        show(lab, client, world.copy().clear())
        assert client.do("stamp", automaton=automaton.name, name=preset.name)["notes"] == []
        middle = [at + (side - 1) // 2 for at, side in zip(wanted.bounds.start, wanted.bounds.size, strict=True)]
        client.do("place", centre=middle)
        assert cells(lab, client) == wanted, preset.name
        assert floating(client)["stamp"]


def test_an_object_of_the_catalogue_is_stamped_again_and_again(lab, join):
    client, glider = join(), pondlife.identify("life3d/glider")
    add_gliders([10])
    show(lab, client, pondlife.create("life3d", size=32, density=0))
    client.do("stamp", name=lab.http.get("/api/catalogue").json()["objects"][0]["name"])
    client.do("place", centre=[5, 5, 5])
    client.do("reorient", axis=0, quarters=1)
    client.do("place", centre=[20, 20, 20])
    found = pondlife.census(cells(lab, client))
    assert found.counts == {glider.code: 2}
    assert len({each.displacement for each in found.objects}) == 2


def test_the_selection_is_named_saved_and_shared_alone(lab, join):
    client, glider = join(), pondlife.pattern(GLIDER)
    world = pondlife.create("life", size=32, topology="torus", density=0)
    show(lab, client, world.place(glider.moved(31, 31)).place(pondlife.pattern("2o$2o!").moved(10, 10)))

    def get(path, **query):
        return lab.http.get(f"/api/worlds/{client.world}/{path}", params=query)

    outline(client, [28, 28], [10, 10])
    assert get("identity").json()["text"].startswith("Glider")
    assert at_origin(pondlife.pattern(get("export", format="rle", selection="").content)) == glider
    assert at_origin(pondlife.pattern(client.do("share_selection")["text"])) == glider
    outline(client, [28, 28], [20, 20])
    assert get("identity").json()["text"] == "2 objects"


def test_a_shared_selection_keeps_a_space_that_its_rule_depends_on(lab, join):
    client, world = join(), pondlife.create("life", rule="B03/S23", size=16, topology="torus", density=0.5)
    show(lab, client, world)
    client.do("select_all")
    shared = pondlife.load(client.do("share_selection")["text"])
    assert (shared.step(3).to_numpy() == world.step(3).to_numpy()).all()
