import json
import struct
import sys
from itertools import count
from random import Random

import pytest

import pondlife
from pondlife.automata import all_automata
from pondlife.notebook import view as view_module
from pondlife.notebook.view import View

PLAY, STEP = {"type": "play", "playing": True}, {"type": "step", "by": 1}


class Page:
    """What a view's page has been told."""

    def __init__(self, world):
        self.view, self.notices = View(world), {}

    def turn(self, *commands, may_step=True):
        answer = self.view.take_turn(list(commands), may_step=may_step)
        self.notices.pop("reply", None)
        self.notices |= {each["type"]: each for each in map(json.loads, answer.before + answer.after)}
        if answer.frame:
            self.frame = json.loads(answer.frame[4 : 4 + struct.unpack_from("<I", answer.frame)[0]])
        return answer


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    ticks = count()
    monkeypatch.setattr(view_module, "perf_counter", lambda: next(ticks) / 100)


def stroke(world, name, *path, brush=0):
    sites = [site + (8,) * (len(world.size) - 2) for site in path]
    return {"type": "stroke", "path": sites, "brush": world.automaton.brushes[brush].name, "side": 3, "stroke": name}


@pytest.mark.parametrize("automaton", all_automata(), ids=lambda automaton: automaton.name)
def test_in_any_order_views_show_the_world_and_its_log_replays(automaton):
    world, random = pondlife.create(automaton.name, size=16, density=0.3), Random(1)
    pages = Page(world), Page(world)
    cells = [world.step, world.clear, world.reset, lambda: world.rewind(world.generation // 2), world.make_opening]
    for number in range(120):
        page, path = random.choice(pages), [(random.randrange(16), random.randrange(16)) for _ in range(2)]
        brush = number // 10 % len(world.automaton.brushes)
        parts = [stroke(world, str(number // 10), *path, brush=brush) for _ in range(2)]
        if random.random() < 0.15:
            random.choice(cells)()
        page.turn(*random.choice([[PLAY], [STEP], [], [], parts, parts[:1]]))
        assert "reply" not in page.notices
        assert (page.frame["generation"], sum(page.frame["counts"])) == (str(world.generation), world.population)
        assert page.notices["state"]["run"] == page.frame["run"]
        if number % 4 == 0:
            assert world.copy().rewind(world.generation).digest() == world.digest()


def test_a_stroke_is_one_edit_even_while_playing_and_never_joins_another():
    world = pondlife.create("life", size=16, density=0)
    page = Page(world)
    page.turn(PLAY, stroke(world, "a", (2, 2)))
    twin = world.copy()
    for _ in range(20):
        page.turn(may_step=False)
    page.turn(stroke(world, "a", (2, 2), (6, 2)))
    assert (len(world.edits), world.population, world.generation) == (1, 21, 0)
    assert len(twin.edits[0].points) == 9
    page.turn(stroke(world, "b", (9, 9)))
    world.paint(0, 15)
    page.turn(stroke(world, "b", (12, 12)))
    assert len(world.edits) == 4


def test_nothing_is_sent_again_and_the_chart_forgets_what_was_undone():
    world = pondlife.create("life", size=16, density=0.4)
    page = Page(world)
    for _ in range(3):
        page.turn(STEP)
    assert page.turn() == ([], None, [], None)
    world.step(2)
    page.turn()
    assert page.notices["trend"]["steps"] == [1, 2, 3, 5]
    world.rewind(1).clear().step(9)
    page.turn()
    assert page.notices["trend"]["steps"] == [10]


def test_playing_outlasts_calls_that_take_no_step(monkeypatch):
    world, calls, advance = pondlife.create("life", size=16, density=0.4), count(), pondlife.World.advance
    monkeypatch.setattr(pondlife.World, "advance", lambda self, limit: next(calls) % 9 == 8 and advance(self, limit))
    page = Page(world)
    assert page.turn(PLAY).wait == 0
    assert world.generation == 0
    for _ in range(9):
        page.turn()
    assert page.frame["generation"] == str(world.generation) != "0"


def test_a_refusal_or_an_interrupt_is_answered_and_leaves_the_world_whole(monkeypatch):
    world = pondlife.create("life", size=16, density=0.4)
    page, before = Page(world), world.digest()
    page.turn(stroke(world, "a", (2, 2)) | {"brush": "none such", "id": 4})
    assert (page.notices["reply"]["id"], "none such" in page.notices["reply"]["error"]) == (4, True)

    def interrupted(self, limit):
        raise KeyboardInterrupt

    monkeypatch.setattr(pondlife.World, "advance", interrupted)
    assert page.turn(PLAY).wait is None
    assert page.notices["reply"]["error"] == "The kernel was interrupted."
    assert (world.digest(), world.edits, page.notices["state"]["playing"]) == (before, [], False)


def test_a_missing_extra_and_a_wrong_height_are_named(monkeypatch):
    world = pondlife.create("life", size=16, density=0)
    with pytest.raises(pondlife.PondlifeError, match="height"):
        world.widget(height="tall")
    monkeypatch.delitem(sys.modules, "pondlife.notebook.widget")
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(pondlife.PondlifeError, match=r'pip install ".\[notebook\]"'):
        world.widget()


def test_a_hashed_world_plays_and_is_painted_far_beyond_what_a_float_holds():
    world = pondlife.load("life/glider-gun", topology="unbounded", method="hashed").step(10**30)
    page = Page(world)
    page.turn(STEP)
    assert page.frame["generation"] == str(10**30 + 1)
    assert sum(page.frame["counts"]) == world.population > 2**64
    page.turn({"type": "look", "start": (0, 0), "size": (64, 64), "shrink": 1}, {"type": "select", "site": (9, 9)})
    assert page.notices["inspection"]["evidence"]["site"] == [9, 9]
    page.turn(PLAY, stroke(world, "a", (-30, -30)))
    for _ in range(20):
        page.turn()
    assert "reply" not in page.notices
    assert int(page.frame["generation"]) == world.generation > 10**30 + 1
    assert len(world.edits) == 1
