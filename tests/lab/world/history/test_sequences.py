"""Seeded random sequences of gestures, restarts and tabs in a real lab, against the plain model."""

import copy
from dataclasses import dataclass
from random import Random

import pytest

import pondlife
from pondlife.core.runs.run import Run
from tests.lab.harness import Client
from tests.lab.world.helpers import export, facts, leave, restart, upload
from tests.lab.world.history.model import PlainHistory, Whole, replayed

PRESETS = [("life", "glider"), ("life", "acorn"), ("amoeba", "battle"), ("drift", "nested-chains")]
MOST_TABS = 4


@dataclass
class Tab:
    client: Client
    model: PlainHistory


class User:
    """Each public method is one thing that a user may do, to the lab and to the model alike."""

    def __init__(self, lab, join, random, tab):
        self._lab, self._join, self._random, self.tabs, self.tab = lab, join, random, [tab], tab

    def _gesture(self, action, type, **fields):
        try:
            self.tab.model.perform(action)
        except pondlife.PondlifeError:
            assert self.tab.client.ask(type, **fields)["error"]
        else:
            self.tab.client.do(type, **fields)

    def _update(self, **keywords):
        self._gesture(lambda run: run.update(**keywords), "update", keywords=keywords)

    def stroke(self):
        """In two parts, with few places to choose from, so that some strokes change nothing."""
        brushes = [it for it in self.tab.model.now.recipe.automaton.brushes if len(it.states) == 1]
        brush, y, name = self._random.choice(brushes).name, self._random.choice([20, 21]), str(self._random.random())
        self.tab.model.perform(lambda run: run.paint([20, 21, 22], y, brush).paint([22, 23], y, brush))
        for path in ([[20, y], [22, y]], [[22, y], [23, y]]):
            self.tab.client.do("stroke", path=path, brush=brush, stroke=name)

    def act(self):
        name = self._random.choice(["clear", "reset", "reset", "make_opening"])
        self._gesture(getattr(Run, name), name)

    def settings(self):
        self._update(
            **self._random.choice(
                [{"topology": "torus"}, {"topology": "bounded"}, {"size": 64}, {"size": 80}, {"density": 0.2}]
            )
        )

    def rule(self):
        self._update(rule=self._random.choice(["B3/S23", "B36/S23", "B3/S23:T64,64", "B9"]))

    def preset(self):
        automaton, preset = self._random.choice(PRESETS)
        self.tab.model.open(Whole(pondlife.create(automaton, preset=preset).recipe, (), 0, 0))
        self.tab.client.do("create", automaton=automaton, preset=preset)

    def steps(self):
        for _ in range(self._random.randint(1, 4)):
            self.tab.model.seek(self.tab.model.steps + 1)
            self.tab.client.do("step", by=1)

    def rewind(self):
        self.tab.model.seek(self._random.randint(0, self.tab.model.end))
        self.tab.client.do("seek", steps=self.tab.model.steps)

    def undo(self):
        self.tab.model.undo()
        self.tab.client.do("undo")

    def redo(self):
        self.tab.model.redo()
        self.tab.client.do("redo")

    def save_and_open(self):
        """In any tab, the same one too."""
        replay, whole = export(self._lab, self.tab.client, "pond").content, self.tab.model.now
        assert pondlife.load(replay).step(whole.end - whole.steps).digest() == digest_at_end(whole)
        self.switch()
        self.tab.model.open(whole)
        assert not upload(self._lab, self.tab.client, replay)

    def switch(self):
        self.tab = self._random.choice(self.tabs)

    def another_tab(self):
        if len(self.tabs) < MOST_TABS:
            how = self._random.choice(["world", "latest"])
            self.tab = Tab(self._join(**{how: self.tab.client.world}), copy.copy(self.tab.model))
            self.tabs.append(self.tab)

    def absence(self):
        leave(self._lab, self.tab.client)
        self.tab.client = self._join(self.tab.client.world)

    def restart(self):
        names = [tab.client.world for tab in self.tabs]
        for tab in self.tabs:
            tab.client.close()
        restart(self._lab)
        for tab, name in zip(self.tabs, names, strict=True):
            tab.client = self._join(name)


def digest_at_end(whole):
    return replayed(whole._replace(steps=whole.end)).digest()


WEIGHTS = {"stroke": 6, "act": 3, "settings": 3, "rule": 2, "preset": 1, "steps": 6, "rewind": 4, "undo": 5, "redo": 3}
WEIGHTS |= {"save_and_open": 1, "switch": 1, "another_tab": 1, "absence": 2, "restart": 0.5}


@pytest.mark.parametrize(("seed", "kept"), [(1, 200), (2, 200), (3, 3), (4, 3)])
def test_every_tab_keeps_the_history_that_the_model_has(lab, join, monkeypatch, seed, kept):
    monkeypatch.setattr("pondlife.lab.world.history.versions.UNDO_STEPS", kept)
    random, client = Random(seed), join(max_queue=None)
    first = Tab(client, PlainHistory(lab.run(client.world).recipe, kept))
    user = User(lab, lambda *arguments, **options: join(*arguments, **options, max_queue=None), random, first)
    done = ["preset", *random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=120), "restart"]
    for count, action in enumerate(done, 1):
        getattr(user, action)()
        assert facts(lab, user.tab.client) == user.tab.model.facts(), " ".join(done[:count])
    for tab in user.tabs:
        user.tab = tab
        for move, remaining in ((user.redo, "undone"), (user.undo, "done")):
            while getattr(user.tab.model, remaining):
                assert facts(lab, user.tab.client) == user.tab.model.facts()
                move()
        assert facts(lab, user.tab.client) == user.tab.model.facts()
