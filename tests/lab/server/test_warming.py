"""Kernels are compiled for the lab by another process, which is played here by a stand-in."""

from concurrent.futures import Future
from types import SimpleNamespace

import pondlife
from pondlife.kernels.compiling import Postponed, is_postponing, postponing
from pondlife.lab.server import warming
from tests.lab.harness import wait_until


def test_a_warmed_automaton_has_nothing_left_to_compile():
    warming.warm(["amoeba"])
    with postponing():
        assert pondlife.create("amoeba", size=64).step(3).paint(1, 1).stats()["generation"] == 3


def test_work_waits_for_the_other_process_which_ends_with_the_lab(monkeypatch):
    succeeded, asked, stopped, tries = Future(), [], [], []

    def start(function, names):
        asked.append(names)
        return SimpleNamespace(succeeded=succeeded, stop=lambda: stopped.append(True))

    def work():
        tries.append(is_postponing.get())
        if len(tries) == 2:
            succeeded.set_result(False)
        if is_postponing.get():
            raise Postponed(None, ())
        return "done"

    for name, value in {"Background": start, "_DELAY_SECONDS": 0, "_POLL_SECONDS": 0.01}.items():
        monkeypatch.setattr(warming, name, value)
    with warming.Warmer("amoeba") as warmer:
        wait_until(lambda: asked)
        assert warmer.once_warm(work) == "done"
    assert tries[:2] == [True, True]
    assert sorted(asked[0]) == sorted(pondlife.automata.REGISTRY)
    assert (asked[0][-1], stopped) == ("amoeba", [True])
